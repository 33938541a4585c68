"""Macro F1: the plain mean over types, or over a group's members, so that a small one counts as much as a large one."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from slender_tasks.scoring.figures import Macro
from slender_tasks.scoring.intervals import interval, number_documents, resample_f1_or_nan
from slender_tasks.scoring.tallies import Tally

# A system that writes names as types has thousands of them. They always score 0, so it is enough to count them.
_MOST_TYPES_RESAMPLED = 64


def macro_over_types(seeds: Sequence[Tally]) -> Macro:
    """Over the types of the gold and the predictions, as in seqeval. A resample leaves out those that it lacks."""
    documents, points, resampled = number_documents(seeds[0].documents), [], []
    for seed in seeds:
        names = sorted(seed.by_type, key=lambda name: (not seed.by_type[name].gold, name))
        kept = [name for rank, name in enumerate(names) if seed.by_type[name].gold or rank < _MOST_TYPES_RESAMPLED]
        counts = np.array([seed.by_type[name].by_row(len(documents)) for name in kept]).reshape(-1, len(documents), 3)
        points.append(_mean(_f1(counts.sum(axis=1))[None], zeros=len(names) - len(kept)))
        resampled.append(_mean(resample_f1_or_nan(counts, documents), zeros=len(names) - len(kept)))
    return _figure(points, resampled)


def macro_over_members(seeds: Sequence[Tally]) -> Macro | None:
    """Each member's documents are resampled by themselves."""
    if len(seeds[0].sizes) < 2:
        return None
    points, resampled = [], []
    for number, (start, end) in enumerate(pairwise(accumulate(seeds[0].sizes, initial=0))):
        counts = np.array([seed.views[seed.headline].rows[start:end] for seed in seeds])
        points.append(_mean(_f1(counts.sum(axis=1))[None]))
        resampled.append(_mean(resample_f1_or_nan(counts, number_documents(seeds[0].documents[start:end]), number)))
    return _figure(points, resampled)


def _f1(counts: np.ndarray) -> np.ndarray:
    sizes = counts[:, 1] + counts[:, 2]
    return 2 * counts[:, 0] / np.where(sizes, sizes, np.nan)


def _mean(table: np.ndarray, zeros: int = 0) -> np.ndarray:
    """Of each line's known figures. NaN for a line with none."""
    known = (~np.isnan(table)).sum(axis=1) + zeros
    return np.nansum(table, axis=1) / np.where(known, known, np.nan)


def _figure(points: list[np.ndarray], resampled: list[np.ndarray]) -> Macro:
    [f1] = _mean(np.stack(points, axis=1)).tolist()
    means = _mean(np.stack(resampled, axis=1)) if all(map(len, resampled)) else np.empty(0)
    low, high = interval(means[~np.isnan(means)])
    return {"f1": None if np.isnan(f1) else f1, "f1_low": low, "f1_high": high}
