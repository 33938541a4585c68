"""`slender extract`."""

import json
from typing import Any

import click

from slender_tasks.cli.common import model_options
from slender_tasks.errors import SlenderError


@click.command("extract", short_help="Find entities in unlabelled text.")
@click.argument("file")
@click.option("--model", metavar="M", help="A model's name or folder.")
@click.option(
    "--dataset", metavar="D", help="Whose types and examples to use.  [default: demo, with Worldwide's types]"
)
@click.option("--format", metavar="F", help="slender, json, csv or multilevel.  [default: the dataset's]")
@click.option("--constraint", metavar="C", help="free, constrained or grounded.  [default: free]")
@click.option("--shots", type=int, help="The number of examples.  [default: the dataset's]")
@model_options
@click.option("--from", "from_run", metavar="DIR", help="Use the best set-up of this run.")
@click.option("--system", metavar="NAME", help="With --from: this set-up, by its name in `slender report`.")
@click.option("--encoding", help="The file's encoding, where it is not Unicode, such as cp1252.")
@click.option("--json", is_flag=True, expose_value=False, help="Print JSON Lines, as it does anyway.")
def command(file: str, **setup: Any) -> None:
    """Print a line of JSON with the entities of each document in FILE: one a line, plain or as JSON Lines.

    FILE may be - for standard input. A bad line is reported and the rest go on; the exit code is then 2.
    """
    from slender_tasks.running.extracting import extract

    bad_lines = 0
    for found in extract(file, **setup):
        if "error" in found:
            bad_lines += 1
            click.echo(f"{file}, line {found['line']}: {found['error']}", err=True)
        else:
            click.echo(json.dumps(found, ensure_ascii=False).encode(errors="backslashreplace"))
    if bad_lines:
        raise SlenderError(f"{bad_lines} of the lines in {file} could not be read; the others were.")
