"""Finds the system that a user means, for `--compare` and for `slender extract --from`."""

from slender_tasks.errors import SlenderError, unknown
from slender_tasks.reporting.boards import Board
from slender_tasks.reporting.runs import grouped
from slender_tasks.reporting.systems import System, distinct_names
from slender_tasks.reporting.traits import shared_traits
from slender_tasks.scoring.results import Result


def systems_named(boards: list[Board], name: str) -> dict[int, System]:
    """By the index of their board. A name may have more or fewer words than a board shows, if it fits one system."""
    fitting = [
        [system for system in board.systems if system.name == name] or [one for one in board.systems if one.fits(name)]
        for board in boards
    ]
    if found := {index: systems[0] for index, systems in enumerate(fitting) if len(systems) == 1}:
        return found
    if not any(fitting):
        raise unknown("system", name, {system.name for board in boards for system in board.systems})
    raise _ambiguous(name, [system.name for systems in fitting for system in systems])


def choose(boards: list[Board], name: str | None) -> list[list[Result]]:
    """The first seed's results of the named system, or else of the best one and then of its reruns."""
    if name is None:
        beside = [board for board in boards if not board.columns.keys() <= boards[0].columns.keys()]
        meant = [_winner(board) for board in [boards[0], *beside]]
    else:
        meant = list(systems_named(boards, name).values())
    if len(distinct := [same[0] for same in grouped(meant, lambda one: shared_traits(one.header)).values()]) > 1:
        if name:
            raise _ambiguous(name, distinct_names(distinct))
        winners = ", ".join(distinct_names(distinct))
        raise SlenderError(f"These results are on different rows, so none is the best. Give --system: {winners}.")
    chosen, others = meant[0], (system for board in boards for system in board.systems if name is None)
    reruns = [
        other
        for other in others
        if (other.header.system, other.header.settings) == (chosen.header.system, chosen.header.settings)
    ]
    return [[member.result for member in system.runs[0]] for system in dict.fromkeys([chosen, *reruns])]


def _winner(board: Board) -> System:
    """Of equals, the one that was run last."""
    return max(board.systems, key=lambda system: (system.f1, system.runs[0][0].path.stat().st_mtime_ns))


def _ambiguous(name: str, names: list[str]) -> SlenderError:
    return SlenderError(f"{name!r} was run with several settings. Choose from: {', '.join(sorted(set(names)))}.")
