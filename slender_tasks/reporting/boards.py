"""Sorts runs onto boards. All systems on one board were scored on the very same rows and labels."""

from dataclasses import dataclass

from slender_tasks.reporting.finding import Member
from slender_tasks.reporting.runs import Run
from slender_tasks.reporting.systems import System, distinct_names, gather_systems
from slender_tasks.reporting.traits import shared_traits


@dataclass
class Board:
    """`columns` has a member for each dataset, to stand for its rows. The best system comes first."""

    title: str
    columns: dict[str, Member]
    systems: list[System]


def make_boards(runs: list[Run], notes: list[str]) -> list[Board]:
    """A board for each set of rows that was run, the largest first, with every run that has those rows."""
    firsts: dict[frozenset[str], Run] = {}
    for run in runs:
        if not any(_is_fuller_seed(other, run) for other in runs):
            firsts.setdefault(frozenset(run.members), run)
    boards = [_board(first, runs, notes) for first in firsts.values()]
    if len(boards) > 1:
        notes.append(f"These results are on {len(boards)} different sets of rows or labels, each ranked by itself.")
    return sorted(boards, key=lambda board: (-sum(len(one.result.rows) for one in board.columns.values()), board.title))


def _is_fuller_seed(other: Run, run: Run) -> bool:
    """A seed that was stopped halfway needs no board of its own."""
    ours, theirs = run.first.header, other.first.header
    is_fuller = other.members.keys() > run.members.keys() and run.seed != other.seed
    return is_fuller and ours.group is not None and shared_traits(ours) == shared_traits(theirs)


def _board(first: Run, runs: list[Run], notes: list[str]) -> Board:
    keys = first.members.keys()
    systems = gather_systems([[run.members[key] for key in keys] for run in runs if keys <= run.members.keys()])
    for system, name in zip(systems, distinct_names(systems), strict=True):
        system.name = name
        if name.rpartition("#")[2].isdigit() and not system.fits(name):
            notes.append(f"{name} is a repeat of {name.rpartition('#')[0]}, with the same set-up.")
    for run in (run for run in runs if run.members.keys() < keys):
        which = f"A run of {run.first.header.system}" + ("" if run.seed is None else f" with seed {run.seed}")
        notes.append(f"{which} has only {run.title}, and so is not on the board of {first.title}.")
    return Board(first.title, first.members, sorted(systems, key=lambda system: (-system.f1, system.name)))
