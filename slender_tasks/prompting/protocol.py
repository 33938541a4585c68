"""All that decides what a model is asked about a row, on any backend. Benchmarks and `slender extract` share it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError, unknown
from slender_tasks.formats import gbnf, pieces
from slender_tasks.formats.answers import Answer
from slender_tasks.formats.base import Pass
from slender_tasks.formats.reading import plain_answers
from slender_tasks.formats.registry import find_format
from slender_tasks.prompting import template
from slender_tasks.prompting.examples import Selector, selector
from slender_tasks.prompting.options import Options

CONSTRAINTS = ("free", "constrained", "grounded")
_CAPS = (64, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096, 6144, 8192)


@dataclass(frozen=True)
class Protocol:
    """`cap` replaces the caps that follow from each input. `preamble` is a user's own text before the instructions."""

    label_schema: Schema
    format: str
    constraint: str = "free"
    options: Options = field(default_factory=Options)
    shots: int = 0
    seed: int = 0
    pool: Sequence[Row] = ()
    cap: int | None = None
    preamble: str | None = None

    def __post_init__(self) -> None:
        format = find_format(self.format)
        if self.constraint not in CONSTRAINTS:
            raise unknown("constraint", self.constraint, CONSTRAINTS)
        if self.constraint not in format.constraints:
            raise SlenderError(f"The format {self.format} cannot be {self.constraint}. Run it free.")
        if reason := format.unsupported_reason(self.label_schema):
            raise SlenderError(f"The format {self.format} cannot serve this dataset: {reason}.")
        if self.shots < 0:
            raise SlenderError(f"The number of examples is {self.shots}; it must be 0 or more.")
        if self.engine == "lm-format-enforcer" and (self.format, self.constraint) != ("json", "constrained"):
            raise SlenderError("lm-format-enforcer serves constrained JSON only. Leave `engine` out for this task.")

    @property
    def engine(self) -> str | None:
        return None if self.constraint == "free" else self.options.engine

    @cached_property
    def steers_the_end(self) -> bool:
        """Whether the decoder, beyond following a grammar, must see to it that each answer ends."""
        return self.constraint == "grounded" and all(pass_.close("", self.schema) for pass_ in self.passes.values())

    @cached_property
    def schema(self) -> Schema:
        """The types that the model is offered."""
        return Schema(
            **self.label_schema.model_dump(exclude=None if self.options.residual_types else {"residual_types"})
        )

    @cached_property
    def passes(self) -> dict[str, Pass]:
        return dict(find_format(self.format).passes(self.schema))

    @cached_property
    def instructions(self) -> dict[str, str]:
        preamble = f"{self.preamble}\n" if self.preamble else ""
        return {step: preamble + template.instructions(pass_, self.schema) for step, pass_ in self.passes.items()}

    def questions(self, row: Row, answers: Sequence[Answer] = ()) -> list["Question"]:
        """What to ask about a row, given the answers so far. Nothing once the row is done."""
        spans = pieces.split(row)
        questions = []
        for (start, end), piece in zip(spans, pieces.pieces(row, spans), strict=True):
            known = plain_answers(piece, [answer for answer in answers if answer.start == start])
            for step, shown in find_format(self.format).next_passes(piece, known, self.schema).items():
                questions.append(Question(self, shown, step, start, end if len(spans) > 1 else None))
        return questions

    def turns(self, row: Row, step: str) -> list[template.Turn]:
        examples = self._worked_examples(step, tuple(self._selector(row)))
        return template.turns(self.instructions[step], examples, self.passes[step], row)

    @cached_property
    def _selector(self) -> Selector:
        return selector(self.options.examples or "random", self.pool, self.shots, self.seed, self.schema)

    @cached_property
    def _worked_examples(self) -> Any:
        """Most selectors give every row the same examples, which are then written once."""
        return lru_cache(len(self.passes))(
            lambda step, examples: template.worked_examples(self.passes[step], examples, self.schema)
        )


class Question(NamedTuple):
    """One prompt: about a row or a piece of it (`start`, `end`), in one pass (`step`)."""

    protocol: Protocol
    row: Row
    step: str
    start: int
    end: int | None

    @property
    def _pass(self) -> Pass:
        return self.protocol.passes[self.step]

    def turns(self) -> list[template.Turn]:
        return self.protocol.turns(self.row, self.step)

    def cap(self) -> int:
        """The most tokens to generate. A reasoning budget comes on top of the answer's own."""
        protocol = self.protocol
        room = self._pass.token_budget(self.row, protocol.schema, protocol.constraint != "free")
        return (protocol.cap or next((cap for cap in _CAPS if cap >= room), _CAPS[-1])) + protocol.options.reasoning

    def copy_source(self) -> str:
        return self._pass.copy_source(self.row, self.protocol.schema)

    def grammar(self) -> str:
        """The GBNF of the answer. It lets a model open and end with the whitespace that its tokenizer prefers."""
        rules = self._pass.grammar(self.row, self.protocol.schema, self.protocol.constraint == "grounded")
        return rules + gbnf.rules({"root": r"[ \n]{0,2} answer [ \n]{0,3}"})

    def json_schema(self) -> dict[str, Any] | None:
        return self._pass.json_schema(self.protocol.schema)

    @property
    def separator(self) -> str:
        return self._pass.separator

    def items(self, unfinished: str) -> list[list[str]]:
        return self._pass.items(unfinished)

    def close(self, unfinished: str) -> str:
        return self._pass.close(unfinished, self.protocol.schema) or unfinished
