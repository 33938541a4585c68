"""Scoring a system on some of the gold's rows, so that it joins a board that was run with `--limit`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.sampling import sample
from slender_tasks.errors import SlenderError
from slender_tasks.scoring.results import HEADER_FILE, Result


def chosen_rows(parts: Sequence[Sequence[Row]], limit: int | None, run: str | PathLike[str] | None) -> list[list[int]]:
    """Of each member of the gold: the rows that `--limit` draws, or those that a saved run was scored on."""
    if limit is not None and (run is not None or limit < 1):
        raise SlenderError("Give either --limit, a number of rows above 0, or --sample, the folder of a run.")
    if run is None:
        return sample(list(map(len, parts)), limit)
    saved = {}
    for header in sorted(Path(run).rglob(HEADER_FILE)):
        rows = Result.load(header.parent).rows
        saved[tuple(rows)] = rows
    found = [{own for rows in saved.values() if (own := _places(rows, part))} for part in parts]
    if not any(found):
        raise SlenderError(f"{run} holds no result on rows of this gold. Check its --split and --labels.")
    if any(len(own) > 1 for own in found):
        raise SlenderError(f"{run} holds results on several samples. Give --limit, or the folder of one system.")
    chosen = [list(next(iter(own), ())) for own in found]
    # Where rows repeat, the draw itself tells which of them was meant.
    drawn = sample(list(map(len, parts)), sum(map(len, chosen)))
    is_drawn = all(
        [part[i] for i in one] == [part[i] for i in other]
        for part, one, other in zip(parts, chosen, drawn, strict=True)
    )
    return drawn if is_drawn else chosen


def _places(rows: Sequence[Row], whole: Sequence[Row]) -> tuple[int, ...]:
    """Empty unless the rows all stand in the whole, in order."""
    remaining = enumerate(whole)
    places = tuple(next((place for place, other in remaining if other == row), -1) for row in rows)
    return () if -1 in places else places
