"""A board as a table: the one set of columns that the terminal, Markdown and the page share."""

from collections.abc import Iterable, Iterator
from string import ascii_lowercase
from typing import NamedTuple

from slender_tasks.reporting.figures import BoardFigures, Comparison, Gap, Published, Standing
from slender_tasks.reporting.tables import UNKNOWN, between, percent, share
from slender_tasks.reporting.traits import MAIN_SETTINGS, word_for
from slender_tasks.scoring.summary import CUT_OFF_FLAG, entry_of

_MOST_MEMBER_COLUMNS = 8
_MEANINGS = {
    "rank": "1 plus the number of systems that are better by more than chance. = marks a system with a tie.",
    "F1": "Micro F1, from the counts of all rows together. A name must have the gold's exact text and type.",
    "95% interval": "Where F1 would likely fall on other documents of the same kind, by the bootstrap.",
    "sd": "The standard deviation of F1 over the seeds, each of which draws other examples.",
    "macro types": "The plain mean of the types' F1, so that a rare type counts as much as a common one.",
    "macro members": "The plain mean of the members' F1.",
    "strict": "F1 when only answers that follow the format to the letter are read.",
    "normalized": "F1 when letter case, articles, possessives and the like are forgiven.",
    "token F1 / all O": "F1 over each token's tag, with O as a tag, beside what answering O everywhere scores.",
    "well formed": "The share of answers that follow the format to the letter.",
    "cut off": "The share of answers that reached their limit of tokens.",
    "refused": "The share of rows that the service declined to answer.",
    "tokens/row": "Tokens generated, on average.",
    "s/row": "Seconds of wall time, on average, with many rows decoded together.",
}


class Cell(NamedTuple):
    """`order` is what the page sorts by."""

    text: str
    order: float | str | None = None


def describe(board: BoardFigures) -> str:
    parts = [f"{board['rows']:,} rows" + (f" in {board['documents']:,} documents" if board["documents"] else "")]
    if board["split"] not in (None, "test"):
        parts.append(f"{board['split']} split")
    if board["labels"] not in (None, "refined"):
        parts.append(f"{board['labels']} labels")
    parts.append(f"micro F1 by {board['unit']}, exact match")
    if any(system["well_formed"] is not None for system in board["systems"]):
        parts.append("lenient parser")
    asked = [system["setting"] for system in board["systems"] if "format" in system["setting"]]
    for key in MAIN_SETTINGS:
        if len({setting.get(key) for setting in asked}) == 1 and key in asked[0]:
            parts.append(word_for(key, asked[0][key]))
    return ", ".join(parts)


def standings(board: BoardFigures) -> list[dict[str, Cell]]:
    """A row for each system and then each published figure, without the columns in which nothing is known."""
    rows = [_row(system, board) for system in board["systems"]]
    titles = [title for title in rows[0] if title == "F1" or any(row[title].text != UNKNOWN for row in rows)]
    rows += [_published_row(entry, board) for entry in board["published"]]
    return [{title: row.get(title, Cell(UNKNOWN)) for title in titles} for row in rows]


def meanings(titles: Iterable[str]) -> dict[str, str]:
    """What each of these columns holds, for the page."""
    return {title: _MEANINGS[title] for title in titles if title in _MEANINGS}


def legend(board: BoardFigures) -> Iterator[str]:
    systems = board["systems"]
    if any(system["tied"] for system in systems):
        yield "Systems tie unless a paired bootstrap separates them, at 95% over all pairs; = marks a tie."
    if any(system["f1_sd"] is not None for system in systems):
        yield "Figures are means over seeds, and sd is the standard deviation of the seeds' F1."
    if any(system["often_cut_off"] for system in systems):
        yield f"(!) Over {CUT_OFF_FLAG:.0%} of the answers were cut off, so the score may understate the model."
    if any(system["often_refused"] for system in systems):
        yield f"(!) Over {CUT_OFF_FLAG:.0%} of the rows were refused by the service, and count as finding no entity."
    marks = clock_marks(board)
    yield from (f"Timed with {clock}{mark}." for clock, mark in marks.items())
    if len(marks) > 1:
        yield "Times with different letters cannot be compared."
    for source in dict.fromkeys(entry["source"] for entry in board["published"]):
        yield f"Published rows are from {source}, with that paper's prompts and scorer. They are not ranked."
    yield from board["notes"]


def verdict(comparison: Comparison) -> str:
    return f"{comparison['a']} minus {comparison['b']} on {comparison['board']}: {gap_in_words(comparison)}."


def gap_in_words(gap: Gap) -> str:
    chance = "" if gap["p"] is None else f", p = {gap['p']:.3f}"
    outcome = f"{gap['winner']} is better" if gap["winner"] else "a tie"
    return f"{100 * gap['difference']:+.2f} F1 (95% interval {between(gap['low'], gap['high'])}{chance}): {outcome}"


def clock_marks(board: BoardFigures) -> dict[str, str]:
    """A letter for each backend and hardware, where there are several."""
    clocks = dict.fromkeys(system["timed_on"] for system in board["systems"] if system["timed_on"])
    letters = (ascii_lowercase[index % 26] * (index // 26 + 1) for index in range(len(clocks)))
    return {clock: f" ({letter})" if len(clocks) > 1 else "" for clock, letter in zip(clocks, letters, strict=True)}


def dataset_titles(board: BoardFigures) -> dict[str, str]:
    """A group's members, without the group's name before each."""
    names = [dataset["name"] for dataset in board["datasets"]]
    prefix = board["title"].partition(" (")[0] + "_"
    short = [name.removeprefix(prefix) for name in names]
    clash = len(set(short)) < len(short) or {"rank", "system", "sd", "seeds", "strict", "normalized", "F1"} & set(short)
    return {name: f"{name} F1" if clash else title for name, title in zip(names, short, strict=True) if names[1:]}


def _member_columns(board: BoardFigures) -> dict[str, str]:
    """A large group's members have their own table."""
    return dataset_titles(board) if len(board["datasets"]) <= _MOST_MEMBER_COLUMNS else {}


def seconds(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}" if value >= 0.001 else f"{value:.5f}"


def _row(system: Standing, board: BoardFigures) -> dict[str, Cell]:
    tokens, marks = system["tokens_per_row"], clock_marks(board)
    time = Cell(UNKNOWN)
    if clock := system["timed_on"]:
        time = Cell(seconds(system["seconds_per_row"] or 0) + marks[clock], system["seconds_per_row"])
    by_token = entry_of(system).get("token_level")
    return {
        "rank": Cell(
            f"{system['rank']}{'=' if system['tied'] else ''}",
            [other["name"] for other in board["systems"]].index(system["name"]),
        ),
        "system": Cell(system["name"], system["name"]),
        "F1": _percent(system["f1"]),
        "95% interval": Cell(between(system["f1_low"], system["f1_high"]), system["f1_low"]),
        "sd": _percent(system["f1_sd"]),
        "seeds": Cell(str(len(system["seeds"])), len(system["seeds"]))
        if system["f1_sd"] is not None
        else Cell(UNKNOWN),
        **{title: _percent(system["datasets"][name]["f1"]) for name, title in _member_columns(board).items()},
        "macro types": _percent(system["macro_types"]["f1"]),
        "macro members": _percent(system["macro_members"]["f1"] if system["macro_members"] else None),
        "strict": _percent(None if system["well_formed"] is None else entry_of(system, parser="strict")["f1"]),
        "normalized": _percent(entry_of(system, match="normalized")["f1"]),
        "token F1 / all O": Cell(f"{percent(by_token['f1'], 1)} / {percent(by_token['all_o_f1'], 1)}", by_token["f1"])
        if by_token
        else Cell(UNKNOWN),
        "well formed": Cell(share(system["well_formed"]), system["well_formed"]),
        "cut off": Cell(("(!) " if system["often_cut_off"] else "") + share(system["cut_off"]), system["cut_off"]),
        "refused": Cell("(!) " * system["often_refused"] + share(system["refused"]), system["refused"])
        if any(other["refused"] for other in board["systems"])
        else Cell(UNKNOWN),
        "tokens/row": Cell(UNKNOWN if tokens is None else f"{tokens:,.1f}", tokens),
        "s/row": time,
    }


def _published_row(entry: Published, board: BoardFigures) -> dict[str, Cell]:
    titles = dataset_titles(board)
    figures = {titles.get(name, "F1"): _percent(own["f1"]) for name, own in entry["datasets"].items()}
    return {"system": Cell(f"{entry['name']} (published)", entry["name"]), **figures}


def _percent(fraction: float | None) -> Cell:
    return Cell(percent(fraction), fraction)
