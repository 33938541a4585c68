"""A report as text, Markdown, LaTeX or CSV: a table for each board, of its systems or by type or member."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from slender_tasks.reporting import standings
from slender_tasks.reporting.figures import BoardFigures, Report
from slender_tasks.reporting.tables import Table, between, escape_latex, escape_markdown, percent, printable
from slender_tasks.scoring.summary import entry_of

# A page has no room for every column.
_LATEX_COLUMNS = ("rank", "system", "F1", "95% interval", "sd", "macro types", "macro members", "strict", "s/row")


class _Style(NamedTuple):
    table: Callable[[str, Table], str]
    escape: Callable[[str], str]
    remark: str


_STYLES = {
    "text": _Style(lambda title, table: f"{printable(title)}\n\n{table.text()}", printable, "{}"),
    "markdown": _Style(
        lambda title, table: f"## {escape_markdown(title)}\n\n{table.markdown()}", escape_markdown, "- {}"
    ),
    "latex": _Style(lambda title, table: table.latex(title), escape_latex, "% {}"),
}


def printed(figures: Report, style: str = "text", by: str | None = None) -> str:
    return "\n\n".join(_sections(figures, style, by))


def remarks(figures: Report) -> Iterator[str]:
    """What stands under the tables."""
    yield from (f"Note: {note}" for note in figures["notes"])
    for comparison in figures.get("comparisons", ()):
        yield standings.verdict(comparison)
        yield from (f"On {name}: {standings.gap_in_words(gap)}." for name, gap in comparison["members"].items())


def _sections(figures: Report, name: str, by: str | None) -> Iterator[str]:
    style = _STYLES[name]
    for board in figures["boards"]:
        title = f"{board['title']}{f', F1 by {by}' if by else ''}: {standings.describe(board)}"
        table = _by_type(board) if by == "type" else _by_member(board) if by else _of_systems(board, name)
        yield style.table(title, table)
        if lines := board["notes"] if by else list(standings.legend(board)):
            yield "\n".join(style.remark.format(style.escape(line)) for line in lines)
    if lines := list(remarks(figures)):
        yield "\n".join(style.remark.format(style.escape(line)) for line in lines)


def _of_systems(board: BoardFigures, style: str) -> Table:
    rows = standings.standings(board)
    titles = [title for title in rows[0] if style != "latex" or title in _LATEX_COLUMNS or board["published"]]
    return Table(titles, [[row[title].text for title in titles] for row in rows], left=(0, 1))


def _by_type(board: BoardFigures) -> Table:
    types = [entry_of(system)["types"] for system in board["systems"]]
    gold = {name: own[name]["gold"] for own in types for name in own}
    lines = {name: [own.get(name) for own in types] for name in sorted(gold, key=lambda name: (-gold[name], name))}
    return _breakdown(board, "type", lines, [system["macro_types"] for system in board["systems"]])


def _by_member(board: BoardFigures) -> Table:
    systems, titles = board["systems"], standings.dataset_titles(board)
    lines = {
        titles.get(name, name): [
            entry_of(system | {"scores": system["datasets"][name]["scores"]}) for system in systems
        ]
        for name in systems[0]["datasets"]
    }
    return _breakdown(board, "member", lines, [system["macro_members"] or entry_of(system) for system in systems])


def _breakdown(board: BoardFigures, kind: str, lines: Mapping[str, list[Any]], macro: list[Any]) -> Table:
    """A column for each system, since there are often twenty types or members, and few systems in a paper."""
    micro = [entry_of(system) for system in board["systems"]]
    rows = [
        [name, f"{max(own['gold'] for own in scores if own):,.0f}", *(percent(own and own["f1"], 1) for own in scores)]
        for name, scores in lines.items()
    ]
    for name, figures in ("micro", micro), ("macro", macro):
        rows.append([name, f"{micro[0]['gold']:,.0f}" * (name == "micro"), *(percent(own["f1"], 1) for own in figures)])
        rows.append(["95% interval", "", *(between(own["f1_low"], own["f1_high"]) for own in figures)])
    return Table([kind, "gold", *(system["name"] for system in board["systems"])], rows, footer=4)
