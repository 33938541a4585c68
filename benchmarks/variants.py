"""Every format and constraint, and Wojood's long prefix, on `slender`.

Usage: python benchmarks/variants.py [ROWS [DTYPE]]
"""

import sys

from workload import MEDIUM, SMALL, answer, load, sampled_rows

from slender_tasks.constraints.registry import CONSTRAINTS

VARIANTS = [
    *((MEDIUM, "worldwide_latam", "slender", constraint, 3) for constraint in CONSTRAINTS),
    *((MEDIUM, "worldwide_latam", "json", constraint, 3) for constraint in CONSTRAINTS),
    *((MEDIUM, "worldwide_latam", "csv", constraint, 3) for constraint in ("free", "constrained")),
    *((MEDIUM, "worldwide_latam", "inline", constraint, 3) for constraint in CONSTRAINTS),
    (SMALL, "wojood_sample", "csv", "free", 27),
]


def main(rows="192", dtype=None):
    for model, dataset, *setting in VARIANTS:
        ours = answer(load(model, "slender", dtype=dtype), dataset, sampled_rows(dataset, int(rows)), *setting)
        figures = f"{ours.tokens / len(ours.rows):.0f} tokens an answer, {ours.rate:.2f} rows/s"
        print(dataset, *setting, f"shots: {figures}", flush=True)


main(*sys.argv[1:])
