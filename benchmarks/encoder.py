"""The backend `token-classification` against transformers' pipeline as it comes, on the same Worldwide rows.

Usage: python benchmarks/encoder.py [ROWS]
"""

import sys
import time

from transformers import pipeline
from workload import sampled_rows

from slender_tasks.backends.loading import ModelSpec
from slender_tasks.corpora.datasets import find_dataset

MODEL = "dslim/bert-base-NER"

rows, schema = sampled_rows("worldwide", int(sys.argv[1]) if sys.argv[1:] else 400), find_dataset("worldwide").schema
ours = ModelSpec(model=MODEL, backend="token-classification").load()
theirs = pipeline("token-classification", MODEL, aggregation_strategy="first")
taggers = {
    "ours": lambda some: list(ours.tag(some, schema)),
    "the pipeline": lambda some: theirs([row.text for row in some]),
}
rates = []
for name, tag in taggers.items():
    tag(rows[:200])  # Long enough for the kernels to load.
    start = time.perf_counter()
    tag(rows)
    rates.append(len(rows) / (time.perf_counter() - start))
    print(f"{name}: {rates[-1]:.1f} rows a second")
print(f"{rates[0] / rates[1]:.2f} times as fast; target 2")
