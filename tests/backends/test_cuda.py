"""What only a GPU can show. The models are tiny and random, so nothing but a tokenizer is downloaded."""

import pytest
import torch
from small_models import evaluate, on, texts, tiny_model

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@pytest.mark.parametrize("variant", ["", "_grounded", "_json_constrained", "_csv_constrained"])
def test_the_packed_loop_gives_the_answers_of_hf(variant):
    task, settings = f"slender_demo{variant}", {"limit": 8, "num_fewshot": 2, "gen_kwargs": {"max_gen_toks": 40}}
    ours, theirs = (on(backend, tiny_model().cuda()) for backend in ("slender", "hf"))
    assert texts(evaluate(ours, task, **settings), task) == texts(evaluate(theirs, task, **settings), task)
    assert ours.slender_backend.packed_replies == 8


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_half_precision_stays_in_the_packed_loop(dtype):
    lm = on("slender", tiny_model(initializer_range=0.1).to("cuda", dtype))
    evaluate(lm, "slender_demo_grounded", limit=8)
    assert lm.slender_backend.packed_replies == 8
