"""One file to train, dev and test, with each document whole in one of them."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

from slender_tasks.corpora.readers.source import shown
from slender_tasks.corpora.rows import Row
from slender_tasks.errors import SlenderError

_PERCENTAGES = re.compile(r"(\d{1,3})/(?:(\d{1,3})/)?(\d{1,3})")


def parse_shares(split: str) -> dict[str, int]:
    """The percentages in `10/30/60`, or in `20/80`, which has no dev. A share of 0 is left out."""
    match = _PERCENTAGES.fullmatch(split.replace(" ", "").replace("%", ""))
    numbers = [int(number or 0) for number in match.groups()] if match else [0]
    if sum(numbers) != 100 or not numbers[-1]:
        raise SlenderError(
            f"--split {shown(split)}: give the percentages of train, dev and test, as in 10/30/60. "
            "They add up to 100, and test's is not 0."
        )
    return {name: share for name, share in zip(("train", "dev", "test"), numbers, strict=True) if share}


def split_rows(rows: Sequence[Row], shares: dict[str, int], seed: int) -> dict[str, list[Row]]:
    """Shuffle the documents, and cut where the rows come nearest to the shares. Rows keep their order."""
    sizes = Counter(map(_unit, rows))
    if len(sizes) < len(shares):
        raise SlenderError(
            f"--split needs a document for each of {', '.join(shares)}, and there are only {len(sizes)}. "
            "Leave --split out, or choose smaller documents with --document."
        )
    # A hash, unlike `random.shuffle`, gives one order on every Python and for every order of the file.
    waiting = sorted(sizes, key=lambda unit: hashlib.sha256(f"{seed} {unit}".encode()).digest())
    homes: dict[str, str] = {}
    placed = goal = 0
    for later_splits, (name, share) in zip(reversed(range(len(shares))), shares.items(), strict=True):
        goal += share * len(rows)
        for taken, unit in enumerate(waiting[len(homes) : len(waiting) - later_splits]):
            if taken and 100 * (placed + sizes[unit] / 2) > goal:
                break
            homes[unit] = name
            placed += sizes[unit]
    return {name: [row for row in rows if homes[_unit(row)] == name] for name in shares}


def _unit(row: Row) -> str:
    """Without a document, rows of one text stay together."""
    return f"text {row.text}" if row.document is None else f"document {row.document}"
