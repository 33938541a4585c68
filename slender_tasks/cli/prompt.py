"""`slender prompt`."""

from typing import Any

import click

from slender_tasks.cli.common import prompt_options


@click.command("prompt", short_help="Print a whole prompt, or the template behind it.")
@click.argument("dataset")
@click.option("--format", metavar="F", help="slender, json, csv, inline or multilevel.  [default: the dataset's]")
@click.option("--template", is_flag=True, help="Print the Jinja template, to copy, edit and give as prompt=FILE.")
@click.option("--shots", type=int, help="The number of examples.  [default: the dataset's]")
@click.option("--row", default=1, show_default=True, help="Which of the dataset's rows to ask about.")
@prompt_options
def command(dataset: str, **given: Any) -> None:
    """Print what a model is asked about a row of DATASET."""
    from slender_tasks.prompting.showing import prompt

    click.echo(prompt(dataset, **given).removesuffix("\n").encode())
