import json

import pytest

import slender_tasks


@pytest.fixture(autouse=True)
def no_survey_of_the_machine(monkeypatch):
    """lm-eval lists every installed package after each run, which takes a second."""
    monkeypatch.setattr("lm_eval.evaluator.add_env_info", lambda results: None)


@pytest.fixture
def add(tmp_path):
    """Add a dataset whose rows are the given texts, each with its first word as a name."""

    def add(name, texts):
        rows = ({"text": text, "entities": [{"text": text.split()[0], "type": "LOCATION"}]} for text in texts)
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        slender_tasks.add_dataset(name, path)

    return add
