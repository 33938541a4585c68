"""`slender run` and `slender extract`."""

import errno
import json
import socket
import subprocess
import sys
import time

import pytest
import spacy
from lm_eval.api.registry import get_model
from small_models import SMALL, evaluate, real_model, saved, tiny_model, tokenizer

import slender_tasks
from slender_tasks.backends.loading import ModelSpec
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.sampling import sample
from slender_tasks.errors import SlenderError
from slender_tasks.formats.reading import read_answers
from slender_tasks.running.plans import Grid, plan
from slender_tasks.scoring.results import Result


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return saved(tiny_model(), tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("pipeline")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": "GPE", "pattern": "Accra"}, {"label": "CARDINAL", "pattern": "at"}]
    )
    nlp.to_disk(folder)
    return str(folder)


def saved_texts(out):
    return [
        [answer.text for answer in row]
        for path in sorted(out.rglob("result.json"))
        for row in Result.load(path.parent).answers
    ]


def cells(preset=None, **given):
    grid = Grid.gather(preset, None, {"models": "m", **given})
    return [settings for _, settings in plan(grid, grid.models)[0][1]]


def test_a_cell_that_no_seed_affects_runs_once():
    assert [(cell.shots, cell.seed) for cell in cells(datasets="demo", shots="0,3", seeds=2)] == [
        (0, 1234),
        (3, 1234),
        (3, 1235),
    ]
    assert len(cells(datasets="demo_arabic", seeds=3)) == 1


def test_the_presets_hold_the_papers_grids():
    slender = cells("slender")
    assert len(slender) == 2 * 2 * (1 + 3 + 3)
    assert {(cell.format, cell.constraint) for cell in slender if cell.options.engine != "llguidance"} == {
        ("json", "constrained")
    }
    assert [(cell.format, cell.shots) for cell in cells("wojood")] == [("csv", 27), ("multilevel", 27)]


def test_a_sample_is_spread_over_the_members_and_their_rows():
    first, second = sample([300, 100], 8)
    assert ([row // 50 for row in first], [row // 50 for row in second]) == ([0, 1, 2, 3, 4, 5], [0, 1])
    assert sample([3, 2], None) == sample([3, 2], 99) == [[0, 1, 2], [0, 1]]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("--dataset dem", "Did you mean 'demo'"),
        ("--dataset demo --format jsn", "Did you mean 'json'"),
        ("--dataset demo --format multilevel", "flat data with subtypes"),
        ("--dataset demo --shots -1", "shots"),
        ("--dataset demo --backend slendr", "Did you mean 'slender'"),
        ("--dataset demo --option splt=dev", "Did you mean 'split'"),
        ("", "one dataset"),
    ],
)
def test_a_mistake_is_told_before_anything_is_loaded_or_written(slender, tmp_path, mistake, message):
    done = slender("run", "--out", tmp_path / "out", "--model", "m", *mistake.split())
    assert (done.exit_code, message in done.output, (tmp_path / "out").exists()) == (2, True, False)


def test_a_config_mixes_backends_and_one_failure_stops_nothing_else(slender, tmp_path, tiny, pipeline):
    config = tmp_path / "grid.yaml"
    config.write_text(
        f"""
        models:
          - {{model: {tmp_path}/missing, label: lost}}
          - {{model: {tiny}, label: ../tiny, args: {{dtype: float32, batch_size: 2}}, gen_kwargs: max_gen_toks=4}}
          - {{model: {pipeline}, label: rules, backend: spacy}}
        datasets: demo
        formats: [slender, json]
        limit: 3
        """
    )
    done = slender("run", "--out", tmp_path / "out", "--config", config, "--json")
    assert done.exit_code == 1
    outcomes = [(cell["system"], bool(cell["error"])) for cell in json.loads(done.stdout)["cells"]]
    assert outcomes == [("lost", True)] * 2 + [("../tiny", False)] * 2 + [("rules", False)]
    assert len(slender_tasks.report(tmp_path / "out")["boards"][0]["systems"]) == 3


def test_saved_answers_are_reused_only_for_the_same_model_and_prompt(tmp_path, tiny):
    def reused(**changes):
        model = {"model": tiny, "gen_kwargs": "max_gen_toks=3"}
        return slender_tasks.run(tmp_path, models=[model], datasets="demo", limit=2, **changes)[0]["reused"]

    assert [reused(), reused(), reused(model_args="batch_size=4")] == [0, 2, 2]
    assert [
        reused(model_args="dtype=bfloat16"),
        reused(constraints="constrained"),
        reused(options={"residual_types": False}),
    ] == [0] * 3


def test_a_killed_run_resumes_to_the_answers_of_an_unbroken_one(slender, tmp_path, tiny):
    setting = "--model-args dtype=float32 --dataset demo --format csv --constraint constrained --limit 24"
    arguments = ["run", "--model", tiny, *setting.split(), "--out"]
    with subprocess.Popen([sys.executable, "-m", "slender_tasks", *arguments, tmp_path / "killed"]) as process:
        while process.poll() is None and not any(path.stat().st_size for path in tmp_path.rglob("answers.jsonl")):
            time.sleep(0.01)
        process.kill()
    with next(tmp_path.rglob("answers.jsonl")).open("a") as file:
        file.write('{"row": 5, "answers": [{"te')
    assert 0 < json.loads(slender(*arguments, tmp_path / "killed", "--json").stdout)["cells"][0]["reused"] < 24
    slender(*arguments, tmp_path / "whole")
    assert saved_texts(tmp_path / "killed") == saved_texts(tmp_path / "whole")


def test_a_full_disk_fails_the_cell_and_loses_nothing_saved(tmp_path, pipeline, monkeypatch):
    append = Result.append

    def append_until_full(result, row, answers):
        if row == 5:
            raise OSError(errno.ENOSPC, "No space left on device")
        append(result, row, answers)

    with monkeypatch.context() as full:
        full.setattr(Result, "append", append_until_full)
        assert "No space" in slender_tasks.run(tmp_path, models=pipeline, backend="spacy", datasets="demo")[0]["error"]
    assert slender_tasks.run(tmp_path, models=pipeline, backend="spacy", datasets="demo")[0]["reused"] == 5


def test_spacy_is_scored_through_the_papers_mapping(pipeline):
    figures = evaluate(get_model("spacy")(pretrained=pipeline), "slender_demo")["results"]["slender_demo"]
    entities = [entity for row in find_dataset("demo").rows() for entity in row.entities]
    assert (
        figures["recall,strict"] == sum(entity[:2] == ("Accra", "LOCATION") for entity in entities) / len(entities) > 0
    )
    assert figures["precision,strict"] == 1


def test_extract_gives_the_entities_that_the_run_scored(tmp_path):
    arguments = {"models": SMALL, "model_args": "dtype=float32", "datasets": "demo", "constraints": "grounded"}
    slender_tasks.run(tmp_path, shots=3, limit=4, **arguments)
    result = Result.load(next(tmp_path.rglob("result.json")).parent)
    extracted = slender_tasks.extract([row.text for row in result.rows], from_run=tmp_path)
    for row, answers, found in zip(result.rows, result.answers, extracted, strict=True):
        scored = locate(
            row, read_answers(row, answers, result.header.label_schema, "slender", "lenient").entities, nested=False
        )
        assert [slender_tasks.Entity(**entity) for entity in found["entities"]] == scored
    assert any(answers[0].text != "None" for answers in result.answers)


def test_a_cached_model_loads_without_the_hub(monkeypatch, caplog):
    real_model(), tokenizer()
    with socket.create_server(("127.0.0.1", 0)) as closed:
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", address)
    monkeypatch.setattr(
        "huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/{revision}/{filename}"
    )
    assert ModelSpec(model=SMALL).load().lm.tokenizer.chat_template
    assert "Retrying" not in caplog.text


def test_extract_refuses_a_model_that_changed_since_its_run(tmp_path):
    folder = saved(tiny_model(), tmp_path / "model")
    slender_tasks.run(
        tmp_path / "out", models=[{"model": folder, "gen_kwargs": "max_gen_toks=2"}], datasets="demo", limit=1
    )
    saved(tiny_model(initializer_range=0.1), folder)
    with pytest.raises(SlenderError, match=r"model of .* changed"):
        slender_tasks.extract(["Accra"], from_run=tmp_path / "out")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_extract_reports_bad_lines_and_goes_on(slender, tmp_path, pipeline, encoding):
    long = "So on to Accra. " * 400
    lines = ['{"id": 7, "text": "É Accra"}', "{broken", "", '{"text": 5}', '"Accra"', json.dumps({"Text": long})]
    (tmp_path / "in.txt").write_text("\r\n".join(lines), encoding=encoding, newline="")
    done = slender("extract", tmp_path / "in.txt", "--model", pipeline, "--backend", "spacy")
    first, _, last = map(json.loads, done.stdout.splitlines())
    assert (first["id"], first["entities"]) == (7, [{"text": "Accra", "type": "LOCATION", "start": 2, "end": 7}])
    assert [long[entity["start"] : entity["end"]] for entity in last["entities"]] == ["Accra"] * 400
    assert (done.exit_code, last["line"], "line 2:" in done.stderr, "line 4:" in done.stderr) == (2, 6, True, True)


def test_extract_streams(pipeline):
    def endless():
        while True:
            yield "Accra"

    assert next(slender_tasks.extract(endless(), model=pipeline, backend="spacy"))["line"] == 1


def test_a_document_too_long_for_the_model_spoils_only_itself(tiny):
    found = slender_tasks.extract(
        ["Lima " * 400, "Lima"], model=tiny, model_args="max_length=900", constraint="grounded"
    )
    assert ["error" in document for document in found] == [True, False]
