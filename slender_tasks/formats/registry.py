"""The formats, by the names that users type."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

from slender_tasks.errors import SlenderError, unknown
from slender_tasks.formats.base import Format
from slender_tasks.formats.csv import Csv
from slender_tasks.formats.inline import Inline
from slender_tasks.formats.json import Json
from slender_tasks.formats.multilevel import Multilevel
from slender_tasks.formats.slender import Slender

ENTRY_POINTS = "slender_tasks.formats"
FORMATS: dict[str, Format] = {
    "slender": Slender(),
    "json": Json(),
    "csv": Csv(),
    "inline": Inline(),
    "multilevel": Multilevel(),
}


def format_names() -> list[str]:
    """This package's, and those that other packages add."""
    return list(FORMATS | _entry_points())


def find_format(name: str) -> Format:
    if name not in FORMATS:
        if name not in _entry_points():
            raise unknown("format", name, format_names())
        try:
            format = _entry_points()[name].load()()
        except Exception as error:  # It is another package's code.
            raise SlenderError(f"The format {name} cannot be loaded: {error!r}") from error
        if not isinstance(format, Format):
            raise SlenderError(f"The entry point of the format {name} must name a subclass of OnePassFormat.")
        FORMATS[name] = format
    return FORMATS[name]


@cache
def _entry_points() -> dict[str, Any]:
    return {point.name: point for point in entry_points(group=ENTRY_POINTS)}
