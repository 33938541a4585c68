"""Every causal family of transformers either writes its own float32 answers in the packed loop, or is handed over."""

import random
import re
from pathlib import Path

import pytest
import torch
from families import FAMILIES, VOCABULARY, tiny_member

from slender_tasks.decoding import packed, support
from slender_tasks.decoding.probing import Unsupported
from slender_tasks.decoding.replies import Reply, Vocabulary

DOCS = (Path(__file__).parents[2] / "docs/architectures.md").read_text(encoding="utf-8")
PACKED, HANDED_OVER = (
    re.findall(r"`([\w-]+)`", part) for part in re.split(r"(?m)^## (?:Packed|Handed over).*", DOCS)[1:]
)


def replies():
    generator = random.Random(0)
    prefix = generator.choices(range(3, VOCABULARY), k=40)
    prompts = (prefix + generator.choices(range(3, VOCABULARY), k=length) for length in (3, 30, 50))
    return [Reply(Vocabulary(None, [2]), prompt, 8) for prompt in prompts]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_is_packed_exactly_or_handed_over_as_the_docs_say(family):
    model, batch = tiny_member(family), replies()
    try:
        with support.checked(model, range(3, 19), reach=98) as packed_model:
            list(packed.generate(packed_model, batch))
    except Unsupported:
        assert family in HANDED_OVER
        return
    assert family in PACKED
    for reply in batch:
        own = model.generate(torch.tensor([reply.prompt]), max_new_tokens=reply.cap, do_sample=False)
        assert reply.tokens == own[0, len(reply.prompt) :].tolist()


def test_the_docs_count_both():
    assert sorted(PACKED + HANDED_OVER) == FAMILIES
    assert re.findall(r"(?m)^## (?:Packed|Handed over): (\d+)", DOCS) == [str(len(PACKED)), str(len(HANDED_OVER))]
