"""Which differences are real, by a paired bootstrap, and which systems are worth their time."""

from collections.abc import Sequence
from itertools import accumulate, combinations

import numpy as np

from slender_tasks.reporting.boards import Board
from slender_tasks.reporting.figures import Comparison, Gap, Place, Standing
from slender_tasks.reporting.systems import System
from slender_tasks.scoring.intervals import ROUNDING, interval, number_documents, p_value, resample_f1


def rank(systems: Sequence[System]) -> list[Place]:
    """1 plus the number of systems that beat it, but never above one with a better F1. Those that neither beat nor
    lose to it tie. The systems come best first.
    """
    size, beats = range(len(systems)), _beats(systems)
    ranks = accumulate((1 + sum((other, own) in beats for other in size) for own in size), max)
    places: list[Place] = []
    for own, place in enumerate(ranks):
        level = [other for other in size if other != own and not {(own, other), (other, own)} & beats]
        ties = [systems[other].name for other in level]
        places.append({"rank": place, "tied": bool(ties), "ties_with": ties})
    return places


def difference(board: Board, a: System, b: System) -> Comparison:
    """The F1 of `a` less that of `b`, on the whole board and on each of its members."""
    members = {}
    for place, column in enumerate(board.columns.values() if len(board.columns) > 1 else ()):
        members[column.dataset] = _gap(
            *(System(one.traits, [[run[place]] for run in one.runs], one.name) for one in (a, b))
        )
    return {"board": board.title, "a": a.name, "b": b.name, **_gap(a, b), "members": members}


def _gap(a: System, b: System) -> Gap:
    ours, theirs = _resample([a, b])
    low, high = interval(ours - theirs)
    winner = a if _is_above_zero(ours - theirs) else b if _is_above_zero(theirs - ours) else None
    return {
        "difference": a.f1 - b.f1,
        "low": low,
        "high": high,
        "p": p_value(ours - theirs),
        "winner": winner.name if winner else None,
    }


def _beats(systems: Sequence[System]) -> set[tuple[int, int]]:
    """The pairs that differ, with at most a 5% chance that any of them does not (Romano and Wolf, 2005).

    A difference must stand out from the largest that chance gives among all the pairs that are still open.
    """
    resampled = _resample(systems)
    pairs = list(combinations(range(len(systems)), 2))
    if not pairs or not len(resampled[0]):
        return set()
    gaps = np.array([resampled[a] - resampled[b] for a, b in pairs])
    spreads = gaps.std(axis=1) + ROUNDING
    observed = np.array([systems[a].f1 - systems[b].f1 for a, b in pairs]) / spreads
    chance = np.abs(gaps - gaps.mean(axis=1, keepdims=True)) / spreads[:, None]
    is_apart = np.array(list(map(_is_above_zero, gaps)))
    is_open = np.ones(len(pairs), bool)
    while is_open.any():
        least = np.percentile(chance[is_open].max(axis=0), 95) if is_open.sum() > 1 else 0
        if not (parted := is_open & is_apart & (observed > least)).any():
            break
        is_open &= ~parted
    return {pair for pair, still in zip(pairs, is_open, strict=True) if not still}


def is_best_trade_off(system: Standing, systems: Sequence[Standing]) -> bool:
    """Whether, of the others timed on the same backend and hardware, none is better without being slower."""
    peers = [other for other in systems if other is not system and other["timed_on"] == system["timed_on"]]
    if not system["timed_on"] or not peers or not system["f1"]:
        return False
    own = (system["f1"] or 0, -(system["seconds_per_row"] or 0))
    points = [(other["f1"] or 0, -(other["seconds_per_row"] or 0)) for other in peers]
    return not any(point != own and point[0] >= own[0] and point[1] >= own[1] for point in points)


def _resample(systems: Sequence[System]) -> list[np.ndarray]:
    """Each system's F1 in each resample, averaged over its seeds."""
    runs = [seed.views[seed.headline].rows for system in systems for seed in system.seeds]
    resampled = resample_f1(runs, number_documents(systems[0].seeds[0].documents))
    edges = np.cumsum([len(system.seeds) for system in systems])[:-1]
    return [seeds.mean(axis=1) for seeds in np.split(resampled, edges, axis=1)]


def _is_above_zero(differences: np.ndarray) -> bool:
    low, _ = interval(differences)
    return low is not None and low > ROUNDING
