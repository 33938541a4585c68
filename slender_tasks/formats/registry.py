"""The formats, by the names that users type."""

from slender_tasks.errors import unknown
from slender_tasks.formats.base import Format
from slender_tasks.formats.csv import Csv
from slender_tasks.formats.inline import Inline
from slender_tasks.formats.json import Json
from slender_tasks.formats.multilevel import Multilevel
from slender_tasks.formats.slender import Slender

FORMATS: dict[str, Format] = {
    "slender": Slender(),
    "json": Json(),
    "csv": Csv(),
    "inline": Inline(),
    "multilevel": Multilevel(),
}


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise unknown("format", name, FORMATS)
    return FORMATS[name]
