"""`slender add`."""

from typing import Any

import click

from slender_tasks.cli.common import file_options, json_option, print_json


@click.command("add", short_help="Make a dataset, its tasks and its card.")
@click.argument("name")
@click.argument("file", required=False)
@click.option("--train", metavar="FILE", help="Rows to draw few-shot examples from.")
@click.option("--dev", metavar="FILE", help="Rows to tune prompts on.")
@click.option("--split", metavar="10/30/60", help="Divide FILE into train, dev and test, in these percentages.")
@click.option("--seed", default=0, show_default=True, help="The seed of --split.")
@click.option("--document", metavar="COLUMN", help="The column or key that names each row's article.")
@click.option("--schema", help="Reuse the types of a built-in schema, such as worldwide, a dataset or a YAML file.")
@click.option("--members", metavar="A,B", default="", help="In place of FILE: make a group of these datasets.")
@click.option("--force", is_flag=True, help="Replace a dataset of this name.")
@file_options
@json_option
def command(name: str, file: str | None, members: str, as_json: bool, **options: Any) -> None:
    """Make a dataset, its tasks and its card.

    FILE is CoNLL, JSON, JSON Lines, CSV, TSV, xlsx, or a Hugging Face dataset's name or folder.
    """
    from slender_tasks.adding import add_dataset
    from slender_tasks.reporting.tables import Table, printable

    findings = add_dataset(name, file, members=members.replace(",", " ").split(), **options)
    if as_json:
        print_json(findings.to_json())
        return
    click.echo(f"Added {name}, {'nested' if findings.nested else 'flat'}, in {findings.folder}\n")
    header, *rows = findings.table()
    click.echo(Table(header, rows).text() + "\n")
    for note in findings.notes:
        click.echo(f"Note: {printable(note)}")
    click.echo(f"Edit dataset.yaml and card.md there as you like. To run a model: lm_eval --tasks slender_{name} ...")
