"""`slender score`."""

from typing import Any

import click

from slender_tasks.cli.common import file_options, json_option, print_json


@click.command("score", short_help="Score any system's output, with no model.")
@click.argument("gold")
@click.argument("predictions", required=False)
@click.option(
    "--format", help="How raw answers are written: slender, json, csv or inline.  [default: the dataset's own]"
)
@click.option("--labels", default="refined", show_default=True, help="Worldwide's labels: refined or original.")
@click.option("--split", default="test", show_default=True, help="The dataset's rows: test or dev.")
@click.option("--limit", type=int, help="Score only the rows that `slender run --limit` draws.")
@click.option("--sample", metavar="DIR", help="Score only the rows of the run in this folder.")
@click.option("--name", help="The system's name on a leaderboard.  [default: that of the predictions' file]")
@click.option("--out", metavar="DIR", help="Save the result in this folder, for `slender report`.")
@file_options
@json_option
def command(gold: str, predictions: str | None, as_json: bool, **options: Any) -> None:
    """Score PREDICTIONS against GOLD, a dataset's name or a labelled file.

    PREDICTIONS has the gold's rows in the same order, as entities, tags or {"answer": "what a model wrote"}.
    Without it, the last two columns of GOLD are the gold and the prediction, as for conlleval.
    """
    from slender_tasks.reporting.scorecard import scorecard
    from slender_tasks.reporting.tables import printable
    from slender_tasks.scoring.scorer import score

    summary = score(gold, predictions, **options)
    if as_json:
        print_json(summary)
        return
    click.echo(scorecard(summary))
    for note in summary["notes"]:
        click.echo(f"Note: {printable(note)}")
