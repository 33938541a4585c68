"""What every reader is given, and what it gives back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from slender_tasks.corpora.readers.limits import MAX_ROW_CHARACTERS
from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError

DOCUMENT_NAMES = ("document", "document_id", "doc_id")
_SHOWN_CHARACTERS = 60


class Corpus(NamedTuple):
    """`notes` tells the user of everything that was mended, left out or lost."""

    rows: list[Row]
    nested: bool
    notes: list[str]


@dataclass
class Source:
    """One file as it is being read: the user's options, and what has been found out so far.

    `gold` is set where the file holds predictions, which may leave their text out and use any type.
    """

    name: str
    columns: str | None = None
    nested: bool | None = None
    encoding: str | None = None
    document: str | None = None
    schema: Schema | None = None
    gold: Sequence[Row] | None = None

    unit: str = "line"
    lines: list[int] = field(default_factory=list)  # where each row starts
    answers: dict[int, str] = field(default_factory=dict)  # raw model answers, by row
    has_text: bool = True
    has_tags: bool = False
    has_offsets: bool = False
    token_a_line: bool = False
    has_nesting: bool = False
    _remarks: dict[str, int | None] = field(default_factory=dict)
    _tallies: Counter[str] = field(default_factory=Counter)

    @property
    def predicted(self) -> bool:
        return self.gold is not None

    @property
    def layered(self) -> bool:
        """Whether all of a token's tags are known to belong together, as nested entities or as subtypes."""
        return bool(self.nested or (self.schema and self.schema.parents))

    @property
    def column_names(self) -> list[str]:
        """The parts of `--columns`: the text's, then the entities'."""
        names = [name.strip() for name in self.columns.split(",")] if self.columns else []
        if len(names) == 1 or not all(names) or "0" in names:
            raise SlenderError("--columns takes the text's column and the entities', as in text,entities or 1,2.")
        return names

    def error(self, line: int | None, message: str) -> SlenderError:
        return SlenderError(f"{self._place(line)}: {message}")

    def remark(self, line: int | None, message: str) -> None:
        self._remarks.setdefault(message, line)

    def tally(self, line: int, what: str, times: int = 1) -> None:
        """Count something that may happen on many lines, for one note."""
        self.remark(line, what)
        self._tallies[what] += times

    def remark_unused_columns(self) -> None:
        """One --columns serves the gold and the predictions, and may be meant for only one of them."""
        self.remark(None, f"--columns {self.columns} does not fit this file, so its own columns are used.")

    def both_kinds_of_prediction(self, line: int) -> SlenderError:
        choices = "--columns text,answer or --columns text,entities"
        return self.error(line, f"there are both entities and an answer. Say which to score, with {choices}.")

    def next_gold_row(self, line: int) -> Row:
        """What stands in for a prediction that leaves its text out."""
        gold = self.gold or ()
        if len(self.lines) >= len(gold):
            raise self.error(line, f"row {len(gold) + 1} is past the gold's end. The gold has {len(gold):,} rows.")
        return gold[len(self.lines)]._replace(entities=())

    def check_length(self, line: int, characters: int) -> None:
        if characters > MAX_ROW_CHARACTERS:
            raise self.error(line, f"this row is over the limit of {MAX_ROW_CHARACTERS:,} characters. Split it.")

    @property
    def notes(self) -> list[str]:
        return [
            f"{self.name}: {message}: {self._tallies[message]:,}, the first at {self.unit} {line}."
            if message in self._tallies
            else f"{self._place(line)}: {message}"
            for message, line in self._remarks.items()
        ]

    def _place(self, line: int | None) -> str:
        return self.name if line is None else f"{self.name}, {self.unit} {line}"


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
