"""One reply as it is generated: which token comes next, and when it ends. Every local backend decides by this."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from slender_tasks.decoding.choosers import Chooser
from slender_tasks.decoding.grounding import Grounding
from slender_tasks.decoding.matchers import GrammarMatcher


@dataclass(frozen=True)
class Vocabulary:
    """A tokenizer, with the tokens that end a reply."""

    tokenizer: Any
    end_tokens: Sequence[int]

    @cached_property
    def size(self) -> int:
        """A model may have more logits than this."""
        return len(self.tokenizer)

    @cached_property
    def piece(self) -> Callable[[int], str]:
        """One token's text, special or not."""
        return cache(lambda token: self.decode([token], specials=True))

    def decode(self, tokens: Sequence[int], *, specials: bool = False) -> str:
        return self.tokenizer.decode(tokens, skip_special_tokens=not specials, clean_up_tokenization_spaces=False)


@dataclass(frozen=True)
class Reasoning:
    """The marks of a reasoning block, inside which neither the grammar nor a stop string applies.

    `answer_opens` must follow it, and is no part of the answer.
    """

    opens: str
    closes: str
    opened_by_prompt: bool
    answer_opens: str = ""


@dataclass(eq=False)
class Reply:
    """`copy_source` has tokens that the reply is likely to copy. A `stopped` one ended short of its grammar's end."""

    vocabulary: Vocabulary
    prompt: Sequence[int]
    cap: int
    until: Sequence[str] = ()
    make_matcher: Callable[[], GrammarMatcher] | None = None
    grounding: Grounding | None = None
    reasoning: Reasoning | None = None
    copy_source: Sequence[int] = ()
    chooser: Chooser | None = None

    tokens: list[int] = field(default_factory=list, init=False)
    done: bool = field(default=False, init=False)
    cut_off: bool = field(default=False, init=False)
    stopped: bool = field(default=False, init=False)
    _matcher: GrammarMatcher | None = field(default=None, init=False)
    _is_prepared: bool = field(default=False, init=False)
    _answer_start: int = field(default=0, init=False)
    _due: Sequence[int] = field(default=(), init=False)

    def __post_init__(self) -> None:
        self.thinking = self.reasoning is not None and self.reasoning.opened_by_prompt

    @property
    def matcher(self) -> GrammarMatcher | None:
        """Made on first use, so that only live replies hold a compiled grammar."""
        if self.make_matcher is None or self.thinking or self._due:
            return None
        self._matcher = self._matcher or self.make_matcher()
        return self._matcher

    def prepare_matcher(self, executor: Executor) -> None:
        if self.make_matcher and not self._is_prepared:
            self.make_matcher, self._is_prepared = executor.submit(self.make_matcher).result, True

    def release_matcher(self) -> GrammarMatcher | None:
        matcher, self._matcher, self.make_matcher = self._matcher, None, None
        return matcher

    @property
    def is_steered(self) -> bool:
        return bool(self.make_matcher or self._due)

    @property
    def needs_chances(self) -> bool:
        return bool(self.grounding and self.grounding.separator)

    def offer(self, token: int, chance: float) -> bool:
        """Take the model's best token, or end. False where the grammar refuses it, or the chooser is to choose."""
        if self._due and token != self._due[0]:
            return False
        matcher = self.matcher
        if matcher and self.until and self.vocabulary.piece(token) in self.until:
            token = self.vocabulary.end_tokens[0]  # A grammar cannot name a special token, such as a wrapper's end.
        if matcher is None or self._opens_reasoning(token):
            self.append(token)
        elif self.chooser:
            return False
        elif token < self.vocabulary.size and matcher.take(token):
            self._append_or_stop(token, chance)
        elif self.grounding and self.grounding.ends_at_refusal:
            self._stop()
        else:
            return False
        return True

    def allowed(self) -> np.ndarray:
        return self.matcher.allowed() if self.matcher else np.arange(self._due[0] + 1) == self._due[0]

    def steer(self, ranking: Sequence[int]) -> None:
        """Take the best of the allowed tokens."""
        token = ranking[0]
        if self.grounding and not self.answer().strip():
            # A model that wanted to write something else did not mean "nothing", however likely that is next to it.
            nothing, decode = self.grounding.nothing, self.vocabulary.decode
            token = next((other for other in ranking if not nothing.startswith(decode([other]).strip())), token)
        if self.matcher:
            self.matcher.take(token)
        self._append_or_stop(token, 0.0)

    def append(self, token: int) -> None:
        if token in self.vocabulary.end_tokens:
            self.done = True
        elif self._opens_reasoning(token):
            self.thinking = True
        self.tokens.append(token)
        if self._due:
            self._due, self._answer_start = self._due[1:], len(self.tokens)
        elif self.thinking and self.reasoning and self._ends_with(self.reasoning.closes):
            self.thinking, self._answer_start = False, len(self.tokens)
            # The token that ends one mark may begin the next, as `><` does.
            begun = self.thoughts().rpartition(self.reasoning.closes)[2]
            if due := self.reasoning.answer_opens.removeprefix(begun):
                self._due = self.vocabulary.tokenizer.encode(due, add_special_tokens=False)
        elif self.until and not self.thinking and any(self._ends_with(stop) for stop in self.until):
            self.done = True
        if not self.done and len(self.tokens) >= self.cap:
            self.done = self.cut_off = True

    def thoughts(self) -> str:
        """All that was written before the answer."""
        tokens = self.tokens if self.thinking else self.tokens[: self._answer_start]
        return self.vocabulary.decode(tokens, specials=True)

    def answer(self) -> str:
        tokens = [] if self.thinking else self.tokens[self._answer_start :]
        text = self.vocabulary.decode([token for token in tokens if token not in self.vocabulary.end_tokens])
        for stop in self.until:
            text = text.partition(stop)[0]
        return text

    def text(self) -> str:
        """The reasoning and the answer. A grounded answer that was ended early is closed after its last whole name."""
        answer = self.answer()
        if self.grounding and not self.thinking and (self.cut_off or self.stopped):
            answer = self.grounding.close(answer)
        return self.thoughts() + answer

    def _append_or_stop(self, token: int, chance: float) -> None:
        grounding, vocabulary = self.grounding, self.vocabulary
        if (
            grounding
            and grounding.separator
            and grounding.ends_before(
                vocabulary.piece(token), lambda: vocabulary.decode([*self.tokens[self._answer_start :], token]), chance
            )
        ):
            self._stop()
        else:
            self.append(token)

    def _stop(self) -> None:
        self.stopped = True
        self.append(self.vocabulary.end_tokens[0])

    def _opens_reasoning(self, token: int) -> bool:
        if self.tokens or self.reasoning is None:
            return False
        return self.vocabulary.piece(token).strip() == self.reasoning.opens

    def _ends_with(self, mark: str) -> bool:
        """Whether the last token completed the mark. No token is shorter than a byte."""
        start = max(self._answer_start, len(self.tokens) - len(mark.encode()) - 1)
        return mark in self.vocabulary.decode(self.tokens[start:], specials=True)
