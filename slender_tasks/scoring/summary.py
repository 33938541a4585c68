"""A system's figures, as plain JSON values. With several seeds each figure is the mean of the seeds' figures."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from statistics import fmean, stdev
from typing import Any

import numpy as np

from slender_tasks.scoring.counts import Counts, total
from slender_tasks.scoring.figures import Entry, Scores, Summary
from slender_tasks.scoring.intervals import interval, number_documents, resample_f1
from slender_tasks.scoring.macro import macro_over_members, macro_over_types
from slender_tasks.scoring.mistakes import KINDS
from slender_tasks.scoring.tallies import Tally, View, share

CUT_OFF_FLAG = 0.05
_FEW_DOCUMENTS = 10
_HIDDEN_TYPE = "(other)"


def summarize(seeds: Sequence[Tally], hidden: Collection[str] = ()) -> Summary:
    """`seeds` are tallies of the same rows. The `hidden` types are counted together, without their names."""
    first = seeds[0]
    readings = [reading for seed in seeds for reading in seed.readings["lenient"]]
    mistakes = [mistake for seed in seeds for row in seed.mistakes for mistake in row]
    kinds = Counter(mistake.kind for mistake in mistakes)
    confusions = Counter(
        (gold[1], _HIDDEN_TYPE if predicted[1] in hidden else predicted[1])
        for kind, gold, predicted in mistakes
        if gold and predicted and kind == "wrong_type"
    )
    repairs = Counter(repair for reading in readings for repair in reading.repairs)
    return {
        "rows": len(first.documents),
        "documents": len(set(first.documents) - {None}) or None,
        "headline": first.headline._asdict(),
        "scores": score_entries(seeds, hidden, parsed=first.parsed),
        "macro_types": macro_over_types(seeds),
        "macro_members": macro_over_members(seeds),
        "well_formed": share([reading.well_formed for reading in readings]) if first.parsed else None,
        "cut_off": share([reading.cut_off for reading in readings]),
        "refused": share([reading.refused for reading in readings]),
        "unknown_types": _per_seed(sum(len(reading.unknown_types) for reading in readings), seeds),
        "repairs": {repair: _per_seed(times, seeds) for repair, times in _commonest_first(repairs)},
        "errors": {kind: _per_seed(kinds[kind], seeds) for kind in KINDS},
        "confusions": [
            {"gold": gold, "predicted": predicted, "count": _per_seed(times, seeds)}
            for (gold, predicted), times in _commonest_first(confusions)
        ],
        "prompt_tokens_per_row": _per_row(seeds, "prompt_tokens"),
        "tokens_per_row": _per_row(seeds, "tokens"),
        "seconds_per_row": _per_row(seeds, "seconds"),
    }


def score_entries(seeds: Sequence[Tally], hidden: Collection[str], *, parsed: bool) -> list[Entry]:
    """An entry for each view. Where nothing was parsed, the lenient ones would only repeat the strict."""
    documents = number_documents(seeds[0].documents)
    return [_entry(seeds, view, documents, hidden) for view in seeds[0].views if parsed or view.parser == "strict"]


def caveats(summary: Summary) -> Iterator[str]:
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


def entry_of(summary: Summary, **other: str) -> Entry:
    """The headline's entry of `scores`, or the one that differs from it as given."""
    view = summary["headline"] | other
    return next(entry for entry in summary["scores"] if view.items() <= entry.items())


def _scores(seeds: Sequence[Counts]) -> Scores:
    correct, predicted, gold = (_per_seed(count, seeds) for count in total(seeds))
    precision, recall, f1 = map(_mean, zip(*((seed.precision, seed.recall, seed.f1) for seed in seeds), strict=True))
    return Scores(correct=correct, predicted=predicted, gold=gold, precision=precision, recall=recall, f1=f1)


def _entry(seeds: Sequence[Tally], view: View, documents: np.ndarray, hidden: Collection[str]) -> Entry:
    low, high = interval(resample_f1([seed.views[view].rows for seed in seeds], documents).mean(axis=1))
    counts, types = [seed.counts(view) for seed in seeds], _by(0, seeds, view, hidden)
    unit, match, parser = view
    entry: Entry = {
        "unit": unit,
        "match": match,
        "parser": parser,
        **_scores(counts),
        "f1_low": low,
        "f1_high": high,
        "types": types,
    }
    if len(seeds) > 1:
        entry["f1_sd"] = stdev(seed.f1 or 0.0 for seed in counts)
    if set(levels := _by(1, seeds, view)) - {"1"}:
        entry["levels"] = levels
    if tokens := [pair for seed in seeds if (pair := seed.views[view].tokens)]:
        entry["token_level"] = {**_scores([own for own, _ in tokens]), "all_o_f1": tokens[0][1].f1}
    return entry


def _by(field: int, seeds: Sequence[Tally], view: View, hidden: Collection[str] = ()) -> dict[str, Scores]:
    """Scores by tag (0) or by level (1)."""
    found: dict[str, list[list[Counts]]] = defaultdict(lambda: [[] for _ in seeds])
    for index, seed in enumerate(seeds):
        for tag in seed.views[view].tags:
            found[_HIDDEN_TYPE if tag[0] in hidden else str(tag[field])][index].append(tag[2])
    return {name: _scores([total(parts) for parts in found[name]]) for name in sorted(found)}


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
