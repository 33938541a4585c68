"""Sorts systems onto boards. All systems on one board were scored on the very same rows and labels."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from slender_tasks.corpora.datasets import dataset_names, find_dataset
from slender_tasks.errors import SlenderError
from slender_tasks.reporting.runs import Run
from slender_tasks.reporting.systems import System
from slender_tasks.scoring.summary import overall
from slender_tasks.scoring.tallies import Tally, pool


@dataclass(eq=False)
class Entrant:
    """A system on a board. `runs` has a list for each seed, with a run for each of the board's datasets."""

    system: System
    runs: list[list[Run]]

    @cached_property
    def seeds(self) -> list[Tally]:
        return [pool([run.tally for run in runs]) for runs in self.runs]

    @cached_property
    def f1(self) -> float:
        return fmean(counts.f1 or 0.0 for counts in overall(self.seeds, self.seeds[0].headline))


@dataclass
class Board:
    """`columns` has one run for each dataset, to stand for its rows. The best entrant comes first."""

    title: str
    columns: list[Run]
    entrants: list[Entrant]

    @property
    def digests(self) -> set[str]:
        return {run.digest for run in self.columns}


def make_boards(systems: list[System], notes: list[str]) -> list[Board]:
    """A board for each set of rows that some system was run on, the largest first, with every system that has them."""
    groups = _groups([run for system in systems for runs in system.runs.values() for run in runs.values()])
    boards: dict[frozenset[str], Board] = {}
    for system in systems:
        found = [board for runs in system.runs.values() for board in _empty_boards(list(runs.values()), groups)]
        for board in found:
            if not any(board.digests < other.digests for other in found):
                boards.setdefault(frozenset(board.digests), board)
    for board in boards.values():
        entrants = (_enter(system, board, notes) for system in systems)
        board.entrants = sorted(filter(None, entrants), key=lambda entrant: (-entrant.f1, entrant.system.name))
    if len(boards) > 1:
        notes.append(f"These results are on {len(boards)} different sets of rows or labels, each ranked by itself.")
    return sorted(boards.values(), key=lambda board: (-sum(len(run.result.rows) for run in board.columns), board.title))


def _groups(runs: list[Run]) -> dict[str, set[str]]:
    """The members of each pool that was run as one, or of which several members are here."""
    groups: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        if run.result.header.group:
            groups[run.result.header.group].add(run.signature.dataset)
    here = {run.signature.dataset for run in runs}
    for name in dataset_names() if len(here) > 1 else []:
        with suppress(SlenderError):  # another dataset's broken definition is no reason to refuse a report
            members = set(find_dataset(name).members)
            if len(members & here) > 1:
                groups[name] |= members
    return groups


def _empty_boards(runs: list[Run], groups: dict[str, set[str]]) -> Iterator[Board]:
    """One system's runs with one seed, pooled as far as they belong together."""
    pools: dict[tuple[Any, ...], list[list[Run]]] = defaultdict(list)
    # Where a dataset was run on a sample and in full, the samples pool with each other.
    for run in sorted(runs, key=lambda run: len(run.result.rows)):
        signature, named = run.signature, run.result.header.group
        group = named or next((name for name, members in groups.items() if signature.dataset in members), None)
        layers = pools[group or run.digest, named, signature.split, signature.labels]
        free = [layer for layer in layers if all(other.signature.dataset != signature.dataset for other in layer)]
        if free:
            free[0].append(run)
        else:
            layers.append([run])
    for (group, *_), layers in pools.items():
        for layer in layers:
            columns = sorted(layer, key=lambda run: run.signature.dataset)
            title = group if len(columns) > 1 else columns[0].signature.dataset
            if 1 < len(columns) < len(groups.get(group, ())):
                title += f" ({len(columns)} of {len(groups[group])} members)"
            yield Board(title, columns, [])


def _enter(system: System, board: Board, notes: list[str]) -> Entrant | None:
    whole = sorted((seed for seed, runs in system.runs.items() if board.digests <= runs.keys()), key=lambda s: s or 0)
    partial = [seed for seed, runs in system.runs.items() if seed not in whole and board.digests & runs.keys()]
    if partial:
        which = f"Seed {', '.join(map(str, partial))} of {system.name}" if whole else system.name
        notes.append(f"{which} lacks some rows of {board.title}, and is not on that board.")
    runs = [[system.runs[seed][column.digest] for column in board.columns] for seed in whole]
    return Entrant(system, runs) if runs else None
