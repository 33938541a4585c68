import random

import pytest
import torch
from small_models import tiny_model, tokenizer

from slender_tasks.decoding import forward, packed, support
from slender_tasks.decoding.probing import Unsupported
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
    "cohere": ("cohere", {}),
    "cohere2": ("cohere2", {"sliding_window": 50, "layer_types": BOTH_KINDS}),
    "sinks": ("gpt_oss", {"sliding_window": 20, "num_local_experts": 4, "num_experts_per_tok": 2}),
    "chunks": ("llama4_text", {"attention_chunk_size": 37, "intermediate_size_mlp": 48, "num_local_experts": 2}),
}
BOTH_PATHS = pytest.mark.parametrize("use_kernels", [False, True], ids=["plain", "kernels"])


def replies(cap=12):
    """Two families of prompts under one root, and a stranger. A small vocabulary makes drafts come true."""
    generator = random.Random(0)

    def tokens(count):
        return [generator.randrange(3, 12) for _ in range(count)]

    root, branches = tokens(40), [tokens(35), tokens(50)]
    prompts = [root + branch + tokens(generator.randrange(1, 30)) for branch in branches for _ in range(7)]
    prompts += [root + tokens(3), prompts[0], tokens(45)]
    return [Reply(Vocabulary(tokenizer(), [2]), prompt, cap, copy_source=prompt[-20:]) for prompt in prompts]


def plain(model, reply):
    output = model.generate(
        torch.tensor([reply.prompt], device=model.device), max_new_tokens=reply.cap, do_sample=False
    )
    return output[0, len(reply.prompt) :].tolist()


def checked(model, reach=400, **settings):
    return support.checked(model, [3 + place * 7 % 9 for place in range(16)], reach, **settings)


def fill(model, batch, use_kernels=False, hook=lambda module, inputs: None):
    position = support.least_position(model.config, len(batch[0].prompt), batch[0].cap)
    with (
        checked(model, least_position=position, use_kernels=use_kernels) as packed_model,
        model.get_input_embeddings().register_forward_pre_hook(hook),
    ):
        assert len(list(packed.generate(packed_model, batch))) == len(batch)
    return [reply.tokens for reply in batch]


@BOTH_PATHS
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_replies_equal_transformers_own(name, use_kernels):
    architecture, settings = ARCHITECTURES[name]
    model = tiny_model(architecture, **SMALL_VOCABULARY, **settings)
    assert fill(model, replies(), use_kernels) == [plain(model, reply) for reply in replies()]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_replies_equal_transformers_own_on_a_gpu(name):
    architecture, settings = ARCHITECTURES[name]
    model = tiny_model(architecture, **SMALL_VOCABULARY, **settings).cuda()
    assert fill(model, replies()) == [plain(model, reply) for reply in replies()]


@BOTH_PATHS
@pytest.mark.parametrize("name", ["llama", "mistral"])
def test_scores_beyond_the_range_of_exp_give_the_same_replies(name, use_kernels):
    architecture, settings = ARCHITECTURES[name]
    model = tiny_model(architecture, **SMALL_VOCABULARY, **settings)
    model.model.layers[0].self_attn.q_proj.weight.data *= 100
    assert fill(model, replies(), use_kernels) == [plain(model, reply) for reply in replies()]


@pytest.mark.parametrize(("step", "slots"), [(16, 10**6), (512, 1), (64, 300)])
def test_replies_do_not_depend_on_the_step_or_the_cache(step, slots, monkeypatch):
    model = tiny_model(**SMALL_VOCABULARY)
    expected = fill(model, replies())
    monkeypatch.setattr(forward, "_CPU_STEP", step)
    monkeypatch.setattr(packed, "_affordable_slots", lambda model: slots)
    assert fill(model, replies()) == expected


def test_running_out_of_memory_shrinks_the_batch_and_carries_on(caplog):
    model = tiny_model(**SMALL_VOCABULARY)
    expected, calls = fill(model, replies()), []

    def scarce(module, inputs):
        calls.append(inputs[0].shape[1])
        if len(calls) > 4 and calls[-1] > 16:
            raise torch.OutOfMemoryError

    assert fill(model, replies(), hook=scarce) == expected
    assert "Out of memory" in caplog.text


def test_a_shared_prefix_is_read_once_and_drafts_save_steps():
    model, fed = tiny_model(**SMALL_VOCABULARY, initializer_range=0.02), []

    def count(module, inputs):
        fed.append(inputs[0].shape[1])

    fill(model, batch := replies(cap=1), hook=count)
    assert sum(fed) == sum(len(reply.prompt) for reply in batch) - 15 * 40 - 7 * 35 - 6 * 50
    fed.clear()
    assert max(map(len, fill(model, replies(cap=100), hook=count))) == 100
    assert len(fed) < 60


@pytest.mark.parametrize(("dtype", "prepacked"), [("bfloat16", True), ("bfloat16", False), ("float16", False)])
def test_half_precision_passes_the_self_check_and_gets_its_weights_back(dtype, prepacked, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", prepacked)
    model = tiny_model("qwen2", initializer_range=0.1).to(getattr(torch, dtype))
    before = {name: weight.clone() for name, weight in model.state_dict().items()}
    assert len(fill(model, replies())) == len(replies())
    assert all(torch.equal(weight, before[name]) for name, weight in model.state_dict().items())


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_the_self_check_finds_mixing_too_weak_to_show_in_the_logits(dtype):
    model = tiny_model().to(dtype)
    model.model.norm.register_forward_hook(lambda module, inputs, states: states + 1e-9 * states.cumsum(1))
    with pytest.raises(Unsupported, match="mixes tokens outside"), checked(model):
        pass


def test_the_self_check_finds_a_scale_that_sets_in_late_and_ignores_the_given_positions():
    model = tiny_model("llama4_text", floor_scale=1000, no_rope_layers=[1, 0], **ARCHITECTURES["chunks"][1])
    with checked(model, reach=900):
        pass
    with pytest.raises(Unsupported, match="more than its own position"), checked(model, reach=1100):
        pass


def test_the_self_check_finds_a_window_that_only_the_cache_has():
    model = tiny_model(sliding_window=100)
    with checked(model, reach=100):
        pass
    with pytest.raises(Unsupported, match="cache drops keys"), checked(model, reach=101):
        pass


def test_the_self_check_finds_a_mask_with_late_holes(monkeypatch):
    def every_other_beyond_100(batch, head, query, key):
        return (key <= query) & ((query - key < 100) | (key % 2 == 0))

    monkeypatch.setattr("transformers.masking_utils.causal_mask_function", every_other_beyond_100)
    with pytest.raises(Unsupported, match="not one run"), checked(tiny_model()):
        pass


def test_the_self_check_finds_wrong_arithmetic(monkeypatch):
    monkeypatch.setattr(torch, "bmm", lambda left, right: 1.1 * (left @ right))
    with pytest.raises(Unsupported, match="differ from the plain"), checked(tiny_model()):
        pass


def test_kernels_that_fail_the_self_check_give_way_to_plain_pytorch(monkeypatch, caplog):
    model = tiny_model(**SMALL_VOCABULARY)
    monkeypatch.setattr("slender_tasks.decoding.kernels.attention._run", lambda *arguments: None)
    assert fill(model, replies(), use_kernels=True) == fill(model, replies())
    assert "without the compiled kernels" in caplog.text


def test_a_device_that_lacks_an_operation_fails_the_self_check():
    with pytest.raises(Unsupported, match="self-check failed"), checked(tiny_model().to("meta")):
        pass


@pytest.mark.parametrize("longest", [10, 60, 200])
def test_progress_starts_with_the_first_layers_and_foretells_the_work_within_a_factor_of_two(longest):
    generator, fed, heard = random.Random(0), [], []

    class Ending(Reply):
        def append(self, token):
            super().append(2 if len(self.tokens) == len(self.prompt) ** 2 % longest else generator.randrange(3, 12))

    prompts = [[3] * 300 + generator.choices(range(3, 12), k=generator.randrange(40, 130)) for _ in range(120)]
    batch = [Ending(Vocabulary(tokenizer(), [2]), prompt, 256) for prompt in prompts]
    model = tiny_model(**SMALL_VOCABULARY)
    with checked(model, reach=700) as packed_model:
        model.get_input_embeddings().register_forward_pre_hook(lambda module, inputs: fed.append(inputs[0].shape[1]))
        list(packed.generate(packed_model, batch, lambda share: heard.append((sum(fed[:-1]), share))))
    assert heard[1][0] == 0 < heard[1][1]
    assert all(0.5 < done / share / sum(fed) < 2 for done, share in heard[2::2])


def test_rows_whose_rotary_scaling_would_change_are_left_out():
    config = tiny_model("phi3", original_max_position_embeddings=100, rope_parameters=LONGROPE).config
    assert [support.least_position(config, prompt, 20) for prompt in (80, 90, 101)] == [0, None, 100]
    dynamic = tiny_model(
        max_position_embeddings=100, rope_parameters={"rope_type": "dynamic", "factor": 2.0, "rope_theta": 1e4}
    )
    assert [support.least_position(dynamic.config, prompt, 20) for prompt in (80, 90)] == [0, None]
