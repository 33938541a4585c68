"""Real servers on Worldwide rows with SmolLM2-135M, 3-shot, and how many grounded answers equal `--model slender`'s.

All but Ollama compute in float32, where the target is 95 of 100. It needs `.ci/install-servers`.
Usage: python benchmarks/served.py vllm-server|vllm|llama.cpp|ollama [ROWS]
The runs are kept in the folder that the variable OUT names, if it is set.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import yaml

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import real_servers
from workload import SMALL

from slender_tasks.scoring.results import Result

EVERY_KIND = [("slender", "free,constrained,grounded"), ("json,csv", "constrained")]
GROUNDED = [("slender", "grounded")]
SERVERS = {
    "vllm-server": (real_servers.vllm, {"local-completions": EVERY_KIND, "local-chat-completions": GROUNDED}),
    "vllm": (nullcontext, {"vllm": GROUNDED}),
    "llama.cpp": (
        lambda: real_servers.llama_cpp("float32.gguf", "--parallel 4 --ctx-size 12288 -ctk f32 -ctv f32 -fa off"),
        dict.fromkeys(real_servers.ENDPOINTS, GROUNDED),
    ),
    "ollama": (real_servers.ollama, {"local-chat-completions": [("json", "free,constrained")]}),
}


def run(out, backend, arguments, grids, rows, model):
    """Print each cell's score, and return the grounded answers."""
    python, environment = sys.executable, os.environ
    if backend == "vllm":
        python, environment = real_servers.tool("vllm/bin/python"), os.environ | real_servers.VLLM_ENVIRONMENT
    grid = {"models": [{"model": model, "backend": backend, "args": arguments}], "datasets": "worldwide_latam"}
    for formats, constraints in grids:
        config = Path(out, "grid.yaml")
        config.write_text(
            yaml.safe_dump(grid | {"formats": formats, "constraints": constraints, "shots": 3, "limit": rows})
        )
        command = [python, "-m", "slender_tasks", "run", "--config", config, "--out", Path(out, backend)]
        subprocess.run(command, env=environment, check=True)
    folders = Path(out, backend).glob("*/*-slender-grounded-*")
    return [answers[0] for folder in folders for answers in Result.load(folder).answers]


def main(name, rows="100"):
    start, backends = SERVERS[name]
    out, rows, found = os.environ.get("OUT") or tempfile.mkdtemp(), int(rows), {}
    Path(out, name).mkdir(parents=True, exist_ok=True)
    with start() as address:
        for backend, grids in backends.items():
            arguments = {"dtype": "float32", "max_model_len": 4096, "enforce_eager": True}
            if address:
                at_once = {"vllm-server": 32, "llama.cpp": 4}.get(name, 1)
                arguments = {"base_url": f"{address}/v1/{real_servers.ENDPOINTS[backend]}", "num_concurrent": at_once}
            found[backend] = run(
                Path(out, name), backend, arguments, grids, rows, "smol" if name == "ollama" else SMALL
            )
    for backend, theirs in found.items():
        if theirs:
            ours = run(out, "slender", {"dtype": "float32"}, GROUNDED, rows, SMALL)
            same = sum(one.text == other.text for one, other in zip(ours, theirs, strict=True))
            print(f"{name}, {backend}: {same} of {rows} grounded answers equal", flush=True)
    subprocess.run([sys.executable, "-m", "slender_tasks", "report", Path(out, name)], check=True)


main(*sys.argv[1:])
