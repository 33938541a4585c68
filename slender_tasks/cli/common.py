"""Options and printing that several commands share."""

import json
import re
from collections.abc import Callable
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print machine-readable output.")


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that settle an ambiguous file."""
    per_file: dict[str, Any] = {"multiple": True, "metavar": "[FILE=]NAME"}
    columns = click.option("--columns", help="The columns of the text and of the entities, by name or number: A,B.")
    nested = click.option("--nested/--flat", default=None, help="Whether entities may stand inside one another.")
    encoding = click.option("--encoding", help="An encoding that is not Unicode, such as cp1252.", **per_file)
    offsets = click.option("--offsets", help="How offsets count, such as utf-16, inclusive or tokens.", **per_file)
    return columns(nested(encoding(offsets(command))))


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2, ensure_ascii=False))


def prompt_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say how a model is asked."""
    instruction = click.option("--system-instruction", metavar="TEXT", help="Put before the prompt's instructions.")
    about = "Such as split=dev, prompt=FILE or examples=FILE."
    options = click.option("--option", "options", metavar="KEY=VALUE", multiple=True, callback=_pairs, help=about)
    return instruction(options(command))


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say how a model is loaded and asked."""
    about = "Any of lm-eval's, spacy, token-classification or gliner.  [default: slender]"
    backend = click.option("--backend", metavar="B", help=about)
    arguments = click.option("--model-args", metavar="K=V,...", help="As lm-eval's --model_args.")
    return backend(arguments(prompt_options(command)))


def _pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    """A grid takes several prompts, as `prompt=a,b` or by repeating the option."""
    pairs = [pair.partition("=") for several in given for pair in re.split(r",(?=\s*\w+\s*=)", several)]
    if not all(equals for _, equals, _ in pairs):
        raise click.BadParameter("write each as KEY=VALUE, such as split=dev.")
    prompts = [file.strip() for key, _, value in pairs if key.strip() == "prompt" for file in value.split(",")]
    return {key.strip(): value.strip() for key, _, value in pairs} | ({"prompt": prompts} if prompts[1:] else {})
