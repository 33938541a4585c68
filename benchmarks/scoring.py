"""Time the scorer against seqeval, check that it scales linearly, and time `slender --help`.

Both sides read the same two seeded CoNLL files, in a fresh process, and are timed after their imports.
Usage: python benchmarks/scoring.py [MILLIONS]    (the size of the large run; 10 by default)
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TYPES = ["PER", "ORG", "LOC", "MISC"]
REPEATS = 3


def write_files(folder: Path, tokens: int) -> list[Path]:
    """Sentences of about 20 words, drawn by Zipf's law. One in 12 opens an entity; the system gets three in four."""
    rng = random.Random(0)
    paths = [folder / f"{name}-{tokens}.conll" for name in ("gold", "predicted")]
    with paths[0].open("w") as gold, paths[1].open("w") as predicted:
        while tokens > 0:
            for _ in range(rng.randint(8, 30)):
                right = answered = ["O"]
                if rng.random() < 0.09:
                    right = answered = bio(rng.choice(TYPES), rng.choice([1, 1, 2, 3]))
                    if rng.random() < 0.25:
                        answered = rng.choice(
                            [["O"] * len(right), bio(rng.choice(TYPES), len(right)), ["O", *right[1:]]]
                        )
                elif rng.random() < 0.01:
                    answered = bio(rng.choice(TYPES), 1)
                for ours, theirs in zip(right, answered, strict=True):
                    word = f"w{int(50_000 ** rng.random())}"
                    gold.write(f"{word}\t{ours}\n")
                    predicted.write(f"{word}\t{theirs}\n")
                tokens -= len(right)
            gold.write("\n")
            predicted.write("\n")
    return paths


def bio(name: str, length: int) -> list[str]:
    return [f"B-{name}"] + [f"I-{name}"] * (length - 1)


def time_slender(gold: str, predicted: str) -> tuple[float, float]:
    from slender_tasks import score

    started = time.perf_counter()
    return score(gold, predicted)["scores"][0]["f1"], time.perf_counter() - started


def time_seqeval(*paths: str) -> tuple[float, float]:
    from seqeval.metrics import classification_report

    started = time.perf_counter()
    blocks = [Path(path).read_text().strip().split("\n\n") for path in paths]
    tags = [[[line.split()[-1] for line in block.splitlines()] for block in file] for file in blocks]
    return classification_report(*tags, output_dict=True)["micro avg"]["f1-score"], time.perf_counter() - started


SCORERS = {"slender": time_slender, "seqeval": time_seqeval}


def measure(scorer: str, paths: list[Path]) -> dict[str, float]:
    return json.loads(subprocess.check_output([sys.executable, __file__, scorer, *paths]))


def time_help() -> float:
    started = time.perf_counter()
    subprocess.check_output([Path(sys.executable).with_name("slender"), "--help"])
    return time.perf_counter() - started


def main(folder: Path, millions: int) -> None:
    paths = write_files(folder, 1_000_000)
    turns = [[measure(scorer, paths) for scorer in SCORERS] for _ in range(REPEATS)]
    ours, theirs = (min(runs, key=lambda run: run["seconds"]) for runs in zip(*turns, strict=True))
    assert abs(ours["f1"] - theirs["f1"]) < 1e-9, "the two scorers disagree"
    print(f"1 million tokens, best of {REPEATS}: slender {ours['seconds']:.2f} s, seqeval {theirs['seconds']:.2f} s")
    print(f"  {theirs['seconds'] / ours['seconds']:.1f} times faster; target 3")
    if millions > 1:
        large = measure("slender", write_files(folder, millions * 1_000_000))
        growth = {key: large[key] / ours[key] for key in ("seconds", "memory")}
        print(f"{millions} million tokens: {large['seconds']:.1f} s, {large['memory'] / 1e9:.2f} GB at most")
        print(f"  {growth['seconds']:.1f} times the time and {growth['memory']:.1f} times the memory of 1 million")
    print(f"slender --help, best of 5: {min(time_help() for _ in range(5)):.2f} s; target 0.3")


if __name__ == "__main__":
    first, *paths = sys.argv[1:] or ["10"]
    if first in SCORERS:
        f1, seconds = SCORERS[first](*paths)
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(json.dumps({"f1": f1, "seconds": seconds, "memory": memory}))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch), int(first))
