"""A protocol on a backend: from rows to all their answers. lm-eval's tasks and `slender extract` both ask this way."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from slender_tasks.corpora.datasets import Dataset
from slender_tasks.corpora.rows import Row, rows_digest
from slender_tasks.decoding.progress import OnProgress, ignore_progress, part_of
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.formats.reading import after_reasoning
from slender_tasks.formats.registry import find_format
from slender_tasks.harness.backends.base import Backend, Request
from slender_tasks.prompting.options import Options
from slender_tasks.prompting.protocol import Protocol
from slender_tasks.prompting.template import ANSWER_CLOSES, PROMPT_VERSION
from slender_tasks.scoring.results import Header
from slender_tasks.scoring.signature import Signature

DEFAULT_SEED = 1234
_CAP_NAMES = ("max_gen_toks", "max_new_tokens", "max_tokens", "max_completion_tokens")
_SCHEMA_ENGINES = ("lm-format-enforcer", "server's response_format")
_LIBRARIES = ("slender-tasks", "lm-eval", "transformers", "torch", "llguidance")
# A format of several passes finishes no row before its last pass, so this is what a kill can lose of it.
_ROWS_BETWEEN_PASSES = 128


class Setup:
    """`generation` holds lm-eval's `--gen_kwargs`. Whatever the backend cannot do is refused here, before any row."""

    def __init__(
        self,
        backend: Backend,
        dataset: Dataset,
        format: str,
        constraint: str,
        options: Options,
        *,
        shots: int,
        seed: int = DEFAULT_SEED,
        generation: Mapping[str, Any] | None = None,
        preamble: str | None = None,
    ) -> None:
        self.backend, self.dataset = backend, dataset
        cap, self.user_stops, self.sampling = split_generation(generation or {})
        if not backend.prompted:
            format, constraint, shots = "slender", "free", 0
        options = options.model_copy(update={"examples": options.examples or dataset.examples})
        # Only the test rows come in two sets of labels.
        pool = dataset.rows("train") if shots > 0 else []
        self.protocol = Protocol(dataset.schema, format, constraint, options, shots, seed, pool, cap, preamble)
        self.template = backend.chat_template(options)
        self.engine = backend.engine(self.protocol, self.sampling) if self.protocol.engine else None
        if self.engine and self.user_stops:
            raise SlenderError(f"A {constraint} answer ends by its grammar. Leave `until` out of --gen_kwargs.")

    def requests(self, row: Row, answers: Sequence[Answer] = (), origin: Any = None) -> list[Request]:
        until = self.user_stops if self.template or self.engine else (*self.user_stops, ANSWER_CLOSES)
        return [
            Request(question, self.backend.prompt(question), question.cap(), until, self.sampling, origin)
            for question in self.protocol.questions(row, answers)
        ]

    def signature(self, rows: Sequence[Row]) -> Signature:
        protocol, options = self.protocol, self.protocol.options
        data = Signature(
            dataset=self.dataset.name,
            rows=rows_digest(rows),
            revision=self.dataset.revision,
            split=options.split,
            labels=options.labels,
        )
        if not self.backend.prompted:
            return data.model_copy(update={"prompt": f"labels {digest(protocol.label_schema.model_dump())}"})
        seeded = bool(self.sampling.get("do_sample")) or (protocol.shots > 0 and options.examples == "random")
        return data.model_copy(
            update={
                "format": protocol.format,
                "prompt": f"v{PROMPT_VERSION} {digest(protocol.instructions)}",
                "residual_types": options.residual_types,
                "constraint": protocol.constraint,
                "engine": self.engine,
                "shots": protocol.shots,
                "examples": options.examples if protocol.shots else None,
                "pool": rows_digest(protocol.pool) if protocol.shots else None,
                "seed": protocol.seed if seeded else None,
                "chat_template": self.template or "none",
                "reasoning": options.reasoning,
                "cap": str(protocol.cap or "by input"),
                "sampling": {**self.sampling, **({"until": list(self.user_stops)} if self.user_stops else {})} or None,
            }
        )

    def header(self, rows: Sequence[Row], group: str | None) -> Header:
        return Header(
            system=self.backend.identity["name"],
            signature=self.signature(rows),
            label_schema=self.protocol.schema,
            group=group,
            backend=self.backend.name,
            model=self.backend.identity,
            hardware=self.backend.hardware,
            versions={library: version(library) for library in _LIBRARIES},
        )

    def check(self, request: Request, answer: Answer) -> None:
        """No constraint is taken on trust. An engine that is given a JSON schema may order the keys as it likes."""
        question = request.question
        text = after_reasoning(answer.text, question.row.text)
        if self.engine is None or text is None:
            return
        if self.engine in _SCHEMA_ENGINES:
            reading = find_format(self.protocol.format).read(question.row, {"": text}, self.protocol.schema, "strict")
            held = answer.cut_off or reading.well_formed
        else:
            # The cap may fall inside a character.
            written = text.rstrip("\N{REPLACEMENT CHARACTER}") if answer.cut_off else text
            held = self.backend.follows_grammar(request, written, whole=not answer.cut_off)
        if not held:
            raise SlenderError(
                f"An answer breaks its grammar, so {self.backend.name} did not enforce it ({self.engine}):"
                f" {text[:200]!r}. Use --model slender or hf, or run the task without a constraint."
            )


@dataclass(eq=False)
class Conversation:
    """One row on its way through its passes. `requests` are those of the pass at hand."""

    setup: Setup
    row: Row
    requests: list[Request]
    answers: list[Answer] = field(default_factory=list)


def converse(
    backend: Backend, conversations: Sequence[Conversation], on_progress: OnProgress = ignore_progress
) -> Iterator[Conversation]:
    """Ask until each row is done, and yield it then. An answer's seconds are the wall time since the one before."""
    several_passes = any(len(conversation.setup.protocol.passes) > 1 for conversation in conversations)
    size = _ROWS_BETWEEN_PASSES if several_passes else max(1, len(conversations))
    for start in range(0, len(conversations), size):
        going = list(conversations[start : start + size])
        done, end = start / len(conversations), (start + len(going)) / len(conversations)
        while asked := [(conversation, request) for conversation in going for request in conversation.requests]:
            # How many passes will follow is not known, so each counts for half of what is left.
            share = (end - done) / (2 if several_passes else 1)
            on_pass_progress, done = part_of(on_progress, done, share), done + share
            awaited = {conversation: len(conversation.requests) for conversation in going}
            clock = time.perf_counter()
            for place, answer in backend.answer([request for _, request in asked], on_pass_progress):
                conversation, request = asked[place]
                conversation.setup.check(request, answer)
                seconds, clock = time.perf_counter() - clock, time.perf_counter()
                _, _, step, piece_start, piece_end = request.question
                conversation.answers.append(
                    answer._replace(seconds=round(seconds, 5), step=step, start=piece_start, end=piece_end)
                )
                awaited[conversation] -= 1
                if not awaited[conversation]:
                    conversation.answers.sort(key=lambda answer: (answer.start, answer.step))
                    conversation.requests = conversation.setup.requests(
                        conversation.row, conversation.answers, request.origin
                    )
                    if not conversation.requests:
                        yield conversation


def split_generation(generation: Mapping[str, Any]) -> tuple[int | None, tuple[str, ...], dict[str, Any]]:
    """The cap, the stop strings, and whatever else departs from greedy decoding."""
    rest = dict(generation)
    caps = [rest.pop(name) for name in _CAP_NAMES if name in rest]
    if caps and not (isinstance(caps[0], int) and caps[0] > 0):
        raise SlenderError(f"The cap in --gen_kwargs is {caps[0]!r}; it must be a number of tokens above 0.")
    until = rest.pop("until", None) or []
    samples = rest.pop("do_sample", rest.get("temperature", 0) > 0)
    if samples:
        rest = {"do_sample": True, "temperature": 1.0} | rest
    else:
        rest = {key: value for key, value in rest.items() if key not in ("temperature", "top_k", "top_p", "min_p")}
    neutral = {"num_beams": 1, "repetition_penalty": 1}
    rest = {key: value for key, value in rest.items() if neutral.get(key) != value}
    return caps[0] if caps else None, tuple(filter(None, [until] if isinstance(until, str) else until)), rest
