"""What users stored with a released format must open in every later release. These files are never rewritten."""

from pathlib import Path

import pytest
from small_models import Scripted, evaluate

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
