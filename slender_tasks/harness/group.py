"""Several datasets scored as one. lm-eval's own groups average their members' F1; this pools their counts."""

from typing import Any

from lm_eval.api.group import Group

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import PARSERS
from slender_tasks.harness.backends.base import digest
from slender_tasks.harness.metrics import METRICS, figure
from slender_tasks.harness.task import EntityTask
from slender_tasks.harness.task_files import task_name


class PooledGroup(Group):
    has_aggregation = True

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(name=config["task"])
        for member in find_dataset(config["dataset"]).parts:
            name = task_name(member, config["format"], config["constraint"])
            self.add(EntityTask(config | {"task": name, "dataset": member.name, "pooled_in": config["dataset"]}))
        if len({task.unit for task in self}) > 1:
            raise SlenderError(
                f"Some members of {config['dataset']} have offsets and some do not, so they cannot be pooled."
            )

    @property
    def version(self) -> str:
        return digest([task.VERSION for task in self])

    def aggregate(self, task_metrics: dict[str, Any]) -> dict[str, Any]:
        figures: dict[str, Any] = {"alias": self.name, "name": self.name}
        for parser in PARSERS:
            tallies = [tally for task in self for tally in task.tallies[parser]]
            figures |= {f"{metric},{parser}": figure(metric, tallies) for metric in METRICS}
        return figures | {"sample_len": len(tallies)}
