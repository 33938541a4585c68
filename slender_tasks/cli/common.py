"""Options and printing that several commands share."""

import json
from collections.abc import Callable
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print machine-readable output.")
encoding_option = click.option("--encoding", help="The files' encoding, where it is not Unicode, such as cp1252.")


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that settle an ambiguous file."""
    columns = click.option("--columns", help="The columns of the text and of the entities, by name or number: A,B.")
    nested = click.option("--nested/--flat", default=None, help="Whether entities may stand inside one another.")
    return columns(nested(encoding_option(command)))


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2, ensure_ascii=False))
