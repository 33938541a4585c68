"""The prompt: instructions in pseudo-XML sections, then the examples, then the row."""

import re
from collections.abc import Iterable, Sequence

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.formats.base import Pass, define
from slender_tasks.formats.reading import MARKUP_GUARD

# Raise this with any change to the wording, the layout or a grammar: saved answers and signatures go by it.
PROMPT_VERSION = 2
# Where an answer ends, for a model with no chat template.
ANSWER_CLOSES = "</answer>"

Turn = dict[str, str]

# The opening character of a section's tag, or of a tokenizer's control token such as <|im_end|> or [INST].
_MARKUP = re.compile(r"<(?=[^\s<>]{1,60}>)|\[(?=/?[A-Z][A-Z_]{2,30}\])")


def instructions(pass_: Pass, schema: Schema) -> str:
    """The definitions go first: small models follow best what stands nearest to the examples."""
    task = "Extract all named entities from each text, exactly as they are written."
    types = [*pass_.definitions(schema), *(define(*residual) for residual in schema.residual_types.items())]
    sections = {
        "definitions": "\n".join(types),
        "task": " ".join([task, *schema.guidance]),
        "format": pass_.instructions(schema),
    }
    body = "\n".join(f"<{name}>\n{_as_text(content)}\n</{name}>" for name, content in sections.items())
    return f"You are a named entity recognition system.\n{body}"


def worked_examples(pass_: Pass, examples: Iterable[Row], schema: Schema) -> list[tuple[str, str]]:
    """Each example's input and answer. A pass with nothing to say of an example leaves it out."""
    pairs = ((_input(pass_, row), _as_text(pass_.write(row, schema))) for row in examples)
    return [(question, answer) for question, answer in pairs if answer]


def turns(head: str, examples: Sequence[tuple[str, str]], pass_: Pass, row: Row) -> list[Turn]:
    """The conversation. Instructions go in the first user turn, since some templates drop a system turn."""
    contents = [*(part for example in examples for part in example), _input(pass_, row)]
    contents[0] = f"{head}\n{contents[0]}"
    return [{"role": ("user", "assistant")[place % 2], "content": text} for place, text in enumerate(contents)]


def as_plain_text(conversation: Sequence[Turn]) -> str:
    """The conversation for a model with no chat template."""
    endings = {"user": "\n<answer>\n", "assistant": f"\n{ANSWER_CLOSES}\n"}
    return "".join(turn["content"] + endings[turn["role"]] for turn in conversation)


def _input(pass_: Pass, row: Row) -> str:
    sections = [f"<{name}>{_as_text(content)}</{name}>" for name, content in pass_.show(row).items()]
    return "\n".join(filter(None, [*sections, pass_.reminder]))


def _as_text(content: str) -> str:
    return _MARKUP.sub(rf"\g<0>{MARKUP_GUARD}", content)
