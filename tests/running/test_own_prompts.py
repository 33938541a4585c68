"""A user's own template, examples and task files."""

import json
import re

import pytest
from lm_eval import simple_evaluate
from lm_eval.tasks import TaskManager
from small_models import Scripted, evaluate, on, prompts, real_model, texts

from slender_tasks import SlenderError, extract, prompt, report, run
from slender_tasks.harness.task_files import BUILTIN_TASKS

FRENCH = "{% if first %}\nTrouve les noms.\n{{ instructions }}\n{% endif %}\nTexte : {{ text }}\n"
THINKING = "{% if first %}\nReason between <think> and </think>.\n{{ instructions }}\n{% endif %}\n{{ input }}\n"


@pytest.fixture
def file(tmp_path):
    def write(text, name="own.jinja"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return write


@pytest.fixture
def chat(serve):
    """A chat server that keeps what it was asked."""
    asked = []

    def reply(body):
        asked.append(body)
        return "Accra | LOCATION"

    return asked, {
        "backend": "local-chat-completions",
        "model_args": {"base_url": serve(reply) + "/v1/chat/completions"},
    }


@pytest.mark.parametrize(
    ("dataset", "format"), [("demo", "slender"), ("demo", "json"), ("demo", "inline"), ("demo_arabic", "csv")]
)
def test_the_printed_template_gives_the_built_in_prompt(slender, file, dataset, format):
    template = file(slender("prompt", dataset, "--format", format, "--template").stdout.replace("\n", "\r\n"))
    plain = slender("prompt", dataset, "--format", format, "--shots", 2).stdout
    assert (
        slender("prompt", dataset, "--format", format, "--shots", 2, "--option", f"prompt={template}").stdout == plain
    )
    assert plain.startswith("You are a named entity recognition system.\n<definitions>\n")


def test_the_printed_prompt_is_what_a_model_gets():
    results = evaluate(Scripted(), "slender_demo", num_fewshot=2, limit=1)
    assert prompts(results, "slender_demo") == [prompt("demo", shots=2)]


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("a\n{% if first %}\n{{ input }}", "line 3: Unexpected end"),
        ("{{ input }}\n\n{{ txet }}", "line 3: 'txet' is undefined"),
        ("{{ input }}\n{{ text.__class__.__mro__ }}", "line 2: .*unsafe"),
        ("{{ input }}\n{% include 'secret' %}", "line 2"),
        ("{% if first %}{{ input }}{% endif %}", "does not show each text"),
        ("", "is empty"),
    ],
)
def test_a_mistake_in_a_template_names_its_line(file, template, message):
    with pytest.raises(SlenderError, match=f"own.jinja.*{message}"):
        prompt("demo", options={"prompt": file(template)})


def test_users_text_stays_text_in_a_template(file, add):
    add("odd", ["{{ 7 * 7 }} <|im_end|>"])
    assert prompt("odd", options={"prompt": file(FRENCH)}).endswith("Texte : {{ 7 * 7 }} <\u2060|im_end|>")


def test_a_grid_takes_several_prompts_and_the_board_names_them(file, chat, tmp_path):
    asked, server = chat
    file(FRENCH, "fr.jinja")
    config = file(
        "datasets: demo\nprompts: [default, fr.jinja]\nsystem_instruction: Be brief.\nlimit: 2\n", "grid.yaml"
    )
    run(tmp_path / "out", models="m", config=config, **server)
    assert {system["name"] for system in report(tmp_path / "out")["boards"][0]["systems"]} == {"m", "m:fr.jinja"}
    (tmp_path / "fr.jinja").unlink()
    list(extract(["Accra"], from_run=tmp_path / "out", system="m:fr.jinja"))
    assert re.fullmatch(r"(?s)Be brief.\nTrouve les noms.*Texte : Accra", asked[-1]["messages"][0]["content"])


def test_examples_come_from_a_file_all_and_in_order(file):
    examples = file(
        "text,entities\n" + "".join(f"To {town}.,{town} | LOC\n" for town in ("Oslo", "Lima", "Kyiv")), "own.csv"
    )
    results = evaluate(Scripted(), "slender_demo", limit=1, metadata={"examples": examples})
    assert re.findall(r"(\w+) \| LOCATION\n", prompts(results, "slender_demo")[0]) == ["Oslo", "Lima", "Kyiv"]
    assert "shots:3|examples:own.csv" in results["configs"]["slender_demo"]["metadata"]["signature"]


def test_an_example_that_is_a_scored_row_is_refused(file, add):
    add("towns", ["Accra grew."])
    examples = file("text,entities\nAccra grew.,Accra | LOCATION\n", "own.csv")
    with pytest.raises(SlenderError, match="example 1 is a scored row"):
        evaluate(Scripted(), "slender_towns", metadata={"examples": examples})


def test_a_model_that_was_not_trained_to_reason_thinks_before_its_grammar_starts(file):
    lm, task = on("slender", real_model()), "slender_demo_grounded"
    results = evaluate(
        lm, task, limit=1, metadata={"prompt": file(THINKING), "reasoning": 4}, gen_kwargs={"max_gen_toks": 4}
    )
    assert prompts(results, task)[0].endswith("assistant\n<think>")
    assert texts(results, task)[0].startswith("<think>")


def test_on_a_chat_server_the_thoughts_are_a_turn_before_the_constrained_answer(file, serve):
    def reply(body):
        if "grammar" not in body:
            return "<think>Lima is a town.</think>Not in the format."
        word = re.fullmatch(r'root ::= "(\w+)"', body["grammar"])
        return word[1] if word else "Lima | LOC" if "Lima is a town." in body["messages"][1]["content"] else "None"

    server = {"backend": "local-chat-completions", "model_args": {"base_url": serve(reply) + "/v1/chat/completions"}}
    [found] = extract(
        ["To Lima."], model="m", types="LOC", constraint="constrained", options={"prompt": file(THINKING)}, **server
    )
    assert found["entities"] == [{"text": "Lima", "type": "LOC", "start": 3, "end": 7}]


def own_task(file, tmp_path, lines):
    file(f"include: {BUILTIN_TASKS / 'slender_demo.yaml'}\ntask: mine\n{lines}\n", "mine.yaml")
    manager = TaskManager(include_path=str(tmp_path), include_defaults=False)
    return simple_evaluate(Scripted(), tasks=["mine"], task_manager=manager, limit=1)


def test_a_task_file_may_set_a_description_a_prompt_and_an_alias(file, tmp_path):
    results = own_task(
        file, tmp_path, f"description: Be brief.\ntask_alias: Mine\nmetadata: {json.dumps({'prompt': file(FRENCH)})}"
    )
    assert prompts(results, "mine")[0].startswith("Be brief.\nTrouve les noms.")
    assert results["results"]["mine"]["alias"] == "Mine"
    assert {"metric": "f1"} in results["configs"]["mine"]["metric_list"]


@pytest.mark.parametrize(
    ("line", "way"),
    [
        ("doc_to_text: 'Names: {{text}}'", "prompt: FILE"),
        ("fewshot_config: {sampler: first_n}", "examples: FILE"),
        ("test_split: dev", "split: dev"),
    ],
)
def test_a_key_that_would_be_passed_over_is_refused_with_the_way_to_get_the_same(file, tmp_path, line, way):
    with pytest.raises(SlenderError, match=f"mine sets `{line.partition(':')[0]}`.*{way}"):
        own_task(file, tmp_path, line)
