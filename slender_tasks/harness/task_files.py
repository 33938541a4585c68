"""lm-eval wants a YAML file for each task name. This writes those short files from a dataset's definition.

`python -m slender_tasks.harness.task_files` renews the built-in ones.
"""

from collections.abc import Iterator
from pathlib import Path

import yaml

from slender_tasks.corpora.datasets import Dataset, builtin_names, find_dataset
from slender_tasks.formats.registry import FORMATS
from slender_tasks.locations import TASK_CONFIGS

BUILTIN_TASKS = TASK_CONFIGS / "tasks"


def task_name(dataset: Dataset, format: str, constraint: str) -> str:
    parts = ["slender", dataset.name, format if format != dataset.format else "", constraint.replace("free", "")]
    return "_".join(filter(None, parts))


def variants(dataset: Dataset) -> Iterator[tuple[str, str]]:
    """The formats and constraints that the dataset runs in."""
    for name, format in FORMATS.items():
        if not format.unsupported_reason(dataset.schema):
            yield from ((name, constraint) for constraint in format.constraints)


def task_files(dataset: Dataset) -> dict[str, str]:
    files = {}
    for format, constraint in variants(dataset):
        name = task_name(dataset, format, constraint)
        fields = {"task": name, "dataset": dataset.name, "format": format, "constraint": constraint}
        builder = "group.PooledGroup" if dataset.members else "task.EntityTask"
        files[f"{name}.yaml"] = f"{yaml.safe_dump(fields, sort_keys=False)}class: !function {__package__}.{builder}\n"
    return files


def write_task_files(dataset: Dataset, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in task_files(dataset).items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for stale in BUILTIN_TASKS.glob("*.yaml"):
        stale.unlink()
    for builtin in builtin_names():
        write_task_files(find_dataset(builtin), BUILTIN_TASKS)
