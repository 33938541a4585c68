"""The bootstrap behind every interval and paired test. It draws documents, since rows of one article err together."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from slender_tasks.scoring.counts import Counts

RESAMPLES = 2000
# The mean of equal seeds may be off by so much.
ROUNDING = 1e-12
_SEED = 0
_DRAWS_AT_ONCE = 2_000_000


def number_documents(documents: Sequence[Hashable | None]) -> np.ndarray:
    """Each row's document as a number from 0. A row without a document is one by itself."""
    numbers: dict[Hashable, int] = {}
    keys = (row if document is None else (document,) for row, document in enumerate(documents))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def resample_f1(runs: ArrayLike, documents: np.ndarray) -> np.ndarray:
    """F1 by resample and run, from counts by run and row. All runs see the same draws, so differences are paired.

    Resamples without any entity are left out, and fewer than two documents give none.
    """
    resampled = resample_f1_or_nan(runs, documents)
    return np.nan_to_num(resampled[~np.isnan(resampled).all(axis=1)])


def resample_f1_or_nan(runs: ArrayLike, documents: np.ndarray, seed: int = _SEED) -> np.ndarray:
    """As `resample_f1`, with NaN where a run has no gold and no prediction in a resample."""
    counts = np.asarray(runs)
    size = int(documents.max(initial=-1)) + 1
    if size < 2 or not len(counts):
        return np.empty((0, len(counts)))
    fractions = [part for run in counts for part in (2 * run[:, 0], run[:, 1] + run[:, 2])]
    table = np.stack([np.bincount(documents, part) for part in fractions], axis=1)
    table = table[np.lexsort(table.T)]  # so that the order of the rows cannot matter
    sums = _draws(size, seed) @ table if size * RESAMPLES <= _DRAWS_AT_ONCE else _sums_by_kind(table, seed)
    return sums[:, 0::2] / np.where(sums[:, 1::2], sums[:, 1::2], np.nan)


def interval(resampled: np.ndarray) -> tuple[float, float] | tuple[None, None]:
    """The middle 95%."""
    if not len(resampled):
        return None, None
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def p_value(differences: np.ndarray) -> float | None:
    """Two-sided: twice the share of the resampled differences that lie on the rarer side of zero."""
    rarer = min((differences <= ROUNDING).sum(), (differences >= -ROUNDING).sum())
    return min(1.0, 2 * (int(rarer) + 1) / (len(differences) + 1)) if len(differences) else None


def f1_standard_error(counts: Sequence[Counts], documents: Sequence[Hashable | None]) -> float | None:
    resampled = resample_f1([counts], number_documents(documents))
    return float(resampled.std(ddof=1)) if len(resampled) > 1 else None


@lru_cache(maxsize=8)
def _draws(size: int, seed: int) -> np.ndarray:
    """How often each document comes up in each resample. A report asks for the same sizes hundreds of times."""
    return np.random.default_rng(seed).multinomial(size, np.full(size, 1 / size), RESAMPLES).astype(float)


def _sums_by_kind(table: np.ndarray, seed: int) -> np.ndarray:
    """Documents with equal counts are interchangeable, so it is enough to draw how many of each kind come up."""
    firsts = np.flatnonzero(np.r_[True, (table[1:] != table[:-1]).any(axis=1)])
    kinds, shares = table[firsts], np.diff(firsts, append=len(table)) / len(table)
    generator = np.random.default_rng(seed)
    batch = max(1, _DRAWS_AT_ONCE // len(kinds))
    batches = (min(batch, RESAMPLES - done) for done in range(0, RESAMPLES, batch))
    return np.concatenate([generator.multinomial(len(table), shares, draws) @ kinds for draws in batches])
