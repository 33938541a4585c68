"""Everything that is counted in one system's answers. Tallies of a group's members add up to the pool's."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from slender_tasks.corpora.rows import Row, has_positions
from slender_tasks.formats.answers import PARSERS, Answer, Parser, Reading
from slender_tasks.formats.reading import read_answers
from slender_tasks.scoring.counts import Counts, counts_of, total
from slender_tasks.scoring.matching import MATCHES, Match, Pairing, Unit, pair
from slender_tasks.scoring.mistakes import Mistake, find_mistakes
from slender_tasks.scoring.results import Header, Result
from slender_tasks.scoring.token_level import count_tokens


class View(NamedTuple):
    """One way to score."""

    unit: Unit
    match: Match
    parser: Parser


class Breakdown(NamedTuple):
    """One view's counts by row, and by tag and level. `tokens` is what `count_tokens` gives, where it applies."""

    rows: np.ndarray
    tags: list[tuple[str, int, Counts]]
    tokens: tuple[Counts, Counts] | None = None


@dataclass
class Tally:
    """The lists have an item for each row. `readings` and `mistakes` are those of the headline view."""

    views: dict[View, Breakdown]
    documents: list[Hashable | None]
    answers: list[list[Answer]]
    readings: list[Reading]
    mistakes: list[list[Mistake]]
    parsed: bool

    @property
    def headline(self) -> View:
        unit = next(iter(self.views)).unit
        return View(unit, "exact", "lenient" if self.parsed else "strict")


def tally(result: Result) -> Tally:
    rows, schema = result.rows, result.header.label_schema
    readings = [_read(row, answers, result.header) for row, answers in zip(rows, result.answers, strict=True)]
    views: dict[View, Breakdown] = {}
    mistakes: list[list[Mistake]] = []
    for unit in units_of(rows):
        lenient = [pair(row, both[1].entities, schema, unit) for row, both in zip(rows, readings, strict=True)]
        strict = [
            pairing if both[0].entities == both[1].entities else pair(row, both[0].entities, schema, unit)
            for row, both, pairing in zip(rows, readings, lenient, strict=True)
        ]
        for match in MATCHES:
            breakdown = _break_down(rows, lenient, unit, match)
            views[View(unit, match, "strict")] = (
                breakdown if strict == lenient else _break_down(rows, strict, unit, match)
            )
            views[View(unit, match, "lenient")] = breakdown
        mistakes = mistakes or [find_mistakes(row, pairing) for row, pairing in zip(rows, lenient, strict=True)]
    parsed = any(answer.entities is None for answers in result.answers for answer in answers)
    return Tally(
        views, [row.document for row in rows], result.answers, [both[1] for both in readings], mistakes, parsed
    )


def units_of(rows: Sequence[Row]) -> list[Unit]:
    """The units that apply, the headline's first."""
    return ["span", "set"] if has_positions(rows) and any(row.entities or row.tokens for row in rows) else ["set"]


def pool(tallies: Sequence[Tally]) -> Tally:
    """The tally of all the rows together, in the views that all have."""
    if len(tallies) == 1:
        return tallies[0]
    shared = [view for view in tallies[0].views if all(view in part.views for part in tallies)]
    return Tally(
        {view: _pool_breakdowns([part.views[view] for part in tallies]) for view in shared},
        [None if name is None else (member, name) for member, part in enumerate(tallies) for name in part.documents],
        list(chain.from_iterable(part.answers for part in tallies)),
        list(chain.from_iterable(part.readings for part in tallies)),
        list(chain.from_iterable(part.mistakes for part in tallies)),
        any(part.parsed for part in tallies),
    )


def _read(row: Row, answers: list[Answer], header: Header) -> tuple[Reading, Reading]:
    """The strict reading and the lenient one. They are the same where there was nothing to mend."""
    strict, lenient = PARSERS
    reading = read_answers(row, answers, header.label_schema, header.signature.format, lenient)
    if reading.well_formed and not reading.repairs:
        return reading, reading
    return read_answers(row, answers, header.label_schema, header.signature.format, strict), reading


def _break_down(rows: list[Row], pairings: list[Pairing], unit: Unit, match: Match) -> Breakdown:
    by_row = np.fromiter(chain.from_iterable(counts_of(pairing, match) for pairing in pairings), dtype=np.int64)
    tokens = count_tokens(rows, pairings) if (unit, match) == ("span", "exact") else None
    return Breakdown(by_row.reshape(-1, 3), _count_tags(pairings, match), tokens)


def _count_tags(pairings: list[Pairing], match: Match) -> list[tuple[str, int, Counts]]:
    """A correct prediction counts at its gold's level, so that no level has more correct than predicted."""
    gold = Counter([(mention[1], level) for row in pairings for mention, level in row.gold.items()])
    missed = Counter([(mention[1], row.gold[mention]) for row in pairings for mention in row.missed])
    extra = Counter([(mention[1], row.predicted[mention]) for row in pairings for mention in row.extra])
    if match == "normalized":
        missed -= Counter([(mention[1], row.gold[mention]) for row in pairings for mention, _ in row.forgiven])
        extra -= Counter([(mention[1], row.predicted[mention]) for row in pairings for _, mention in row.forgiven])
    correct = gold - missed
    return [(*tag, Counts(correct[tag], correct[tag] + extra[tag], gold[tag])) for tag in gold | extra]


def _pool_breakdowns(parts: list[Breakdown]) -> Breakdown:
    tokens = [part.tokens for part in parts if part.tokens]
    return Breakdown(
        np.concatenate([part.rows for part in parts]),
        [tag for part in parts for tag in part.tags],
        (total(own for own, _ in tokens), total(floor for _, floor in tokens)) if tokens else None,
    )
