"""lm-eval's table: each row gives a tally, and every metric is taken from the sum of the tallies."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.formats.answers import Parser, Reading
from slender_tasks.scoring.counts import Counts, counts_of, total
from slender_tasks.scoring.intervals import f1_standard_error
from slender_tasks.scoring.matching import Unit, pair

# What lm-eval prints for a figure that is undefined or cannot be known.
UNKNOWN = "N/A"


class Tally(NamedTuple):
    parser: Parser
    document: str | None
    exact: Counts
    normalized: Counts
    well_formed: bool
    cut_off: bool | None

    @classmethod
    def of(cls, row: Row, reading: Reading, parser: Parser, schema: Schema, unit: Unit, dataset: str) -> "Tally":
        document = None if row.document is None else f"{dataset}/{row.document}"
        pairing = pair(row, reading.entities, schema, unit)
        exact, normalized = counts_of(pairing, "exact"), counts_of(pairing, "normalized")
        return cls(parser, document, exact, normalized, reading.well_formed, reading.cut_off)


def _from_counts(figure: str, match: str = "exact") -> Callable[[Sequence[Tally]], float | None]:
    def metric(tallies: Sequence[Tally]) -> float | None:
        counts = total(getattr(tally, match) for tally in tallies)
        return None if counts.f1 is None else getattr(counts, figure) or 0.0

    return metric


def _share(flags: list[bool | None]) -> float | None:
    """A lower bound where only some rows are known."""
    return None if set(flags) == {None} else flags.count(True) / len(flags)


# lm-eval shows `f1_stderr` beside `f1` only if it comes after it.
METRICS: dict[str, Callable[[Sequence[Tally]], float | None]] = {
    "f1": _from_counts("f1"),
    "f1_stderr": lambda tallies: f1_standard_error([t.exact for t in tallies], [t.document for t in tallies]),
    "precision": _from_counts("precision"),
    "recall": _from_counts("recall"),
    "f1_normalized": _from_counts("f1", "normalized"),
    "well_formed": lambda tallies: _share([tally.well_formed for tally in tallies]),
    "cut_off": lambda tallies: _share([tally.cut_off for tally in tallies]),
}


def figure(metric: str, tallies: Sequence[Tally]) -> float | str:
    value = METRICS[metric](tallies)
    return UNKNOWN if value is None else value
