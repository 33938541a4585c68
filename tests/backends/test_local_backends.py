"""`hf` and `slender`, with real and tiny random models."""

import importlib.util
import json
import os
import subprocess
import sys

import pytest
import torch
import transformers
from lm_eval.api.instance import Instance
from small_models import answers, evaluate, on, real_model, samples, saved, texts, tiny_model, tokenizer

from slender_tasks.backends.registry import backend_of
from slender_tasks.errors import SlenderError
from slender_tasks.running.progress import Progress

DEMO = "slender_demo"
GUIDED = [
    f"{DEMO}{format}_{constraint}" for format in ("", "_json", "_csv") for constraint in ("constrained", "grounded")
]


def favouring(text):
    """A model that wants to write this one token for ever."""
    model = tiny_model(initializer_range=0.02)
    bonus = torch.zeros(len(tokenizer())).index_fill(0, torch.tensor(tokenizer().encode(text)), 50)
    model.lm_head.register_forward_hook(lambda module, inputs, logits: logits + bonus)
    return model


@pytest.mark.parametrize("task", [DEMO, f"{DEMO}_json", f"{DEMO}_csv", *GUIDED[:5]])
def test_slender_gives_the_answers_of_hf_with_a_real_model(task):
    arguments = {"num_fewshot": 2, "samples": {task: [0, 31]}, "gen_kwargs": {"max_gen_toks": 40}}
    fast = on("slender", real_model())
    expected = answers(evaluate(on("hf", real_model(), batch_size=2), task, **arguments), task)
    found = answers(evaluate(fast, task, **arguments), task)
    assert [one | {"seconds": 0} for one in found] == [one | {"seconds": 0} for one in expected]
    assert backend_of(fast).packed_replies == 2


def test_the_kernels_give_the_answers_of_plain_pytorch_with_a_real_model(monkeypatch):
    def run(use_kernels):
        monkeypatch.setattr("slender_tasks.decoding.kernels.repay", lambda operations: use_kernels)
        lm = on("slender", real_model())
        return texts(evaluate(lm, DEMO, limit=6, gen_kwargs={"max_gen_toks": 24}), DEMO), backend_of(lm).packed_replies

    assert run(True) == (run(False)[0], 6)


@pytest.mark.parametrize("backend", ["slender", "hf"])
def test_progress_is_told_before_the_first_row_ends(backend, monkeypatch):
    events = []
    monkeypatch.setattr(Progress, "share_done", lambda self, share: events.append(share))
    monkeypatch.setattr(Progress, "row_done", lambda self: events.append("row"))
    evaluate(on(backend, tiny_model()), DEMO, limit=3, gen_kwargs={"max_gen_toks": 8})
    assert events.count("row") == 3
    assert 0 < events[events.index("row") - 1] < 1


@pytest.mark.parametrize("task", GUIDED[1::2])
def test_grounded_answers_of_a_real_model_end_and_stand_in_the_text(task):
    results = evaluate(on("slender", real_model()), task, limit=4)
    assert (results["results"][task]["well_formed,strict"], results["results"][task]["cut_off,strict"]) == (1, 0)
    for sample in samples(results, task):
        assert all(entity.text in sample["doc"]["text"] for entity in sample["filtered_resps"][0].entities)


@pytest.mark.parametrize("favourite", [" ", "\n", "Accra", ";"])
@pytest.mark.parametrize("task", GUIDED[1::2])
def test_a_model_that_prefers_one_token_for_ever_still_ends_a_grounded_answer(task, favourite):
    """JSON's gaps of whitespace are bounded, but all together they reach the cap, where the answer is closed."""
    results = evaluate(on("slender", favouring(favourite)), task, limit=1)
    figures, fills_gaps = results["results"][task], "json" in task and favourite.isspace()
    assert (figures["well_formed,strict"], figures["cut_off,strict"]) == (not fills_gaps, fills_gaps)
    assert not fills_gaps or "LOCATION" in json.loads(texts(results, task)[0])


def test_hf_keeps_whole_batches_though_rows_differ_in_grammar_and_length(add):
    add("mixed", ["Lima", "Accra is far from " + "Lima and " * 9, "Quito too", "Oslo"])
    model, sizes, task = tiny_model(), set(), "slender_mixed_csv_constrained"
    model.get_input_embeddings().register_forward_pre_hook(lambda module, inputs: sizes.add(len(inputs[0])))
    results = evaluate(on("hf", model, batch_size=4), task)
    assert sizes == {4}
    assert results["results"][task]["well_formed,strict"] == 1
    assert texts(results, task) == texts(evaluate(on("hf", model), task), task)


def test_lm_format_enforcer_constrains_json_and_nothing_else():
    lm, task, engine = on("slender", real_model()), f"{DEMO}_json_constrained", {"engine": "lm-format-enforcer"}
    results = evaluate(lm, task, metadata=engine, num_fewshot=2, limit=2)
    assert results["results"][task]["well_formed,strict"] == 1
    assert "engine:lm-format-enforcer" in results["configs"][task]["metadata"]["signature"]
    with pytest.raises(SlenderError, match="constrained JSON only"):
        evaluate(lm, f"{DEMO}_constrained", metadata=engine)


@pytest.mark.parametrize("wish", [{"num_beams": 2}, {"do_sample": True, "temperature": 0.7}])
def test_beams_and_sampling_go_to_hf_when_free_and_are_refused_under_a_constraint(wish, caplog):
    lm = on("slender", tiny_model(), batch_size=2)
    results = evaluate(lm, DEMO, gen_kwargs=wish | {"max_gen_toks": 4}, limit=2)
    assert [answer["tokens"] for answer in answers(results, DEMO)] == [4, 4]
    assert (backend_of(lm).packed_replies, caplog.text.count("uses hf's slower code")) == (0, 1)
    with pytest.raises(SlenderError, match="decode greedily"):
        evaluate(lm, f"{DEMO}_constrained", gen_kwargs=wish)


@pytest.mark.parametrize("kind", ["bloom", "t5"])
def test_other_architectures_go_to_hf_with_one_line_and_keep_their_constraint(kind, caplog):
    sizes = {"vocab_size": len(tokenizer()), "eos_token_id": 2, "pad_token_id": 2}
    if kind == "bloom":
        model = transformers.BloomForCausalLM(transformers.BloomConfig(hidden_size=16, n_layer=1, n_head=2, **sizes))
    else:
        config = transformers.T5Config(
            d_model=16, d_ff=16, num_layers=1, num_heads=2, decoder_start_token_id=2, **sizes
        )
        model = transformers.T5ForConditionalGeneration(config)
    task = f"{DEMO}_csv_constrained"
    assert evaluate(on("slender", model, batch_size=2), task, limit=2)["results"][task]["well_formed,strict"] == 1
    assert caplog.text.count("uses hf's slower code") == 1


def test_gemma_3_with_its_vision_tower_takes_the_fast_path():
    vision = {
        "hidden_size": 8,
        "intermediate_size": 8,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "image_size": 28,
        "patch_size": 14,
    }
    text = tiny_model("gemma3_text", sliding_window=64).config.to_dict()
    config = transformers.Gemma3Config(text_config=text, vision_config=vision, mm_tokens_per_image=4)
    model, arguments = (
        transformers.Gemma3ForConditionalGeneration(config).eval(),
        {"gen_kwargs": {"max_gen_toks": 6}, "limit": 2},
    )
    fast = on("slender", model)
    assert texts(evaluate(fast, DEMO, **arguments), DEMO) == texts(evaluate(on("hf", model), DEMO, **arguments), DEMO)
    assert backend_of(fast).packed_replies == 2


def test_a_model_that_fails_the_self_check_goes_to_hf(caplog):
    model = tiny_model()
    model.model.norm.register_forward_hook(lambda module, inputs, states: states.cumsum(1))
    lm = on("slender", model)
    evaluate(lm, DEMO, gen_kwargs={"max_gen_toks": 2}, limit=1)
    assert backend_of(lm).packed_replies == 0
    assert "mixes tokens outside its attention" in caplog.text


def test_hf_mentions_the_faster_backend_once(caplog):
    evaluate(on("hf", tiny_model()), DEMO, f"{DEMO}_json", gen_kwargs={"max_gen_toks": 2}, limit=2)
    assert caplog.text.count("--model slender") == 1


def test_other_peoples_requests_get_hfs_results():
    def requests(kind, *arguments):
        return [Instance(kind, {}, pair, 0) for pair in arguments]

    greedy, penalised = (
        {"until": ["\n", ","], "max_gen_toks": 12},
        {"until": [], "max_gen_toks": 5, "repetition_penalty": 1.5},
    )
    texts = requests("generate_until", ("The capital of Ghana", greedy), ("1, 2", penalised), ("Once upon", greedy))
    pair = requests("loglikelihood", ("The capital of Ghana is", " Accra"))
    fast, slow = on("slender", real_model()), on("hf", real_model())
    assert fast.generate_until(texts) == slow.generate_until(texts)
    assert fast.loglikelihood(pair) == slow.loglikelihood(pair)
    assert backend_of(fast).packed_replies == 2


def test_ctrl_c_keeps_the_answers_cached_so_far(tmp_path):
    model, task, cache = tiny_model(), f"{DEMO}_csv_constrained", str(tmp_path / "cache")
    lm = on("slender", model)

    def interrupt(module, inputs):
        if backend_of(lm).packed_replies:
            raise KeyboardInterrupt

    hook = model.register_forward_pre_hook(interrupt)
    with pytest.raises(KeyboardInterrupt):
        evaluate(lm, task, use_cache=cache, limit=6)
    hook.remove()
    again = on("slender", model)
    evaluate(again, task, use_cache=cache, limit=6)
    assert 0 < backend_of(again).packed_replies == 6 - backend_of(lm).packed_replies


def test_two_ranks_take_disjoint_rows_and_give_the_score_of_one(tmp_path):
    model, task = saved(tiny_model(), tmp_path / "model"), f"{DEMO}_csv_constrained"
    # Without MPI, accelerate starts several processes only through its multi-GPU launcher, which also runs on a CPU.
    launch = [
        sys.executable,
        "-m",
        "accelerate.commands.launch",
        "--multi_gpu",
        "--num_processes",
        "2",
        "--main_process_port",
        "29517",
    ]
    arguments = f"-m lm_eval --model slender --model_args pretrained={model},dtype=float32 --tasks {task} --limit 5"
    environment = os.environ | {"ACCELERATE_USE_CPU": "1", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        [*launch, *arguments.split(), "--log_samples", "--output_path", tmp_path / "out"],
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Decoding 3 prompts" in done.stderr
    assert "Decoding 2 prompts" in done.stderr
    two = json.loads(next(tmp_path.glob("out/*/results_*.json")).read_text())["results"][task]
    assert two == evaluate(on("slender", model, tokenizer=None), task, limit=5)["results"][task]
    logged = next(tmp_path.glob("out/*/samples_*.jsonl")).read_text().splitlines()
    assert sorted(json.loads(line)["doc_id"] for line in logged) == sorted([*range(5)] * 2)


@pytest.mark.skipif(not importlib.util.find_spec("gptqmodel"), reason="the gptq extra is not installed")
def test_a_gptq_checkpoint_runs_constrained(tmp_path, monkeypatch):
    monkeypatch.setenv("GPTQMODEL_CPU_WORKERS", "2")  # its default fails on two cores
    monkeypatch.chdir(tmp_path)
    from gptqmodel import GPTQModel, QuantizeConfig

    plain = saved(
        tiny_model(hidden_size=128, intermediate_size=128, head_dim=32, initializer_range=0.05), tmp_path / "plain"
    )
    model = GPTQModel.load(plain, QuantizeConfig(bits=8, group_size=32, device="cpu", offload_to_disk=False))
    model.quantize([f"Row {number} of some text to calibrate with. " * 20 for number in range(8)])
    model.save(str(tmp_path / "gptq"))
    task = f"{DEMO}_csv_constrained"
    for backend in ("hf", "slender"):
        lm = on(backend, str(tmp_path / "gptq"), tokenizer=None, device="cpu", gptqmodel=True)
        assert any(hasattr(layer, "qweight") for layer in lm.model.modules())
        assert evaluate(lm, task, limit=1)["results"][task]["well_formed,strict"] == 1
