"""Time `slender report --html` on 20 systems, and the opening of its page in Chromium.

The systems are simulated: each writes the gold with seeded mistakes, as a raw answer that must be parsed.
Usage: python benchmarks/reporting.py [DATASET [FOLDER]]    (a FOLDER keeps the results and the page)
"""

import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from selenium import webdriver

from slender_tasks.corpora.datasets import Dataset, find_dataset
from slender_tasks.corpora.rows import Entity, Row, rows_digest
from slender_tasks.formats.answers import Answer
from slender_tasks.formats.registry import FORMATS
from slender_tasks.scoring.results import Header, Result
from slender_tasks.scoring.signature import Signature

MODELS = {f"simulated-{size}B": (0.62 - 0.1 * index, size) for index, size in enumerate([1, 2, 4, 8, 16])}


def with_mistakes(row: Row, types: list[str], rate: float, rng: random.Random) -> Row:
    words, entities = row.text.split(), []
    for entity in row.entities:
        mistakes = [
            [],
            [Entity(entity.text, rng.choice(types))],
            [Entity(entity.text.split()[-1], entity.type)],
            [entity, Entity(rng.choice(words), entity.type)],
            [Entity(entity.text.lower(), entity.type)],
        ]
        entities += rng.choice(mistakes) if rng.random() < rate else [entity]
    return row._replace(entities=tuple(entities))


def simulate(group: str, dataset: Dataset, model: str, format: str, constraint: str) -> Result:
    rate, size = MODELS[model]
    rng = random.Random(f"{dataset.name} {model} {format} {constraint}")
    rows, answers = dataset.rows(), []
    for row in rows:
        text = FORMATS[format].write(with_mistakes(row, list(dataset.schema.types), rate, rng), dataset.schema)
        cut_off = constraint == "free" and rng.random() < rate / 10
        if cut_off:
            text = text[: 2 * len(text) // 3]
        elif constraint == "free" and rng.random() < rate / 2:
            text = f"Here are the entities:\n```\n{text}\n```"
        answers.append([Answer(text, cut_off, tokens=len(text) // 3, seconds=size * len(text) / 3000)])
    signature = Signature(
        dataset=dataset.name,
        rows=rows_digest(rows),
        split="test",
        labels="refined",
        format=format,
        constraint=constraint,
    )
    where = {"group": group, "backend": "simulation", "hardware": "no hardware"}
    return Result(Header(system=model, signature=signature, label_schema=dataset.schema, **where), rows, answers)


def opening_seconds(page: Path) -> float:
    """Until its scripts have run and the first errors are listed."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in "--headless", "--no-sandbox", "--disable-background-networking":
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.get(page.as_uri())
        return browser.execute_script("return performance.getEntriesByName('drawn')[0].startTime") / 1000


def main(folder: Path, group: str) -> None:
    cells = product([group], find_dataset(group).parts, MODELS, ["slender", "json"], ["free", "constrained"])
    for number, cell in enumerate(cells):
        simulate(*cell).save(folder / str(number))
    page = folder / "leaderboard.html"
    started = time.perf_counter()
    command = [Path(sys.executable).with_name("slender"), "report", folder, "--html", page]
    subprocess.run(command, check=True, capture_output=True)
    seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"20 systems on {group}: {seconds:.1f} s ({used.ru_utime + used.ru_stime:.1f} s of CPU)")
    print(f"The page is {page.stat().st_size / 1e6:.1f} MB, and opens in {opening_seconds(page):.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[2] if sys.argv[2:] else scratch).absolute(), sys.argv[1] if sys.argv[1:] else "worldwide")
