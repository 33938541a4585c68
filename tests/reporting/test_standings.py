import csv
import io
import json

import pytest
from markdown_it import MarkdownIt

from slender_tasks import report


def test_every_form_holds_the_same_figures(slender, save, tmp_path):
    for dataset, right in ("both_east", 80), ("both_west", 40):
        save("a", range(right), dataset=dataset, group="both", seconds=0.25, backend="hf", hardware="CPU")
    _, _, header, _, row, *_ = slender("report", tmp_path).stdout.splitlines()
    assert header.split()[5:7] == ["east", "west"]
    assert row.split()[:3] + row.split()[6:8] + row.split()[-2:] == [
        "1",
        "a",
        "60.00",
        "80.00",
        "40.00",
        "4.0",
        "0.250",
    ]
    assert "| 1 | a | 60.00 |" in slender("report", tmp_path, "--markdown").stdout
    (record,) = csv.DictReader(io.StringIO(slender("report", tmp_path, "--csv").stdout))
    assert [record[key] for key in ("f1", "f1:both_west", "seconds_per_row")] == ["0.6", "0.4", "0.25"]
    assert json.loads(slender("report", tmp_path, "--json").stdout) == report(tmp_path)


def test_times_on_different_hardware_are_marked(slender, save, tmp_path):
    for name, hardware in ("a", "CPU"), ("b", "GPU"):
        save(name, range(50), seconds=2, backend="hf", hardware=hardware)
    output = slender("report", tmp_path).stdout
    assert "2.00 (b)" in output
    assert "hf on GPU (b)" in output


@pytest.mark.parametrize("name", ["=SUM(A1)", "+1", "-1", "@a", " =1"])
def test_a_name_is_no_formula_in_csv(slender, save, tmp_path, name):
    save(name, range(50))
    (record,) = csv.DictReader(io.StringIO(slender("report", tmp_path, "--csv").stdout))
    assert record["name"] == record["system"] == "'" + name


@pytest.mark.parametrize("name", ["a|b", "<img src=x>", "[a](b)", "*a* _b_ c_d", "`a`", "a\\|b", "&lt;"])
def test_a_name_is_no_markup_in_markdown(slender, save, tmp_path, name):
    save(name, range(50))
    tokens = MarkdownIt().enable("table").parse(slender("report", tmp_path, "--markdown").stdout)
    cells = [[(child.type, child.content) for child in token.children] for token in tokens if token.children]
    assert [("text", name)] in cells


def test_a_name_cannot_steer_the_terminal(slender, save, tmp_path):
    save("\x1b]0;a\x07\n\u202e[red]", range(50))
    assert r"\x1b]0;a\x07\n\u202e[red]" in slender("report", tmp_path).stdout
