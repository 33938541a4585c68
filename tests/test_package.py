import ast
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from small_models import SMALL

import slender_tasks

ROOT = Path(__file__).parents[1]
STEPS = [
    "corpora",
    "formats",
    "decoding",
    "constraints",
    "prompting",
    "scoring",
    "reporting",
    "backends",
    "running",
    "harness",
    "cli",
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


@pytest.mark.parametrize("step", STEPS)
def test_no_step_imports_a_later_one(step):
    forbidden = [f"slender_tasks.{later}" for later in STEPS[STEPS.index(step) + 1 :]]
    forbidden += ["lm_eval"] * (step not in ("backends", "harness")) + ["torch"] * (
        step not in ("decoding", "backends")
    )
    modules = {module for path in (ROOT / "slender_tasks" / step).rglob("*.py") for module in imports(path)}
    assert not [module for module in modules if module.startswith(tuple(forbidden))]


def test_every_export_loads():
    assert all(callable(getattr(slender_tasks, name)) for name in slender_tasks.__all__)


def test_the_wheel_works_in_a_clean_environment_from_any_folder(tmp_path):
    """The environment borrows this one's libraries, by a path that brings none of its `.pth` files along."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    install = ["-m", "pip", "--python", python, "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl")]
    subprocess.run([sys.executable, *install], check=True)
    (next(tmp_path.glob("env/lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def output(*command):
        environment = os.environ | {"SLENDER_DATA_DIR": str(tmp_path / "no-corpora")}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    assert str(tmp_path) in output(python, "-c", "import slender_tasks; print(slender_tasks.__file__)")
    assert "model-labelled" in output(tmp_path / "env/bin/slender", "datasets", "demo").lower()
    arguments = f"--model hf --model_args pretrained={SMALL} --tasks slender_demo --num_fewshot 3 --limit 1"
    assert "f1_normalized" in output(python, "-m", "lm_eval", *arguments.split())
