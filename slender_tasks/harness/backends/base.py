"""What every backend provides."""

import os
import platform
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from slender_tasks.decoding.grammars import accepts
from slender_tasks.decoding.progress import OnProgress
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.prompting.options import Options
from slender_tasks.prompting.protocol import Protocol, Question


class Request(NamedTuple):
    """`sampling` holds the user's own generation arguments, and is empty for greedy decoding.

    `origin` is lm-eval's own request for the row, where there is one.
    """

    question: Question
    prompt: str
    cap: int
    until: tuple[str, ...]
    sampling: Mapping[str, Any]
    origin: Any = None


class Backend(ABC):
    prompted = True

    def __init__(self, lm: Any) -> None:
        self.lm = lm
        self.lm_generate_until = lm.generate_until

    @property
    def name(self) -> str:
        return type(self.lm).__name__

    @cached_property
    def identity(self) -> dict[str, Any]:
        """What tells this model's answers from another's. It is saved, so it holds no secret."""
        return self._identify()

    @property
    def hardware(self) -> str:
        info = Path("/proc/cpuinfo")
        lines = info.read_text().splitlines() if info.exists() else []
        processor = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), None)
        return f"{processor or platform.processor() or platform.machine()}, {os.cpu_count()} cores"

    def engine(self, protocol: Protocol, sampling: Mapping[str, Any]) -> str:
        """The engine that will enforce this protocol's constraint. An error where none would."""
        raise SlenderError(
            f"The backend {self.name} cannot take a grammar, so it cannot run {protocol.constraint} tasks. Use --model"
            " slender, hf, vllm, local-completions or local-chat-completions, or run the task without a constraint."
        )

    def follows_grammar(self, request: Request, text: str, *, whole: bool) -> bool:
        """Of the answer that was yielded last."""
        return accepts(request.question.grammar(), text, whole=whole)

    @abstractmethod
    def _identify(self) -> dict[str, Any]: ...

    @abstractmethod
    def chat_template(self, options: Options) -> str | None:
        """A name for the template that prompts go through, or None where they are plain text."""

    @abstractmethod
    def prompt(self, question: Question) -> str: ...

    @abstractmethod
    def answer(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Answer]]:
        """Each request's index and answer, as it comes. A backend that can tell its share of the work done does so."""


def require_grammar_alone(backend: Backend, protocol: Protocol) -> None:
    """Refuse the constraints that need a hand on each token, for a backend that can only be given a grammar."""
    way_out = "Use --model slender or hf"
    if protocol.steers_the_end:
        raise SlenderError(
            f"{backend.name} could only approximate `grounded`: a grammar alone cannot make every answer end."
            f" {way_out}, or run the `constrained` task."
        )
    if protocol.options.reasoning:
        raise SlenderError(f"{backend.name} cannot start a grammar after the reasoning. {way_out}, or reasoning=0.")
    if protocol.engine != "llguidance":
        raise SlenderError(f"{backend.name} has its own grammar engine. {way_out}, or leave `engine` out.")
