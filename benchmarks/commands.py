"""Every command, `lm_eval` and the Python API, on a small and a large input, from the start of the process to its end.

The model is SmolLM2-135M, so that it hides as little as possible of the package's own time.
Usage: python benchmarks/commands.py
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scoring import write_files

from slender_tasks.corpora.datasets import find_dataset

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SETUP = "--constraint grounded --shots 3"
CALL = "python -c __import__('slender_tasks')"
# The name, then the small and the large size, then the command.
COMMANDS = [
    ("slender datasets", "demo", "worldwide", "slender datasets {}"),
    ("slender add, tokens", 1000, 1_000_000, "slender add set{0} gold-{0}.conll --split 20/80"),
    ("slender score, tokens", 1000, 1_000_000, "slender score gold-{0}.conll predicted-{0}.conll --out scored{0}"),
    ("score(), tokens", 1000, 1_000_000, CALL + ".score('gold-{0}.conll','predicted-{0}.conll')"),
    ("slender report --html, tokens", 1000, 1_000_000, "slender report scored{0} --html {0}.html"),
    ("slender report --latex, tokens", 1000, 1_000_000, "slender report scored{} --by type --latex"),
    ("slender export, tokens", 1000, 1_000_000, "slender export scored{0} --out exported-{0}.conll"),
    ("slender prompt", "demo", "masakhaner_swa", "slender prompt {} --format inline --shots 10"),
    (
        "slender run with an encoder, rows",
        1,
        1000,
        "slender run --backend token-classification --model dslim/bert-base-NER --dataset worldwide --limit {} --out e",
    ),
    (
        "slender run, rows",
        1,
        300,
        f"slender run --model {MODEL} --dataset worldwide_africa {SETUP} --limit {{}} --out o",
    ),
    (
        "lm_eval, rows",
        1,
        300,
        f"lm_eval --model slender --model_args pretrained={MODEL} --tasks slender_worldwide_africa_grounded"
        " --num_fewshot 3 --limit {}",
    ),
    ("slender extract, lines", 1, 300, "slender extract {}.txt --from o --model " + MODEL),
    ("slender extract, tokens of a blind file", 1000, 10_000, "slender extract blind-{}.conll --from e"),
]


def seconds(command, folder):
    program, *arguments = command.split()
    start = time.perf_counter()
    subprocess.run(
        [Path(sys.executable).with_name(program), *arguments],
        cwd=folder,
        env=os.environ | {"SLENDER_HOME": str(folder / "home")},
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - start


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    for tokens in (1000, 1_000_000):
        write_files(folder, tokens)
    sentences = [" ".join(row.tokens) for row in find_dataset("masakhaner_pcm").rows()]
    for tokens in (1000, 10_000):
        words = " \t ".join(sentences).split(" ")[:tokens]
        (folder / f"blind-{tokens}.conll").write_text("\n".join(word.strip() for word in words))
    for lines in (1, 300):
        (folder / f"{lines}.txt").write_text(
            "\n".join(row.text for row in find_dataset("worldwide_africa").rows()[:lines])
        )
    for name, *sizes, command in COMMANDS:
        print(name, *(f"{size}: {seconds(command.format(size), folder):.1f} s" for size in sizes), sep="; ", flush=True)
