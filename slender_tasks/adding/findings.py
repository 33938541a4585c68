"""What a new dataset turned out to hold."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from slender_tasks.corpora.readers.text import squeezed
from slender_tasks.corpora.rows import Row, has_positions


@dataclass(frozen=True)
class SplitCounts:
    """`repeats` are rows whose text stood earlier in the split, and `overlap` those whose text is also in test."""

    rows: int
    documents: int
    entities: int
    repeats: int
    overlap: int | None
    types: dict[str, int]


@dataclass(frozen=True)
class Findings:
    """`positions` says whether the test rows can be scored by span."""

    name: str
    folder: str
    members: list[str]
    nested: bool
    positions: bool
    splits: dict[str, SplitCounts]
    tasks: list[str]
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def table(self) -> list[list[str]]:
        """A column for each split, under a row of headers."""
        splits = self.splits.values()
        labels = sorted({label for split in splits for label in split.types})
        lines: list[tuple[str, Sequence[int | None]]] = [
            ("rows", [split.rows for split in splits]),
            ("documents", [split.documents or None for split in splits]),
            ("repeated rows", [split.repeats for split in splits]),
            ("rows also in test", [split.overlap for split in splits]),
            ("entities", [split.entities for split in splits]),
            *((label, [split.types.get(label, 0) for split in splits]) for label in labels),
        ]
        cells = ([name, *("-" if count is None else f"{count:,}" for count in counts)] for name, counts in lines)
        return [["", *self.splits], *cells]


def count_splits(splits: Mapping[str, Sequence[Row]]) -> dict[str, SplitCounts]:
    texts = {name: [squeezed(row.text) for row in rows] for name, rows in splits.items()}
    tested = set(texts["test"])
    counts = {}
    for name, rows in splits.items():
        types = Counter(entity.type for row in rows for entity in row.entities)
        counts[name] = SplitCounts(
            rows=len(rows),
            documents=len({row.document for row in rows} - {None}),
            entities=types.total(),
            repeats=len(rows) - len(set(texts[name])),
            overlap=None if name == "test" else sum(text in tested for text in texts[name]),
            types=dict(sorted(types.items())),
        )
    return counts


def warnings_on(splits: Mapping[str, Sequence[Row]], counts: Mapping[str, SplitCounts]) -> list[str]:
    """What the counts mean for the dataset's scores."""
    notes = []
    if "train" not in counts:
        notes.append("There are no train rows, so the tasks run with no examples. --train or --split gives some.")
    elif counts["train"].overlap:
        notes.append(f"Train rows that are also in test are never shown as examples: {counts['train'].overlap:,}.")
    if not counts["test"].documents:
        notes.append("The rows name no documents, so intervals resample rows and may be too narrow. See --document.")
    if not has_positions(splits["test"]):
        notes.append("The entities have no offsets, so they are scored as a set of names for each row.")
    return notes
