"""`slender add`: read the files, settle the schema and the splits, and write the folder."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from slender_tasks.adding import folder as folders
from slender_tasks.adding import keeping
from slender_tasks.adding.card import card_text
from slender_tasks.adding.findings import Findings, count_splits, warnings_on
from slender_tasks.adding.names import check_name
from slender_tasks.adding.schemas import infer_schema
from slender_tasks.adding.splitting import parse_shares, split_rows
from slender_tasks.collector import collector_paused
from slender_tasks.corpora.datasets import (
    DEFINITION_FILE,
    dataset_names,
    existing_schema,
    load_dataset_file,
    schema_names,
)
from slender_tasks.corpora.definitions import DatasetDefinition
from slender_tasks.corpora.readers import Corpus, read_rows, split_sources
from slender_tasks.corpora.readers.per_file import PerFile, check_names
from slender_tasks.corpora.rows import Row, has_positions
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError, unknown
from slender_tasks.harness.task_files import write_task_files
from slender_tasks.locations import home_folder
from slender_tasks.running.task_names import task_name, variants

File = str | Path


class _Contents(NamedTuple):
    """What goes into the folder. A group has only its `definition`."""

    definition: dict[str, Any]
    splits: dict[str, list[Row]]
    origins: dict[str, str]
    notes: list[str]


def add_dataset(
    name: str,
    file: File | None = None,
    *,
    train: File | None = None,
    dev: File | None = None,
    split: str | None = None,
    seed: int = 0,
    document: str | None = None,
    schema: str | None = None,
    members: Sequence[str] = (),
    columns: str | None = None,
    nested: bool | None = None,
    encoding: PerFile = None,
    offsets: PerFile = None,
    force: bool = False,
) -> Findings:
    """Make `$SLENDER_HOME/name` from `file`, whose rows are the test split unless `split` divides them.

    With `members` in place of a file, make a group that pools those datasets. The options are those of `slender add`.
    """
    check_name(name)
    folder = home_folder().absolute() / name
    folders.check_free(folder, force)
    if members:
        if nested is not None or any((file, train, dev, split, document, schema, columns, encoding, offsets)):
            raise SlenderError("A group takes its rows and types from its members. Give --members and nothing else.")
        return _write(folder, _group(name, members), {})
    if file is None:
        raise SlenderError("Give the file of labelled text, or --members to pool datasets.")
    if split is not None and (train or dev):
        raise SlenderError("--split makes train and dev out of one file, so it cannot go with --train or --dev.")

    shares = None if split is None else parse_shares(split)
    files = {"test": str(file)} if shares else _files(file, train, dev)
    known = existing_schema(schema) if schema else None
    check_names(files.values(), encoding=encoding, offsets=offsets)
    read = partial(
        read_rows, columns=columns, nested=nested, encoding=encoding, offsets=offsets, document=document, schema=known
    )
    with collector_paused():
        corpora = {part: read(source) for part, source in files.items()}
        contents = _dataset(corpora, files, schema, keeping.earlier_definition(folder))
        if shares:
            origin = f"{contents.origins['test']}, by --split {split} --seed {seed}"
            splits = split_rows(corpora["test"].rows, shares, seed)
            contents = contents._replace(splits=splits, origins=dict.fromkeys(splits, origin))
        return _write(folder, contents, files)


def _files(file: File, train: File | None, dev: File | None) -> dict[str, str]:
    """A Hugging Face dataset brings its own train and dev, where the user names none."""
    own = split_sources(file)
    if "test" not in own:
        own = {}
    files = {"train": train or own.get("train"), "dev": dev or own.get("validation") or own.get("dev"), "test": file}
    return {split: str(source) for split, source in files.items() if source}


def _group(name: str, members: Sequence[str]) -> _Contents:
    for member in members:
        if member == name or members.count(member) > 1:
            raise SlenderError(f"A group holds each member once, and never itself. Check {member!r} in --members.")
        if member not in dataset_names():
            raise unknown("dataset", member, dataset_names())
    return _Contents({"description": f"{', '.join(members)}, pooled", "members": list(members)}, {}, {}, [])


def _dataset(
    corpora: dict[str, Corpus], files: dict[str, str], schema: str | None, earlier: DatasetDefinition | None
) -> _Contents:
    notes = [note for corpus in corpora.values() for note in corpus.notes]
    written: str | dict[str, Any]
    if schema is None:
        labels = (entity.type for corpus in corpora.values() for row in corpus.rows for entity in row.entities)
        own = earlier.schema_ if earlier and isinstance(earlier.schema_, Schema) else None
        written, remarks = infer_schema(set(labels), own)
        notes += remarks
    elif schema in schema_names():
        written = schema
    else:  # copied in, so that the folder stands alone
        written = existing_schema(schema).model_dump(mode="json", exclude_defaults=True, exclude={"nested"})
    origins = {split: Path(source).name if Path(source).is_absolute() else source for split, source in files.items()}
    definition = {
        "description": f"{keeping.ADDED_FROM}{origins['test']}",
        "nested": any(corpus.nested for corpus in corpora.values()),
        **(keeping.kept_keys(earlier) if earlier else {}),
        "schema": written,
    }
    return _Contents(definition, {split: corpus.rows for split, corpus in corpora.items()}, origins, notes)


def _write(folder: Path, contents: _Contents, files: dict[str, str]) -> Findings:
    with folders.drafting(folder) as draft:
        names = {split: f"{split}.jsonl" for split in contents.splits}
        for split, rows in contents.splits.items():
            folders.write_rows(draft / names[split], rows)
        folders.write_definition(draft, contents.definition | ({"files": names} if names else {}))
        try:
            dataset = load_dataset_file(draft / DEFINITION_FILE)
        except SlenderError as error:
            raise SlenderError(str(error).replace(str(draft / DEFINITION_FILE), folder.name)) from None
        write_task_files(dataset, draft / folders.TASKS_FOLDER)

        splits = contents.splits or {"test": dataset.rows("test")}
        counts = count_splits(splits)
        notes = [*contents.notes, *(warnings_on(splits, counts) if contents.splits else ())]
        findings = Findings(
            name=folder.name,
            folder=str(folder),
            members=list(dataset.members),
            nested=dataset.schema.nested,
            positions=has_positions(splits["test"]),
            splits=counts,
            tasks=[task_name(dataset, *variant) for variant in variants(dataset)],
            notes=notes,
        )
        # A card is shared, so it names files without this machine's folders.
        for source in files.values():
            notes = [note.replace(source, Path(source).name) for note in notes]
        card = card_text(replace(findings, notes=notes), contents.origins)
        (draft / folders.CARD_FILE).write_text(card, encoding="utf-8", newline="\n")
    return findings
