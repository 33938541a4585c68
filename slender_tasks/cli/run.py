"""`slender run`."""

from typing import Any

import click

from slender_tasks.cli.common import json_option, model_options, print_json


@click.command("run", short_help="Run a grid of models and settings, and save every answer.")
@click.option("--out", required=True, metavar="DIR", help="Where answers are saved. The same command carries on there.")
@click.option("--model", "models", multiple=True, metavar="M...", help="A model's name or folder; one or several.")
@click.option("--dataset", "datasets", multiple=True, metavar="A,B", help="Names from `slender datasets`.")
@click.option(
    "--format", "formats", metavar="A,B", help="slender, json, csv, inline, multilevel.  [default: the dataset's]"
)
@click.option("--constraint", "constraints", metavar="A,B", help="free, constrained, grounded.  [default: free]")
@click.option("--shots", metavar="0,3", help="Numbers of examples.  [default: the dataset's]")
@click.option("--seeds", type=int, help="How many draws of the examples to run.  [default: 1]")
@click.option("--limit", type=int, help="Score a fixed sample of this many rows, spread over the dataset.")
@model_options
@click.option("--preset", metavar="NAME", help="A paper's grid: slender or wojood.")
@click.option("--config", metavar="FILE", help="A YAML file with the grid, and each model's label and backend.")
@json_option
@click.argument("more_models", nargs=-1, metavar="")
def command(
    out: str,
    models: tuple[str, ...],
    more_models: tuple[str, ...],
    datasets: tuple[str, ...],
    as_json: bool,
    **grid: Any,
) -> None:
    """Run each model on each dataset, in each setting. Exits with 1 if any cell failed."""
    if more_models and not models:
        raise click.UsageError(f"Got unexpected extra argument ({more_models[0]}). Name models after --model.")
    from slender_tasks.reporting.tables import printable
    from slender_tasks.running.grid import run

    def say(lines: str) -> None:
        click.echo("\n".join(map(printable, lines.split("\n"))), err=as_json)

    outcomes = run(out, models=[*models, *more_models] or None, datasets=",".join(datasets) or None, say=say, **grid)
    failed = sum(bool(outcome["error"]) for outcome in outcomes)
    if as_json:
        print_json({"out": out, "cells": outcomes})
    if failed:
        raise click.ClickException(f"{failed} of {len(outcomes)} cells failed. The same command tries them again.")
    say(f"Done. For the leaderboard: slender report {out}")
