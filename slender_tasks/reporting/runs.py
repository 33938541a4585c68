"""Gathers results into runs. Only the members of one run are ever added up to a score."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from slender_tasks.corpora.datasets import dataset_names, find_dataset
from slender_tasks.errors import SlenderError
from slender_tasks.reporting.finding import Member
from slender_tasks.reporting.traits import shared_traits

# A smaller `--limit` may give a member a few more rows than a larger one, but never this many.
_SAMPLES_APART = 4


@dataclass(eq=False)
class Run:
    """One set-up with one seed. `members` are by their `rows_key`, in the order of their datasets' names."""

    title: str
    members: dict[str, Member]

    @property
    def first(self) -> Member:
        return next(iter(self.members.values()))

    @property
    def seed(self) -> int | None:
        return seed_of(self.members.values())


def gather_runs(members: list[Member], notes: list[str]) -> list[Run]:
    """Results without a run's mark belong together if they share a group and a set-up, and can be paired in one way."""
    groups = _groups(members)

    def group_of(member: Member) -> str | None:
        known = (name for name, datasets in groups.items() if member.dataset in datasets)
        return member.header.group or next(known, None)

    def kin(member: Member) -> Hashable:
        header, signature = member.header, member.header.signature
        if header.run or (header.group and member.is_logged):
            return header.run or member.origin, header.system, header.group, signature.format, signature.constraint
        together = group_of(member) or id(member), header.group and (header.group, member.origin)
        return together, shared_traits(header), signature.seed, signature.split, signature.labels

    runs = []
    for related in grouped(members, kin).values():
        # The same mark twice is a copy of a folder.
        copies = grouped(related, lambda member: member.dataset if member.header.run else id(member))
        for together in _paired([max(same, key=lambda one: one.result.answered) for same in copies.values()], notes):
            if complete := sorted((one for one in together if one.result.complete), key=lambda one: one.dataset):
                group = group_of(complete[0]) or ""
                runs.append(_run(complete, group, len(complete[0].header.members or groups.get(group, ()))))
    return runs


def seed_of(members: Iterable[Member]) -> int | None:
    """A member whose examples no seed affects has none."""
    return next((seed for member in members if (seed := member.header.signature.seed) is not None), None)


def grouped[Item](items: Iterable[Item], key: Callable[[Item], Hashable]) -> dict[Any, list[Item]]:
    found = defaultdict(list)
    for item in items:
        found[key(item)].append(item)
    return found


def _groups(members: list[Member]) -> dict[str, set[str]]:
    """The datasets of each group that was run as one, or of which several members are here."""
    groups: dict[str, set[str]] = defaultdict(set)
    for member in members:
        if member.header.group:
            groups[member.header.group].add(member.dataset)
    here = {member.dataset for member in members}
    for name in dataset_names() if len(here) > 1 else []:
        with suppress(SlenderError):  # another dataset's broken definition is no reason to refuse a report
            if len(here & (datasets := set(find_dataset(name).members))) > 1:
                groups[name] |= datasets
    return groups


def _paired(members: list[Member], notes: list[str]) -> Iterator[list[Member]]:
    """Where a dataset has several results, they are told apart by their folder or their size, or else stand alone."""
    by_size = sorted(members, key=lambda member: len(member.result.rows))
    by_dataset = list(grouped(by_size, lambda member: member.dataset).values())
    gaps = (len(more.result.rows) - len(less.result.rows) for same in by_dataset for less, more in pairwise(same))
    if len(set(map(len, by_dataset))) == 1 and min(gaps, default=_SAMPLES_APART) >= _SAMPLES_APART:
        yield from map(list, zip(*by_dataset, strict=True))
    elif len(origins := grouped(members, lambda member: member.origin)) > 1:
        for same_origin in origins.values():
            yield from _paired(same_origin, notes)
    else:
        if len(by_dataset) > 1:
            notes.append(f"Results of {members[0].header.system} that do not say which ran together are shown apart.")
        yield from ([member] for member in members)


def _run(members: list[Member], group: str, size: int) -> Run:
    title = members[0].dataset if len(members) == 1 else group
    if 1 < len(members) < size:
        title += f" ({len(members)} of {size} members)"
    by_rows: dict[str, Member] = {}
    for member in members:  # Two members may have the very same rows.
        by_rows[member.rows_key + (member.dataset if member.rows_key in by_rows else "")] = member
    return Run(title, by_rows)
