"""The prompt: a Jinja template for each message of the user, with the examples as earlier turns."""

import json
import re
import traceback
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError
from slender_tasks.formats.base import Pass, define
from slender_tasks.formats.budgets import words
from slender_tasks.formats.reading import MARKUP_GUARD
from slender_tasks.prompting.settings import Settings

# Raise this with any change to the wording, the layout or a grammar: saved answers and signatures go by it.
PROMPT_VERSION = 2
# Where an answer ends, for a model with no chat template.
ANSWER_CLOSES = "</answer>"
BUILTIN_TEMPLATE = Path(__file__).with_name("prompt.jinja").read_text(encoding="utf-8")

Turn = dict[str, str]

# The opening character of a section's tag, or of a tokenizer's control token such as <|im_end|> or [INST].
_MARKUP = re.compile(r"<(?=[^\s<>]{1,60}>)|\[(?=/?[A-Z][A-Z_]{2,30}\])")
_ENVIRONMENT = ImmutableSandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_ANY_ROW = Row("TEXT")


class PromptTemplate:
    """One pass's messages. The definitions go first: small models follow best what stands nearest to the examples."""

    def __init__(self, settings: Settings, pass_: Pass, schema: Schema) -> None:
        self._pass, self._schema, self._name = pass_, schema, settings.options.prompt or "The built-in prompt"
        # Some chat templates drop a system turn.
        self._head = f"{settings.system_instruction}\n" if settings.system_instruction else ""
        source = settings.options.template or BUILTIN_TEMPLATE
        try:
            self._template = _ENVIRONMENT.from_string(source)
        except jinja2.TemplateSyntaxError as error:
            raise SlenderError(f"{self._name}, line {error.lineno}: {str(error.message).rstrip('.')}.") from None
        self._uses_tokens = "tokens" in meta.find_undeclared_variables(_ENVIRONMENT.parse(source))
        lines = [*pass_.definitions(schema), *(define(*residual) for residual in schema.residual_types.items())]
        types = {name: type_.definition for name, type_ in schema.types.items()} | schema.residual_types
        self._variables = {
            "definitions": _as_text("\n".join(lines)),
            "types": {_as_text(name): _as_text(definition) for name, definition in types.items()},
            "guidance": list(map(_as_text, schema.guidance)),
            "format": settings.format,
            "instructions": _as_text(pass_.instructions(schema)),
            "reminder": pass_.reminder,
        }
        if any(self._message(_ANY_ROW, first) == self._message(Row("OTHER"), first) for first in (True, False)):
            raise SlenderError(f"{self._name} does not show each text. Put {{{{ input }}}} outside any `if first`.")

    @cached_property
    def text(self) -> str:
        """The prompt without examples, and with `TEXT` for the row."""
        return self._message(_ANY_ROW, first=True)

    @property
    def instructions(self) -> str:
        """What only the first message has."""
        return self.text.removesuffix("\n" + self._message(_ANY_ROW, first=False))

    def worked_examples(self, examples: Iterable[Row]) -> list[str]:
        """Each example's message and answer. A pass with nothing to say of an example leaves it out."""
        answered = [(row, answer) for row in examples if (answer := _as_text(self._pass.write(row, self._schema)))]
        pairs = ((self._message(row, first=not place), answer) for place, (row, answer) in enumerate(answered))
        return [part for pair in pairs for part in pair]

    def turns(self, examples: Sequence[str], row: Row) -> list[Turn]:
        contents = [*examples, self._message(row, first=not examples)]
        return [{"role": ("user", "assistant")[place % 2], "content": text} for place, text in enumerate(contents)]

    def _message(self, row: Row, first: bool) -> str:
        sections = (f"<{name}>{_as_text(content)}</{name}>" for name, content in self._pass.show(row).items())
        own: dict[str, Any] = {"first": first, "input": "\n".join(sections), "text": _as_text(row.text)}
        if self._uses_tokens:
            own["tokens"] = _as_text(json.dumps(words(row), ensure_ascii=False))
        try:
            return self._head * first + self._template.render(self._variables | own).strip()
        except Exception as error:  # A template is a program, and may raise anything.
            lines = [
                line
                for frame, line in traceback.walk_tb(error.__traceback__)
                if "__jinja_exception__" in frame.f_globals
            ]
            raise SlenderError(f"{self._name}, line {lines[-1] if lines else 1}: {str(error).rstrip('.')}.") from None


def as_plain_text(conversation: Sequence[Turn]) -> str:
    """The conversation for a model with no chat template."""
    endings = {"user": "\n<answer>\n", "assistant": f"\n{ANSWER_CLOSES}\n"}
    return "".join(turn["content"] + endings[turn["role"]] for turn in conversation)


def _as_text(content: str) -> str:
    return _MARKUP.sub(rf"\g<0>{MARKUP_GUARD}", content)
