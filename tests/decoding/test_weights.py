import copy
import re

import pytest
import torch
from families import tiny_member
from small_models import real_model, tokenizer

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.decoding import kernels, matrices, weights

# Plain layers, transposed ones, a layer that multiplies by hand, experts both ways round, and weights used directly.
FAMILIES = ["llama", "gemma2", "gpt2", "falcon", "mixtral", "gpt_oss", "llama4_text", "deepseek_v3", "mamba", "bloom"]
TOKENS = torch.arange(3, 40)[None]


@pytest.fixture(params=["plain", "kernel", "vnni"])
def path(request, monkeypatch):
    if request.param == "kernel" and not torch.cpu._is_avx2_supported():
        pytest.skip("the linear kernel is for AVX2")
    monkeypatch.setattr(kernels, "repay", lambda operations: request.param == "kernel")
    monkeypatch.setattr(kernels, "has_linear", lambda width, **_: width % 16 == 0)
    monkeypatch.setattr(matrices, "_has_vnni", lambda: request.param == "vnni")


def compacted(model, int8):
    weights.compact(model := copy.deepcopy(model), int8=int8)
    return model


def narrowed(model, dtype):
    """As a checkpoint loads: its weights in 16 bits, and its rotary frequencies in 32."""
    for weight in model.parameters():
        weight.data = weight.data.to(dtype)
    return model


@torch.inference_mode()
@pytest.mark.parametrize("stored", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("family", FAMILIES)
def test_narrow_weights_give_float32s_logits_and_identity(family, stored, path):
    model = narrowed(tiny_member(family), stored)
    narrow, wide = compacted(model, int8=False), model.float()
    torch.testing.assert_close(narrow(TOKENS).logits, wide(TOKENS).logits, atol=2e-3, rtol=1e-3)
    assert (weights.precision_of(narrow), weights.fingerprint(narrow)) == ("float32", weights.fingerprint(wide))


@torch.inference_mode()
@pytest.mark.parametrize("family", FAMILIES)
def test_int8_quantises_nearly_every_weight_of_any_family_and_stays_close(family, path):
    model = tiny_member(family)
    for weight in model.parameters():
        weight.data /= 3 if weight.dim() > 1 else 1
    rounded, expected = compacted(model, int8=True), model(TOKENS).logits
    assert 0 < (rounded(TOKENS).logits - expected).norm(dim=-1).median() < 0.1 * expected.norm(dim=-1).median()
    left = sum(weight.numel() for name, weight in rounded.named_parameters() if not re.search("emb|w[pt]e", name))
    assert left < 0.2 * model.num_parameters() == 0.2 * rounded.num_parameters()


def test_a_step_may_want_no_logits(path):
    narrow = matrices.Observed(torch.ones(9, 32).bfloat16())
    assert [matrix.times(torch.ones(1, 0, 32)).shape for matrix in (narrow, narrow.quantized())] == [(1, 0, 9)] * 2


@torch.inference_mode()
def test_int8_keeps_a_real_models_predictions(path):
    text = " ".join(row.text for row in find_dataset("demo").rows("train"))
    tokens = torch.tensor([tokenizer().encode(text)[:128]])
    exact, rounded = (
        model(tokens).logits[0].log_softmax(-1) for model in (real_model(), compacted(real_model(), True))
    )
    assert (exact.exp() * (exact - rounded)).sum(-1).mean() < 0.02
