"""Which differences are real, by a paired bootstrap, and which systems are worth their time."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from slender_tasks.reporting.figures import Comparison, Place, Standing
from slender_tasks.reporting.systems import System
from slender_tasks.scoring.intervals import interval, number_documents, resample_f1


def rank(systems: Sequence[System]) -> list[Place]:
    """1 plus the number of systems that beat it, but never above one with a better F1. Those that neither beat nor
    lose to it tie. The systems come best first.
    """
    resampled = _resample(systems)
    size = range(len(systems))
    beats = {(a, b) for a in size for b in size if a != b and _is_above_zero(resampled[a] - resampled[b])}
    ranks = accumulate((1 + sum((other, own) in beats for other in size) for own in size), max)
    places: list[Place] = []
    for own, place in enumerate(ranks):
        level = [other for other in size if other != own and not {(own, other), (other, own)} & beats]
        ties = [systems[other].name for other in level]
        places.append({"rank": place, "tied": bool(ties), "ties_with": ties})
    return places


def difference(board: str, a: System, b: System) -> Comparison:
    """The F1 of `a` less that of `b`."""
    ours, theirs = _resample([a, b])
    low, high = interval(ours - theirs)
    winner = a if _is_above_zero(ours - theirs) else b if _is_above_zero(theirs - ours) else None
    return {
        "board": board,
        "a": a.name,
        "b": b.name,
        "difference": a.f1 - b.f1,
        "low": low,
        "high": high,
        "winner": winner.name if winner else None,
    }


def is_best_trade_off(system: Standing, systems: Sequence[Standing]) -> bool:
    """Whether, of the others timed on the same backend and hardware, none is better without being slower."""
    peers = [other for other in systems if other is not system and other["timed_on"] == system["timed_on"]]
    if not system["timed_on"] or not peers:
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
    return low is not None and low > 1e-12  # the mean of equal seeds may be off by a rounding
