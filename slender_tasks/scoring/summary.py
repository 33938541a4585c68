"""A system's figures, as plain JSON values. With several seeds each figure is the mean of the seeds' figures."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, stdev
from typing import Any

import numpy as np

from slender_tasks.scoring.counts import Counts, total
from slender_tasks.scoring.intervals import interval, number_documents, resample_f1
from slender_tasks.scoring.mistakes import KINDS
from slender_tasks.scoring.tallies import Tally, View

Figures = dict[str, Any]

CUT_OFF_FLAG = 0.05
_FEW_DOCUMENTS = 10


def summarize(seeds: Sequence[Tally]) -> Figures:
    """`seeds` are tallies of the same rows."""
    first = seeds[0]
    readings = [reading for seed in seeds for reading in seed.readings]
    mistakes = [mistake for seed in seeds for row in seed.mistakes for mistake in row]
    kinds = Counter(mistake.kind for mistake in mistakes)
    confusions = Counter(
        (gold[1], predicted[1]) for kind, gold, predicted in mistakes if gold and predicted and kind == "wrong_type"
    )
    repairs = Counter(repair for reading in readings for repair in reading.repairs)
    cut_off = [reading.cut_off for reading in readings]
    return {
        "rows": len(first.documents),
        "documents": len(set(first.documents) - {None}) or None,
        "headline": first.headline._asdict(),
        "scores": score_entries(seeds, parsed=first.parsed),
        "well_formed": fmean(reading.well_formed for reading in readings) if first.parsed else None,
        "cut_off": None if set(cut_off) == {None} else fmean(map(bool, cut_off)),
        "unknown_types": _per_seed(sum(len(reading.unknown_types) for reading in readings), seeds),
        "repairs": {repair: _per_seed(times, seeds) for repair, times in _commonest_first(repairs)},
        "errors": {kind: _per_seed(kinds[kind], seeds) for kind in KINDS},
        "confusions": [
            {"gold": gold, "predicted": predicted, "count": _per_seed(times, seeds)}
            for (gold, predicted), times in _commonest_first(confusions)
        ],
        "tokens_per_row": _per_row(seeds, "tokens"),
        "seconds_per_row": _per_row(seeds, "seconds"),
    }


def score_entries(seeds: Sequence[Tally], *, parsed: bool) -> list[Figures]:
    """An entry for each view. Where nothing was parsed, the lenient ones would only repeat the strict."""
    documents = number_documents(seeds[0].documents)
    return [_entry(seeds, view, documents) for view in seeds[0].views if parsed or view.parser == "strict"]


def caveats(summary: Figures) -> Iterator[str]:
    """What a reader must know before trusting the headline and its interval."""
    headline, documents = entry_of(summary), summary["documents"]
    if headline["f1"] is None:
        yield "F1 is undefined: there is no gold entity and no prediction."
    elif headline["f1_low"] is None:
        yield f"One {'document' if documents else 'row'} is too few for an interval or a paired test."
    elif not documents:
        yield "The rows name no documents, so intervals resample rows; they are too narrow if rows share articles."
    elif documents < _FEW_DOCUMENTS:
        yield f"Intervals rest on {documents} documents, and are rough."


def entry_of(summary: Figures, **other: str) -> Figures:
    """The headline's entry of `scores`, or the one that differs from it as given."""
    view = summary["headline"] | other
    return next(entry for entry in summary["scores"] if view.items() <= entry.items())


def figures(seeds: Sequence[Counts]) -> Figures:
    counts = {name: _per_seed(value, seeds) for name, value in total(seeds)._asdict().items()}
    return counts | {name: _mean(getattr(seed, name) for seed in seeds) for name in ("precision", "recall", "f1")}


def overall(seeds: Sequence[Tally], view: View) -> list[Counts]:
    return [Counts(*seed.views[view].rows.sum(axis=0).tolist()) for seed in seeds]


def _entry(seeds: Sequence[Tally], view: View, documents: np.ndarray) -> Figures:
    low, high = interval(resample_f1([seed.views[view].rows for seed in seeds], documents).mean(axis=1))
    counts = overall(seeds, view)
    entry = view._asdict() | figures(counts) | {"f1_low": low, "f1_high": high}
    if len(seeds) > 1:
        entry["f1_sd"] = stdev(seed.f1 or 0.0 for seed in counts)
    entry["types"] = _by(0, seeds, view)
    if set(levels := _by(1, seeds, view)) - {"1"}:
        entry["levels"] = levels
    if tokens := [pair for seed in seeds if (pair := seed.views[view].tokens)]:
        entry["token_level"] = figures([own for own, _ in tokens]) | {"all_o_f1": tokens[0][1].f1}
    return entry


def _by(field: int, seeds: Sequence[Tally], view: View) -> dict[str, Figures]:
    """Figures by tag (0) or by level (1)."""
    found: dict[str, list[list[Counts]]] = defaultdict(lambda: [[] for _ in seeds])
    for index, seed in enumerate(seeds):
        for tag in seed.views[view].tags:
            found[str(tag[field])][index].append(tag[2])
    return {name: figures([total(parts) for parts in found[name]]) for name in sorted(found)}


def _per_row(seeds: Sequence[Tally], cost: str) -> float | None:
    rows = ([getattr(answer, cost) for answer in answers] for seed in seeds for answers in seed.answers)
    return _mean(sum(costs) for costs in rows if None not in costs)


def _per_seed(value: int, seeds: Sequence[object]) -> float:
    return value if len(seeds) == 1 else value / len(seeds)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _commonest_first(counter: Counter[Any]) -> list[tuple[Any, int]]:
    return sorted(counter.items(), key=lambda item: (-item[1], item[0]))
