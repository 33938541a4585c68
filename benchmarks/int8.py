"""What `dtype=int8` changes against float32, on Worldwide dev rows.

`tokens`: how often the top token stays, over rows' own prompts and gold answers. The target is 96%.
`f1`: both precisions through `slender run`, grounded, and the paired test of `slender report`.
Usage: python benchmarks/int8.py tokens|f1 MODEL
"""

import subprocess
import sys
import tempfile

import torch
from servers import shared_length
from workload import load, requests_for, sampled_rows

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.formats.registry import FORMATS

DATASET = "worldwide_latam"


@torch.inference_mode()
def log_probabilities(model, dtype):
    """The rows follow each other in one text, after the prefix that they share."""
    backend, rows, schema = (
        load(model, "slender", dtype=dtype),
        sampled_rows(DATASET, 12, "dev"),
        find_dataset(DATASET).schema,
    )
    golds = [FORMATS["slender"].write(row, schema) + backend.lm.tokenizer.eos_token for row in rows]
    requests = requests_for(backend, DATASET, rows)
    texts = backend.encode([request.prompt + gold for request, gold in zip(requests, golds, strict=True)])
    prefix = shared_length(texts)
    tokens = texts[0][:prefix] + [token for text in texts for token in text[prefix - 6 :]]
    return backend.lm.model(torch.tensor([tokens])).logits[0].log_softmax(-1)


def tokens(model):
    exact, rounded = (log_probabilities(model, dtype) for dtype in ("float32", "int8"))
    kept = (exact.argmax(-1) == rounded.argmax(-1)).float().mean()
    divergence = (exact.exp() * (exact - rounded)).sum(-1).mean()
    print(f"{model}: {kept:.1%} of {len(exact):,} top tokens kept, KL divergence {divergence:.4f}")


def f1(model):
    grid = f"--model {model} --dataset worldwide --limit 200 --shots 3 --constraint grounded --option split=dev"
    with tempfile.TemporaryDirectory() as out:
        for dtype in ("float32", "int8"):
            slender("run", "--out", out, *grid.split(), "--model-args", f"dtype={dtype}")
        name = model.rpartition("/")[2]
        slender("report", out, "--compare", f"{name}:int8", f"{name}:float32")


def slender(*arguments):
    subprocess.run([sys.executable, "-m", "slender_tasks", *arguments], check=True)


{"tokens": tokens, "f1": f1}[sys.argv[1]](sys.argv[2])
