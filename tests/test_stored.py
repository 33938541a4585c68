"""What users stored with a released format must open in every later release. These files are never rewritten."""

import shutil
from pathlib import Path

import pytest
from small_models import SMALL, Scripted, evaluate

import slender_tasks

FORMATS = sorted((Path(__file__).parent / "stored").iterdir())


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_stored_run_is_scored_as_it_was(folder):
    (system,) = slender_tasks.report(folder / "runs")["boards"][0]["systems"]
    assert (system["f1"], system["tokens_per_row"]) == (0.4, 5)


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_stored_dataset_runs(folder, monkeypatch):
    monkeypatch.setenv("SLENDER_HOME", str(folder / "home"))
    results = evaluate(Scripted(lambda row: "Lima | LOC"), "slender_kept", num_fewshot=2)
    assert results["results"]["slender_kept"]["f1,strict"] == 0.4


@pytest.mark.parametrize(
    ("name", "boards"),
    [
        ("format_1/groups/once", [("pair", [0.25])]),
        ("format_1/groups/logged", [("pair", [0.25])]),
        ("format_1/groups/twice", [("east", [0.5, 0.0]), ("west", [0.0, 0.0])]),
        ("format_2/groups/twice", [("pair", [0.25, 0.0])]),
    ],
)
def test_stored_members_are_pooled_only_where_it_is_known_that_they_ran_together(name, boards):
    found = slender_tasks.report(Path(__file__).parent / "stored" / name)["boards"]
    assert [(board["title"], [system["f1"] for system in board["systems"]]) for board in found] == boards


def test_a_stored_run_extracts_without_its_dataset():
    (found,) = slender_tasks.extract(["Ama left Accra"], from_run=FORMATS[1] / "runs")
    assert found["entities"]


def test_a_run_of_an_earlier_prompt_asks_for_a_rerun_and_then_takes_it(tmp_path, monkeypatch):
    shutil.copytree(FORMATS[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("SLENDER_HOME", str(tmp_path / "home"))
    with pytest.raises(slender_tasks.SlenderError, match=r"prompt .* changed .* Run it again"):
        slender_tasks.extract(["Lima"], from_run=tmp_path / "runs")
    slender_tasks.run(tmp_path / "runs", models=SMALL, datasets="kept", constraints="grounded", shots=2)
    assert next(slender_tasks.extract(["Lima"], from_run=tmp_path / "runs"))["well_formed"]
