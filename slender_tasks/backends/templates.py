"""A model's chat template, and what it tells of the marks around the model's reasoning and its answer."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import takewhile
from typing import Any

from jinja2 import TemplateError

from slender_tasks.digests import digest
from slender_tasks.formats.marks import REASONING, THINK, WRAPPERS, Marks, with_reasoning
from slender_tasks.prompting.template import Turn, as_plain_text

# Templates that write the date would else give another prompt each day.
DATE = date(2025, 1, 1)
# transformers lets no function into a template, so a macro stands in for its own.
_REPLACING = "".join(f" | replace('%{code}', '{DATE.strftime('%' + code)}')" for code in "YymdBbAaHIMSp")
_FIXED_CLOCK = "{%- macro strftime_now(format) -%}{{ format" + _REPLACING + " }}{%- endmacro %}{{- '' }}"
_QUESTION, _THOUGHT, _ANSWER = "QUESTION", "THOUGHT", "ANSWER"
_ASKED = [{"role": "user", "content": _QUESTION}]
MARK = re.compile(r"(<[^<>\s]+>|\[/?[A-Z_]+\])")


def thinking_switches(is_on: bool) -> dict[str, Any]:
    """The names that templates have for it. Each ignores the others."""
    return {"enable_thinking": is_on, "thinking": is_on, **({} if is_on else {"thinking_budget": 0})}


class Template:
    """Plain text, for a model that has no template or is not to use it."""

    name: str | None = None
    reasoning, wrapper = THINK, Marks("", "")
    # Whether each prompt ends inside the reasoning, and whether the model reasons though it is asked not to.
    opens_reasoning = always_reasons = False
    # Whether it is the user's prompt, and not the model's training, that calls for the reasoning.
    thinks_aloud = False

    def think_aloud(self) -> None:
        self.thinks_aloud = self.opens_reasoning = True
        self.reasoning, self.wrapper = THINK, Marks("", self.wrapper.closes)

    def opened(self, prompt: str) -> str:
        return self.extended(prompt, THINK.opens) if self.thinks_aloud and self.opens_reasoning else prompt

    def prompt(self, turns: Sequence[Turn]) -> str:
        return as_plain_text(turns)

    def continued(self, prompt: str, thoughts: str) -> str:
        """The prompt for the answer that follows this reasoning."""
        return self.extended(prompt, thoughts + self.reasoning.closes + self.wrapper.opens)

    def extended(self, prompt: str, text: str) -> str:
        return prompt + text

    def saved(self, written: str) -> str:
        """All that the model wrote after a prompt, in the usual marks and without its wrapper."""
        if not self.opens_reasoning:
            return self.unwrapped(written)
        thoughts, closed, answer = written.partition(self.reasoning.closes)
        return with_reasoning(thoughts, self.unwrapped(answer) if closed else None)

    def unwrapped(self, answer: str) -> str:
        if self.wrapper.opens and answer.lstrip().startswith(self.wrapper.opens):
            answer = answer.lstrip().removeprefix(self.wrapper.opens)
        return answer.partition(self.wrapper.closes)[0] if self.wrapper.closes else answer


class WholeTurns(Template):
    """For a model that takes only finished turns, so that a prompt cannot end inside the reasoning."""

    def think_aloud(self) -> None:
        self.thinks_aloud = True


class JinjaTemplate(Template):
    """Each prompt ends where the reasoning starts if the model `thinks`, and else where the answer does."""

    def __init__(self, tokenizer: Any, source: str, arguments: dict[str, Any], thinks: bool) -> None:
        self._tokenizer, self._source, self._arguments, self._thinks = tokenizer, source, arguments, thinks
        asked, unthinking = self._render(_ASKED, thinks), self._render(_ASKED, False)
        shown_reasoning, shown_wrapper = self._shown_marks(asked)
        known = source + "".join(tokenizer.get_added_vocab())
        reasoning = shown_reasoning or next((marks for marks in REASONING if marks.opens in known), None)
        self.reasoning = opens, closes = reasoning or THINK
        self.wrapper = shown_wrapper or next(
            (marks for marks in WRAPPERS if thinks and marks.opens in asked), self.wrapper
        )
        has_channels = bool(shown_reasoning and shown_wrapper) and unthinking == self._render(_ASKED, True)
        self.always_reasons = has_channels or (opens in unthinking and not unthinking.rstrip().endswith(closes))
        is_open = asked.rstrip().endswith(opens)
        self.opens_reasoning = is_open or (thinks and reasoning is not None)
        self._ending = "" if is_open else opens if self.opens_reasoning else self.wrapper.opens
        # The prompt is a part of the name only where it is not the template's own.
        own = {**arguments, "enable_thinking": thinks}
        is_own = self.prompt(_ASKED) == self._apply(_ASKED, source, own)
        self.name = digest([source, own, *[self.prompt(_ASKED)] * (not is_own)])

    def prompt(self, turns: Sequence[Turn]) -> str:
        return self._render(turns, self._thinks) + self._ending

    def _render(self, turns: Sequence[Turn], thinks: bool) -> str:
        arguments = thinking_switches(thinks) | self._arguments | {"enable_thinking": thinks}
        return self._apply(turns, _FIXED_CLOCK * ("strftime_now" in self._source) + self._source, arguments)

    def _apply(self, turns: Sequence[Turn], source: str, arguments: dict[str, Any]) -> str:
        arguments = {**arguments, "chat_template": source, "add_generation_prompt": turns[-1]["role"] == "user"}
        return self._tokenizer.apply_chat_template(turns, tokenize=False, **arguments)

    def _shown_marks(self, asked: str) -> tuple[Marks | None, Marks | None]:
        """Those of the reasoning and of the answer, as far as the template writes them into a finished turn."""
        answered = {"role": "assistant", "content": _ANSWER}
        plain = reasoned = ""
        with suppress(TemplateError, TypeError):
            plain = self._render([*_ASKED, answered], self._thinks)
            reasoned = self._render([*_ASKED, answered | {"reasoning_content": _THOUGHT, "thinking": _THOUGHT}], True)
        turns = [MARK.split(text.partition(_QUESTION)[2]) for text in (asked, plain, reasoned)]
        header = sum(len(same[0]) for same in takewhile(lambda parts: len(set(parts)) == 1, zip(*turns, strict=False)))
        asked, plain, reasoned = ("".join(turn)[header:] for turn in turns)
        if set(MARK.findall(asked)) - {mark for marks in REASONING for mark in marks}:
            return None, None  # A new turn is not the beginning of a finished one, so the two cannot be compared.
        opens, found, rest = reasoned.partition(_ANSWER)[0].partition(_THOUGHT)
        before, _, after = plain.partition(_ANSWER)
        # An empty block of reasoning may stand before the answer, and is no part of its wrapper.
        ends = [marks.closes for marks in REASONING] + MARK.findall(rest)[:1]
        before = next((before.rpartition(end)[2] for end in ends if end in before), before).strip()
        wrapper = Marks(before, "".join(MARK.findall(after)[:1])) if MARK.match(before) else None
        reasoning = Marks(opens.strip(), rest.strip().removesuffix(before).strip())
        return reasoning if found and all(map(MARK.match, reasoning)) else None, wrapper


class Tokenized(str):
    """A prompt whose special tokens could not be read back from its text."""

    tokens: list[int]

    @classmethod
    def of(cls, text: str, tokens: list[int]) -> Tokenized:
        prompt = cls(text)
        prompt.tokens = tokens
        return prompt


class MistralTemplate(Template):
    """`mistral_common` has its template in code, and goes from turns straight to tokens."""

    def __init__(self, tokenizer: Any, thinks: bool) -> None:
        self._tokenizer, self._specials = tokenizer, set(tokenizer.all_special_tokens)
        self.reasoning = next((marks for marks in REASONING if marks.opens in self._specials), THINK)
        self.opens_reasoning = thinks and self.reasoning.opens in self._specials
        self.name = digest(["mistral_common", self.prompt(_ASKED)])

    def prompt(self, turns: Sequence[Turn]) -> str:
        tokens = self._tokenizer.apply_chat_template(list(turns), return_dict=False)
        prompt = Tokenized.of(self._tokenizer.decode(tokens), tokens)
        return self.extended(prompt, self.reasoning.opens) if self.opens_reasoning else prompt

    def extended(self, prompt: str, text: str) -> str:
        tokens = list(getattr(prompt, "tokens", ()))
        for part in filter(None, MARK.split(text)):
            if part in self._specials:
                tokens.append(self._tokenizer.convert_tokens_to_ids(part))
            else:
                tokens += self._tokenizer.encode(part, add_special_tokens=False)
        return Tokenized.of(prompt + text, tokens)
