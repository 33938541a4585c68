"""`slender report`."""

from typing import Any

import click

from slender_tasks.cli.common import json_option, print_json


@click.command("report", short_help="Rank saved results on a leaderboard.")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@click.option("--html", metavar="FILE", help="Also write the page, one file that works offline.")
@click.option("--svg", metavar="DIR", help="Also write the plots to this folder.")
@click.option("--no-text", is_flag=True, help="Leave all corpus text out of the page and the JSON.")
@click.option("--by", type=click.Choice(["type", "member"]), help="Give F1 by type, or by a group's member.")
@click.option("--compare", nargs=2, metavar="A B", help="Give the difference of two systems, its interval and p-value.")
@click.option("--published", is_flag=True, help="Show the papers' figures beside the data they were measured on.")
@click.option("--markdown", is_flag=True, help="Print the tables as Markdown.")
@click.option("--latex", is_flag=True, help="Print the tables as LaTeX, with booktabs.")
@click.option("--csv", is_flag=True, help="Print one table as CSV.")
@json_option
def command(
    folders: tuple[str, ...], no_text: bool, markdown: bool, latex: bool, csv: bool, as_json: bool, **options: Any
) -> None:
    """Rank the results in each DIR, scoring them afresh from the saved answers.

    A DIR is the --out of `slender run` or `slender score`, or the --output_path of `lm_eval --log_samples`.
    """
    if markdown + latex + csv + as_json > 1:
        raise click.UsageError("Choose one of --markdown, --latex, --csv and --json.")
    from slender_tasks.reporting.leaderboard import report
    from slender_tasks.reporting.printing import printed, remarks
    from slender_tasks.reporting.tables import printable, to_csv

    figures = report(folders, text=not no_text, **options)
    if as_json:
        print_json(figures)
        return
    if csv:
        click.echo(to_csv(figures["records"]), nl=False)
        for line in [*(note for board in figures["boards"] for note in board["notes"]), *remarks(figures)]:
            click.echo(printable(line), err=True)
    else:
        click.echo(printed(figures, "markdown" if markdown else "latex" if latex else "text", options["by"]))
    for written in filter(None, [options["html"], options["svg"]]):
        click.echo(f"Wrote {written}", err=True)
