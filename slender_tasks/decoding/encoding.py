"""Prompts to tokens. Most of a prompt is turns that all prompts share, and those are encoded once."""

import re
from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

_TEXTS_AT_ONCE = 256


def is_mistral(tokenizer: Any) -> bool:
    """With `mistral_common` installed, Mistral's models get a tokenizer that has only a part of the usual interface."""
    return type(tokenizer).__name__ == "MistralCommonBackend"


def encode_all(tokenizer: Any, prompts: Sequence[str]) -> list[list[int]]:
    """What the tokenizer gives for each prompt. It never merges across a special token, so prompts are cut there."""
    if not prompts:
        return []
    added = () if is_mistral(tokenizer) else getattr(tokenizer, "added_tokens_decoder", {}).values()
    marks = [re.escape(token.content) for token in added if token.special and token.content in prompts[0]]
    if marks:
        cut = re.compile(f"(?!^)(?={'|'.join(marks)})")
        parts = [cut.split(prompt) for prompt in prompts]
        heads = encode_distinct(tokenizer, [own[0] for own in parts], specials=True)
        rest = iter(encode_distinct(tokenizer, [part for own in parts for part in own[1:]], specials=False))
        encoded = [list(chain(head, *islice(rest, len(own) - 1))) for head, own in zip(heads, parts, strict=True)]
        # Some tokenizers close a text with a token, or strip the space before a special one.
        if encoded[0] == tokenizer.encode(prompts[0], verbose=False):
            return encoded
    return encode_distinct(tokenizer, prompts, specials=True)


def encode_distinct(tokenizer: Any, texts: Sequence[str], specials: bool) -> list[list[int]]:
    """Each text's tokens. A text that comes again is not encoded again."""
    distinct = list(dict.fromkeys(texts))
    encoded: dict[str, list[int]] = {}
    for start in range(0, len(distinct), _TEXTS_AT_ONCE):
        batch = distinct[start : start + _TEXTS_AT_ONCE]
        tokens = tokenizer(batch, add_special_tokens=specials, return_attention_mask=False, verbose=False).input_ids
        encoded.update(zip(batch, tokens, strict=True))
    return [encoded[text] for text in texts]
