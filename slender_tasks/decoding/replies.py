"""One reply as it is generated: which token comes next, and when it ends. Every local backend decides by this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from slender_tasks.decoding.grounding import Grounding
from slender_tasks.decoding.guides import Guide


@dataclass(frozen=True)
class Vocabulary:
    """A tokenizer, with the tokens that end a reply."""

    tokenizer: Any
    end_tokens: Sequence[int]

    def decode(self, tokens: Sequence[int], *, specials: bool = False) -> str:
        return self.tokenizer.decode(tokens, skip_special_tokens=not specials, clean_up_tokenization_spaces=False)


@dataclass(frozen=True)
class Reasoning:
    """The marks of a reasoning block, inside which neither the grammar nor a stop string applies."""

    opens: str
    closes: str
    opened_by_prompt: bool


@dataclass(eq=False)
class Reply:
    """`sketch` holds tokens that the reply is likely to copy. A `stopped` reply ended short of its grammar's end."""

    vocabulary: Vocabulary
    prompt: Sequence[int]
    cap: int
    until: Sequence[str] = ()
    make_guide: Callable[[], Guide] | None = None
    grounding: Grounding | None = None
    reasoning: Reasoning | None = None
    sketch: Sequence[int] = ()

    tokens: list[int] = field(default_factory=list, init=False)
    done: bool = field(default=False, init=False)
    cut_off: bool = field(default=False, init=False)
    stopped: bool = field(default=False, init=False)
    _guide: Guide | None = field(default=None, init=False)
    _answer_start: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        self.thinking = self.reasoning is not None and self.reasoning.opened_by_prompt

    @property
    def guide(self) -> Guide | None:
        """Made on first use and dropped at the end, so that only live replies hold a compiled grammar."""
        if self.make_guide is None or self.thinking:
            return None
        self._guide = self._guide or self.make_guide()
        return self._guide

    def choose(self, best: int, logits: torch.Tensor) -> int:
        """The model's own best token where the grammar allows it, which needs no mask, and else the best allowed."""
        guide = self.guide
        if guide is None or self._opens_reasoning(best):
            return best
        is_allowed = best < len(self.vocabulary.tokenizer) and guide.allowed_count([best])
        token = best if is_allowed else self._best_allowed(guide, logits)
        if self.grounding:
            text = self.vocabulary.decode([*self.tokens[self._answer_start :], token])
            if self.grounding.ends_before(text, float(logits.float().softmax(0)[best]) if is_allowed else 0.0):
                self.stopped = True
                return self.vocabulary.end_tokens[0]
        return token

    def append(self, token: int) -> None:
        if token in self.vocabulary.end_tokens:
            self.done = True
        elif self._opens_reasoning(token):
            self.thinking = True
        elif guide := self.guide:
            guide.advance(token)
        self.tokens.append(token)
        if self.thinking and self.reasoning and self._ends_with(self.reasoning.closes):
            self.thinking, self._answer_start = False, len(self.tokens)
        elif not self.thinking and any(self._ends_with(stop) for stop in self.until):
            self.done = True
        if not self.done and len(self.tokens) >= self.cap:
            self.done = self.cut_off = True
        if self.done:
            self._guide = None

    def thoughts(self) -> str:
        """The reasoning block with its marks, or as much of it as there is."""
        tokens = self.tokens if self.thinking else self.tokens[: self._answer_start]
        opening = self.reasoning.opens if self.reasoning and self.reasoning.opened_by_prompt else ""
        return opening + self.vocabulary.decode(tokens, specials=True)

    def answer(self) -> str:
        tokens = [] if self.thinking else self.tokens[self._answer_start :]
        text = self.vocabulary.decode([token for token in tokens if token not in self.vocabulary.end_tokens])
        for stop in self.until:
            text = text.partition(stop)[0]
        return text

    def _best_allowed(self, guide: Guide, logits: torch.Tensor) -> int:
        allowed = guide.allowed().to(logits.device)
        allowed = allowed[allowed < len(logits)]
        if self.grounding and not self.answer().strip():
            # A model that wanted to write something else did not mean "nothing", however likely that is next to it.
            ranked = allowed[logits[allowed].argsort(descending=True, stable=True)].tolist()
            nothing, decode = self.grounding.nothing, self.vocabulary.decode
            return next((token for token in ranked if not nothing.startswith(decode([token]).strip())), ranked[0])
        return int(allowed[logits[allowed].argmax()])

    def _opens_reasoning(self, token: int) -> bool:
        if self.tokens or self.reasoning is None:
            return False
        return self.vocabulary.decode([token], specials=True).strip() == self.reasoning.opens

    def _ends_with(self, mark: str) -> bool:
        """Whether the last token completed the mark. No token is shorter than a byte."""
        start = max(self._answer_start, len(self.tokens) - len(mark.encode()) - 1)
        return mark in self.vocabulary.decode(self.tokens[start:], specials=True)
