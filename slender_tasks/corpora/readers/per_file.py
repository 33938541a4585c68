"""Options that belong to one file. `VALUE` is for every file of a command, and `FILE=VALUE` for that one."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from slender_tasks.errors import SlenderError

PerFile = str | Sequence[str] | None


def value_for(file: object, given: PerFile) -> str | None:
    pairs = _pairs(given)
    own = [value for name, value in pairs if name and _is_named(file, name)]
    return next(reversed(own or [value for name, value in pairs if not name]), None)


def check_names(files: Iterable[object], **options: PerFile) -> None:
    """An option for a file that is not there would be passed over without a word."""
    files = list(filter(None, files))
    for option, given in options.items():
        for name, _ in _pairs(given):
            if name and not any(_is_named(file, name) for file in files):
                raise SlenderError(
                    f"--{option} names {name}, which is not among the files: {', '.join(map(str, files))}."
                )


def advice(option: str, file: object, value: str) -> str:
    return f"--{option} {shlex.quote(f'{file}={value}')}"


def _pairs(given: PerFile) -> list[tuple[str, str]]:
    return [one.rpartition("=")[::2] for one in ([given] if isinstance(given, str) else given or ())]


def _is_named(file: object, name: str) -> bool:
    return name == Path(str(file)).name or Path(name).absolute() == Path(str(file)).absolute()
