"""What every backend provides. A generator answers prompts, and a tagger finds entities by itself."""

import os
import platform
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from slender_tasks.backends.registry import backend_of
from slender_tasks.backends.templates import Template
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.decoding.matchers import GrammarMatcher
from slender_tasks.decoding.progress import OnProgress
from slender_tasks.prompting.prompter import Prompter, Question
from slender_tasks.prompting.settings import Options, Settings

# lm-eval's own command passes this too, and its models take it for "a GPU if there is one".
DEFAULT_DEVICE = "cuda:0"
STRICT_SCHEMA = "service's strict schema"
# The engines that are given a JSON schema, and no grammar.
SCHEMA_ENGINES = ("lm-format-enforcer", "server's response_format", STRICT_SCHEMA)


class Request(NamedTuple):
    """A question as one backend is asked it. `row` is the whole row, of which the question may hold a piece."""

    question: Question
    prompt: str
    cap: int
    until: tuple[str, ...]
    row: Row

    @property
    def settings(self) -> Settings:
        return self.question.prompter.settings

    @property
    def sampling(self) -> dict[str, Any]:
        return self.settings.generation.sampling


class Completion(NamedTuple):
    """None means unknown. A `refused` one has the reason as its text, and `seconds` leave out the waits for a service.

    `matcher` is the one that the answer followed, which checks it faster than a new one.
    """

    text: str
    cut_off: bool | None = None
    tokens: int | None = None
    prompt_tokens: int | None = None
    refused: bool = False
    seconds: float | None = None
    matcher: GrammarMatcher | None = None


class Capabilities(NamedTuple):
    """`token_control` is a say in each token: the grammar then runs here, in the engine that the user chose."""

    grammar: bool = False
    token_control: bool = False
    sampling_under_grammar: bool = True


class Backend(ABC):
    name: str
    # Whether a model's name may be one on the Hugging Face Hub.
    uses_hub = True

    @classmethod
    def load(cls, name: str, model: str, arguments: dict[str, Any]) -> Backend:
        """`name` is the backend's, as the user gave it, and `arguments` are lm-eval's `--model_args`."""
        return cls(**{"pretrained": model, "device": DEFAULT_DEVICE} | arguments)

    @cached_property
    def identity(self) -> dict[str, Any]:
        return self.identify()

    @abstractmethod
    def identify(self) -> dict[str, Any]:
        """The model's `name`, and all that tells its answers from another's. It is saved, so it holds no secret."""

    @property
    def pinned_arguments(self) -> dict[str, Any]:
        """What was chosen for this machine, and must be asked for to load the same model on another."""
        return {}

    @property
    def hardware(self) -> str:
        info = Path("/proc/cpuinfo")
        lines = info.read_text().splitlines() if info.exists() else []
        processor = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), None)
        return f"{processor or platform.processor() or platform.machine()}, {os.cpu_count()} cores"

    def refresh(self) -> None:
        """Forget all that was worked out from the model, which its owner may have changed since."""
        for name in [name for name in vars(self) if isinstance(getattr(type(self), name, None), cached_property)]:
            delattr(self, name)


class Tagger(Backend):
    """Its constructor takes `--model_args`, with lm-eval's `pretrained`, `device` and `batch_size`."""

    @abstractmethod
    def tag(self, rows: Sequence[Row], schema: Schema) -> Iterator[tuple[Entity, ...]]:
        """Each row's entities, in the rows' order."""


class Generator(Backend):
    """Drives one of lm-eval's models."""

    capabilities = Capabilities()

    def __init__(self, lm: Any) -> None:
        self.lm = lm
        self._templates: dict[tuple[bool, ...], Template] = {}

    @classmethod
    def load(cls, name: str, model: str, arguments: dict[str, Any]) -> Backend:
        from lm_eval.api.registry import get_model
        from lm_eval.models.api_models import TemplateAPI

        kind = get_model(name)
        defaults = (
            {"model": model} if issubclass(kind, TemplateAPI) else {"pretrained": model, "device": DEFAULT_DEVICE}
        )
        return backend_of(kind(**defaults | arguments))

    def engine(self, prompter: Prompter) -> str:
        """The name of the engine that will enforce the grammar. Raises if there is none for this format."""
        return prompter.settings.options.engine

    def refresh(self) -> None:
        super().refresh()
        self._templates.clear()

    def resolve(self, settings: Settings) -> Settings:
        """The settings as they will really be run. A model that cannot help reasoning gets a budget for it."""
        needs_budget = self.template(settings.options).always_reasons and not settings.options.reasoning
        return settings.with_default_budget() if needs_budget else settings

    def template(self, options: Options) -> Template:
        if (key := (options.chat_template, options.reasoning > 0, options.thinks_aloud)) not in self._templates:
            self._templates[key] = template = self.make_template(options)
            if options.thinks_aloud and not template.opens_reasoning:
                template.think_aloud()
        return self._templates[key]

    def prompt(self, question: Question) -> str:
        template = self.template(question.prompter.settings.options)
        return template.opened(template.prompt(question.turns()))

    @abstractmethod
    def make_template(self, options: Options) -> Template: ...

    @abstractmethod
    def generate(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Completion]]:
        """Each request's index and completion, as it comes. It may tell `on_progress` its share of the work done."""
