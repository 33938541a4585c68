"""The leaderboard, as a function of result files. Every figure is scored afresh from the saved answers."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from slender_tasks.collector import collector_paused
from slender_tasks.errors import SlenderError, unknown
from slender_tasks.reporting.boards import Board, Entrant, make_boards
from slender_tasks.reporting.published import published_beside
from slender_tasks.reporting.ranking import difference, is_best_trade_off, rank
from slender_tasks.reporting.runs import Folders, find_runs
from slender_tasks.reporting.systems import gather_systems
from slender_tasks.scoring.results import Result
from slender_tasks.scoring.summary import CUT_OFF_FLAG, Figures, caveats, entry_of, overall, score_entries, summarize


@collector_paused()
def report(
    folders: Folders,
    *,
    html: str | PathLike[str] | None = None,
    text: bool = True,
    compare: Sequence[str] | None = None,
    published: bool = False,
) -> Figures:
    """The figures that `slender report --json` prints; docs/leaderboard.md describes them.

    `html` is a file to write the page to, with no corpus text if `text` is false. `compare` names two systems.
    """
    notes: list[str] = []
    boards = _boards(folders, notes)
    figures: Figures = {"boards": [_board(board, published) for board in boards], "notes": notes}
    if compare:
        figures["comparisons"] = _compare(boards, *compare)
    if published and not any(board["published"] for board in figures["boards"]):
        notes.append(
            "No published figure is shown: the papers measured only on whole Worldwide regions and WojoodGaza."
        )
    if html is not None:
        from slender_tasks.reporting.page import write_page

        write_page(Path(html), figures, boards if text else None)
    return figures


@collector_paused()
def choose(folders: Folders, name: str | None = None) -> Result:
    """The result, with its first seed, of the system of that name or else of the one with the best F1."""
    boards = _boards(folders, [])
    if name is not None:
        return next(iter(_entrants_named(boards, name).values())).runs[0][0].result
    if any(not board.digests <= boards[0].digests for board in boards):
        winners = ", ".join(dict.fromkeys(board.entrants[0].system.name for board in boards))
        if len({board.entrants[0].system for board in boards}) > 1:
            raise SlenderError(f"These results are on different rows, so none is the best. Give --system: {winners}.")
    return boards[0].entrants[0].runs[0][0].result


def _boards(folders: Folders, notes: list[str]) -> list[Board]:
    return make_boards(gather_systems(find_runs(folders, notes), notes), notes)


def _board(board: Board, published: bool) -> Figures:
    places = rank(board.entrants)
    systems = [_system(entrant, board, place) for entrant, place in zip(board.entrants, places, strict=True)]
    for system in systems:
        system["best_trade_off"] = is_best_trade_off(system, systems)
    first, signature = systems[0], board.columns[0].signature
    notes = list(caveats(first))
    if untimed := [system["name"] for system in systems if system["seconds_per_row"] and not system["timed_on"]]:
        notes.append(f"Times on unknown or mixed hardware are not shown or compared: {', '.join(untimed)}.")
    return {
        "title": board.title,
        "rows": first["rows"],
        "documents": first["documents"],
        "unit": first["headline"]["unit"],
        "split": signature.split,
        "labels": signature.labels,
        "datasets": [
            {"name": run.signature.dataset, "rows": len(run.result.rows), "digest": run.digest} for run in board.columns
        ],
        "systems": systems,
        "published": published_beside(board.columns) if published else [],
        "notes": notes,
    }


def _system(entrant: Entrant, board: Board, place: Figures) -> Figures:
    summary = summarize(entrant.seeds)
    headline = entry_of(summary)
    runs = [run for seed in entrant.runs for run in seed]
    seeds = zip(entrant.runs, overall(entrant.seeds, entrant.seeds[0].headline), strict=True)
    datasets = {}
    for column, own in zip(board.columns, zip(*entrant.runs, strict=True), strict=True):
        part = {"headline": summary["headline"], "scores": summary["scores"]}
        if len(board.columns) > 1:
            part["scores"] = score_entries([run.tally for run in own], parsed=entrant.seeds[0].parsed)
        datasets[column.signature.dataset] = {"f1": entry_of(part)["f1"], "scores": part["scores"]}
    return {
        "name": entrant.system.name,
        "system": entrant.system.label,
        "setting": entrant.system.setting,
        **place,
        **{key: headline.get(key) for key in ("f1", "f1_low", "f1_high", "f1_sd")},
        "seeds": [{"seed": own[0].signature.seed, "f1": counts.f1} for own, counts in seeds],
        **summary,
        "often_cut_off": (summary["cut_off"] or 0) > CUT_OFF_FLAG,
        "timed_on": _timed_on([run.result for run in runs]) if summary["seconds_per_row"] else None,
        "datasets": datasets,
        "signatures": [str(run.signature) for run in runs],
    }


def _timed_on(results: list[Result]) -> str | None:
    (backend, hardware), *others = {(result.header.backend, result.header.hardware) for result in results}
    return f"{backend} on {hardware}" if backend and hardware and not others else None


def _compare(boards: list[Board], a: str, b: str) -> list[Figures]:
    ours, theirs = _entrants_named(boards, a), _entrants_named(boards, b)
    if not ours.keys() & theirs.keys():
        raise SlenderError(f"{a!r} and {b!r} were scored on different rows or labels, so they cannot be compared.")
    return [
        {"board": boards[index].title, **difference(ours[index], theirs[index])} for index in ours if index in theirs
    ]


def _entrants_named(boards: list[Board], name: str) -> dict[int, Entrant]:
    """By the index of their board. A model's label will do where it has only one setting."""
    entrants = [(index, entrant) for index, board in enumerate(boards) for entrant in board.entrants]
    systems = {entrant.system.name: entrant.system for _, entrant in entrants}
    meant = [name] if name in systems else sorted(other for other, system in systems.items() if system.label == name)
    if len(meant) > 1:
        raise SlenderError(f"{name!r} was run with several settings. Choose from: {', '.join(meant)}.")
    if not meant:
        raise unknown("system", name, systems)
    return {index: entrant for index, entrant in entrants if entrant.system.name == meant[0]}
