"""Prompts to tokens. Most of a prompt is turns that all prompts share, and those are encoded once."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

_TEXTS_AT_ONCE = 256


def encode_all(tokenizer: Any, prompts: Sequence[str]) -> list[list[int]]:
    """What the tokenizer gives for each prompt. It never merges across a special token, so prompts are cut there."""
    if not prompts:
        return []
    added = getattr(tokenizer, "added_tokens_decoder", {}).values()
    marks = [re.escape(token.content) for token in added if token.special and token.content in prompts[0]]
    if marks:
        cut = re.compile(f"(?!^)(?={'|'.join(marks)})")
        parts = [cut.split(prompt) for prompt in prompts]
        heads = _encode_distinct(tokenizer, [own[0] for own in parts], specials=True)
        rest = _encode_distinct(tokenizer, [part for own in parts for part in own[1:]], specials=False)
        encoded = [list(chain(heads[own[0]], *(rest[part] for part in own[1:]))) for own in parts]
        # Some tokenizers close a text with a token, or strip the space before a special one.
        if encoded[0] == tokenizer.encode(prompts[0], verbose=False):
            return encoded
    whole = _encode_distinct(tokenizer, prompts, specials=True)
    return [whole[prompt] for prompt in prompts]


def _encode_distinct(tokenizer: Any, texts: Sequence[str], specials: bool) -> dict[str, list[int]]:
    distinct = list(dict.fromkeys(texts))
    encoded: dict[str, list[int]] = {}
    for start in range(0, len(distinct), _TEXTS_AT_ONCE):
        batch = distinct[start : start + _TEXTS_AT_ONCE]
        tokens = tokenizer(batch, add_special_tokens=specials, return_attention_mask=False, verbose=False).input_ids
        encoded.update(zip(batch, tokens, strict=True))
    return encoded
