"""What every format provides, and the bookkeeping that their parsers share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Parser, Reading
from slender_tasks.formats.budgets import budget_for_names

LIST_THE_NAMES = "List every named entity in this text, from first to last."
_PLACEHOLDER = re.compile(
    r"n/?a|none|null|nil|not (?:applicable|available|found|given|mentioned|specified)|[-–—.…]+", re.IGNORECASE
)


class Pass(ABC):
    """One question about a row: how it is put, and what a right answer looks like."""

    # A line that follows each input. Without one, small models stop early or answer that there is no entity.
    reminder = ""
    # What stands between two `items`, where there are any.
    separator = ""
    # Whether the grounded grammar alone makes every answer end. If not, the pass must be able to `close` one.
    ends_by_grammar = True
    # Whether the answer is the input with inline marks in it, which `grounded` corrects.
    marks_in_place = False

    @abstractmethod
    def instructions(self, schema: Schema) -> str:
        """The prompt's description of the answer."""

    @abstractmethod
    def write(self, row: Row, schema: Schema) -> str:
        """The row's entities as an answer."""

    def token_budget(self, row: Row, schema: Schema, constrained: bool) -> float:
        """The tokens that a right answer may need, judged from the input alone. This suits a list of names."""
        return budget_for_names(row, schema)

    def definitions(self, schema: Schema) -> list[str]:
        """The prompt's lines on the types."""
        lines = []
        for name, type_ in schema.types.items():
            lines.append(define(name, type_.definition))
            lines += [define(f"{name}.{tag}", subtype.definition) for tag, subtype in type_.subtypes.items()]
        return lines

    def show(self, row: Row) -> dict[str, str]:
        """The prompt's sections that hold the input."""
        return {"text": row.text}

    def copy_source(self, row: Row, schema: Schema) -> str:
        """Text that the answer is likely to copy from, in order. It speeds decoding and never changes an answer."""
        return f" {row.text}"

    def grammar(self, row: Row, schema: Schema, grounded: bool) -> str:
        """GBNF rules, of which `answer` is the whole answer."""
        raise SlenderError("This format has no grammar; run it free.")

    def opening_grammar(self, row: Row, schema: Schema, *, may_be_empty: bool) -> str:
        """The grounded rules as far as a refused token is replaced. Where one would end the list, anything goes."""
        return self.grammar(row, schema, grounded=True)

    def json_schema(self, schema: Schema) -> dict[str, Any] | None:
        """The constrained grammar, for engines that take nothing but a JSON schema."""
        return None

    def items(self, unfinished: str) -> list[list[str]]:
        """The items begun so far, where a grounded answer is one list that may end after any of them."""
        return []

    def close(self, unfinished: str, schema: Schema) -> str:
        """A well-formed answer with the whole names of a grounded one that was stopped."""
        return unfinished


class Format(ABC):
    """A way to ask for a row's entities, in one pass or in several, and to read what comes back."""

    has_grammar = True
    # The selector of examples that suits it, where a dataset's own is meant for another format.
    examples: str | None = None

    @abstractmethod
    def passes(self, schema: Schema) -> Mapping[str, Pass]:
        """Every pass, by the name that its answers carry as their `step`."""

    @abstractmethod
    def next_passes(self, row: Row, answers: Mapping[str, str], schema: Schema) -> dict[str, Row]:
        """The passes to run after these answers, each with the row to show it."""

    @abstractmethod
    def read(self, row: Row, answers: Mapping[str, str], schema: Schema, parser: Parser) -> Reading: ...

    def unsupported_reason(self, schema: Schema) -> str | None:
        """Why this format cannot serve the schema, if it cannot."""
        return None


class OnePassFormat(Format, Pass):
    @property
    def has_grammar(self) -> bool:  # type: ignore[override]
        return type(self).grammar is not Pass.grammar

    @abstractmethod
    def parse(self, answer: str, row: Row, schema: Schema, parser: Parser) -> Reading: ...

    def passes(self, schema: Schema) -> Mapping[str, Pass]:
        return {"": self}

    def next_passes(self, row: Row, answers: Mapping[str, str], schema: Schema) -> dict[str, Row]:
        return {} if answers else {"": row}

    def read(self, row: Row, answers: Mapping[str, str], schema: Schema, parser: Parser) -> Reading:
        return self.parse(answers[""], row, schema, parser)


class NameCollector:
    """Collects the names of one answer: once each, without residual types, with unknown types counted."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.entities: dict[Entity, None] = {}
        self.unknown_types: list[str] = []
        self.repairs: list[str] = []

    def add(self, name: str, label: str) -> None:
        if self._is_scored(label) and name.strip():
            self.entities[Entity(name.strip(), label)] = None

    def add_placed(self, row: Row, start: int, end: int, label: str) -> None:
        written = row.text[start:end]
        start += len(written) - len(written.lstrip())
        if self._is_scored(label) and (name := written.strip()):
            self.entities[Entity(name, label, start, start + len(name))] = None

    def respelled(self, written: str) -> str:
        label = respell_label(written, self.schema) or written
        if label != written:
            self.repairs.append("type spelling")
        return label

    def add_leniently(self, name: str, written: str, text: str) -> None:
        if _PLACEHOLDER.fullmatch(name.strip()) and name.strip() not in text:
            self.repairs.append("a placeholder for a name")
        else:
            self.add(name, self.respelled(written))

    def _is_scored(self, label: str) -> bool:
        if not (is_known := is_label(label, self.schema)):
            self.unknown_types.append(label)
        return is_known and label not in self.schema.residual_types

    def reading(self, well_formed: bool) -> Reading:
        verdict = well_formed and not self.unknown_types
        return Reading(tuple(self.entities), verdict, tuple(self.unknown_types), tuple(self.repairs))


def define(name: str, definition: str) -> str:
    return f"{name}: {definition}" if definition else name


def answer_labels(schema: Schema) -> list[str]:
    return [*schema.labels, *schema.residual_types]


def is_label(label: str, schema: Schema) -> bool:
    return label in schema.types or label in schema.residual_types or (bool(schema.parents) and label in schema.labels)


def respell_label(written: str, schema: Schema) -> str | None:
    """The label that is meant by another spelling of its tags, or by a subtype without its parent."""
    if is_label(written, schema):
        return written
    tags = [schema.respell(tag) or "" for tag in (written.split(".") if schema.parents else [written])]
    if tags[0] in schema.parents:
        tags.insert(0, schema.parents[tags[0]])
    label = ".".join(tags)
    return label if is_label(label, schema) else None


def type_list(schema: Schema) -> str:
    return f"The types are {', '.join([*schema.types, *schema.residual_types])}."


def label_instructions(schema: Schema) -> str:
    """How the formats that list names are told about subtypes and nesting."""
    return subtype_instructions(schema) + " A name that stands inside another name is listed too." * schema.nested


def subtype_instructions(schema: Schema) -> str:
    sentences = []
    if schema.parents:
        sentences.append("Where a subtype fits, write it after its type and a dot.")
    for joint, (parent, other) in schema.joints.items():
        sentences.append(f"{parent}.{joint} may go on with a subtype of {parent} and then one of {other}.")
    return "".join(f" {sentence}" for sentence in sentences)


def in_text_order(row: Row, schema: Schema) -> list[Entity]:
    """The row's distinct names and types, by where each first stands, the outer of two first."""
    places: dict[tuple[str, str], tuple[int, int]] = {}
    for entity in _placed(row, schema.nested):
        place = (entity.start or 0, -len(entity.text))
        places[entity.text, entity.type] = min(place, places.get((entity.text, entity.type), place))

    def first_place(name: tuple[str, str]) -> tuple[int, int]:
        return places.get(name) or (row.text.find(name[0]), -len(name[0]))

    names = dict.fromkeys((entity.text, entity.type) for entity in row.entities)
    return [Entity(*name) for name in sorted(names, key=first_place)]


def _placed(row: Row, nested: bool) -> Iterable[Entity]:
    return (entity for entity in locate(row, row.entities, nested=nested) if entity.start is not None)
