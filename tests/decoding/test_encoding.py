import copy

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from small_models import tokenizer

from slender_tasks.decoding.encoding import encode_all


@pytest.fixture(scope="module", params=["$A", "<|im_start|> $A", "$A <|im_end|>"])
def wrapping(request):
    changed, specials = copy.deepcopy(tokenizer()), [("<|im_start|>", 1), ("<|im_end|>", 2)]
    changed.backend_tokenizer.post_processor = tokenizers.processors.TemplateProcessing(request.param, None, specials)
    return changed


@given(st.lists(st.text(" \nab東"), min_size=1, max_size=4))
def test_prompts_encode_as_they_would_alone(wrapping, texts):
    prompts = [f"<|im_start|>user\nShared <|im_end|>\n<|im_start|>{text}<|im_end|>{text}" for text in texts]
    assert encode_all(wrapping, prompts) == wrapping(prompts).input_ids
    assert encode_all(wrapping, texts) == wrapping(texts).input_ids
