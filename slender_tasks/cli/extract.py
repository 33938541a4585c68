"""`slender extract`."""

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
@click.option("--types", metavar="A,B", help="In place of a dataset: the names of the types.")
@click.option("--schema", metavar="FILE", help="In place of a dataset: the types with their definitions, as YAML.")
@click.option("--format", metavar="F", help="slender, json, csv, inline or multilevel.  [default: the dataset's]")
@click.option("--constraint", metavar="C", help="free, constrained or grounded.  [default: free]")
@click.option("--shots", type=int, help="The number of examples.  [default: the dataset's]")
@model_options
@click.option("--from", "from_run", metavar="DIR", help="Use the best set-up of this run.")
@click.option("--system", metavar="NAME", help="With --from: this set-up, by its name in `slender report`.")
@click.option(
    "--input",
    type=click.Choice(["lines", "paragraphs", "jsonl", "tokens"]),
    help="What a document is. Tokens stand one to a line, as in a blind test file.  [default: as the file shows]",
)
@click.option("--paragraphs", is_flag=True, help="Short for --input paragraphs: a blank line ends a document.")
@click.option("--to", type=click.Choice(["jsonl", "conll"]), help="[default: conll for tokens, and else jsonl]")
@click.option("--out", metavar="FILE", help="Write to this file. The same command carries on there.")
@click.option("--encoding", help="The file's encoding, where it is not Unicode, such as cp1252.")
@click.option("--json", "as_json", is_flag=True, help="Short for --to jsonl.")
def command(file: str, paragraphs: bool, as_json: bool, **setup: Any) -> None:
    """Print a line of JSON with the entities of each document in FILE, or its tokens with their tags.

    FILE may be - for standard input. A bad line is reported and the rest go on; the exit code is then 2.
    """
    from slender_tasks.running.extracted import as_line
    from slender_tasks.running.extracting import extract

    setup |= {"input": "paragraphs"} if paragraphs else {}
    setup |= {"to": "jsonl"} if as_json else {}
    bad_lines = 0
    for found in extract(file, **setup):
        if "error" in found:
            bad_lines += 1
            click.echo(f"{file}, line {found['line']}: {found['error']}", err=True)
        if setup["out"] is None and ("conll" in found or "error" not in found):
            click.echo(
                found["conll"].encode(errors="backslashreplace") if "conll" in found else as_line(found), nl=False
            )
    if bad_lines:
        raise SlenderError(f"{bad_lines} of the lines in {file} could not be read; the others were.")
