import json

import pytest
import torch

import slender_tasks


@pytest.fixture(autouse=True)
def no_survey_of_the_machine(monkeypatch):
    """lm-eval lists every installed package after each run, which takes a second."""
    monkeypatch.setattr("lm_eval.evaluator.add_env_info", lambda results: None)


@pytest.fixture(autouse=True)
def processor(monkeypatch):
    """Say which precision the processor runs faster. Tests take float32 on every machine, unless they ask."""

    def prefer(dtype):
        for module in ("models.fitted", "backends.hf"):
            monkeypatch.setattr(f"slender_tasks.harness.{module}.fastest_dtype", lambda: getattr(torch, dtype))

    prefer("float32")
    return prefer


@pytest.fixture
def add(tmp_path):
    """Add a dataset whose rows are the given texts, each with its first word as a name."""

    def add(name, texts):
        rows = ({"text": text, "entities": [{"text": text.split()[0], "type": "LOCATION"}]} for text in texts)
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        slender_tasks.add_dataset(name, path)

    return add
