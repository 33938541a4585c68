"""`slender export`: a system's predictions in the gold's order. Scoring them gives the run's counts."""

import json
import logging
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.errors import SlenderError, unknown
from slender_tasks.formats import conll
from slender_tasks.reporting.boards import Board
from slender_tasks.reporting.choosing import systems_named
from slender_tasks.reporting.finding import Folders, Member
from slender_tasks.reporting.leaderboard import load_boards
from slender_tasks.scoring.matching import mentions

logger = logging.getLogger("slender_tasks.export")

LAYOUTS = ("conll", "jsonl")


def export(
    folders: Folders,
    *,
    to: str = "conll",
    system: str | None = None,
    dataset: str | None = None,
    bare: bool = False,
    out: str | PathLike[str] | None = None,
) -> str:
    """The lenient parser's entities, of the named system or else the best, in its first seed. `out` saves them too.

    A name that no tags can hold, such as one that is not in its text, goes in a comment of CoNLL, unless `bare`.
    """
    if to not in LAYOUTS:
        raise unknown("layout", to, LAYOUTS)
    members = _members(load_boards(folders, []), system, dataset)
    text = "".join(_as_conll(members, bare) if to == "conll" else _as_json_lines(members))
    if out is not None:
        Path(out).parent.mkdir(parents=True, exist_ok=True)
        Path(out).write_text(text, encoding="utf-8", newline="\n")
    return text


def _members(boards: list[Board], name: str | None, dataset: str | None) -> list[Member]:
    known = {board.title for board in boards} | {one.dataset for board in boards for one in board.columns.values()}
    if dataset not in (None, *known):
        raise unknown("dataset", str(dataset), known)
    boards = [one for one in boards if dataset in (None, one.title, *(own.dataset for own in one.columns.values()))]
    found = systems_named(boards, name) if name else {place: board.systems[0] for place, board in enumerate(boards)}
    first = min(found)
    if others := [place for place in found if not boards[place].columns.keys() <= boards[first].columns.keys()]:
        titles = ", ".join(f"{boards[place].title} ({_size(boards[place]):,} rows)" for place in [first, *others])
        raise SlenderError(f"These results are on different rows: {titles}. Give --dataset, or the folder of one run.")
    system = found[first]
    if not name and boards[first].systems[1:]:
        logger.warning("Exporting the best system, %s. --system chooses another.", system.name)
    order = {member: place for place, member in enumerate(system.header.members)}
    members = [one for one in system.runs[0] if dataset in (None, boards[first].title, one.dataset)]
    return sorted(members, key=lambda member: order.get(member.dataset, 0))


def _size(board: Board) -> int:
    return sum(len(member.result.rows) for member in board.columns.values())


def _predictions(member: Member) -> Iterator[tuple[Row, Sequence[Entity]]]:
    """As they are scored: by span, each name stands at its places."""
    nested, by_span = member.header.label_schema.nested, member.result.unit == "span"
    for row, reading in zip(member.result.rows, member.tally.readings["lenient"], strict=True):
        yield row, locate(row, reading.entities, nested=nested) if by_span else reading.entities


def _as_json_lines(members: list[Member]) -> Iterator[str]:
    for member in members:
        for row, entities in _predictions(member):
            yield json.dumps(row._replace(entities=tuple(entities)).to_json(), ensure_ascii=False) + "\n"


def _as_conll(members: list[Member], bare: bool) -> Iterator[str]:
    lost = 0
    for member in members:
        schema, unit = member.header.label_schema, member.result.unit
        for row, entities in _predictions(member):
            lines, held = conll.tagged(row, entities, schema)
            kept = mentions(row, held, schema, unit).keys()
            untagged = [entity for entity in entities if not mentions(row, [entity], schema, unit).keys() <= kept]
            lost += len(untagged)
            yield conll.sentence(lines, schema, () if bare else untagged)
    if lost:
        fate = "are left out, so the file may score otherwise" if bare else "stand in comments, which --bare leaves out"
        logger.warning("Names that no tags can hold, such as those not in their text, %s: %s.", fate, f"{lost:,}")
