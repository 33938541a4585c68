"""Real chat templates, from llama.cpp's source archive, with a model that follows a script."""

import copy
import functools
import shutil
from importlib.resources import files

import pytest
import torch
import transformers
from real_servers import client, tool
from small_models import answers, evaluate, on, prompts, tiny_model, tokenizer

from slender_tasks import score
from slender_tasks.backends.registry import backend_of
from slender_tasks.prompting.settings import Options

RIGHT, DRAFT = "Lima | LOCATION", "far | LOCATION"
THINK, RESPONSE = ("<think>", "</think>"), ("<|START_RESPONSE|>", "<|END_RESPONSE|>")
HARMONY = ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant"), ("<|channel|>final<|message|>", "<|return|>")
# The marks of the reasoning and of the answer with thinking on, whether it can be off, and the special tokens.
TEMPLATES = {
    "openai-gpt-oss-120b": (*HARMONY, False, "<|channel|> <|message|> <|end|> <|start|> <|return|>"),
    "mistralai-Ministral-3-14B-Reasoning-2512": (("[THINK]", "[/THINK]"), ("", ""), False, "[THINK] [/THINK]"),
    "CohereForAI-c4ai-command-r7b-12-2024-tool_use": (("<|START_THINKING|>", "<|END_THINKING|>"), RESPONSE, True, ""),
    "ByteDance-Seed-OSS": (("<seed:think>", "</seed:think>"), ("", ""), True, "<seed:think> </seed:think>"),
    "Qwen-Qwen3-0.6B": (THINK, ("", ""), True, ""),
    "Qwen3.5-4B": (THINK, ("", ""), True, ""),
    "deepseek-ai-DeepSeek-R1-Distill-Llama-8B": (THINK, ("", ""), False, ""),
    "HuggingFaceTB-SmolLM3-3B": (THINK, ("", ""), True, ""),
    "ibm-granite-granite-3.3-2B-Instruct": (THINK, ("<response>", "</response>"), True, ""),
}


@functools.cache
def with_template(name):
    changed = copy.deepcopy(tokenizer())
    changed.chat_template = tool(f"templates/{name}.jinja").read_text()
    changed.add_special_tokens({"extra_special_tokens": TEMPLATES.get(name, [""])[-1].split()})
    return changed


def template_of(name, **options):
    return backend_of(on("hf", tiny_model(), tokenizer=with_template(name))).template(Options(**options))


def writing(text, own):
    """An `hf` model that wants to write this text, and then to end."""
    model, script = tiny_model(vocab_size=len(own)), [*own.encode(text), own.eos_token_id]

    def follow(module, inputs, logits):
        return torch.zeros_like(logits).index_fill(-1, torch.tensor(script.pop(0) if script[1:] else script[0]), 30)

    model.lm_head.register_forward_hook(follow)
    return on("hf", model, tokenizer=own)


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize("constraint", ["", "_constrained", "_grounded"])
def test_the_answer_after_the_reasoning_is_scored_and_held_to_its_grammar(name, constraint, add):
    add("town", ["Lima is far"])
    (opens, closes), (opening, closing), can_be_off, _ = TEMPLATES[name]
    lm, task = writing(DRAFT + closes + opening + RIGHT + closing, with_template(name)), f"slender_town{constraint}"
    results = evaluate(lm, task, metadata={"reasoning": 64 * can_be_off})
    assert prompts(results, task)[0].rstrip().endswith(opens)
    assert [one["text"] for one in answers(results, task)] == [f"<think>{DRAFT}</think>{RIGHT}"]
    assert results["results"][task]["f1,strict"] == results["results"][task]["well_formed,strict"] == 1
    assert results["configs"][task]["metadata"]["header"]["signature"]["reasoning"] == (64 if can_be_off else 2048)


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_completions_server_is_asked_for_the_reasoning_and_then_for_the_answer_under_its_grammar(name, serve, add):
    add("town", ["Lima is far"])
    (_, closes), (opening, closing), *_ = TEMPLATES[name]
    sent = []

    def reply(body):
        sent.append(body)
        return DRAFT if body.get("stop") == [closes] else "zq7" if "zq7" in body.get("grammar", "") else RIGHT + closing

    lm = client(serve(reply), "local-completions", tokenizer_backend="huggingface")
    lm.tokenizer = with_template(name)
    results = evaluate(lm, "slender_town_constrained", metadata={"reasoning": 64})
    assert results["results"]["slender_town_constrained"]["f1,strict"] == 1
    assert ("grammar" in sent[-2], "LOCATION" in sent[-1]["grammar"]) == (False, True)
    assert lm.tokenizer.decode(sent[-1]["prompt"]).endswith(DRAFT + closes + opening)


@pytest.mark.parametrize("constraint", ["", "_constrained", "_grounded"])
@pytest.mark.parametrize("is_one_token", [False, True])
def test_command_r7bs_wrapper_is_no_part_of_its_answer(constraint, is_one_token, add):
    add("town", ["Lima is far"])
    own, task = (
        copy.deepcopy(with_template("CohereForAI-c4ai-command-r7b-12-2024-tool_use")),
        f"slender_town{constraint}",
    )
    own.add_tokens(list(RESPONSE) * is_one_token)
    results = evaluate(writing(RIGHT + RESPONSE[1] + "more", own), task)
    assert prompts(results, task)[0].endswith("<|END_THINKING|>" + RESPONSE[0])
    assert [one["text"] for one in answers(results, task)] == [RIGHT]


@pytest.mark.parametrize(
    "name",
    [
        *(name for name, facts in TEMPLATES.items() if facts[2] and "r7b" not in name),
        *("mistralai-Mistral-Nemo-Instruct-2407", "Mistral-Small-3.2-24B-Instruct-2506"),
        *("meta-llama-Llama-3.2-3B-Instruct", "google-gemma-2-2b-it", "google-gemma-4-31B-it"),
    ],
)
def test_with_thinking_off_nothing_is_added_to_a_template(name):
    template = template_of(name)
    assert (template.opens_reasoning, template.always_reasons, template.wrapper) == (False, False, ("", ""))


def test_command_r_has_no_marks():
    own = copy.deepcopy(with_template("CohereForAI-c4ai-command-r-plus-tool_use"))
    template = backend_of(on("hf", tiny_model(), tokenizer=own, chat_template_args={"tools": []})).template(Options())
    assert (template.opens_reasoning, template.wrapper) == (False, ("", ""))


@pytest.mark.parametrize(
    "name", ["meta-llama-Llama-3.2-3B-Instruct", "openai-gpt-oss-120b", "ibm-granite-granite-3.3-2B-Instruct"]
)
def test_a_templates_date_is_fixed(name):
    prompt = template_of(name).prompt([{"role": "user", "content": "Hello."}])
    assert any(date in prompt for date in ("01 Jan 2025", "2025-01-01", "January 01, 2025"))


def test_marks_that_no_table_has_are_taken_from_the_template():
    own = copy.deepcopy(tokenizer())
    own.chat_template = (
        "{% for m in messages %}<{{ m.role }}>{% if m.thinking %}<muse>{{ m.thinking }}</muse>{% endif %}"
        "{{ '<say>' + m.content + '</say>' if m.role != 'user' else m.content }}{% endfor %}"
        "{{ '<assistant>' if add_generation_prompt }}"
    )
    template = backend_of(on("hf", tiny_model(), tokenizer=own)).template(Options(reasoning=9))
    assert template.saved("so</muse><say>None</say>") == "<think>so</think>None"


@pytest.mark.parametrize(
    "answer",
    [
        f"analysisWe see {DRAFT}.assistantfinal{RIGHT}",
        f"{HARMONY[0][0]}{DRAFT}{HARMONY[0][1]}{HARMONY[1][0]}{RIGHT}{HARMONY[1][1]}",
        *(
            f"{opens}{DRAFT}{closes}\n{RIGHT}"
            for opens, closes in [("[THINK]", "[/THINK]"), ("<thinking>", "</thinking>")]
        ),
        f"<seed:think>{DRAFT}</seed:think>{RIGHT}",
        f"{DRAFT}</think><response>{RIGHT}</response>",
        f"{RIGHT}<|END_RESPONSE|>",
    ],
)
def test_without_a_template_the_marks_come_from_the_table(answer):
    gold = [{"text": "Lima is far", "entities": [{"text": "Lima", "type": "LOCATION"}]}]
    summary = score(gold, [answer])
    assert (summary["scores"][0]["f1"], summary["well_formed"]) == (1, 1)
    assert score(gold, [f"[THINK]{RIGHT}"])["cut_off"] == score(gold, [f"analysisSo {RIGHT}"])["cut_off"] == 1


@pytest.mark.parametrize("backend", ["hf", "slender"])
def test_mistral_commons_tokenizer_applies_its_template_and_takes_a_grammar(backend, add, tmp_path):
    add("town", ["Lima is far"])
    shutil.copy(files("mistral_common") / "data/tekken_240911.json", tmp_path / "tekken.json")
    tiny_model("mistral", vocab_size=131072).save_pretrained(tmp_path)
    own = transformers.MistralCommonBackend.from_pretrained(tmp_path)
    lm, fed = on(backend, str(tmp_path), tokenizer=None, device="cpu"), []
    assert type(lm.tokenizer) is type(own)
    lm.model.get_input_embeddings().register_forward_pre_hook(
        lambda module, inputs: fed.append(inputs[0].flatten().tolist())
    )
    results = evaluate(lm, "slender_town_csv_constrained")
    assert results["results"]["slender_town_csv_constrained"]["well_formed,strict"] == 1
    assert own.convert_tokens_to_ids(["<s>", "[INST]"]) + own.encode("You", add_special_tokens=False) in [
        one[:3] for one in fed
    ]
