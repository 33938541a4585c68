"""The leaderboard as one HTML file that needs no network. The script only sorts, switches and fills the browser."""

import base64
import hashlib
import json
from pathlib import Path
from typing import Any

import jinja2
from jinja2.utils import htmlsafe_json_dumps

from slender_tasks.reporting import plots, standings, tables
from slender_tasks.reporting.boards import Board
from slender_tasks.reporting.figures import Report
from slender_tasks.reporting.finding import Member
from slender_tasks.scoring.matching import Mention, mentions
from slender_tasks.scoring.mistakes import KINDS, places
from slender_tasks.scoring.summary import entry_of

_FILES = Path(__file__).with_name("page_files")


def write_page(path: Path, figures: Report, boards: list[Board] | None) -> None:
    """All corpus text on the page comes from `boards`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FILES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: tables.printable(value) if type(value) is str else value,
    )
    environment.filters.update(percent=tables.percent, seconds=standings.seconds, times=_times)
    environment.globals.update(standings=standings, plots=plots, entry_of=entry_of, KINDS=KINDS)
    script = "".join((_FILES / name).read_text(encoding="utf-8") for name in ("page.js", "browser.js"))
    page = environment.get_template("page.html").render(
        figures=figures,
        errors=boards and htmlsafe_json_dumps(_errors(boards), json.dumps, ensure_ascii=False, separators=(",", ":")),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(page.encode())


def _times(count: float) -> str:
    """A count, which over several seeds is a mean."""
    return f"{count:,.0f}" if count == int(count) or count >= 100 else f"{count:.1f}"


def _errors(boards: list[Board]) -> dict[str, Any]:
    """The error browser's data: each dataset's rows once, and the mistakes of each system's first seed."""
    corpora = {key: _Corpus(member) for board in boards for key, member in board.columns.items()}
    mistakes = [
        [
            [(key, corpora[key].mistakes(one)) for key, one in zip(board.columns, system.runs[0], strict=True)]
            for system in board.systems
        ]
        for board in boards
    ]
    return {"kinds": KINDS, "mistakes": mistakes, "corpora": {key: own.to_json() for key, own in corpora.items()}}


class _Corpus:
    """Systems make much the same mistakes, so each name of a row is written once and then referred to by number."""

    def __init__(self, member: Member) -> None:
        self.name, self.rows = member.dataset, member.result.rows
        self.numbers: dict[tuple[int, Mention], int] = {}
        schema, unit = member.header.label_schema, member.tally.headline.unit
        self.gold = [
            [self._number(index, mention) for mention in mentions(row, row.entities, schema, unit)]
            for index, row in enumerate(self.rows)
        ]

    def mistakes(self, member: Member) -> list[tuple[int, int, int, int]]:
        return [
            (index, KINDS.index(kind), self._number(index, gold), self._number(index, predicted))
            for index, own in enumerate(member.tally.mistakes)
            for kind, gold, predicted in own
        ]

    def to_json(self) -> dict[str, Any]:
        names = [(*mention[:2], places(self.rows[index], mention)) for index, mention in self.numbers]
        return {"name": self.name, "texts": [row.text for row in self.rows], "gold": self.gold, "names": names}

    def _number(self, index: int, mention: Mention | None) -> int:
        return -1 if mention is None else self.numbers.setdefault((index, mention), len(self.numbers))
