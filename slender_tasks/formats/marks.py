"""The marks that models put around their reasoning and their answers, for when no chat template tells them."""

import re
from typing import NamedTuple


class Marks(NamedTuple):
    opens: str
    closes: str


THINK = Marks("<think>", "</think>")
REASONING = (
    THINK,
    Marks("<thinking>", "</thinking>"),
    Marks("[THINK]", "[/THINK]"),
    Marks("<seed:think>", "</seed:think>"),
    Marks("◁think▷", "◁/think▷"),
    Marks("<|START_THINKING|>", "<|END_THINKING|>"),
    Marks("<|channel>thought", "<channel|>"),
    Marks("<|channel|>analysis<|message|>", "<|end|><|start|>assistant"),
)
WRAPPERS = (
    Marks("<response>", "</response>"),
    Marks("<|START_RESPONSE|>", "<|END_RESPONSE|>"),
    Marks("<|START_TEXT|>", "<|END_TEXT|>"),
    Marks("<|channel|>final<|message|>", "<|return|>"),
)
# What is left of gpt-oss's channels where special tokens are dropped. Its reasoning follows the word with no space.
_BARE_CHANNELS = Marks("analysis", "assistantfinal")
_ANY_MARK = re.compile("|".join(re.escape(mark) for marks in (*REASONING, *WRAPPERS, _BARE_CHANNELS) for mark in marks))


def after_reasoning(answer: str, text: str) -> str | None:
    """The answer proper, or None where its reasoning never ends. A mark that the input holds may be part of a name."""
    if not _ANY_MARK.search(answer):
        return answer
    start = answer.lstrip()
    opened = [marks for marks in REASONING if start.startswith(marks.opens)]
    opened += [_BARE_CHANNELS] if re.match(r"analysis\w", start) else []
    # A template may have opened the reasoning, and then only its end is in the answer.
    ends = [
        marks.closes for marks in (*opened, *REASONING, _BARE_CHANNELS) if marks in opened or marks.closes not in text
    ]
    if end := next((end for end in ends if end in answer), None):
        answer = answer.partition(end)[2]
    elif any(marks.opens not in text for marks in opened):
        return None
    for opens, closes in WRAPPERS:
        if opens not in text and answer.lstrip().startswith(opens):
            answer = answer.lstrip().removeprefix(opens)
        answer = answer if closes in text else answer.partition(closes)[0]
    return answer


def with_reasoning(thoughts: str, answer: str | None) -> str:
    """As answers are saved, whatever marks the model used. `answer` is None where the reasoning never ended."""
    return THINK.opens + thoughts.replace(THINK.closes, "") + ("" if answer is None else THINK.closes + answer)
