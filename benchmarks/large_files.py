"""Time and peak memory of `slender add` and `slender score` on files just under the size limit.

Usage: python benchmarks/large_files.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.corpora.readers.limits import MAX_FILE_BYTES
from slender_tasks.formats import conll

DATASET = find_dataset("masakhaner")
WRITERS = {
    "conll": lambda row: conll.sentence(conll.tagged(row, row.entities, DATASET.schema)[0], DATASET.schema),
    "jsonl": lambda row: json.dumps(row._replace(tokens=None).to_json(), ensure_ascii=False) + "\n",
}


def write(path, records):
    with path.open("wb") as file:
        for record in cycle([record.encode() for record in records]):
            if file.tell() + len(record) > MAX_FILE_BYTES:
                return
            file.write(record)


def measure(folder, *arguments):
    start, command = time.perf_counter(), [Path(sys.executable).with_name("slender"), *arguments]
    with subprocess.Popen(command, env=os.environ | {"SLENDER_HOME": folder}, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    return f"{time.perf_counter() - start:.0f} s, {used.ru_maxrss / 1e6:.1f} GB" if status == 0 else "failed"


with tempfile.TemporaryDirectory() as scratch:
    for form, writer in WRITERS.items():
        write(path := Path(scratch, f"rows.{form}"), map(writer, DATASET.rows()))
        print(form, "add:", measure(scratch, "add", form, path), flush=True)
        print(form, "score:", measure(scratch, "score", path, path), flush=True)
