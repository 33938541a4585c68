"""The names of a dataset's tasks. `lm_eval` and `slender run` both go by these."""

from collections.abc import Iterator

from slender_tasks.constraints.registry import CONSTRAINTS
from slender_tasks.corpora.datasets import Dataset
from slender_tasks.errors import SlenderError
from slender_tasks.formats.registry import find_format, format_names


def task_name(dataset: Dataset, format: str, constraint: str) -> str:
    parts = ["slender", dataset.name, format != dataset.format and format, constraint != "free" and constraint]
    return "_".join(part for part in parts if part)


def variants(dataset: Dataset) -> Iterator[tuple[str, str]]:
    """The formats and constraints that the dataset runs in."""
    for name in format_names():
        try:
            format = find_format(name)
        except SlenderError:  # Another package's broken format is told of only to whoever asks for it.
            continue
        for constraint in () if format.unsupported_reason(dataset.schema) else CONSTRAINTS:
            if format.has_grammar or not CONSTRAINTS[constraint].has_grammar:
                yield name, constraint
