"""The package beside other people's lm-eval runs, and beside a later lm-eval."""

import ast
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from lm_eval.api import model, registry, task
from lm_eval.models import api_models, huggingface
from lm_eval.tasks import TaskManager, manager

import slender_tasks

THEIR_RUN = """
import lm_eval.models
from lm_eval.api.model import LM
from lm_eval.api.registry import get_model, register_model
from lm_eval.tasks import TaskManager

theirs = register_model("spacy")(type("Theirs", (LM,), {}))
assert get_model("spacy") is theirs
assert "theirs" in TaskManager(None, ".", False).all_tasks
"""


@pytest.fixture
def their_folder(tmp_path):
    (tmp_path / "theirs.yaml").write_text("task: theirs\ndataset_path: json\n")
    return tmp_path


@pytest.mark.parametrize("missing", ["", "platformdirs"])
def test_their_run_goes_on_though_it_takes_our_name_or_the_package_is_broken(missing, their_folder):
    program = f"import sys; sys.modules[{missing!r}] = None\n{THEIR_RUN}"
    done = subprocess.run([sys.executable, "-c", program], cwd=their_folder, capture_output=True, text=True)
    assert (done.returncode, "slender-tasks could not" in done.stderr) == (0, bool(missing)), done.stderr


def test_their_tasks_are_found_though_ours_cannot_be(their_folder, monkeypatch):
    monkeypatch.setitem(os.environ, "SLENDER_HOME", "~no-such-user/home")
    assert TaskManager(include_path=their_folder, include_defaults=False).all_tasks == ["theirs"]


def test_a_broken_added_dataset_spoils_only_its_own_tasks(add, home):
    add("broken", ["Lima is far"])
    (home / "broken/dataset.yaml").write_text("files: [")
    (home / "broken/tasks/junk.yaml").write_bytes(b"\xff: [")
    tasks = TaskManager(include_defaults=False)
    assert tasks.load("slender_demo")["tasks"]
    with pytest.raises(slender_tasks.SlenderError, match=r"dataset\.yaml, line"):
        tasks.load("slender_broken")


def test_one_module_holds_every_use_of_lm_evals_private_parts():
    sources = map(inspect.getsource, (model, registry, task, api_models, huggingface, manager))
    private = {name for source in sources for name in re.findall(r"(?:self\.|def )(_[a-z]\w+)", source)}
    for path in Path(slender_tasks.__file__).parent.rglob("*.py"):
        if path.name != "lm_eval_internals.py" and path.parent.name in ("backends", "running", "harness"):
            nodes = list(ast.walk(ast.parse(path.read_text())))
            used = {getattr(node, "attr", None) or getattr(node, "name", None) for node in nodes}
            assert not used & {*private, "f_locals"}, path
