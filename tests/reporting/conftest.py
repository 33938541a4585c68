from itertools import count

import pytest

from slender_tasks.corpora.rows import Entity, Row, rows_digest
from slender_tasks.corpora.schema import Schema
from slender_tasks.formats.answers import Answer
from slender_tasks.scoring.results import Header, Result
from slender_tasks.scoring.signature import Signature


@pytest.fixture
def make_result():
    """A system that is right on the rows in `right`, of `size` rows with one entity each. Its F1 is their share."""

    def make(system, right, *, size=100, dataset="towns", rows_per_document=1, seconds=None, cut_off=0, **fields):
        rows = [
            Row(f"in {dataset}{n}", (Entity(f"{dataset}{n}", "LOC"),), document=str(n // rows_per_document))
            for n in range(size)
        ]
        answers = [
            [Answer(f"{dataset}{n} | {'LOC' if n in right else 'PER'}", n >= size - cut_off, 4, seconds)]
            for n in range(size)
        ]
        own = {key: fields.pop(key) for key in list(fields) if key in Signature.model_fields}
        signature = Signature(**{"dataset": dataset, "rows": rows_digest(rows), "format": "slender"} | own)
        schema = Schema.of(["LOC", "PER"])
        return Result(Header(system=system, signature=signature, label_schema=schema, **fields), rows, answers)

    return make


@pytest.fixture
def save(make_result, tmp_path):
    """Saves such a result somewhere under `tmp_path`."""
    numbers = count()
    return lambda *args, **options: make_result(*args, **options).save(tmp_path / "deep" / f"{next(numbers):02}")
