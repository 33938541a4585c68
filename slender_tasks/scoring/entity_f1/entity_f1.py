"""The entity F1 as a metric for `evaluate.load(slender_tasks.metric_path())`.

`evaluate` copies this file elsewhere and scans its imports, so they are absolute, one to a line.
"""

import json
from collections.abc import Iterable
from typing import Any

import datasets
import evaluate

from slender_tasks.scoring.inputs import as_json
from slender_tasks.scoring.scorer import score
from slender_tasks.scoring.summary import entry_of

_INPUTS = """
Args:
    references: for each row, a dict with `text` and `entities`, or a list of tags.
    predictions: for each row, a list of entities, a list of tags, or a model's raw answer.
    format, nested: as for `slender_tasks.score`.
Returns:
    The headline's `f1`, `precision`, `recall`, `f1_low`, `f1_high`, counts and `types`, and all that `score` returns.
"""


class EntityF1(evaluate.Metric):
    """Arrow wants one shape for all rows, so each is kept as JSON text until `compute`."""

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="Micro F1 of named entities, with a 95% interval.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": text}),
        )

    def add_batch(self, *, predictions: Iterable[Any], references: Iterable[Any]) -> None:
        """Add rows to score at `compute`."""
        super().add_batch(predictions=_encoded(predictions), references=_encoded(references))

    def add(self, *, prediction: Any, reference: Any) -> None:
        """Add one row to score at `compute`."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(self, predictions: Iterable[str], references: Iterable[str], **options: Any) -> dict[str, Any]:
        summary = score(list(map(json.loads, references)), list(map(json.loads, predictions)), **options)
        return {**entry_of(summary), **summary}


def _encoded(rows: Iterable[Any]) -> list[str]:
    return [json.dumps(as_json(row)) for row in rows]
