"""What every reader is given, and what it gives back."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from slender_tasks.corpora.readers.limits import MAX_ROW_CHARACTERS
from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import NeedsOption, SlenderError

DOCUMENT_NAMES = ("document", "document_id", "doc_id")
_SHOWN_CHARACTERS = 60


class Corpus(NamedTuple):
    """`notes` tells the user of everything that was mended, left out or lost."""

    rows: list[Row]
    nested: bool
    notes: list[str]


class Contents(NamedTuple):
    """A file's rows, and the line where each starts. `answers` has what a model wrote, by the row's index."""

    rows: list[Row]
    lines: list[int]
    source: Source
    answers: Mapping[int, str] = {}
    nests: bool = False
    has_tags: bool = False
    has_text: bool = True
    token_a_line: bool = False


class Notes:
    """Each message once for each file, with where it first applied. One that is counted says how often."""

    def __init__(self) -> None:
        self._places: dict[tuple[str, str], tuple[str, int | None]] = {}
        self._counts: Counter[tuple[str, str]] = Counter()

    def add(self, source: Source, line: int | None, message: str, times: int = 0) -> None:
        self._places.setdefault((source.name, message), (source.unit, line))
        self._counts[source.name, message] += times

    def lines(self) -> list[str]:
        return [
            f"{file}: {message}: {times:,}, the first at {unit} {line}."
            if (times := self._counts[file, message])
            else f"{file}{f', {unit} {line}' if line else ''}: {message}"
            for (file, message), (unit, line) in sorted(self._places.items(), key=lambda note: note[1][1] or 0)
        ]


@dataclass(frozen=True)
class Source:
    """A file's name, the user's options for it, and the way to tell the user about it.

    `gold` is set where the file holds predictions, which may leave their text out and use any type.
    """

    name: str
    columns: str | None = None
    nested: bool | None = None
    offsets: str | None = None
    document: str | None = None
    schema: Schema | None = None
    gold: Sequence[Row] | None = None
    unit: str = "line"
    notes: Notes = field(default_factory=Notes)

    @property
    def predicted(self) -> bool:
        return self.gold is not None

    @property
    def has_subtypes(self) -> bool:
        return bool(self.schema and self.schema.parents)

    @property
    def column_names(self) -> list[str]:
        """The parts of `--columns`: the text's, then the entities'."""
        names = [name.strip() for name in self.columns.split(",")] if self.columns else []
        if len(names) == 1 or not all(names) or "0" in names:
            raise NeedsOption("--columns takes the text's column and the entities', as in text,entities or 1,2.")
        return names

    def error(self, line: int | None, message: str, kind: type[SlenderError] = SlenderError) -> SlenderError:
        return kind(f"{self.name}: {message}" if line is None else f"{self.name}, {self.unit} {line}: {message}")

    def needs_option(self, line: int | None, message: str) -> SlenderError:
        return self.error(line, message, NeedsOption)

    def remark(self, line: int | None, message: str) -> None:
        self.notes.add(self, line, message)

    def tally(self, line: int, what: str, times: int = 1) -> None:
        """Count something that may happen on many lines, for one note."""
        self.notes.add(self, line, what, times)

    def remark_unused_columns(self) -> None:
        """One --columns serves the gold and the predictions, and may be meant for only one of them."""
        self.remark(None, f"--columns {self.columns} does not fit this file, so its own columns are used.")

    def both_kinds_of_prediction(self, line: int, key: str) -> SlenderError:
        choices = f"--columns text,answer or --columns {shlex.quote(f'text,{key}')}"
        return self.needs_option(line, f"there are both entities and an answer. Say which to score, with {choices}.")

    def gold_row(self, index: int, line: int) -> Row:
        """What stands in for a prediction that leaves its text out."""
        gold = self.gold or ()
        if index >= len(gold):
            raise self.error(line, f"row {len(gold) + 1} is past the gold's end. The gold has {len(gold):,} rows.")
        return gold[index]._replace(entities=())

    def check_length(self, line: int, characters: int) -> None:
        if characters > MAX_ROW_CHARACTERS:
            raise self.error(line, f"this row is over the limit of {MAX_ROW_CHARACTERS:,} characters. Split it.")


def shown(value: object) -> str:
    """A user's value for a message: quoted, short, and without control characters."""
    text = repr(value[: _SHOWN_CHARACTERS + 1] if isinstance(value, str) else value)
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """A header or key, whatever its letter case and spacing."""
    return "_".join(name.casefold().replace("-", " ").split())


def column_index(name: str) -> int | None:
    """Where a column that was given by number stands."""
    return int(name) - 1 if name.isdecimal() and len(name) < 6 and int(name) else None
