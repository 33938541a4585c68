"""The leaderboard, as a function of result files. Every figure is scored afresh from the saved answers."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from slender_tasks.collector import collector_paused
from slender_tasks.errors import SlenderError, unknown
from slender_tasks.reporting.boards import Board, make_boards
from slender_tasks.reporting.choosing import systems_named
from slender_tasks.reporting.figures import BoardFigures, Comparison, Place, Report, Standing
from slender_tasks.reporting.finding import Folders, Member, find_results
from slender_tasks.reporting.published import published_beside
from slender_tasks.reporting.ranking import difference, is_best_trade_off, rank
from slender_tasks.reporting.records import RECORDS
from slender_tasks.reporting.runs import gather_runs, seed_of
from slender_tasks.reporting.systems import System
from slender_tasks.reporting.traits import setting_of
from slender_tasks.scoring.summary import CUT_OFF_FLAG, caveats, entry_of, score_entries, summarize


@collector_paused()
def report(
    folders: Folders,
    *,
    html: str | PathLike[str] | None = None,
    svg: str | PathLike[str] | None = None,
    by: str | None = None,
    text: bool = True,
    compare: Sequence[str] | None = None,
    published: bool = False,
) -> Report:
    """The figures that `slender report --json` prints; docs/leaderboard.md describes them.

    `html` is a file to write the page to. It and the figures hold no corpus text or answer if `text` is false.
    `svg` is a folder to write the plots to. The `records` are flat, for `pandas.DataFrame`: one for each system or,
    `by` "type" or "member", for each system and each of those.
    """
    if by not in RECORDS:
        raise unknown("value for --by", str(by), filter(None, RECORDS))
    notes: list[str] = []
    boards = load_boards(folders, notes)
    scored = [_board(board, published, text) for board in boards]
    records = [record for board in scored for record in RECORDS[by](board)]
    figures = Report(boards=scored, records=records, notes=list(dict.fromkeys(notes)))
    if compare:
        figures["comparisons"] = _compare(boards, *compare)
    if published and not any(board["published"] for board in figures["boards"]):
        figures["notes"].append(
            "No published figure is shown: the papers measured only on whole Worldwide regions and WojoodGaza."
        )
    if html is not None:
        from slender_tasks.reporting.page import write_page

        write_page(Path(html), figures, boards if text else None)
    if svg is not None:
        from slender_tasks.reporting.page import write_plots

        write_plots(Path(svg), figures)
    return figures


@collector_paused()
def load_boards(folders: Folders, notes: list[str]) -> list[Board]:
    return make_boards(gather_runs(find_results(folders, notes), notes), notes)


def _board(board: Board, published: bool, text: bool) -> BoardFigures:
    columns = list(board.columns.values())
    systems = [_standing(*placed, columns, text) for placed in zip(board.systems, rank(board.systems), strict=True)]
    for system in systems:
        system["best_trade_off"] = is_best_trade_off(system, systems)
    first, signature = systems[0], columns[0].header.signature
    notes = list(caveats(first))
    if untimed := [system["name"] for system in systems if system["seconds_per_row"] and not system["timed_on"]]:
        notes.append(f"Times on unknown or mixed hardware are not shown or compared: {', '.join(untimed)}.")
    if old := [one.name for one in board.systems if one.fits(f"{one.header.system}:grounded:format_version=1")]:
        notes.append(f"Saved in format 1, where a grounded answer at its cap was not called cut off: {', '.join(old)}.")
    return BoardFigures(
        title=board.title,
        rows=first["rows"],
        documents=first["documents"],
        unit=first["headline"]["unit"],
        split=signature.split,
        labels=signature.labels,
        datasets=[{"name": one.dataset, "rows": len(one.result.rows), "digest": one.digest} for one in columns],
        systems=systems,
        published=published_beside(columns) if published else [],
        notes=notes,
    )


def _standing(system: System, place: Place, columns: list[Member], text: bool) -> Standing:
    members = [member for run in system.runs for member in run]
    hidden = {tag for member in members for tag in _texts_as_types(member, text)}
    summary = summarize(system.seeds, hidden)
    headline, datasets = entry_of(summary), {}
    for column, own in zip(columns, zip(*system.runs, strict=True), strict=True):
        part = summary.copy()
        if len(columns) > 1:
            part["scores"] = score_entries([member.tally for member in own], hidden, parsed=system.seeds[0].parsed)
        datasets[column.dataset] = {"f1": entry_of(part)["f1"], "scores": part["scores"]}
    (backend, hardware), *other_clocks = {(member.header.backend, member.header.hardware) for member in members}
    is_timed = summary["seconds_per_row"] and backend and hardware and not other_clocks
    seeds = zip(system.runs, system.seeds, strict=True)
    return {
        "name": system.name,
        "system": system.header.system,
        "setting": setting_of(system.header),
        **place,
        "f1": headline["f1"],
        "f1_low": headline["f1_low"],
        "f1_high": headline["f1_high"],
        "f1_sd": headline.get("f1_sd"),
        "seeds": [{"seed": seed_of(run), "f1": one.counts(one.headline).f1} for run, one in seeds],
        **summary,
        "often_cut_off": (summary["cut_off"] or 0) > CUT_OFF_FLAG,
        "often_refused": (summary["refused"] or 0) > CUT_OFF_FLAG,
        "timed_on": f"{backend} on {hardware}" if is_timed else None,
        "best_trade_off": False,
        "datasets": datasets,
        "signatures": [str(member.header.signature) for member in members],
    }


def _texts_as_types(member: Member, text: bool) -> set[str]:
    """The undeclared types in a result that are text of their row or, without `text`, any that an answer made up."""
    schema, rows = member.header.label_schema, member.result.rows
    # Against a bare file, the schema also has the types that the answers used.
    declared = schema.labels if member.header.signature.revision else ()
    known = {*declared, *(entity.type for row in rows for entity in row.entities)}
    return {
        tag
        for readings in member.tally.readings.values()
        for row, reading in zip(rows, readings, strict=True)
        for entity in reading.entities
        if entity.type not in known and (not text or entity.type.casefold() in row.text.casefold())
        for tag, _ in schema.tags(entity.type)
    } - {tag for label in known for tag, _ in schema.tags(label)}


def _compare(boards: list[Board], a: str, b: str) -> list[Comparison]:
    ours, theirs = systems_named(boards, a), systems_named(boards, b)
    if not ours.keys() & theirs.keys():
        raise SlenderError(f"{a!r} and {b!r} were scored on different rows or labels, so they cannot be compared.")
    return [difference(boards[index], ours[index], theirs[index]) for index in ours if index in theirs]
