"""Every format and constraint, and Wojood's long prefix, on `slender` against a few rows of `hf` as it comes.

Usage: python benchmarks/variants.py
"""

from workload import MEDIUM, SMALL, answer, load, plain_hf_rate, sampled_rows

from slender_tasks.prompting.protocol import CONSTRAINTS

VARIANTS = [
    *((MEDIUM, "worldwide_latam", "slender", constraint, 3) for constraint in CONSTRAINTS),
    *((MEDIUM, "worldwide_latam", "json", constraint, 3) for constraint in CONSTRAINTS),
    *((MEDIUM, "worldwide_latam", "csv", constraint, 3) for constraint in ("free", "constrained")),
    (SMALL, "wojood_sample", "csv", "free", 27),
]
ROWS, HF_ROWS = 192, 3

for model, dataset, *setting in VARIANTS:
    ours = answer(load(model, "slender"), dataset, sampled_rows(dataset, ROWS), *setting)
    hf, few = load(model, "hf"), ours.typical(HF_ROWS)
    if setting[1] == "free":
        rate = plain_hf_rate(hf, [ours.requests[index] for index in few])
    else:
        rate = answer(hf, dataset, [ours.rows[index] for index in few], *setting).rate
    speeds = f"slender {ours.rate:.2f} rows/s, hf {rate:.3f}, {ours.rate / rate:.1f} times"
    print(dataset, *setting, f"shots: {ours.tokens / ROWS:.0f} tokens an answer, {speeds}", flush=True)
