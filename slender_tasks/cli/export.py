"""`slender export`."""

from typing import Any

import click


@click.command("export", short_help="Write a system's predictions as CoNLL or JSON Lines.")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@click.option("--to", type=click.Choice(["conll", "jsonl"]), default="conll", show_default=True)
@click.option("--system", metavar="NAME", help="By its name in `slender report`.  [default: the best]")
@click.option("--dataset", metavar="D", help="One dataset or member, where the results are on several.")
@click.option("--bare", is_flag=True, help="No comments in CoNLL, as for a shared task.")
@click.option("--out", metavar="FILE", help="Write to this file, and not to standard output.")
def command(folders: tuple[str, ...], **options: Any) -> None:
    """Write the predictions saved in DIR, in the gold's order. Wojood data gets the layout of WojoodNER."""
    from slender_tasks.reporting.exporting import export

    text = export(folders, **options)
    if options["out"] is None:
        click.echo(text.encode(), nl=False)
