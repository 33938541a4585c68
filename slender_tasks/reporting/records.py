"""A board's figures as flat records, for CSV and `pandas.DataFrame`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from slender_tasks.reporting.figures import BoardFigures, Published, Standing
from slender_tasks.reporting.traits import MAIN_SETTINGS
from slender_tasks.scoring.summary import entry_of

Record = dict[str, Any]

_SCORES = ("correct", "predicted", "gold", "precision", "recall", "f1")


def _by_system(board: BoardFigures) -> Iterator[Record]:
    about = _about(board)
    for system in board["systems"]:
        yield {
            **about,
            **_picked(system, "rank", "tied", "name", "system"),
            **_picked(system["setting"], *MAIN_SETTINGS),
            "seeds": len(system["seeds"]),
            **_picked(entry_of(system), "f1", "f1_low", "f1_high", "f1_sd", "precision", "recall"),
            "f1_strict": entry_of(system, parser="strict")["f1"],
            "f1_normalized": entry_of(system, match="normalized")["f1"],
            **_picked(
                system, "well_formed", "cut_off", "often_cut_off", "tokens_per_row", "seconds_per_row", "timed_on"
            ),
            **_picked(system, "refused", "often_refused", "prompt_tokens_per_row"),
            **_by_dataset(system),
            "prompt": system["setting"].get("template"),
            **{f"macro_types_{key}": value for key, value in system["macro_types"].items()},
            **{f"macro_members_{key}": value for key, value in (system["macro_members"] or {}).items()},
        }
    for entry in board["published"]:
        yield {**about, "name": entry["name"], "published": entry["source"], **_by_dataset(entry)}


def _by_type(board: BoardFigures) -> Iterator[Record]:
    for system in board["systems"]:
        for name, scores in entry_of(system)["types"].items():
            yield {**_about(board), **_picked(system, "rank", "name"), "type": name, **_picked(scores, *_SCORES)}


def _by_member(board: BoardFigures) -> Iterator[Record]:
    for system in board["systems"]:
        for name, own in system["datasets"].items():
            scores = _picked(entry_of(system | {"scores": own["scores"]}), *_SCORES, "f1_low", "f1_high")
            yield {**_about(board), **_picked(system, "rank", "name"), "member": name, **scores}


RECORDS: dict[str | None, Callable[[BoardFigures], Iterator[Record]]] = {
    None: _by_system,
    "type": _by_type,
    "member": _by_member,
}


def _about(board: BoardFigures) -> Record:
    return {"board": board["title"], **_picked(board, "rows", "split", "labels", "unit")}


def _picked(figures: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: figures.get(key) for key in keys}


def _by_dataset(row: Standing | Published) -> dict[str, Any]:
    return {f"f1:{name}": own["f1"] for name, own in row["datasets"].items()}
