"""The docs' own commands, code and links."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import slender_tasks

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("d*/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(encoding="utf-8"))


def shell(script, folder, **variables):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", **variables}
    return subprocess.run(
        ["bash", "-euc", script], cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def test_the_tutorial_runs_as_written(tmp_path):
    """Scores move a little with the processor, so it is the words of its output that are held to the page."""
    install, *commands = blocks("tutorial.md", "sh")
    assert "pip install" in install
    printed = shell("".join(commands), tmp_path)
    shown = {word for block in blocks("tutorial.md", "text") for word in re.findall(r"\S*:\S*[a-z]\b", block)}
    assert shown and all(word in printed for word in shown)
    assert (tmp_path / "report.html").stat().st_size > 10_000


def test_the_format_in_the_docs_works_from_another_package(tmp_path):
    [code], [project] = blocks("prompts.md", "python"), blocks("prompts.md", "toml")
    (tmp_path / "lines_format.py").write_text(code)
    (info := tmp_path / "lines-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: lines\nVersion: 1\n")
    (info / "entry_points.txt").write_text(project.replace('project.entry-points."', "").replace('"', ""))
    (tmp_path / "gold").write_text("Lima B-LOC\n")
    (tmp_path / "answers").write_text('{"answer": "loc=Lima"}')
    script = "slender score gold answers --format lines; lm_eval --model dummy --tasks slender_demo_lines --limit 2"
    printed = shell(script, tmp_path, PYTHONPATH=str(tmp_path))
    assert "F1 100.00" in printed and "slender_demo_lines" in printed


def test_the_reference_lists_every_export_with_its_arguments():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    for name in slender_tasks.__all__:
        assert f"`{name}" in page
        if inspect.isfunction(function := getattr(slender_tasks, name)):
            listed = re.search(rf"`{name}\((.*?)\)`", page)[1].replace("=None", "")
            assert re.findall(r"\w+", listed) == list(inspect.signature(function).parameters)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], file
