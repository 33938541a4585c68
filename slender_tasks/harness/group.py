"""Several datasets scored as one. lm-eval's own groups average their members' F1; this pools their counts."""

from typing import Any

from lm_eval.api.group import Group

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import PARSERS
from slender_tasks.harness.metrics import METRICS, figure
from slender_tasks.harness.task import EntityTask
from slender_tasks.harness.task_files import task_name


class PooledGroup(Group):
    has_aggregation = True

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(name=config["task"])
        for task in member_tasks(config):
            self.add(task)

    @property
    def version(self) -> str:
        return digest([task.VERSION for task in self])

    def aggregate(self, task_metrics: dict[str, Any]) -> dict[str, Any]:
        figures: dict[str, Any] = {"alias": self.name, "name": self.name}
        for parser in PARSERS:
            tallies = [tally for task in self for tally in task.tallies[parser]]
            figures |= {f"{metric},{parser}": figure(metric, tallies) for metric in METRICS}
        return figures | {"sample_len": len(tallies)}


def member_tasks(config: dict[str, Any]) -> list[EntityTask]:
    """A task for each member of a pooled dataset, or the one task of any other."""
    dataset = find_dataset(config["dataset"])
    config = config | {"pooled_in": dataset.name if dataset.members else None}
    tasks = [
        EntityTask(config | {"task": task_name(part, config["format"], config["constraint"]), "dataset": part.name})
        for part in dataset.parts
    ]
    if len({task.unit for task in tasks}) > 1:
        raise SlenderError(f"Some members of {dataset.name} have offsets and some do not, so they cannot be pooled.")
    return tasks
