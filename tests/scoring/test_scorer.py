import json
import os
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import f1_score

from slender_tasks import Entity, Row, SlenderError, score
from slender_tasks.corpora.datasets import find_dataset, find_schema
from slender_tasks.formats.answers import Answer
from slender_tasks.formats.reading import read_answers
from slender_tasks.formats.registry import FORMATS
from slender_tasks.scoring.results import Result
from slender_tasks.scoring.summary import entry_of

GOLD = [
    {"text": "Ama left Accra", "entities": [{"text": "Ama", "type": "PER"}, {"text": "Accra", "type": "LOC"}]},
    {"text": "It rained in Lomé", "entities": [{"text": "Lomé", "type": "LOC"}]},
]


def counts(entry):
    return entry["correct"], entry["predicted"], entry["gold"]


def views(summary):
    return {(entry["unit"], entry["match"], entry["parser"]) for entry in summary["scores"]}


def jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def test_only_the_views_that_apply_are_given():
    assert views(score(GOLD, GOLD)) == {("set", "exact", "strict"), ("set", "normalized", "strict")}
    summary = score([Row("Ama", (Entity("Ama", "PER", 0, 3),))], ["Ama | PER"])
    assert len(views(summary)) == 8
    assert summary["headline"] == {"unit": "span", "match": "exact", "parser": "lenient"}


def test_raw_answers_are_scored_by_both_parsers():
    summary = score(GOLD, ["- Ama | PER\n- Accra | LOC", "Lomé | LOC"])
    assert [counts(entry_of(summary, parser=parser)) for parser in ("strict", "lenient")] == [(1, 1, 3), (3, 3, 3)]
    assert (summary["well_formed"], summary["cut_off"]) == (0.5, None)
    assert summary["repairs"]["several lines"] == 1


def test_unfinished_reasoning_is_cut_off():
    summary = score(GOLD, ["<think>Ama | PER", "<think>hm</think>Lomé | LOC"])
    assert (counts(entry_of(summary)), summary["cut_off"], summary["well_formed"]) == ((1, 1, 3), 0.5, 0.5)


@pytest.mark.parametrize("first", ["Accra | CITY", [Entity("Accra", "CITY")]])
def test_without_a_schema_a_type_that_the_gold_lacks_is_a_false_positive(first):
    summary = score(GOLD, [first, []])
    assert counts(entry_of(summary)) == (0, 1, 3)
    assert summary["confusions"] == [{"gold": "LOC", "predicted": "CITY", "count": 1}]
    assert "1 of 'CITY'" in summary["notes"][0]


@pytest.mark.parametrize(("answer", "well_formed"), [("Accra | CITY", 0), ("jollof | FOOD", 1)])
def test_in_an_answer_a_type_outside_a_declared_schema_yields_no_entity(answer, well_formed):
    rows = len(find_dataset("demo").rows())
    summary = score("demo", [answer] * rows)
    assert (entry_of(summary)["predicted"], summary["well_formed"]) == (0, well_formed)
    assert summary["unknown_types"] == (0 if well_formed else rows)


@pytest.mark.parametrize("format", ["slender", "json", "csv", "inline"])
@pytest.mark.parametrize("name", ["demo", "demo_arabic", "demo_arabic_nested"])
def test_gold_written_in_a_format_scores_one(name, format):
    dataset = find_dataset(name)
    summary = score(name, [FORMATS[format].write(row, dataset.schema) for row in dataset.rows()], format=format)
    assert summary["well_formed"] == 1
    assert entry_of(summary, parser="strict")["f1"] == 1


@given(st.lists(st.sampled_from(["Accra", '"Accra"', " | ", "LOCATION", "location", "FOOD", "; ", "\n", "None", "- "])))
def test_an_answer_that_needs_no_repair_reads_the_same_under_both_parsers(pieces):
    """The scorer relies on this to parse most answers only once."""
    arguments = Row("in Accra"), [Answer("".join(pieces))], find_schema("worldwide"), "slender"
    lenient = read_answers(*arguments, "lenient")
    assert not lenient.well_formed or lenient.repairs or lenient == read_answers(*arguments, "strict")


def test_levels_and_tags_add_up_to_the_headline():
    rows = find_dataset("demo_arabic").rows()
    coarse = [[entity._replace(type=entity.type.split(".")[0]) for entity in row.entities] for row in rows]
    entry = entry_of(score("demo_arabic", coarse))
    assert {level: own["f1"] for level, own in entry["levels"].items()} == {"1": 1, "2": 0, "3": 0}
    for parts in entry["levels"], entry["types"]:
        assert tuple(map(sum, zip(*map(counts, parts.values()), strict=True))) == counts(entry)


def test_the_token_level_figure_counts_o_and_comes_with_its_floor():
    gold = {"tokens": list("abcde"), "tags": [["B-ORG"], ["I-ORG", "B-GPE"], ["O"], ["O"], ["O"]]}
    tokens = entry_of(score([gold], [["O", "B-GPE", "O", "O", "B-GPE"]]))["token_level"]
    assert counts(tokens) == (3, 5, 6)
    assert tokens["all_o_f1"] == entry_of(score([gold], [[]]))["token_level"]["f1"] == pytest.approx(6 / 11)


TAG = st.sampled_from(["O", "O", "B-X", "I-X", "B-Y", "I-Y"])


@given(st.lists(st.lists(st.tuples(TAG, TAG), min_size=1, max_size=8), min_size=1, max_size=4))
def test_tags_score_as_in_seqeval(sentences):
    gold, predicted = ([[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1))
    assert (entry_of(score(gold, predicted))["f1"] or 0) == pytest.approx(f1_score(gold, predicted, zero_division=0))


def test_no_gold_and_no_prediction_is_undefined(slender, tmp_path):
    empty = jsonl(tmp_path / "empty.jsonl", [{"text": "It rained", "entities": []}] * 2)
    assert "F1 is undefined" in slender("score", empty, empty).stdout
    assert entry_of(score(empty, empty))["f1"] is None


def test_it_says_whether_intervals_rest_on_documents():
    assert "name no documents" in score(GOLD, GOLD)["notes"][0]
    summary = score([GOLD[0] | {"document": number} for number in range(12)], [GOLD[0]] * 12)
    assert (summary["documents"], summary["notes"]) == (12, [])


def test_other_labels_change_the_signature():
    assert score(GOLD, GOLD)["signature"] != score([GOLD[0], GOLD[1] | {"entities": []}], GOLD)["signature"]


def test_one_folder_gathers_several_systems_and_tells_of_a_replacement(tmp_path):
    for name in "a", "../a", "/a":
        score(GOLD, GOLD, name=name, out=tmp_path)
    assert sorted(Result.load(path.parent).header.system for path in tmp_path.rglob("result.json")) == [
        "../a",
        "/a",
        "a",
    ]
    assert "Replaced" not in str(score(GOLD, GOLD, name="a", out=tmp_path)["notes"])
    assert "Replaced" in score(GOLD, [[], []], name="a", out=tmp_path)["notes"][-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dmeo", "gold.jsonl"], "Did you mean 'demo'?"),
        (["demo"], "Give the predictions too"),
        (["gold.jsonl", "absent.jsonl"], "absent.jsonl"),
        (["gold.jsonl", "short.jsonl"], "short.jsonl, line 1"),
        (["gold.jsonl", "gold.jsonl", "--format", "jsno"], "Did you mean 'json'?"),
        (["gold.jsonl", "gold.jsonl", "--labels", "original"], "--labels"),
        (["demo", "gold.jsonl", "--nested"], "demo is flat"),
    ],
)
def test_mistakes_exit_with_2(slender, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(jsonl(tmp_path / "gold.jsonl", GOLD).parent)
    jsonl(tmp_path / "short.jsonl", GOLD[:1])
    result = slender("score", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("predictions", "message"),
    [(GOLD[:1], "1 rows of predictions"), (GOLD[::-1], "row 1: the text"), ([7, 7], "row 1")],
)
def test_rows_in_memory_are_checked_too(predictions, message):
    with pytest.raises(SlenderError, match=message):
        score(GOLD, predictions)


def test_control_characters_do_not_reach_the_terminal(slender, tmp_path):
    gold = jsonl(tmp_path / "gold.jsonl", GOLD)
    assert r"\x1b]0;title\x07" in slender("score", gold, gold, "--name", "\x1b]0;title\x07").stdout


def run_python(code, tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    return subprocess.check_output([sys.executable, "-c", code], env=offline, cwd=tmp_path, text=True).split()


def test_scoring_imports_no_torch(tmp_path):
    code = f"import sys, slender_tasks; slender_tasks.score({GOLD!a}, ['None'] * 2); print(*sys.modules)"
    assert not {"torch", "lm_eval", "transformers", "datasets"} & set(run_python(code, tmp_path))


def test_evaluate_loads_the_metric_offline(tmp_path):
    code = f"""
import evaluate, slender_tasks
metric = evaluate.load(slender_tasks.metric_path())
print(metric.compute(references=[["O"], ["B-X", "I-X", "B-Y"]], predictions=[["O"], ["B-X", "I-X", "O"]])["recall"])
for row, answer in zip({GOLD!a}, ['{{"PER": ["Ama"]}}', []]):
    metric.add(reference=row, prediction=answer)
print(metric.compute(format="json")["f1"])
"""
    assert run_python(code, tmp_path) == ["0.5", "0.5"]


def test_a_gold_type_with_a_control_character_is_a_users_mistake():
    with pytest.raises(SlenderError, match="control characters"):
        score([Row("Ama", (Entity("Ama", "PER\tSON"),))], [[]])


def test_a_long_row_of_mistakes_takes_no_quadratic_time():
    started = time.process_time()
    summary = score([{"tokens": ["a"] * 40_000, "tags": ["B-X", "O"] * 20_000}], [["O", "B-X"] * 20_000])
    assert summary["errors"]["missed"] == summary["errors"]["spurious"] == 20_000
    assert time.process_time() - started < 5
