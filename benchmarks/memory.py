"""The peak memory of a whole `slender run` with SmolLM2-360M, on 320 rows and on all 3,219.

It is grounded, which takes half the time of free decoding.
Usage: python benchmarks/memory.py
"""

import os
import subprocess
import sys
import tempfile
import time

GRID = "--model HuggingFaceTB/SmolLM2-360M-Instruct --dataset worldwide --shots 3 --constraint grounded"

for rows in (320, 3219):
    with tempfile.TemporaryDirectory() as out:
        options = f"{GRID} --limit {rows} --out {out}"
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "slender_tasks", "run", *options.split()], stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        print(
            f"{rows} rows: {usage.ru_maxrss * 1024 / 1e9:.2f} GB at most, {time.perf_counter() - start:.0f} s",
            flush=True,
        )
