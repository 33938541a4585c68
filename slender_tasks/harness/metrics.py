"""lm-eval's table. Each row carries its part of the scorer's tally, since only that is gathered from all processes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from slender_tasks.formats.answers import Parser
from slender_tasks.scoring.counts import Counts, total
from slender_tasks.scoring.intervals import f1_standard_error
from slender_tasks.scoring.matching import MATCHES
from slender_tasks.scoring.tallies import Tally, share

# What lm-eval prints for a figure that is undefined or cannot be known.
UNKNOWN = "N/A"


class RowScore(NamedTuple):
    parser: Parser
    document: str | None
    exact: Counts
    normalized: Counts
    well_formed: bool
    cut_off: bool | None
    refused: bool


def row_scores(tally: Tally, parser: Parser, dataset: str) -> list[RowScore]:
    views = (tally.views[tally.headline._replace(match=match, parser=parser)].rows.tolist() for match in MATCHES)
    return [
        RowScore(
            parser,
            name and f"{dataset}/{name}",
            Counts(*exact),
            Counts(*loose),
            read.well_formed,
            read.cut_off,
            read.refused,
        )
        for name, read, exact, loose in zip(tally.documents, tally.readings[parser], *views, strict=True)
    ]


def _from_counts(figure: str, match: str = "exact") -> Callable[[Sequence[RowScore]], float | None]:
    def metric(rows: Sequence[RowScore]) -> float | None:
        counts = total(getattr(row, match) for row in rows)
        return None if counts.f1 is None else getattr(counts, figure) or 0.0

    return metric


# lm-eval shows `f1_stderr` beside `f1` only if it comes after it.
METRICS: dict[str, Callable[[Sequence[RowScore]], float | None]] = {
    "f1": _from_counts("f1"),
    "f1_stderr": lambda rows: f1_standard_error([row.exact for row in rows], [row.document for row in rows]),
    "precision": _from_counts("precision"),
    "recall": _from_counts("recall"),
    "f1_normalized": _from_counts("f1", "normalized"),
    "well_formed": lambda rows: share([row.well_formed for row in rows]),
    "cut_off": lambda rows: share([row.cut_off for row in rows]),
    "refused": lambda rows: share([row.refused for row in rows]),
}


def figure(metric: str, rows: Sequence[RowScore]) -> float | str:
    value = METRICS[metric](rows)
    return UNKNOWN if value is None else value
