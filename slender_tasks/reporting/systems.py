"""Systems, the rows of a board: one model with one set-up, over its seeds."""

import json
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

from slender_tasks.reporting.finding import Member
from slender_tasks.reporting.runs import grouped, seed_of
from slender_tasks.reporting.traits import MAIN_SETTINGS, traits_of, word_for
from slender_tasks.scoring.results import Header
from slender_tasks.scoring.tallies import Tally, add_up


@dataclass(eq=False)
class System:
    """`runs` has a list for each seed, with a member for each of the board's datasets."""

    traits: dict[str, Any]
    runs: list[list[Member]] = field(default_factory=list)
    name: str = ""

    @property
    def header(self) -> Header:
        return self.runs[0][0].header

    @cached_property
    def seeds(self) -> list[Tally]:
        return [add_up([member.tally for member in run]) for run in self.runs]

    @cached_property
    def f1(self) -> float:
        return fmean(seed.counts(seed.headline).f1 or 0.0 for seed in self.seeds)

    @property
    def short_label(self) -> str:
        """A model's label without its owner or folder."""
        return (self.header.backend and self.header.system.rstrip("/").rpartition("/")[2]) or self.header.system

    def fits(self, name: str) -> bool:
        """Whether the name is its label with any of its traits, shown or not."""
        words = [word_for(*trait) for trait in self.traits.items()]
        for label in self.header.system, self.short_label:
            rest = f"{name}:".removeprefix(f"{label}:")
            if rest != f"{name}:" and set(rest.split(":")[:-1]) <= set(":".join(words).split(":")):
                return True
        return False


def gather_systems(runs: list[list[Member]]) -> list[System]:
    """Runs that differ in anything but their seed are never averaged, and a repeated run is a system of its own."""
    systems: dict[tuple[str, int], System] = {}
    repeats: dict[tuple[str, int | None], list[Any]] = {}
    for run in sorted(runs, key=lambda run: seed_of(run) or 0):
        header, answers = run[0].header, [member.result.answers for member in run]
        key = json.dumps([header.system, traits := traits_of([member.header for member in run])], sort_keys=True)
        earlier = repeats.setdefault((key, seed_of(run)), [])
        # A model's answers that are equal down to their times were saved twice, and given once.
        if not (header.backend and answers in earlier):
            systems.setdefault((key, len(earlier)), System(traits)).runs.append(run)
            earlier.append(answers)
    return list(systems.values())


def distinct_names(systems: list[System]) -> list[str]:
    """Each system's label, with what tells it from the others. Only repeats of one set-up are numbered."""
    uses = Counter({system.header.system: system.short_label for system in systems}.values())
    names = {
        system: system.short_label if uses[system.short_label] == 1 else system.header.system for system in systems
    }

    def tell_apart(some: list[System], key: str) -> None:
        if len({repr(system.traits.get(key)) for system in some}) > 1:
            names.update({one: f"{names[one]}:{word_for(key, one.traits[key])}" for one in some if key in one.traits})

    for key in MAIN_SETTINGS:
        tell_apart([system for system in systems if key in system.traits], key)
    tell_apart([system for system in systems if "format" in system.traits], "template")
    # The fullest set of traits has them in order.
    for key in {key: None for one in sorted(systems, key=lambda one: -len(one.traits)) for key in one.traits}:
        for namesakes in grouped(systems, names.get).values() if key not in (*MAIN_SETTINGS, "template") else ():
            tell_apart(namesakes, key)
    for name, (_, *repeats) in grouped(systems, names.get).items():
        for system in repeats:
            names[system] = next(new for n in range(2, len(names) + 2) if (new := f"{name}#{n}") not in names.values())
    return list(names.values())
