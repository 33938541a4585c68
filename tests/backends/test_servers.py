"""A real llama-server, and stand-ins on loopback for the servers that cannot run here or that misbehave."""

import json
import socket
import subprocess
import sys
import time
import types
from contextlib import suppress
from pathlib import Path

import pytest
import requests
from lm_eval.api.registry import get_model
from small_models import SMALL, Scripted, answers, evaluate, texts, tokenizer

from slender_tasks.errors import SlenderError

DEMO = "slender_demo"
TOOLS = Path(__file__).parents[2] / ".tools"
ENDPOINTS = {"local-completions": "completions", "local-chat-completions": "chat/completions"}


def client(address, backend="local-chat-completions", **arguments):
    return get_model(backend)(model=SMALL, base_url=f"{address}/v1/{ENDPOINTS[backend]}", **arguments)


@pytest.fixture(scope="module")
def llama_server():
    if not (TOOLS / "model.gguf").exists():
        pytest.skip("llama.cpp is not installed; run .ci/install-llama")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --parallel 2 --ctx-size 3072 --threads 2"
    command = [TOOLS / "llama/bin/llama-server", "--model", TOOLS / "model.gguf", *options.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        for _ in range(300):
            with suppress(requests.ConnectionError):
                if requests.get(f"http://127.0.0.1:{port}/health").ok:
                    break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
        process.terminate()


@pytest.mark.parametrize("backend", ENDPOINTS)
@pytest.mark.parametrize("task", [f"{DEMO}_constrained", f"{DEMO}_json_constrained", f"{DEMO}_csv_grounded"])
def test_llama_server_holds_each_row_to_its_own_grammar(llama_server, backend, task):
    figures = evaluate(client(llama_server, backend, num_concurrent=2), task, num_fewshot=2, limit=2)["results"][task]
    assert figures["well_formed,strict"] == pytest.approx(1 - figures["cut_off,strict"])
    assert figures["well_formed,strict"] > 0


@pytest.mark.parametrize("backend", ENDPOINTS)
def test_llama_server_tells_of_cut_off_answers_and_long_prompts(llama_server, backend):
    results = evaluate(
        client(llama_server, backend), f"{DEMO}_json_constrained", gen_kwargs={"max_gen_toks": 5}, limit=1
    )
    assert [(one["cut_off"], one["tokens"]) for one in answers(results, f"{DEMO}_json_constrained")] == [(True, 5)]
    with pytest.raises(SlenderError, match="longer context"):
        evaluate(client(llama_server, backend), "slender_demo_arabic", limit=1)


def test_grounded_is_refused_on_a_server(llama_server):
    with pytest.raises(SlenderError, match="could only approximate"):
        evaluate(client(llama_server), f"{DEMO}_grounded")


def test_a_server_that_ignores_grammars_is_an_error_though_its_answers_look_right(serve):
    with pytest.raises(SlenderError, match="ignores grammars"):
        evaluate(client(serve(lambda body: "None")), f"{DEMO}_constrained")


@pytest.mark.parametrize(("answer", "holds"), [("None", True), ("Accra | CITY", False)])
def test_vllms_server_gets_structured_outputs_and_each_answer_is_checked(serve, answer, holds):
    def reply(body):
        grammar = body.get("structured_outputs", {}).get("grammar", "")
        return answer if "PERSON_NAME" in grammar else grammar

    if holds:
        assert (
            texts(evaluate(client(serve(reply)), f"{DEMO}_constrained", limit=2), f"{DEMO}_constrained") == [answer] * 2
        )
    else:
        with pytest.raises(SlenderError, match="breaks its grammar"):
            evaluate(client(serve(reply)), f"{DEMO}_constrained", limit=2)


def test_ollamas_server_constrains_json_alone(serve):
    def reply(body):
        required = body.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("required", [])
        return json.dumps(dict.fromkeys(reversed(required), ()))

    lm, task = client(serve(reply)), f"{DEMO}_json_constrained"
    assert evaluate(lm, task, limit=2)["results"][task]["well_formed,strict"] == 1
    with pytest.raises(SlenderError, match="only JSON"):
        evaluate(lm, f"{DEMO}_constrained")


@pytest.mark.parametrize("failure", [503, {"choices": []}, {"choices": [{"message": {"content": None}}]}, [1]])
def test_a_failed_request_is_retried_or_stops_the_run(serve, failure):
    failures = [failure]
    lm = client(serve(lambda body: failures.pop() if failures and body["max_tokens"] > 1 else "None"))
    assert texts(evaluate(lm, DEMO, limit=2), DEMO) == ["None"] * 2
    with pytest.raises(SlenderError, match="no answer in 1 tries"):
        evaluate(client(serve(lambda body: failure), max_retries=1), DEMO, limit=2)


@pytest.mark.parametrize("backend", ENDPOINTS)
def test_a_prompt_that_the_server_cut_is_an_error(serve, backend):
    choice = {"text": "None", "message": {"content": "None"}, "finish_reason": "stop"}
    lm = client(
        serve(lambda body: {"choices": [choice], "usage": {"prompt_tokens": 256}}),
        backend,
        tokenizer_backend="huggingface",
    )
    with pytest.raises(SlenderError, match="server cut"):
        evaluate(lm, DEMO, limit=1)


def test_reasoning_that_a_server_gives_apart_and_never_ends_is_cut_off(serve):
    choice = {"message": {"content": None, "reasoning_content": "Accra | LOCATION"}, "finish_reason": "length"}
    figures = evaluate(client(serve(lambda body: {"choices": [choice]})), DEMO, limit=1)["results"][DEMO]
    assert (figures["cut_off,lenient"], figures["f1,lenient"]) == (1, 0)


def test_vllm_is_given_each_rows_grammar(monkeypatch):
    """vLLM needs a GPU, so this stands in for it, with the names of its 0.36 source."""
    params = types.SimpleNamespace(SamplingParams=dict, StructuredOutputsParams=dict)
    monkeypatch.setitem(sys.modules, "vllm.sampling_params", params)

    class VLLM(Scripted):
        generate_until = Scripted.generate_until

        def _model_generate(self, requests, generate, sampling_params):
            self.requests = sampling_params
            output = types.SimpleNamespace(text="", finish_reason="length", token_ids=[7])
            return [types.SimpleNamespace(outputs=[output])] * len(requests)

    lm, task = VLLM(), f"{DEMO}_csv_constrained"
    lm.tokenizer, lm.model_args, lm.max_length = tokenizer(), {"model": "m"}, 4096
    assert evaluate(lm, task, limit=3)["results"][task]["cut_off,strict"] == 1
    assert len({request["structured_outputs"]["grammar"] for request in lm.requests}) == 3
    assert {request["temperature"] for request in lm.requests} == {0}
