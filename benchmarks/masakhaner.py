"""What a perfect answer scores on MasakhaNER 2.0, here and under lm-eval's own `masakhaner` scorer.

    python benchmarks/masakhaner.py [LANGUAGE...]

lm-eval reads its targets from a Hub dataset. They are rebuilt here in that form, `PER: name $$ LOC: name`.
"""

import sys

from lm_eval.filters.transformation import SPANFilter
from lm_eval.tasks.afrobench.masakhaner.prompt_1.utils import span_f1_agg

from slender_tasks import score
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.formats.registry import FORMATS
from slender_tasks.scoring.summary import entry_of


def lm_evals_score(rows):
    targets = [" $$ ".join(f"{entity.type}: {entity.text}" for entity in row.entities) for row in rows]
    filtered = SPANFilter().apply([[target] for target in targets], [{}] * len(targets))
    return span_f1_agg([(target, answer) for target, [answer] in zip(targets, filtered, strict=True)])


names = [f"masakhaner_{language}" for language in sys.argv[1:]] or [*find_dataset("masakhaner").members, "masakhaner"]
formats = ["slender", "json", "csv", "inline"]
print(f"{'':16}", *(f"{name:>8}" for name in ["lm-eval", *formats]))
for dataset in map(find_dataset, names):
    rows, scores = dataset.rows(), []
    for format in formats:
        answers = [FORMATS[format].write(row, dataset.schema) for row in rows]
        scores.append(entry_of(score(dataset.name, answers, format=format))["f1"])
    print(f"{dataset.name:16}", *(f"{100 * f1:8.1f}" for f1 in [lm_evals_score(rows), *scores]))
