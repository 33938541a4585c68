"""The precision that a model loads in, and the checkpoints that do not load."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import transformers
from small_models import evaluate, on, saved, texts, tiny_model, tokenizer

import slender_tasks
from slender_tasks.backends.loading import ModelSpec
from slender_tasks.backends.registry import backend_of
from slender_tasks.errors import SlenderError

SHORT = {"gen_kwargs": {"max_gen_toks": 6}, "limit": 2}
GRID = {"datasets": "demo", "constraints": "grounded", "limit": 2}


@pytest.fixture
def checkpoint(tmp_path):
    return saved(tiny_model(initializer_range=0.05).bfloat16(), tmp_path / "model")


def saved_dtype(outcomes):
    return json.loads((Path(outcomes[0]["folders"][0]) / "result.json").read_text())["model"]["dtype"]


@pytest.mark.skipif(not torch.cpu._is_avx2_supported(), reason="the settings are for x86")
def test_a_processor_held_to_avx2_chooses_float32():
    held = {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
    program = "from slender_tasks.decoding.precision import fastest_dtype; print(fastest_dtype())"
    assert subprocess.check_output([sys.executable, "-c", program], env=os.environ | held).strip() == b"torch.float32"


@pytest.mark.parametrize("backend", ["slender", "hf"])
@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_run_takes_the_faster_precision_says_so_and_saves_it(backend, dtype, checkpoint, processor, tmp_path, caplog):
    processor(dtype)
    assert saved_dtype(slender_tasks.run(tmp_path / "out", models=checkpoint, backend=backend, **GRID)) == dtype
    assert caplog.text.count(f"Computing in {dtype}") == 1


def test_each_precision_has_answers_of_its_own_and_extract_keeps_the_runs(checkpoint, processor, tmp_path, caplog):
    processor("bfloat16")
    for arguments in (None, "dtype=float32", "dtype=int8"):
        assert slender_tasks.run(tmp_path / "out", models=checkpoint, model_args=arguments, **GRID)[0]["reused"] == 0
    processor("float32")
    for arguments in (None, "dtype=auto", "dtype=int8"):
        assert slender_tasks.run(tmp_path / "out", models=checkpoint, model_args=arguments, **GRID)[0]["reused"] == 2
    for dtype in ("bfloat16", "float32", "int8"):
        assert next(slender_tasks.extract(["Lima"], from_run=tmp_path / "out", system=f"model:{dtype}"))["well_formed"]
    assert "slower code" not in caplog.text


@pytest.mark.parametrize(
    ("fastest", "dtype", "lines"), [("float32", "auto", 1), ("float32", "float32", 0), ("bfloat16", "auto", 0)]
)
def test_bare_hf_says_what_to_add(fastest, dtype, lines, checkpoint, processor, caplog):
    processor(fastest)
    evaluate(on("hf", checkpoint, device="cpu", dtype=dtype), "slender_demo", "slender_demo_json", **SHORT)
    assert caplog.text.count("Add dtype=float32 to --model_args") == lines


@pytest.mark.parametrize("backend", ["slender", "hf"])
@pytest.mark.parametrize("architecture", ["llama", "gemma2"])
def test_a_model_too_large_for_float32_gives_the_same_answers(backend, architecture, monkeypatch, tmp_path):
    model = ModelSpec(model=saved(tiny_model(architecture, hidden_size=48).bfloat16(), tmp_path), backend=backend)
    wide = model.load().lm
    with monkeypatch.context() as short:
        short.setattr("slender_tasks.decoding.memory.free_bytes", lambda device: 3 * wide.model.num_parameters())
        narrow = model.load().lm
    assert narrow.model.lm_head.weight.stored.dtype == torch.bfloat16
    assert backend_of(narrow).identity == backend_of(wide).identity
    tokens = torch.arange(5, 25)[None]
    torch.testing.assert_close(narrow.model(tokens).logits, wide.model(tokens).logits, atol=1e-3, rtol=1e-4)
    found, expected = (texts(evaluate(lm, "slender_demo", **SHORT), "slender_demo") for lm in (narrow, wide))
    assert found == expected


def test_int8_runs_a_model_with_an_encoder_in_hfs_code(tmp_path):
    sizes = {"d_model": 16, "d_ff": 16, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 2, "eos_token_id": 2}
    model = transformers.T5ForConditionalGeneration(transformers.T5Config(vocab_size=len(tokenizer()), **sizes))
    lm, task = on("slender", saved(model, tmp_path), dtype="int8"), "slender_demo_csv_constrained"
    assert evaluate(lm, task, limit=1)["results"][task]["well_formed,strict"] == 1
    assert lm.model.lm_head.weight.stored.dtype == torch.int8


def test_a_mistyped_dtype_gets_a_suggestion(checkpoint):
    with pytest.raises(SlenderError, match="Did you mean 'bfloat16'"):
        on("slender", checkpoint, dtype="bfloat61")


def test_a_quantised_checkpoint_is_not_quantised_again(checkpoint):
    config = Path(checkpoint) / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"quantization_config": {"quant_method": "fp8"}}))
    with pytest.raises(SlenderError, match="quantised already"):
        on("slender", checkpoint, dtype="int8")


@pytest.mark.parametrize("backend", ["slender", "hf"])
@pytest.mark.parametrize(
    "kind",
    ["BertForTokenClassification", "BertForMaskedLM", "BertModel", "LlamaForSequenceClassification", "LlamaModel"],
)
def test_a_checkpoint_that_generates_no_text_is_refused(kind, backend, tmp_path):
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    kind = getattr(transformers, kind)
    folder = saved(kind(kind.config_class(vocab_size=len(tokenizer()), **sizes)), tmp_path)
    with pytest.raises(SlenderError, match=f"is a {kind.__name__}, which does not generate text"):
        evaluate(on(backend, folder, device="cpu"), "slender_demo", **SHORT)


def test_a_decoder_saved_without_its_tied_output_layer_runs(tmp_path):
    folder = saved(tiny_model(tie_word_embeddings=True).model, tmp_path)
    assert len(texts(evaluate(on("slender", folder), "slender_demo", **SHORT), "slender_demo")) == 2
