from typing import TYPE_CHECKING

import click

from slender_tasks.cli.common import json_option, print_json

if TYPE_CHECKING:
    from slender_tasks.corpora.describing import Description


@click.command("datasets")
@click.argument("name", required=False)
@json_option
def command(name: str | None, as_json: bool) -> None:
    """List the datasets, or fetch, check and describe the one named."""
    from slender_tasks.corpora.describing import describe_datasets

    descriptions = describe_datasets(name)
    if as_json:
        records = [description.model_dump(mode="json") for description in descriptions]
        print_json(records if name is None else records[0])
    else:
        click.echo(_listing(descriptions) if name is None else _in_full(descriptions[0]))


def _listing(descriptions: list[Description]) -> str:
    from slender_tasks.reporting.tables import Table

    rows = [[dataset.name, dataset.status, dataset.problem or dataset.description] for dataset in descriptions]
    table = Table(["dataset", "status", "description"], rows, left=(0, 1, 2))
    return f"{table.text()}\n\n`slender datasets NAME` fetches, checks and describes one. Its task is slender_NAME."


def _in_full(dataset: Description) -> str:
    from slender_tasks.reporting.tables import Table, printable

    facts = {
        dataset.name: dataset.description,
        "task": f"slender_{dataset.name}",
        "members": ", ".join(dataset.members),
        "entities": "nested" if dataset.nested else "flat",
        "defaults": f"format {dataset.format}, {dataset.shots} shots, {dataset.examples} examples",
        "revision": dataset.revision,
        "definition": dataset.definition,
        "card": dataset.card,
    }
    heading = "\n".join(printable(f"{key}: {value}") for key, value in facts.items() if value)
    notes = "\n".join(printable(f"Note: {note}") for note in dataset.notes)
    return "\n\n".join(filter(None, [heading, Table(["", *dataset.counts], _count_rows(dataset)).text(), notes]))


def _count_rows(dataset: Description) -> list[list[str]]:
    splits = dataset.counts.values()
    rows = []
    for figure in ("rows", "rows_without_entities", "documents", "tokens", "entities"):
        counts = [getattr(split, figure) or 0 for split in splits]
        if any(counts):
            rows.append([figure.replace("_", " "), *(f"{count:,}" for count in counts)])
    for type_ in dataset.types:
        for tag in [type_, *(subtype for subtype, parent in dataset.subtypes.items() if parent == type_)]:
            indent = "  " if tag == type_ else "    "
            rows.append([indent + tag, *(f"{split.tags.get(tag, 0):,}" for split in splits)])
    return rows
