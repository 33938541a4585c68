"""Ways in which a board, or `extract`, could show something other than what a run did."""

import json
import random
import shutil
from pathlib import Path

import lm_eval
import pytest
import torch
import yaml
from lm_eval.api.registry import model_registry
from lm_eval.loggers import EvaluationTracker
from lm_eval.tasks import TaskManager
from small_models import Scripted, evaluate, on, saved, tiny_model

import slender_tasks
from slender_tasks.corpora.datasets import find_dataset

GUIDANCE = "Towns are places."


@model_registry.register("attentive")
class Attentive(Scripted):
    """Names each row's first word. Unless the prompt has the guidance, it errs on a share of the rows."""

    prompts = []  # noqa: RUF012

    def __init__(self, pretrained="m", type="LOCATION", **_):
        super().__init__(name=pretrained)
        self.type = type

    def generate_until(self, requests):
        self.prompts += [request.args[0] for request in requests]
        return [self.answer(request.args[0], request.doc["text"]) for request in requests]

    def answer(self, prompt, text):
        is_right = GUIDANCE in prompt or random.Random(text).random() < 0.6
        return f"{text.split()[0 if is_right else 1]} | {self.type}"


@pytest.fixture
def group(add):
    for name, size in ("east", 13), ("west", 8):
        add(name, [f"{name.title()}{number} is far" for number in range(size)])
    slender_tasks.add_dataset("both", members=["east", "west"])
    return "both"


@pytest.fixture
def edit(home):
    def edit(name, change):
        path = home / name / "dataset.yaml"
        change(definition := yaml.safe_load(path.read_text()))
        path.write_text(yaml.safe_dump(definition))

    return edit


def guide(definition):
    definition["schema"]["guidance"] = [GUIDANCE]


def run(out, dataset, **arguments):
    (outcome,) = slender_tasks.run(out, **{"models": "m", "backend": "attentive", "datasets": dataset} | arguments)
    assert outcome["error"] is None
    return outcome


def log(out, task, **arguments):
    """As `lm_eval --log_samples --output_path` does."""
    tracker, manager = EvaluationTracker(output_path=str(out)), TaskManager(include_defaults=False)
    results = lm_eval.simple_evaluate(
        "attentive", "pretrained=m", [task], task_manager=manager, evaluation_tracker=tracker, **arguments
    )
    samples = results.pop("samples")
    tracker.save_results_aggregated(results=results, samples=samples)
    for name, own in samples.items():
        tracker.save_results_samples(task_name=name, samples=own)
    return results["results"][task]["f1,lenient"]


def scores(out):
    boards = slender_tasks.report(out)["boards"]
    return sorted((board["rows"], system["f1"]) for board in boards for system in board["systems"])


def extracted_with(out, **arguments):
    """The prompt that `extract` sends."""
    assert next(slender_tasks.extract(["Lima is far"], from_run=out, **arguments))["well_formed"]
    return Attentive.prompts[-1]


@pytest.mark.parametrize("edited", [["east", "west"], ["west"]])
def test_1_two_prompts_of_a_group_are_never_mixed(group, edit, edited, tmp_path):
    before = run(tmp_path, group)
    for name in edited:
        edit(name, guide)
    after = run(tmp_path, group)
    assert after["reused"] == (13 if edited == ["west"] else 0)
    assert scores(tmp_path) == [(21, before["f1"]), (21, after["f1"])]
    best, worst = (system["name"] for system in slender_tasks.report(tmp_path)["boards"][0]["systems"])
    assert (best[:11], worst) == ("m:guidance=", "m:guidance=none")
    assert GUIDANCE in extracted_with(tmp_path, dataset="west")
    assert GUIDANCE not in extracted_with(tmp_path, dataset="west", system=worst)


def test_2_two_samples_of_a_group_keep_their_rows(group, tmp_path):
    ours = run(tmp_path / "run", group, limit=9)["f1"]
    theirs = log(tmp_path / "log", "slender_both", samples={"slender_east": [0, 1, 2], "slender_west": [*range(6)]})
    assert scores(tmp_path) == sorted([(9, ours), (9, theirs)])


def test_3_new_spellings_reach_the_report_without_new_answers(group, edit, tmp_path):
    assert run(tmp_path, group, model_args="type=TOWN")["f1"] == 0
    edit("east", lambda definition: definition["schema"]["types"].update(LOCATION={"spellings": ["TOWN"]}))
    again = run(tmp_path, group, model_args="type=TOWN")
    assert (again["reused"], scores(tmp_path)) == (21, [(21, again["f1"])])
    assert again["f1"] > 0


def test_3_a_sample_is_scored_by_the_unit_of_its_dataset(tmp_path, edit):
    rows = [{"text": f"Lima{n} and Lima{n}", "entities": [{"text": f"Lima{n}", "type": "LOCATION"}]} for n in range(40)]
    for row in rows[:-1]:
        row["entities"][0] |= {"start": 0, "end": len(row["entities"][0]["text"])}
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    slender_tasks.add_dataset("twice", tmp_path / "rows.jsonl")
    edit("twice", guide)
    assert run(tmp_path / "run", "twice", limit=4)["f1"] == log(tmp_path / "log", "slender_twice", limit=4) == 1
    assert scores(tmp_path) == [(4, 1), (4, 1)]


@pytest.mark.parametrize("dataset", ["east", "both"])
def test_4_a_tasks_name_means_one_format_everywhere(group, edit, dataset, tmp_path):
    edit("east", lambda definition: definition.update(format="json"))
    for formats, task in (None, f"slender_{dataset}"), ("slender", f"slender_{dataset}_slender"):
        outcome, ours = run(tmp_path, dataset, formats=formats, limit=1), Attentive.prompts[-1]
        evaluate(Attentive(), task, limit=1)
        assert outcome["task"] == task
        assert ("JSON" in ours) is ("JSON" in Attentive.prompts[-1]) is (formats is None)


@pytest.mark.parametrize("backend", ["slender", "hf"])
def test_5_a_grounded_answer_at_its_cap_is_cut_off(backend):
    task = "slender_demo_json_grounded"
    figures = evaluate(on(backend, tiny_model()), task, gen_kwargs={"max_gen_toks": 12}, limit=2)["results"][task]
    assert (figures["cut_off,lenient"], figures["well_formed,lenient"]) == (1, 0)


def test_6_a_changed_model_gets_new_answers_and_a_moved_one_does_not(tmp_path):
    def reused(folder):
        model = {"model": str(folder), "label": "m", "gen_kwargs": "max_gen_toks=2"}
        return run(tmp_path / "out", "demo", models=[model], backend=None, limit=2)["reused"]

    model = tiny_model()
    assert reused(folder := saved(model, tmp_path / "model")) == 0
    assert reused(shutil.copytree(folder, tmp_path / "moved")) == 2
    model.generation_config.eos_token_id = [2, 198]
    assert reused(saved(model, folder)) == 0
    with torch.no_grad():
        model.lm_head.weight[1001, 3] += 1
    assert reused(saved(model, folder)) == 0
    assert next(slender_tasks.extract(["Lima"], from_run=tmp_path / "out"))["text"] == "Lima"
    assert not any("#" in system["name"] for system in slender_tasks.report(tmp_path / "out")["boards"][0]["systems"])


def test_7_no_secret_is_saved_or_shown(slender, serve, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hush-environment")
    sent = []
    works, refuses = serve(lambda body: sent.append(body) or "None"), serve(lambda body: 401)
    addresses = [
        works,
        refuses,
        refuses.replace("//", "//me:hush-password@"),
        works.replace("http://", "me:hush-bare@"),
    ]
    models = [
        {
            "model": "m",
            "label": f"m{number}",
            "args": {"base_url": f"{address}/v1/chat/completions?key=hush%2Bquery", "auth_token": "hush-argument"},
            "gen_kwargs": {"api_key": "hush-body", "extra": {"headers": {"X": "hush-nested"}}},
        }
        for number, address in enumerate(addresses)
    ]
    (tmp_path / "grid.yaml").write_text(yaml.safe_dump({"models": models, "datasets": "demo", "limit": 2}))
    done = slender(
        "run", "--out", tmp_path / "out", "--config", tmp_path / "grid.yaml", "--backend", "local-chat-completions"
    )
    assert "3 of 4 cells failed" in done.output
    assert sent[-1]["api_key"] == "hush-body"
    everything = done.output + "".join(path.read_text() for path in (tmp_path / "out").rglob("*.json*"))
    assert "hush" not in everything
    assert "bWU6aHVzaC" not in everything  # the password in Base64


def test_7_no_secret_is_in_a_tasks_part_of_lm_evals_log():
    results = evaluate(Scripted(), "slender_demo", gen_kwargs={"api_key": "hush"}, limit=1)
    assert "hush" not in str([results["configs"], results["samples"]])


@pytest.mark.parametrize("text", [True, False])
def test_7_a_name_in_a_types_place_is_not_shown_as_a_type(text, tmp_path):
    gold = [{"text": "Zanele left", "entities": [{"text": "Zanele", "type": "PER"}]}] * 2
    summary = slender_tasks.score(gold, ["Zanele | Zanele", "Zanele | CITY"], out=tmp_path)
    figures = slender_tasks.report(tmp_path, html=tmp_path / "page.html", text=text)
    assert figures["boards"][0]["systems"][0]["scores"][0]["predicted"] == summary["scores"][0]["predicted"] == 2
    assert ("Zanele" in json.dumps(figures), "CITY" in json.dumps(figures)) == (False, text)
    assert ("Zanele" in (tmp_path / "page.html").read_text()) is text


def test_8_metadata_counts_beside_a_task_manager(data_dir):
    task, manager = "slender_worldwide_indigenous", TaskManager(include_defaults=False)
    results = lm_eval.simple_evaluate(
        Scripted(), tasks=[task], task_manager=manager, metadata={"split": "dev"}, limit=0.5
    )
    dev = find_dataset("worldwide_indigenous").rows("dev")
    assert results["n-samples"][task] == {"original": len(dev), "effective": (len(dev) + 1) // 2}
    assert results["samples"][task][0]["doc"]["text"] == dev[0].text
    assert "split:dev" in results["configs"][task]["metadata"]["signature"]


def test_8_numbers_at_any_depth_of_a_grid_are_numbers_unless_quoted(serve, tmp_path):
    sent = []
    (tmp_path / "grid.yaml").write_text(
        f"""
        models:
          - model: m
            args: {{base_url: "{serve(lambda body: sent.append(body) or "None")}/v1/chat/completions"}}
            gen_kwargs: {{logit_bias: {{50: -100, no: 1e-1}}, nested: [[7, false]], until: ["1"], user: "007"}}
        """
    )
    run(tmp_path / "out", "demo", models=None, backend="local-chat-completions", config=tmp_path / "grid.yaml", limit=1)
    expected = {"logit_bias": {"50": -100, "no": 0.1}, "nested": [[7, False]], "user": "007"}
    assert {key: sent[-1][key] for key in expected} == expected
    assert "1" in sent[-1]["stop"]


def test_9_extract_runs_what_was_measured_after_a_definition_changes(group, edit, tmp_path):
    run(tmp_path, "east")
    edit("east", lambda definition: definition["schema"]["types"].update(LOCATION="A town"))
    assert "A town" not in extracted_with(tmp_path)
    run(tmp_path, "east")
    assert "A town" in extracted_with(tmp_path)


@pytest.mark.parametrize("examples", ["random", "similar"])
def test_a_result_runs_again_without_its_dataset(examples, home, tmp_path):
    folder = Path(find_dataset("demo").path).parents[1] / "demo"
    slender_tasks.add_dataset("gone", folder / "english_test.jsonl", train=folder / "english_train.jsonl")
    text, options = find_dataset("gone").rows()[0].text, {"examples": examples}
    log(tmp_path / "log", "slender_gone", num_fewshot=3, limit=1, metadata=options, system_instruction="Be brief.")
    logged = Attentive.prompts[-1]
    run(tmp_path / "run", "gone", shots=3, limit=1, options=options)
    shutil.rmtree(home / "gone")
    for out in "run", "log":
        list(slender_tasks.extract([text], from_run=tmp_path / out))
    assert Attentive.prompts[-1] == logged == "Be brief.\n" + Attentive.prompts[-2]
    (header,) = tmp_path.glob("run/*/*/result.json")
    assert json.loads(header.read_text())["prompt"][""].startswith(Attentive.prompts[-2][:200])


def test_members_with_different_defaults_are_one_run_under_both_commands(edit, tmp_path):
    folder = Path(find_dataset("demo").path).parents[1] / "demo"
    for name, examples, shots in ("dense", "dense", 2), ("drawn", "random", 1):
        slender_tasks.add_dataset(name, folder / "english_test.jsonl", train=folder / "english_train.jsonl")
        edit(name, lambda definition, own={"examples": examples, "shots": shots}: definition.update(own))
    slender_tasks.add_dataset("mixed", members=["dense", "drawn"])
    slender_tasks.run(tmp_path / "run", models="m", backend="attentive", datasets="mixed", seeds=2)
    log(tmp_path / "log", "slender_mixed")
    for out, seeds in ("run", [1234, 1235]), ("log", [1234]):
        ((system,),) = (board["systems"] for board in slender_tasks.report(tmp_path / out)["boards"])
        assert (system["rows"], [one["seed"] for one in system["seeds"]]) == (120, seeds)
        assert all("shots:2" in signature for signature in system["signatures"])


def test_a_copy_of_a_killed_group_resumes_as_another_run(group, tmp_path):
    folders = run(tmp_path / "first", group)["folders"]
    (answers := Path(folders[1]) / "answers.jsonl").write_text(answers.read_text().split("\n", 3)[3])
    shutil.copytree(tmp_path / "first", tmp_path / "second")
    outcome = run(tmp_path / "second", group)
    assert outcome["reused"] == 18
    assert run(tmp_path / "second", group)["reused"] == 21
    assert scores(tmp_path)[-1] == (21, outcome["f1"])


@pytest.mark.parametrize("format_version", [1, 2])
@pytest.mark.parametrize("seed", range(6))
def test_shuffled_folders_give_no_score_that_no_run_got(seed, format_version, group, edit, tmp_path):
    rng, got, of_group = random.Random(seed), set(), set()
    for number in range(7):
        for name in "east", "west":
            guidance = rng.choice([[], [GUIDANCE], [f"Note {number}."]])
            edit(name, lambda definition, guidance=guidance: definition["schema"].update(guidance=guidance))
        outcome = run(tmp_path / "made" / rng.choice("ab"), group, limit=rng.choice([None, 8, 9, 10]))
        of_group.add((outcome["rows"], outcome["f1"]))
        got |= {one for folder in outcome["folders"] for one in scores(folder)}
    headers = list(tmp_path.glob("made/*/*/*/result.json"))
    for header in headers:
        if format_version == 1:
            fields = json.loads(header.read_text())
            older = {key: fields[key] for key in fields.keys() - {"unit", "settings", "prompt", "members", "run"}}
            header.write_text(json.dumps(older | {"format_version": 1}))
        for _ in range(rng.choice([1, 1, 2])):
            shutil.copytree(header.parent, tmp_path / "shuffled" / rng.choice("xyz") / str(rng.random()))
    shown = set(scores(tmp_path / "shuffled"))
    assert shown <= got | of_group
    assert shown == of_group if format_version == 2 else shown & got
