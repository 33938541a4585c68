"""Settings on a backend: what it is asked about a row, the check of what it answers, and the header of its result."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from slender_tasks.backends.base import SCHEMA_ENGINES, Backend, Completion, Generator, Request
from slender_tasks.corpora.datasets import Dataset
from slender_tasks.corpora.readers.text import squeezed
from slender_tasks.corpora.rows import Row, has_positions, rows_digest
from slender_tasks.decoding.grammars import accepts
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.formats.marks import after_reasoning
from slender_tasks.prompting.prompter import Prompter
from slender_tasks.prompting.settings import Options, Settings
from slender_tasks.prompting.template import ANSWER_CLOSES
from slender_tasks.scoring.matching import Unit, headline_unit
from slender_tasks.scoring.results import Header
from slender_tasks.scoring.signature import Signature, spellings_digest

_LIBRARIES = ("slender-tasks", "lm-eval", "transformers", "torch", "llguidance")


class Setup:
    """Raises, before any row, for whatever the backend cannot do."""

    def __init__(self, backend: Backend, prompter: Prompter) -> None:
        settings = backend.resolve(prompter.settings) if isinstance(backend, Generator) else prompter.settings
        self.backend, self.settings, self.prompter = backend, settings, prompter.with_settings(settings)
        self.template = self.engine = None
        if isinstance(backend, Generator):
            self.template = backend.template(settings.options).name
            if self.prompter.constraint.has_grammar:
                _require_capabilities(backend, self.prompter)
                self.engine = backend.engine(self.prompter)

    @classmethod
    def on(cls, dataset: Dataset, backend: Backend, /, **given: Any) -> Setup:
        """With the dataset's types, train rows and defaults. `given` are fields of `Settings`."""
        if not isinstance(backend, Generator):
            given = {"format": "slender", "shots": 0, "options": rows_only(given.get("options") or Options())}
        return cls(backend, Prompter.on(dataset, Settings.of(dataset, **given)))

    def requests(self, row: Row, answers: Sequence[Answer] = ()) -> list[Request]:
        """What to ask about a row, given the answers so far. Nothing once the row is done."""
        questions, until = self.prompter.questions(row, answers), self.settings.generation.until
        if not isinstance(self.backend, Generator):
            return [Request(question, question.row.text, 0, (), row) for question in questions]
        until = until if self.template or self.engine else (*until, ANSWER_CLOSES)
        return [Request(question, self.backend.prompt(question), question.cap(), until, row) for question in questions]

    def check(self, request: Request, completion: Completion) -> None:
        """Raise if an answer breaks its grammar. An engine that is given a JSON schema may order the keys freely."""
        question, cut_off, matcher = request.question, completion.cut_off, completion.matcher
        if (
            not self.engine
            or completion.refused
            or (answer := after_reasoning(completion.text, question.row.text)) is None
        ):
            return
        if self.engine in SCHEMA_ENGINES:
            held = cut_off or self.prompter.format.read(question.row, {"": answer}, self.prompter.schema, "strict")[1]
        else:
            # The cap may fall inside a character.
            answer, whole = answer.rstrip("\N{REPLACEMENT CHARACTER}") if cut_off else answer, not cut_off
            held = (matcher and matcher.accepts(answer, whole=whole)) or accepts(
                question.grammar(), answer, whole=whole
            )
        if not held:
            raise SlenderError(
                f"An answer breaks its grammar, so {self.backend.name} did not enforce it ({self.engine}):"
                f" {answer[:200]!r}. Use --model slender or hf, or run the task without a constraint."
            )

    @property
    def prompt_digest(self) -> str:
        if isinstance(self.backend, Generator):
            return self.prompter.digest
        return f"labels {digest(self.prompter.schema.model_dump(exclude={'subwords'}))}"

    @property
    def key(self) -> str:
        """A digest of all that shapes the answers, whatever the rows."""
        asked = self._how_asked() if isinstance(self.backend, Generator) else None
        identity = {key: value for key, value in self.backend.identity.items() if key != "config"}
        return digest([self.backend.name, identity, self.prompt_digest, asked])

    def header(self, dataset: Dataset, rows: Sequence[Row], whole: Dataset, **fields: Any) -> Header:
        """For these rows of a dataset. `whole` is the group that it is run as a member of, or else itself."""
        options, is_prompted = self.settings.options, isinstance(self.backend, Generator)
        if options.examples_file:
            _refuse_leaks(self.prompter.examples, rows, options.examples_file)
        data = {"dataset": dataset.name, "rows": rows_digest(rows), "revision": dataset.revision}
        data |= {"split": options.split, "labels": options.labels, "prompt": self.prompt_digest}
        return Header(
            **{"system": self.backend.identity["name"]} | fields,
            signature=Signature.model_validate(data | (self._how_asked() if is_prompted else {})),
            label_schema=self.prompter.schema,
            unit=scoring_unit(whole, options),
            settings=self.settings,
            priors=self.prompter.priors,
            prompt=self.prompter.texts if is_prompted else {},
            group=whole.name if whole.members else None,
            members=whole.members,
            backend=self.backend.name,
            model=self.backend.identity,
            hardware=self.backend.hardware,
            versions={library: version(library) for library in _LIBRARIES},
        )

    def _how_asked(self) -> dict[str, Any]:
        settings, generation = self.settings, self.settings.generation
        shown_from = self.prompter.examples if settings.options.examples_file else self.prompter.pool
        return {
            **settings.model_dump(include={"format", "constraint", "shots"}),
            **settings.options.model_dump(include={"residual_types", "reasoning"}),
            "engine": self.engine,
            "template": settings.options.prompt,
            "examples": Path(str(settings.options.examples)).name if settings.shots else None,
            "pool": rows_digest(shown_from) if settings.shots else None,
            "priors": digest(self.prompter.priors) if self.prompter.priors else None,
            "seed": settings.seed if settings.is_seeded else None,
            "chat_template": self.template or "none",
            "cap": str(generation.cap or "by input"),
            "sampling": generation.sampling | ({"until": list(generation.until)} if generation.until else {}),
            "spellings": spellings_digest(self.prompter.schema),
        }


def scoring_unit(dataset: Dataset, options: Options) -> Unit:
    """That of the whole split, so that a sample of it is scored by the same rule."""
    if len({has_positions(part.rows(options.split, options.labels)) for part in dataset.parts}) > 1:
        raise SlenderError(f"Some members of {dataset.name} have offsets and some do not, so they cannot be pooled.")
    return headline_unit(dataset.rows(options.split, options.labels))


def rows_only(options: Options) -> Options:
    """A tagger has no prompt and no examples."""
    return options.model_copy(update={"examples": None, "prompt": None, "template": None})


def _refuse_leaks(examples: Sequence[Row], rows: Sequence[Row], file: str) -> None:
    scored = {squeezed(row.text) for row in rows}
    for number, example in enumerate(examples, 1):
        if squeezed(example.text) in scored:
            raise SlenderError(f"{file}: example {number} is a scored row, so it gives its answer away. Take it out.")


def _require_capabilities(backend: Generator, prompter: Prompter) -> None:
    """Raise if a constraint with a grammar needs what this backend lacks."""
    can, settings, name = backend.capabilities, prompter.settings, backend.name
    constraint, sampling = settings.constraint, settings.generation.sampling
    if not can.grammar:
        raise SlenderError(
            f"The backend {name} cannot take a grammar, so it cannot run {constraint} tasks. Use --model"
            " slender, hf, vllm or a server, or run the task without a constraint."
        )
    if sampling and not can.sampling_under_grammar:
        raise SlenderError(
            f"On {name}, {constraint} tasks decode greedily, and cannot take {', '.join(sampling)}."
            " Leave those out of --gen_kwargs, or run the task without a constraint."
        )
    if settings.generation.until:
        raise SlenderError(f"A {constraint} answer ends by its grammar. Leave `until` out of --gen_kwargs.")
    if sampling.get("do_sample") and prompter.ends_lists:
        raise SlenderError(
            f"A {constraint} list ends by the model's own best tokens. Leave sampling out of --gen_kwargs."
        )
    if prompter.needs_priors and not can.token_control:
        raise SlenderError(
            f"A {constraint} {settings.format} answer weighs each token's odds, which {name} does not allow."
            " Use --model slender or hf, or run the task constrained, which forces the same copy."
        )
    if settings.options.engine != "llguidance" and not can.token_control:
        raise SlenderError(f"{name} has its own grammar engine. Use --model slender or hf, or leave `engine` out.")
