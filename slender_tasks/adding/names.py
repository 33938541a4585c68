"""A dataset's name is also a folder's, and part of its tasks' names."""

import re

from slender_tasks.constraints.registry import CONSTRAINTS
from slender_tasks.corpora.datasets import builtin_names, dataset_names
from slender_tasks.corpora.readers.source import shown
from slender_tasks.errors import SlenderError
from slender_tasks.formats.registry import format_names

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def check_name(name: str) -> None:
    """Letter case is ignored, as the file systems of macOS and Windows ignore it."""
    if not _NAME.fullmatch(name):
        raise SlenderError(
            f"{shown(name)} cannot name a dataset. Use up to 64 ASCII letters, digits, `_` and `-`, "
            "starting with a letter or digit, as in ghana_news."
        )
    if _WINDOWS_DEVICE.fullmatch(name):
        raise SlenderError(f"Windows allows no folder named {name}. Choose another name.")
    if name.lower() in builtin_names():
        raise SlenderError(f"{name} is a built-in dataset. Choose another name.")
    for other in dataset_names():
        if other != name and (shared := _task_names(name) & _task_names(other)):
            raise SlenderError(
                f"The task {min(shared, key=len)} would belong to both {name} and {other}. Choose another name."
            )


def _task_names(dataset: str) -> set[str]:
    """Every name that a task could have, whatever the dataset's YAML is changed to."""
    formats = ["", *(f"_{name}" for name in format_names())]
    constraints = ["", *(f"_{name}" for name in CONSTRAINTS)]
    return {f"slender_{dataset.lower()}{format}{constraint}" for format in formats for constraint in constraints}
