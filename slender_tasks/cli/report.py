"""`slender report`."""

import click

from slender_tasks.cli.common import json_option, print_json


@click.command("report", short_help="Rank saved results on a leaderboard.")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@click.option("--html", metavar="FILE", help="Also write the page, one file that works offline.")
@click.option("--no-text", is_flag=True, help="Leave all corpus text out of the page and the JSON.")
@click.option("--compare", nargs=2, metavar="A B", help="Give the difference of two systems, with its interval.")
@click.option("--published", is_flag=True, help="Show the papers' figures beside the data they were measured on.")
@click.option("--markdown", is_flag=True, help="Print the tables as Markdown.")
@click.option("--csv", is_flag=True, help="Print one table as CSV.")
@json_option
def command(
    folders: tuple[str, ...],
    html: str | None,
    no_text: bool,
    compare: tuple[str, str] | None,
    published: bool,
    markdown: bool,
    csv: bool,
    as_json: bool,
) -> None:
    """Rank the results in each DIR, scoring them afresh from the saved answers.

    A DIR is the --out of `slender run` or `slender score`, or the --output_path of `lm_eval --log_samples`.
    """
    if markdown + csv + as_json > 1:
        raise click.UsageError("Choose one of --markdown, --csv and --json.")
    from slender_tasks.reporting import standings
    from slender_tasks.reporting.leaderboard import report
    from slender_tasks.reporting.tables import printable

    figures = report(folders, html=html, text=not no_text, compare=compare, published=published)
    if as_json:
        print_json(figures)
    elif csv:
        click.echo(standings.as_csv(figures), nl=False)
        caveats = [note for board in figures["boards"] for note in board["notes"]] + figures["notes"]
        for line in [*caveats, *map(standings.verdict, figures.get("comparisons", ()))]:
            click.echo(printable(line), err=True)
    else:
        click.echo(standings.as_markdown(figures) if markdown else standings.as_text(figures))
    if html and not as_json:
        click.echo(f"Wrote {html}", err=True)
