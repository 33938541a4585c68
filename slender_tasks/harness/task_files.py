"""lm-eval wants a YAML file for each task name. This writes those short files from a dataset's definition.

`python -m slender_tasks.harness.task_files` renews the built-in ones.
"""

from collections.abc import Iterator
from pathlib import Path

import yaml

from slender_tasks.corpora.datasets import Dataset, builtin_names, find_dataset
from slender_tasks.locations import TASK_CONFIGS
from slender_tasks.running.task_names import task_name, variants

BUILTIN_TASKS = TASK_CONFIGS / "tasks"


def task_configs(dataset: Dataset) -> Iterator[dict[str, str]]:
    builder = "group.PooledGroup" if dataset.members else "task.EntityTask"
    for format, constraint in variants(dataset):
        config = {"task": task_name(dataset, format, constraint), "dataset": dataset.name}
        yield config | {"format": format, "constraint": constraint, "class": f"{__package__}.{builder}"}


def task_files(dataset: Dataset) -> dict[str, str]:
    return {
        f"{config['task']}.yaml": yaml.safe_dump(config, sort_keys=False).replace("\nclass: ", "\nclass: !function ")
        for config in task_configs(dataset)
    }


def write_task_files(dataset: Dataset, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in task_files(dataset).items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for stale in BUILTIN_TASKS.glob("*.yaml"):
        stale.unlink()
    for builtin in builtin_names():
        write_task_files(find_dataset(builtin), BUILTIN_TASKS)
