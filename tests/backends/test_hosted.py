"""Hosted APIs, against stand-ins that check each request, and make each reply, with the vendors' own classes."""

import json
import os
import signal
import subprocess
import sys
import threading
import time

import anthropic.types as claude
import pytest
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from lm_eval.api.registry import get_model
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from pydantic import TypeAdapter
from small_models import answers, evaluate

import slender_tasks
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.errors import SlenderError

DEMO, OPENAI, ANTHROPIC = "slender_demo", "openai-chat-completions", "anthropic-chat-completions"
VENDORS = [
    (OPENAI, "gpt-4.1-2025-04-14"),
    (ANTHROPIC, "claude-x"),
    ("litellm", "openai/gpt-4.1"),
    ("litellm", "anthropic/claude-sonnet-4-5"),
]
OPENAI_REQUEST, ANTHROPIC_REQUEST = (
    TypeAdapter(CompletionCreateParamsNonStreaming),
    TypeAdapter(MessageCreateParamsNonStreaming),
)
SECOND_ROW = find_dataset("demo").rows()[1].text


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for name in "OPENAI_API_KEY", "ANTHROPIC_API_KEY":
        monkeypatch.setenv(name, "hush-key")
    monkeypatch.setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")


def error(message, status=400, **headers):
    return status, {"type": "error", "error": {"type": "invalid_request_error", "message": message}}, headers


def by_schema(schema):
    assert set(schema["required"]) == set(schema["properties"]) and schema["additionalProperties"] is False
    return json.dumps({key: own.get("enum", [[]])[0] for key, own in schema["properties"].items()})


def as_openai(body, content="None", finish="stop", reasoning=0, **message):
    if unknown := body.keys() - CompletionCreateParamsNonStreaming.__annotations__.keys():
        return error(f"Unrecognized request argument supplied: {unknown}")
    list(OPENAI_REQUEST.validate_python(body)["messages"])
    if asked := body.get("response_format", {}).get("json_schema"):
        content = by_schema(asked["schema"]) if asked.get("strict") else content
    usage = {
        "prompt_tokens": 70,
        "completion_tokens": 7,
        "total_tokens": 77,
        "completion_tokens_details": {"reasoning_tokens": reasoning},
    }
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return ChatCompletion(
        id="1", created=0, model="m", object="chat.completion", choices=[choice], usage=usage
    ).model_dump()


def as_anthropic(body, content="None", finish="end_turn"):
    """Its classes have no temperature any more, and older models still take one."""
    asked = body.get("output_config", {}).get("format") or body.get("output_format")
    if (
        unknown := body.keys()
        - MessageCreateParamsNonStreaming.__annotations__.keys()
        - {"temperature", "output_format"}
    ):
        return error(f"{unknown}: Extra inputs are not permitted")
    list(ANTHROPIC_REQUEST.validate_python(body)["messages"])
    blocks = [{"type": "thinking", "thinking": "Accra | DATE", "signature": "s"}] * ("thinking" in body)
    blocks += [{"type": "text", "text": by_schema(asked["schema"]) if asked else content}] * (finish != "refusal")
    usage = {"input_tokens": 60, "cache_read_input_tokens": 10, "output_tokens": 7}
    return claude.Message(
        id="1", type="message", role="assistant", model="m", content=blocks, stop_reason=finish, usage=usage
    ).model_dump()


@pytest.fixture
def hosted(serve):
    """A model on a stand-in whose `reply(body, usual)` may depart from the vendor's usual reply."""

    def hosted(backend, model, reply=lambda body, usual: usual(body), **arguments):
        usual, sent = as_anthropic if "claude" in model else as_openai, []
        routes = {OPENAI: "/v1/chat/completions", ANTHROPIC: "/v1/messages", "litellm": ""}
        address = serve(lambda body: sent.append(body) or reply(body, usual)) + routes[backend]
        lm = get_model(backend)(model=model, base_url=address, **arguments)
        lm.sent = sent
        return lm

    return hosted


def signature(results, task=DEMO):
    return results["configs"][task]["metadata"]["header"]["signature"]


@pytest.mark.parametrize(("backend", "model"), VENDORS)
def test_free_tasks_and_constrained_json_run_greedily_and_keep_their_tokens(hosted, backend, model):
    lm, tasks = hosted(backend, model, num_concurrent=2), [DEMO, f"{DEMO}_json_constrained"]
    results = evaluate(lm, *tasks, num_fewshot=2, limit=3)
    for task in tasks:
        assert results["results"][task]["well_formed,strict"] == 1
        assert {(one["prompt_tokens"], one["tokens"]) for one in answers(results, task)} == {(70, 7)}
    assert {body["temperature"] for body in lm.sent} == {0}
    assert (signature(results)["sampling"], results["configs"][DEMO]["metadata"]["header"]["backend"]) == (
        None,
        backend,
    )
    with pytest.raises(SlenderError, match="only JSON"):
        evaluate(lm, f"{DEMO}_grounded")


def test_a_reasoning_model_gets_a_budget_and_its_own_temperature_and_the_signature_says_so(hosted):
    def reply(body, usual):
        if body.get("temperature", 1) != 1:
            return error("Unsupported value: 'temperature' does not support 0 with this model.")
        return usual(body, reasoning=300) if body["max_completion_tokens"] > 300 else error("max_tokens was reached")

    lm, task = hosted(OPENAI, "gpt-5", reply), f"{DEMO}_json_constrained"
    results = evaluate(lm, task, limit=2)
    assert results["results"][task]["well_formed,strict"] == 1
    expected = {"reasoning": 2048, "sampling": {"do_sample": True, "temperature": 1}, "seed": lm.sent[-1]["seed"]}
    assert expected.items() <= signature(results, task).items()
    with pytest.raises(SlenderError, match="does not support 0"):
        evaluate(lm, DEMO, gen_kwargs={"temperature": 0.5})


def test_anthropic_without_a_temperature_and_with_thinking(hosted):
    def reply(body, usual):
        if "temperature" in body or body.get("thinking", {}).get("type") == "enabled":
            return error("`temperature` is deprecated." if "temperature" in body else "thinking must be adaptive")
        return usual(body)

    lm = hosted(ANTHROPIC, "claude-x", reply)
    assert signature(evaluate(lm, DEMO, limit=1))["sampling"] == {"do_sample": True, "temperature": None}
    results = evaluate(lm, f"{DEMO}_json_constrained", metadata={"reasoning": 1024}, limit=1)
    assert lm.sent[-1]["thinking"] == signature(results, f"{DEMO}_json_constrained")["sampling"]["thinking"]
    assert answers(results, f"{DEMO}_json_constrained")[0]["text"].startswith("<think>Accra | DATE</think>{")


@pytest.mark.parametrize(
    ("vendor", "refusal"),
    [
        (0, {"content": "", "finish": "content_filter"}),
        (0, {"content": "Ama | PERSON_NAME", "finish": "content_filter"}),
        (0, {"content": None}),
        (0, {"content": None, "refusal": "Lima | LOCATION, I will not"}),
        (1, {"finish": "refusal"}),
        (2, {"content": None, "refusal": "No"}),
        (3, {"finish": "refusal"}),
        *((vendor, None) for vendor in range(4)),
    ],
)
def test_a_refused_row_is_named_and_counted_and_the_run_goes_on(hosted, vendor, refusal, caplog):
    def reply(body, usual):
        if SECOND_ROW not in str(body["messages"]):
            return usual(body)
        return usual(body, **refusal) if refusal else error("Flagged.")

    results = evaluate(hosted(*VENDORS[vendor], reply), DEMO, limit=4)
    figures = results["results"][DEMO]
    assert [figures[f"{name},lenient"] for name in ("refused", "well_formed", "cut_off", "precision")] == [
        0.25,
        0.75,
        0,
        0,
    ]
    assert not any(sample["filtered_resps"][0] for sample in results["samples"][DEMO])
    assert SECOND_ROW[:30] in caplog.text


def test_the_board_shows_refusals_and_extract_reports_them(serve, slender, tmp_path):
    address = serve(lambda body: as_openai(body, finish="stop" if "Lima." in str(body) else "content_filter"))
    slender_tasks.run(tmp_path, models="m", backend=OPENAI, model_args={"base_url": address}, datasets="demo", limit=2)
    (system,) = slender_tasks.report(tmp_path)["boards"][0]["systems"]
    assert (system["refused"], system["prompt_tokens_per_row"], system["tokens_per_row"]) == (1, 70, 7)
    assert "(!) 100.0%" in slender("report", tmp_path).stdout
    assert ["error" in one for one in slender_tasks.extract(["Oslo", "To Lima."], from_run=tmp_path)] == [True, False]


@pytest.mark.parametrize(("backend", "model"), VENDORS)
def test_a_fault_of_the_whole_run_stops_it_at_once(hosted, backend, model):
    lm = hosted(backend, model, lambda body, usual: error("The key hush-key is wrong.", 401))
    with pytest.raises(SlenderError, match=r"The key \*\*\* is wrong"):
        evaluate(lm, DEMO)
    assert len(lm.sent) == 1
    lm = hosted(backend, model, lambda body, usual: usual(body) if len(lm.sent) < 3 else error("No credit is left."))
    with pytest.raises(SlenderError, match=r"(?s)No credit is left.*The row was"):
        evaluate(lm, DEMO)
    assert len(lm.sent) < 7


@pytest.mark.parametrize(("backend", "model"), VENDORS)
def test_retry_after_is_heeded_and_is_not_the_models_time(hosted, backend, model):
    times = []

    def reply(body, usual):
        times.append(time.monotonic())
        return error("Slow down.", 429, **{"Retry-After": "2"}) if len(times) == 2 else usual(body)

    (answer,) = answers(evaluate(hosted(backend, model, reply), DEMO, limit=1), DEMO)
    assert answer["seconds"] < 2 <= times[2] - times[1]


@pytest.mark.parametrize(
    ("content", "saved"),
    [
        ([{"type": "text", "text": "Lima | "}, {"type": "text", "text": "LOCATION"}], "Lima | LOCATION"),
        (
            [{"type": "thinking", "thinking": [{"type": "text", "text": "So"}]}, {"type": "text", "text": "None"}],
            "<think>So</think>None",
        ),
        ("Lima \ud83d | LOCATION", "Lima ? | LOCATION"),
    ],
)
def test_content_in_parts_or_with_half_a_character_is_saved(serve, content, saved, tmp_path):
    address = serve(lambda body: {"choices": [{"message": {"content": content}, "finish_reason": "stop"}]})
    slender_tasks.run(tmp_path, models="m", backend=OPENAI, model_args={"base_url": address}, datasets="demo", limit=1)
    assert json.loads(next(tmp_path.rglob("answers.jsonl")).read_text())["answers"][0]["text"] == saved


def test_ctrl_c_ends_a_run_on_a_hung_server(serve, tmp_path):
    asked, released = threading.Event(), threading.Event()
    address = serve(lambda body: "None" if "Lima." in str(body) else asked.set() or (released.wait() and "None"))
    arguments = f"run --model m --backend {OPENAI} --model-args base_url={address} --dataset demo --out {tmp_path}"
    with subprocess.Popen([sys.executable, "-m", "slender_tasks", *arguments.split()], env=os.environ) as process:
        try:
            assert asked.wait(120)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 1
        finally:
            released.set()
            process.kill()
