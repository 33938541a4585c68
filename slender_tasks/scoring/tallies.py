"""Everything that is counted in one system's answers. It is the one scorer: every figure comes from a tally."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from slender_tasks.corpora.rows import Row
from slender_tasks.formats.answers import PARSERS, Answer, Parser, Reading
from slender_tasks.formats.reading import read_answers
from slender_tasks.scoring.counts import Counts, total
from slender_tasks.scoring.matching import MATCHES, Match, Pairing, Unit, pair
from slender_tasks.scoring.mistakes import Mistake, find_mistakes
from slender_tasks.scoring.results import Result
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


class Occurrences(NamedTuple):
    """The row of each gold, missed and extra mention of one type."""

    gold: list[int]
    missed: list[int]
    extra: list[int]

    def by_row(self, rows: int) -> np.ndarray:
        gold, missed, extra = (np.bincount(np.array(own, np.intp), minlength=rows).astype(np.int32) for own in self)
        return np.column_stack([gold - missed, gold - missed + extra, gold])


@dataclass
class Tally:
    """`mistakes` and `by_type` are of the headline view, `sizes` has each member's rows, and other lists go by row."""

    views: dict[View, Breakdown]
    documents: list[Hashable | None]
    answers: list[list[Answer]]
    readings: dict[Parser, list[Reading]]
    mistakes: list[Sequence[Mistake]]
    parsed: bool
    by_type: dict[str, Occurrences]
    sizes: list[int]

    @property
    def headline(self) -> View:
        unit = next(iter(self.views)).unit
        return View(unit, "exact", "lenient" if self.parsed else "strict")

    def counts(self, view: View) -> Counts:
        return Counts(*self.views[view].rows.sum(axis=0).tolist())


def tally(result: Result) -> Tally:
    rows, schema = result.rows, result.header.label_schema
    parsed = any(answer.entities is None for answers in result.answers for answer in answers)
    lenient = [_read(row, answers, result, "lenient") for row, answers in zip(rows, result.answers, strict=True)]
    # Where nothing was amiss or mended the two parsers agree, so only the other rows are read and paired twice.
    strict = {
        index: _read(rows[index], result.answers[index], result, "strict")
        for index, reading in enumerate(lenient)
        if reading.repairs or not reading.well_formed
    }
    views: dict[View, Breakdown] = {}
    mistakes: list[Sequence[Mistake]] = []
    by_type: dict[str, Occurrences] = {}
    units: list[Unit] = ["span", "set"] if result.unit == "span" else ["set"]
    for unit in units:
        pairings = [pair(row, reading.entities, schema, unit) for row, reading in zip(rows, lenient, strict=True)]
        mistakes = mistakes or list(map(find_mistakes, rows, pairings, repeat(schema.subwords)))
        by_type = _occurrences(pairings) if unit == units[0] else by_type
        leniently = _break_down(result, pairings, unit)
        for index, reading in strict.items():
            pairings[index] = pair(rows[index], reading.entities, schema, unit)
        strictly = _break_down(result, pairings, unit) if strict else leniently
        for match in MATCHES:
            views[View(unit, match, "strict")], views[View(unit, match, "lenient")] = strictly[match], leniently[match]
    readings: dict[Parser, list[Reading]] = {
        "lenient": lenient,
        "strict": [strict.get(*one) for one in enumerate(lenient)],
    }
    return Tally(
        views, [row.document for row in rows], result.answers, readings, mistakes, parsed, by_type, [len(rows)]
    )


def add_up(tallies: Sequence[Tally]) -> Tally:
    """The tally of all the rows together, in the views that all have."""
    if len(tallies) == 1:
        return tallies[0]
    shared = [view for view in tallies[0].views if all(view in part.views for part in tallies)]
    return Tally(
        {view: _add_breakdowns([part.views[view] for part in tallies]) for view in shared},
        [None if name is None else (member, name) for member, part in enumerate(tallies) for name in part.documents],
        list(chain.from_iterable(part.answers for part in tallies)),
        {parser: [one for part in tallies for one in part.readings[parser]] for parser in PARSERS},
        list(chain.from_iterable(part.mistakes for part in tallies)),
        any(part.parsed for part in tallies),
        _add_occurrences(tallies),
        [size for part in tallies for size in part.sizes],
    )


def share(flags: Sequence[bool | None]) -> float | None:
    """A lower bound where only some rows are known."""
    return None if set(flags) == {None} else flags.count(True) / len(flags)


def _read(row: Row, answers: list[Answer], result: Result, parser: Parser) -> Reading:
    if len(answers) == 1 and answers[0].entities is not None and not answers[0].start:
        return Reading(answers[0].entities, True)
    return read_answers(row, answers, result.header.label_schema, result.header.signature.format, parser)


def _break_down(result: Result, pairings: list[Pairing], unit: Unit) -> dict[Match, Breakdown]:
    sizes = np.fromiter(map(len, chain.from_iterable(pairings)), np.int64).reshape(-1, len(Pairing._fields))
    gold, predicted, missed, _, forgiven = sizes.T
    schema = result.header.label_schema
    like_wojood = unit == "span" and (schema.subtype_column or schema.parents or schema.nested)
    exact_tags, normalized_tags = _count_tags(pairings)
    tokens = count_tokens(result.rows, pairings) if like_wojood else None
    return {
        "exact": Breakdown(np.column_stack([gold - missed, predicted, gold]), exact_tags, tokens),
        "normalized": Breakdown(np.column_stack([gold - missed + forgiven, predicted, gold]), normalized_tags),
    }


def _count_tags(pairings: list[Pairing]) -> Iterator[list[tuple[str, int, Counts]]]:
    """By each match in turn. A correct prediction counts at its gold's level, so that no precision exceeds 1."""
    gold = Counter([(mention[1], level) for row in pairings for mention, level in row.gold.items()])
    wrong = [row for row in pairings if row.missed or row.extra]
    missed = Counter([(mention[1], row.gold[mention]) for row in wrong for mention in row.missed])
    extra = Counter([(mention[1], row.predicted[mention]) for row in wrong for mention in row.extra])
    still_missed = missed - Counter([(own[1], row.gold[own]) for row in wrong for own, _ in row.forgiven])
    still_extra = extra - Counter([(own[1], row.predicted[own]) for row in wrong for _, own in row.forgiven])
    for correct, false in (gold - missed, extra), (gold - still_missed, still_extra):
        yield [(*tag, Counts(correct[tag], correct[tag] + false[tag], gold[tag])) for tag in gold | false]


def _occurrences(pairings: list[Pairing]) -> dict[str, Occurrences]:
    found: dict[str, Occurrences] = defaultdict(lambda: Occurrences([], [], []))
    for row, pairing in enumerate(pairings):
        for field, mentions in enumerate(
            (pairing.gold, pairing.missed, pairing.extra) if pairing.gold or pairing.extra else ()
        ):
            for mention in mentions:
                found[mention[1]][field].append(row)
    return dict(found)


def _add_occurrences(tallies: Sequence[Tally]) -> dict[str, Occurrences]:
    found: dict[str, Occurrences] = defaultdict(lambda: Occurrences([], [], []))
    start = 0
    for part in tallies:
        for name, own in part.by_type.items():
            for whole, rows in zip(found[name], own, strict=True):
                whole += (start + row for row in rows)
        start += len(part.documents)
    return dict(found)


def _add_breakdowns(parts: list[Breakdown]) -> Breakdown:
    tokens = [part.tokens for part in parts if part.tokens]
    return Breakdown(
        np.concatenate([part.rows for part in parts]),
        [tag for part in parts for tag in part.tags],
        (total(own for own, _ in tokens), total(floor for _, floor in tokens)) if tokens else None,
    )
