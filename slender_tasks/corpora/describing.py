"""What `slender datasets` shows: every dataset at a glance, or one of them fetched, checked and counted."""

from collections import Counter
from typing import Literal

from pydantic import BaseModel

from slender_tasks.corpora.datasets import Dataset, dataset_names, find_dataset
from slender_tasks.corpora.definitions import Download, OwnCopy
from slender_tasks.errors import SlenderError

Status = Literal["ready", "not downloaded", "on request", "broken"]


class SplitCounts(BaseModel):
    """`tokens` is None for text that came as prose. In `tags`, a name counts under its type and each subtype."""

    rows: int
    documents: int
    tokens: int | None
    entities: int
    rows_without_entities: int
    tags: dict[str, int]


class Description(BaseModel):
    """`revision`, `counts` and `notes` come from the data, so a plain list lacks them."""

    name: str
    status: Status
    problem: str | None = None
    description: str = ""
    definition: str | None = None
    card: str | None = None
    members: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    subtypes: dict[str, str] = {}
    nested: bool = False
    format: str | None = None
    shots: int | None = None
    examples: str | None = None
    splits: tuple[str, ...] = ()
    revision: str | None = None
    counts: dict[str, SplitCounts] = {}
    notes: tuple[str, ...] = ()


def describe_datasets(name: str | None = None) -> list[Description]:
    """With no name, list every dataset, reading no corpus. With one, fetch that dataset, check it and count it."""
    if name is not None:
        return [_in_full(find_dataset(name))]
    return [_listed(name) for name in dataset_names()]


def _listed(name: str) -> Description:
    try:
        return _at_a_glance(find_dataset(name))
    except (SlenderError, OSError) as error:
        return Description(name=name, status="broken", problem=str(error))


def _at_a_glance(dataset: Dataset) -> Description:
    return Description(
        name=dataset.name,
        status=_status(dataset),
        description=dataset.definition.description,
        definition=str(dataset.path),
        card=str(dataset.card) if dataset.card.is_file() else None,
        members=dataset.members,
        types=tuple(dataset.schema.types),
        subtypes=dataset.schema.parents,
        nested=dataset.schema.nested,
        format=dataset.format,
        shots=dataset.shots,
        examples=dataset.examples,
        splits=tuple(dataset.splits),
    )


def _status(dataset: Dataset) -> Status:
    """Of the test split, which is all that a run without examples needs."""
    for part in dataset.parts:
        if not part.is_at_hand("test"):
            if isinstance(part.sources["test"], Download):
                return "not downloaded"
            if isinstance(part.sources["test"], OwnCopy):
                return "on request"
            part.files("test")  # raises, naming the file
    return "ready"


def _in_full(dataset: Dataset) -> Description:
    lacking = [split for split in dataset.splits[1:] if dataset.lacks_copy_of(split)]
    counts = {split: _count(dataset, split) for split in dataset.splits if split not in lacking}
    notes = [note for part in [*dataset.parts, dataset] for note in part.notes]
    notes += [f"Your copy has no {split} split." for split in lacking]
    found = {"revision": dataset.revision, "counts": counts, "notes": tuple(dict.fromkeys(notes))}
    return _at_a_glance(dataset).model_copy(update=found)


def _count(dataset: Dataset, split: str) -> SplitCounts:
    rows = dataset.rows(split)
    labels = [entity.type for row in rows for entity in row.entities]
    return SplitCounts(
        rows=len(rows),
        documents=len({row.document for row in rows} - {None}),
        tokens=sum(len(row.tokens or ()) for row in rows) if all(row.tokens for row in rows) else None,
        entities=len(labels),
        rows_without_entities=sum(not row.entities for row in rows),
        tags=dict(Counter(tag for label in labels for tag, _ in dataset.schema.tags(label)).most_common()),
    )
