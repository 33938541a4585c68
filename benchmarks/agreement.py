"""Whether `slender` gives `hf`'s answers, with SmolLM2-135M on real rows.

In float32 they should be equal. In bfloat16 rounding differs, as it does between two batch sizes of `hf` itself.
Usage: python benchmarks/agreement.py [float32 | bfloat16]
"""

import sys
from itertools import combinations, product

from workload import SMALL, answer, load, sampled_rows

from slender_tasks import score
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.formats.reading import read_answers
from slender_tasks.scoring.summary import entry_of

DATASET, CAP = "worldwide_indigenous", 160


def same(one, other):
    return sum(a.text == b.text for a, b in zip(one.answers, other.answers, strict=True))


def f1(run):
    schema, pairs = find_dataset(DATASET).schema, zip(run.rows, run.answers, strict=True)
    found = [read_answers(row, [one], schema, "slender", "lenient").entities for row, one in pairs]
    return 100 * entry_of(score(run.rows, found), unit="set")["f1"]


if "bfloat16" not in sys.argv:
    fast, slow = load(SMALL, "slender", dtype="float32"), load(SMALL, "hf", dtype="float32", batch_size=8)
    rows = sampled_rows(DATASET, 24)
    for setting in [*product(["slender", "json", "csv"], ["free", "constrained"]), ("inline", "grounded")]:
        fast.packed_replies = 0
        equal = same(answer(fast, DATASET, rows, *setting, cap=CAP), answer(slow, DATASET, rows, *setting, cap=CAP))
        print(*setting, f"float32: {equal} of 24 equal, {fast.packed_replies} by the packed loop", flush=True)

if "float32" not in sys.argv:
    rows = sampled_rows(DATASET, 64)
    systems = {"slender": ("slender", 1), "hf at batch 2": ("hf", 2), "hf at batch 8": ("hf", 8)}
    runs = {
        name: answer(load(SMALL, kind, dtype="bfloat16", batch_size=size), DATASET, rows, cap=CAP)
        for name, (kind, size) in systems.items()
    }
    for a, b in combinations(runs, 2):
        print(
            f"bfloat16, {a} and {b}: {same(runs[a], runs[b])} of 64 equal, F1 {f1(runs[a]):.2f} and {f1(runs[b]):.2f}"
        )
