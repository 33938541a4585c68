"""From settings to what a model is asked about a row, on any backend."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from slender_tasks.constraints.marking import Marker
from slender_tasks.constraints.priors import Priors, fit_priors
from slender_tasks.constraints.registry import find_constraint
from slender_tasks.corpora.datasets import Dataset
from slender_tasks.corpora.readers import read_rows
from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.decoding.grounding import Grounding
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats import gbnf, pieces
from slender_tasks.formats.answers import Answer
from slender_tasks.formats.base import Pass, answer_labels
from slender_tasks.formats.reading import plain_answers
from slender_tasks.formats.registry import find_format
from slender_tasks.prompting.examples import Selector, choose, selector
from slender_tasks.prompting.settings import Settings
from slender_tasks.prompting.template import PROMPT_VERSION, PromptTemplate, Turn

_CAPS = (64, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096, 6144, 8192)


class Prompter:
    """`examples` are the rows that prompts may show. They and the `priors` come from the `pool`, unless given."""

    def __init__(
        self,
        settings: Settings,
        schema: Schema,
        pool: Sequence[Row] = (),
        examples: Sequence[Row] | None = None,
        priors: Priors | None = None,
    ) -> None:
        self.settings, self.pool = settings, pool
        self.format, self.constraint = find_format(settings.format), find_constraint(settings.constraint)
        if self.constraint.has_grammar and not self.format.has_grammar:
            raise SlenderError(f"The format {settings.format} cannot be {settings.constraint}. Run it free.")
        if reason := self.format.unsupported_reason(schema):
            raise SlenderError(f"The format {settings.format} cannot serve this dataset: {reason}.")
        if settings.shots < 0:
            raise SlenderError(f"The number of examples is {settings.shots}; it must be 0 or more.")
        is_enforced = self.constraint.has_grammar and settings.options.engine == "lm-format-enforcer"
        if is_enforced and (settings.format, settings.constraint) != ("json", "constrained"):
            raise SlenderError("lm-format-enforcer serves constrained JSON only. Leave `engine` out for this task.")
        self.schema = Schema(
            **schema.model_dump(exclude=None if settings.options.residual_types else {"residual_types"})
        )
        self.examples = choose(settings, self.schema, pool) if examples is None else examples
        self.passes = self.format.passes(self.schema)
        self.needs_priors = any(map(self.constraint.has_priors, self.passes.values()))
        self.priors = fit_priors(pool if self.needs_priors else (), self.schema) if priors is None else priors
        self.templates = {step: PromptTemplate(settings, pass_, self.schema) for step, pass_ in self.passes.items()}

    @classmethod
    def on(cls, dataset: Dataset, settings: Settings) -> Prompter:
        """Train rows are fetched only for examples or priors, and priors can do without them."""
        schema, file = dataset.answer_schema, settings.options.examples_file
        needs_priors = cls(settings, schema, (), ()).needs_priors
        has_train = "train" in dataset.splits and not dataset.lacks_copy_of("train")
        pool = dataset.rows("train") if (settings.shots and not file) or (needs_priors and has_train) else []
        if not file:
            return cls(settings, schema, pool)
        examples = read_rows(Path(file), schema=schema, nested=schema.nested).rows
        return cls(settings.model_copy(update={"shots": len(examples)}), schema, pool or examples, examples)

    def with_settings(self, settings: Settings) -> Prompter:
        return (
            self
            if settings == self.settings
            else Prompter(settings, self.schema, self.pool, self.examples, self.priors)
        )

    def with_fewer_examples(self, shots: int) -> Prompter:
        examples = self.examples[:shots] if self.settings.options.examples_file else None
        return Prompter(
            self.settings.model_copy(update={"shots": shots}), self.schema, self.pool, examples, self.priors
        )

    @property
    def texts(self) -> dict[str, str]:
        return {step: template.text for step, template in self.templates.items()}

    @property
    def digest(self) -> str:
        """Of the wording. A user's template may say more of some rows than of others, so all of it counts."""
        instructions = {step: template.instructions for step, template in self.templates.items()}
        own = self.settings.options.template
        return f"v{PROMPT_VERSION} {digest([instructions, own] if own else instructions)}"

    @cached_property
    def ends_lists(self) -> bool:
        """Whether an answer may be ended early, by the probabilities of its items."""
        rules = (self.constraint.grounding(pass_, self.schema) for pass_ in self.passes.values())
        return any(rule and rule.separator for rule in rules)

    def questions(self, row: Row, answers: Sequence[Answer] = ()) -> list[Question]:
        """What to ask about a row, given the answers so far. Nothing once the row is done."""
        spans = pieces.split(row, self.schema.subwords)
        questions = []
        for (start, end), piece in zip(spans, pieces.pieces(row, spans), strict=True):
            known = plain_answers(piece, [answer for answer in answers if answer.start == start])
            for step, shown in self.format.next_passes(piece, known, self.schema).items():
                questions.append(Question(self, shown, step, start, end if len(spans) > 1 else None))
        return questions

    def turns(self, row: Row, step: str) -> list[Turn]:
        examples = self._worked_examples(step, tuple(self._selector(row)))
        return self.templates[step].turns(examples, row)

    @cached_property
    def _selector(self) -> Selector:
        return selector(self.settings, self.examples)

    @cached_property
    def _worked_examples(self) -> Any:
        """Most selectors give every row the same examples, which are then written once."""
        return lru_cache(len(self.passes))(lambda step, examples: self.templates[step].worked_examples(examples))


class Question(NamedTuple):
    """One prompt: about a row or a piece of it (`start`, `end`), in one pass (`step`)."""

    prompter: Prompter
    row: Row
    step: str
    start: int
    end: int | None

    @property
    def _pass(self) -> Pass:
        return self.prompter.passes[self.step]

    def turns(self) -> list[Turn]:
        return self.prompter.turns(self.row, self.step)

    def cap(self) -> int:
        """The most tokens to generate. A reasoning budget comes on top of the answer's own."""
        prompter, settings = self.prompter, self.prompter.settings
        budget = self._pass.token_budget(self.row, prompter.schema, prompter.constraint.has_grammar)
        cap = settings.generation.cap or next((cap for cap in _CAPS if cap >= budget), _CAPS[-1])
        return cap + settings.options.room_for_thought

    def copy_source(self) -> str:
        return self._pass.copy_source(self.row, self.prompter.schema)

    def chooser(self) -> Marker | None:
        prompter = self.prompter
        return Marker(self.row.text, answer_labels(prompter.schema), prompter.priors) if prompter.priors else None

    @property
    def has_grammar(self) -> bool:
        return self.prompter.constraint.has_grammar

    def grammar(self, closing: str = "") -> str:
        """The GBNF of the answer. A model may put its own whitespace around that, and the `closing` of its wrapper."""
        return _with_root(self.prompter.constraint.grammar(self._pass, self.row, self.prompter.schema), closing)

    def opening_grammar(self, closing: str, *, steered: bool = False) -> str:
        """As much of the grounded grammar as a server must hold to. A `steered` answer may not open with nothing."""
        rules = self._pass.opening_grammar(self.row, self.prompter.schema, may_be_empty=not steered)
        return _with_root(rules, closing, '" "?') if steered else _with_root(rules, closing)

    def json_schema(self) -> dict[str, Any] | None:
        return self._pass.json_schema(self.prompter.schema)

    def grounding(self) -> Grounding | None:
        return self.prompter.constraint.grounding(self._pass, self.prompter.schema)


def _with_root(rules: str, closing: str, lead: str = r"[ \n]{0,2}") -> str:
    ending = f" ({gbnf.literal(closing)})?" if closing else ""
    return rules + gbnf.rules({"root": rf"{lead} answer [ \n]{{0,3}}{ending}"})
