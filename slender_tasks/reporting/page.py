"""The leaderboard as one HTML file that needs no network, and its plots as SVG files."""

import base64
import hashlib
from pathlib import Path

import jinja2

from slender_tasks.reporting import plots, standings, tables
from slender_tasks.reporting.boards import Board
from slender_tasks.reporting.figures import Report
from slender_tasks.reporting.page_data import data_blocks
from slender_tasks.scoring.mistakes import KINDS
from slender_tasks.scoring.results import folder_name
from slender_tasks.scoring.summary import entry_of

_FILES = Path(__file__).with_name("page_files")
# Each uses only those before it. One file cannot import another, so they are joined.
_SCRIPTS = ("view", "tables", "data", "marks", "cards", "gaps", "browser", "main")


def write_page(path: Path, figures: Report, boards: list[Board] | None) -> None:
    """All corpus text on the page comes from `boards`."""
    script = "".join((_FILES / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    page = _template("page.html").render(
        figures=figures,
        blocks=data_blocks(boards) if boards else {},
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(page.encode())


def write_plots(folder: Path, figures: Report) -> None:
    """For each board, F1 with its interval, and F1 against time on each backend and hardware."""
    folder.mkdir(parents=True, exist_ok=True)
    macros = vars(_template("plots.svg").module)
    names: set[str] = set()
    for board in figures["boards"]:
        drawn = [("f1", macros["ranking_file"](board))]
        drawn += [("time", macros["trade_off_file"](plot)) for plot in plots.trade_off_plots(board["systems"])]
        for kind, svg in drawn:
            stem = f"{folder_name(board['title'])}-{kind}"
            name = next(
                name for name in (stem, *(f"{stem}-{n}" for n in range(2, len(names) + 3))) if name not in names
            )
            names.add(name)
            (folder / f"{name}.svg").write_bytes(svg.encode())


def _template(name: str) -> jinja2.Template:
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
    return environment.get_template(name)


def _times(count: float) -> str:
    """A count, which over several seeds is a mean."""
    return f"{count:,.0f}" if count == int(count) or count >= 100 else f"{count:.1f}"
