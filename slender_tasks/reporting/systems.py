"""Gathers runs into systems, the rows of a leaderboard: one model with one setting, over its seeds and datasets."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from slender_tasks.reporting.runs import Run

# A name shows these wherever they differ among the report's systems.
_MAIN_SETTINGS = ("format", "constraint", "shots")
# It shows these, in this order, only as far as needed to tell two systems apart.
_OTHER_SETTINGS = ("engine", "examples", "backend", "reasoning", "residual_types", "chat_template", "sampling", "dtype")


@dataclass(eq=False)
class System:
    """`runs` are by seed, and then by the digest of their rows."""

    label: str
    setting: dict[str, Any]
    name: str = ""
    runs: dict[int | None, dict[str, Run]] = field(default_factory=dict)


def gather_systems(runs: list[Run], notes: list[str]) -> list[System]:
    """Runs that differ in anything but seed and rows are never averaged, and a repeated run is a system of its own."""
    systems: dict[tuple[str, int, int], System] = {}
    variants: dict[tuple[str, str], list[tuple[str | None, ...]]] = defaultdict(list)
    repeats: Counter[tuple[Any, ...]] = Counter()
    # Members of a pooled run go first, so that a lone repeat of one member does not break the pool up.
    for run in sorted(runs, key=lambda run: run.result.header.group is None):
        header, signature = run.result.header, run.signature
        fields = signature.model_dump() | {"backend": header.backend, "dtype": header.model.get("dtype")}
        setting = {key: fields[key] for key in _MAIN_SETTINGS + _OTHER_SETTINGS if fields[key] is not None}
        key = json.dumps([header.system, header.model, setting], sort_keys=True)
        # These differ from one dataset to the next by nature, so they part only runs on the same rows.
        variant, seen = (signature.prompt, signature.pool, signature.cap), variants[key, run.digest]
        if variant not in seen:
            seen.append(variant)
        place = (key, variant, signature.seed, run.digest)
        system = systems.setdefault((key, seen.index(variant), repeats[place]), System(header.system, setting))
        system.runs.setdefault(signature.seed, {})[run.digest] = run
        repeats[place] += 1
    _name(list(systems.values()), notes)
    return list(systems.values())


def word_for(key: str, value: Any) -> str:
    """A setting as a name shows it."""
    if key == "shots":
        return f"{value}-shot"
    if key == "sampling":
        return "+".join(f"{name}={item}" for name, item in sorted(value.items())) or "greedy"
    return value if key in ("format", "constraint", "engine", "examples", "dtype") else f"{key}={str(value).lower()}"


def _name(systems: list[System], notes: list[str]) -> None:
    # A model goes by the last part of its path, unless another has the same.
    short = {system.label: system.label.rstrip("/").rpartition("/")[2] for system in systems}
    uses = Counter(short.values())
    for system in systems:
        is_clear = "backend" in system.setting and short[system.label] and uses[short[system.label]] == 1
        system.name = short[system.label] if is_clear else system.label
    for key in _MAIN_SETTINGS:
        _tell_apart([system for system in systems if key in system.setting], key)
    for key in _OTHER_SETTINGS:
        for namesakes in _by_name(systems).values():
            _tell_apart(namesakes, key)
    taken = {system.name for system in systems}
    for name, (_, *repeats) in _by_name(systems).items():
        for system in repeats:
            system.name = next(new for n in range(2, len(taken) + 2) if (new := f"{name}#{n}") not in taken)
            taken.add(system.name)
            notes.append(f"{system.name} is a repeat of {name}, or has other weights, prompts or examples.")


def _tell_apart(systems: list[System], key: str) -> None:
    if len({repr(system.setting.get(key)) for system in systems}) > 1:
        for system in systems:
            if key in system.setting:
                system.name += ":" + word_for(key, system.setting[key])


def _by_name(systems: list[System]) -> dict[str, list[System]]:
    found = defaultdict(list)
    for system in systems:
        found[system.name].append(system)
    return found
