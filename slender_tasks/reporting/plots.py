"""Where things go in the plot of F1 against time. The page's template draws them."""

import math
from typing import NamedTuple

from slender_tasks.reporting.figures import Standing

# A phone gets a narrow plot of its own, since shrinking the wide one would shrink its text.
WIDE, NARROW, HEIGHT = 680, 330, 380
LEFT, TOP, BOTTOM, MARGIN = 44, 16, HEIGHT - 46, 16


class Point(NamedTuple):
    """`number` is the system's line on the leaderboard; `low` and `high` are the ends of its interval."""

    number: int
    system: Standing
    x: float
    y: float
    low: float
    high: float


class Plot(NamedTuple):
    clock: str
    width: int
    points: list[Point]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]

    @property
    def frontier(self) -> str:
        """An SVG path of steps through the best trade-offs."""
        best = sorted((point.x, point.y) for point in self.points if point.system["best_trade_off"])
        return "".join(f"H{x}V{y}" if index else f"M{x} {y}" for index, (x, y) in enumerate(best))


def trade_off_plots(systems: list[Standing], width: int = WIDE) -> list[Plot]:
    """A plot for each backend and hardware, since their times cannot be compared."""
    by_clock: dict[str, dict[int, Standing]] = {}
    for number, system in enumerate(systems, 1):
        if system["timed_on"] and system["f1"] is not None:
            by_clock.setdefault(system["timed_on"], {})[number] = system
    return [_plot(clock, timed, width) for clock, timed in by_clock.items()]


def _plot(clock: str, systems: dict[int, Standing], width: int) -> Plot:
    times = [math.log10(system["seconds_per_row"] or 1) for system in systems.values()]
    fastest, slowest = min(times) - 0.2, max(times) + 0.2
    scores = {number: _f1_and_interval(system) for number, system in systems.items()}
    worst, best = min(map(min, scores.values())), max(map(max, scores.values()))
    step = next(step for step in (1, 2, 5, 10, 20) if best - worst <= 6 * step)
    floor = min(math.floor(worst / step) * step, 100 - step)
    ceiling = max(math.ceil(best / step) * step, floor + step)

    def x(time: float) -> float:
        return round(LEFT + (width - MARGIN - LEFT) * (time - fastest) / (slowest - fastest), 1)

    def y(f1: float) -> float:
        return round(BOTTOM + (TOP - BOTTOM) * (f1 - floor) / (ceiling - floor), 1)

    crowding = (slowest - fastest) * WIDE / width
    digits = (1,) if crowding > 3 else (1, 2, 5) if crowding > 1 else (1, 1.5, 2, 3, 5, 7)
    ticks = [digit * 10.0**power for power in range(math.floor(fastest), math.ceil(slowest)) for digit in digits]
    return Plot(
        clock,
        width,
        [Point(n, systems[n], x(time), *map(y, scores[n])) for n, time in zip(systems, times, strict=True)],
        [(x(math.log10(tick)), f"{tick:g}") for tick in ticks if fastest <= math.log10(tick) <= slowest],
        [(y(tick), str(tick)) for tick in range(floor, ceiling + 1, step)],
    )


def _f1_and_interval(system: Standing) -> list[float]:
    return [100 * ((system["f1"] or 0) if end is None else end) for end in (None, system["f1_low"], system["f1_high"])]
