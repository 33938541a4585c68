import random

import pytest
import torch
from small_models import tiny_model, tokenizer

from slender_tasks.decoding import packed, support
from slender_tasks.decoding.forward import PackedModel
from slender_tasks.decoding.replies import Reply, Vocabulary

SMALL_VOCABULARY = {"vocab_size": 12}
BOTH_KINDS = ["sliding_attention", "full_attention"]
LONGROPE = {"rope_type": "longrope", "rope_theta": 1e4, "short_factor": [1.0] * 4, "long_factor": [1.0, 3.0, 9.0, 27.0]}
ARCHITECTURES = {
    "llama": ("llama", {}),
    "qwen2": ("qwen2", {"use_sliding_window": True, "sliding_window": 20, "layer_types": BOTH_KINDS}),
    "qwen3": ("qwen3", {}),
    "mistral": ("mistral", {"sliding_window": 9}),
    "phi3": ("phi3", {"sliding_window": 50}),
    "phi3, long rotary": ("phi3", {"original_max_position_embeddings": 33, "rope_parameters": LONGROPE}),
    "gemma2": ("gemma2", {"sliding_window": 20, "attn_logit_softcapping": 0.5, "final_logit_softcapping": 3.0}),
    "gemma3": ("gemma3_text", {"sliding_window": 20, "layer_types": BOTH_KINDS}),
}


def replies(cap=12):
    """Two families of prompts under one root, and a stranger. A small vocabulary makes drafts come true."""
    generator = random.Random(0)

    def tokens(count):
        return [generator.randrange(3, 12) for _ in range(count)]

    root, branches = tokens(40), [tokens(35), tokens(50)]
    prompts = [root + branch + tokens(generator.randrange(1, 30)) for branch in branches for _ in range(7)]
    prompts += [root + tokens(3), prompts[0], tokens(45)]
    return [Reply(Vocabulary(tokenizer(), [2]), prompt, cap, sketch=prompt[-20:]) for prompt in prompts]


def plain(model, reply):
    output = model.generate(torch.tensor([reply.prompt]), max_new_tokens=reply.cap, do_sample=False)
    return output[0, len(reply.prompt) :].tolist()


def fill(model, batch):
    position = support.least_position(model.config, len(batch[0].prompt), batch[0].cap)
    switched = PackedModel(model, position)
    with switched.switched_over():
        assert len(list(packed.generate(switched, batch))) == len(batch)
    return [reply.tokens for reply in batch]


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_replies_equal_transformers_own(name):
    architecture, settings = ARCHITECTURES[name]
    model = tiny_model(architecture, **SMALL_VOCABULARY, **settings)
    assert support.obstacle(model) is None
    assert fill(model, replies()) == [plain(model, reply) for reply in replies()]


@pytest.mark.parametrize("name", ["llama", "mistral"])
def test_scores_beyond_the_range_of_exp_give_the_same_replies(name):
    architecture, settings = ARCHITECTURES[name]
    model = tiny_model(architecture, **SMALL_VOCABULARY, **settings)
    model.model.layers[0].self_attn.q_proj.weight.data *= 100
    assert fill(model, replies()) == [plain(model, reply) for reply in replies()]


@pytest.mark.parametrize(("step", "slots"), [(16, 10**6), (512, 1), (64, 300)])
def test_replies_do_not_depend_on_the_step_or_the_cache(step, slots, monkeypatch):
    model = tiny_model(**SMALL_VOCABULARY)
    expected = fill(model, replies())
    monkeypatch.setattr(packed, "_CPU_STEP", step)
    monkeypatch.setattr(packed, "_affordable_slots", lambda model: slots)
    assert fill(model, replies()) == expected


def test_running_out_of_memory_shrinks_the_batch_and_carries_on(caplog):
    model = tiny_model(**SMALL_VOCABULARY)
    expected, calls = fill(model, replies()), []

    def scarce(module, inputs):
        calls.append(inputs[0].shape[1])
        if len(calls) > 4 and calls[-1] > 16:
            raise torch.OutOfMemoryError

    model.get_input_embeddings().register_forward_pre_hook(scarce)
    assert fill(model, replies()) == expected
    assert "Out of memory" in caplog.text


def test_a_shared_prefix_is_read_once_and_drafts_save_steps():
    model, fed = tiny_model(**SMALL_VOCABULARY, initializer_range=0.02), []
    model.get_input_embeddings().register_forward_pre_hook(lambda module, inputs: fed.append(inputs[0].shape[1]))
    batch = replies(cap=1)
    fill(model, batch)
    assert sum(fed) == sum(len(reply.prompt) for reply in batch) - 15 * 40 - 7 * 35 - 6 * 50
    fed.clear()
    assert max(map(len, fill(model, replies(cap=100)))) == 100
    assert len(fed) < 60


@pytest.mark.parametrize(("dtype", "prepacked"), [("bfloat16", True), ("bfloat16", False), ("float16", False)])
def test_half_precision_passes_the_self_check_and_gets_its_weights_back(dtype, prepacked, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", prepacked)
    model = tiny_model("qwen2", initializer_range=0.1).to(getattr(torch, dtype))
    switched, tokens = PackedModel(model), list(range(100, 132))
    expected = support.plain_logits(switched, tokens)
    with switched.switched_over():
        assert support.disagreement(switched, tokens, expected) is None
        assert "differ" in support.disagreement(switched, tokens[::-1], expected)
    assert torch.equal(support.plain_logits(switched, tokens), expected)


def test_rows_whose_rotary_scaling_would_change_are_left_out():
    config = tiny_model("phi3", original_max_position_embeddings=100, rope_parameters=LONGROPE).config
    assert [support.least_position(config, prompt, 20) for prompt in (80, 90, 101)] == [0, None, 100]
    dynamic = tiny_model(
        max_position_embeddings=100, rope_parameters={"rope_type": "dynamic", "factor": 2.0, "rope_theta": 1e4}
    )
    assert [support.least_position(dynamic.config, prompt, 20) for prompt in (80, 90)] == [0, None]
