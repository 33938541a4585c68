"""The `slender` command. Its modules import the package inside their functions, so that `--help` is quick."""

from importlib import import_module
from typing import Any

import click

from slender_tasks.errors import SlenderError

_COMMANDS = ["datasets", "add", "prompt", "score", "run", "report", "export", "extract"]


class _Mistake(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"slender_tasks.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader, such as `head`, has left
        except (SlenderError, OSError) as error:
            raise _Mistake(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="slender-tasks")
def main() -> None:
    """Measure how well, and how fast, language models find named entities."""
