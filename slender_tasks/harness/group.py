"""Several datasets scored as one. lm-eval's own groups average their members' F1; this adds up their counts."""

from statistics import fmean
from typing import Any

from lm_eval.api.group import Group

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.digests import digest
from slender_tasks.formats.answers import PARSERS
from slender_tasks.harness.metrics import METRICS, figure
from slender_tasks.harness.task import EntityTask, format_of
from slender_tasks.running.task_names import task_name


class PooledGroup(Group):
    has_aggregation = True

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(name=config["task"])
        group = find_dataset(config["dataset"])
        format = format_of(config, group)
        for part in group.parts:
            name = task_name(part, format, config["constraint"])
            self.add(EntityTask(config | {"task": name, "format": format}, part, group))

    @property
    def version(self) -> str:
        return digest([task.VERSION for task in self])

    def aggregate(self, task_metrics: dict[str, Any]) -> dict[str, Any]:
        figures: dict[str, Any] = {"alias": self.name, "name": self.name}
        for parser in PARSERS:
            rows = [row for task in self for row in task.row_scores[parser]]
            figures |= {f"{metric},{parser}": figure(metric, rows) for metric in METRICS}
            members = [METRICS["f1"](task.row_scores[parser]) for task in self]
            figures[f"f1_macro,{parser}"] = fmean(f1 or 0.0 for f1 in members)
        return figures | {"sample_len": len(rows)}
