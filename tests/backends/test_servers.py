"""Stand-ins on loopback, for the servers that cannot run here or that misbehave."""

import pytest
from lm_eval.api.registry import get_model
from real_servers import ENDPOINTS, client
from small_models import SMALL, evaluate, texts

from slender_tasks.errors import SlenderError

DEMO = "slender_demo"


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


@pytest.mark.parametrize("failure", [503, {"choices": []}, {"choices": [{"message": {"content": None}}]}, [1]])
def test_a_failed_request_is_retried_or_stops_the_run(serve, failure):
    failures = [failure]
    lm = client(serve(lambda body: failures.pop() if failures and body["max_tokens"] > 32 else "None"))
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


def test_grounded_is_refused_where_no_probabilities_are_streamed(serve):
    with pytest.raises(SlenderError, match="could only approximate"):
        evaluate(client(serve(lambda body: body.get("grammar", "None"))), f"{DEMO}_grounded")


def test_a_field_that_vllm_refuses_for_mistral_is_left_out(serve):
    refusal, sent = (400, {"message": "chat_template is not supported for Mistral tokenizers."}, {}), []
    lm = client(serve(lambda body: refusal if "chat_template_kwargs" in body else sent.append(body) or "None"))
    assert texts(evaluate(lm, DEMO, limit=1), DEMO) == ["None"]
    assert (sent[-1]["temperature"], sent[-1]["repetition_penalty"]) == (0, 1)


@pytest.mark.parametrize(
    ("can_be_off", "changed"), [(True, {"sampling": {"reasoning_effort": "none"}}), (False, {"reasoning": 2048})]
)
def test_ollamas_thinking_is_switched_off_or_else_given_a_budget(serve, can_be_off, changed):
    def reply(body):
        thinks = not (can_be_off and body.get("reasoning_effort") == "none")
        is_cut = thinks and body["max_tokens"] < 500
        message = {"content": "" if is_cut else "None", "reasoning": "So" * thinks}
        return {"choices": [{"message": message, "finish_reason": "length" if is_cut else "stop"}]}

    results = evaluate(client(serve(reply)), DEMO, limit=1)
    assert results["results"][DEMO]["well_formed,strict"] == 1
    assert changed.items() <= results["configs"][DEMO]["metadata"]["header"]["signature"].items()


@pytest.mark.parametrize("has_parser", [True, False])
def test_a_chat_server_must_start_its_grammar_after_the_reasoning(serve, has_parser):
    def reply(body):
        grammar = body.get("grammar", "")
        message = {"content": "zq7" if "zq7" in grammar else "None", "reasoning": "So" * (has_parser or not grammar)}
        return {"choices": [{"message": message, "finish_reason": "stop"}]}

    lm, task, arguments = client(serve(reply)), f"{DEMO}_constrained", {"metadata": {"reasoning": 99}, "limit": 1}
    if has_parser:
        assert texts(evaluate(lm, task, **arguments), task) == ["<think>So</think>None"]
    else:
        with pytest.raises(SlenderError, match="cannot start a grammar after the reasoning"):
            evaluate(lm, task, **arguments)


@pytest.mark.parametrize("backend", ["local-chat-completions", "sglang-generate"])
def test_sglang_is_given_ebnf(serve, backend):
    def reply(body):
        fields = body.get("sampling_params", body)
        if "sampling_params" in body and fields.keys() - {
            "max_new_tokens",
            "stop",
            "temperature",
            "repetition_penalty",
            "ebnf",
            "sampling_seed",
        }:
            return 500
        text = "zq7" if "zq7" in fields.get("ebnf", "") else "None" if "ebnf" in fields else "Hello"
        meta = {
            "finish_reason": {"type": "stop"},
            "prompt_tokens": len(body.get("input_ids", "")),
            "completion_tokens": 2,
        }
        return {"text": text, "meta_info": meta} if "sampling_params" in body else text

    lm, task = get_model(backend)(model=SMALL, base_url=serve(reply) + "/generate"), f"{DEMO}_constrained"
    assert texts(evaluate(lm, task, limit=2), task) == ["None"] * 2


def test_a_subclass_with_a_protocol_of_its_own_is_asked_through_its_own_code(serve):
    class Theirs(get_model("local-chat-completions")):
        def parse_generations(self, outputs, **_):
            return [outputs["said"]]

    lm = Theirs(model="m", base_url=serve(lambda body: {"said": "None"}))
    assert texts(evaluate(lm, DEMO, limit=1), DEMO) == ["None"]
