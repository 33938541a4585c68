"""Finds out how a model attends at any length, from two passes over four tokens with its attention taken out.

Comparing logits would need a text as long as the longest row to meet a window, a chunk or a scale that sets in late.
"""

from collections.abc import Callable
from functools import cache
from inspect import signature
from typing import Any, NamedTuple

import torch
from transformers import DynamicCache, LlamaModel

from slender_tasks.decoding.plugging import attending_by

_KNOWN_TENSORS = ("position_ids", "s_aux")
# transformers renamed it after 5.19, and a model ignores the name that it does not know.
_CACHE_ARGUMENT = "cache" if "cache" in signature(LlamaModel.forward).parameters else "past_key_values"
_MASK_ROWS_AT_ONCE = 512


class Unsupported(Exception):
    """Why a model must go to transformers' own generation."""


class Layer(NamedTuple):
    """`starts` holds the first position that each position sees, and is None where all see the whole past."""

    heads: int
    size: int
    starts: torch.Tensor | None


class _Call(NamedTuple):
    """`states` are the queries, keys and values of the two middle tokens."""

    states: list[torch.Tensor]
    mask_rule: Any
    cache_window: int | None


class _LongCache(DynamicCache):
    """Claims to hold many tokens, and notes how many the layer at hand would keep."""

    def __init__(self, config: Any, length: int) -> None:
        super().__init__(config=config)
        self.length, self.window = length, None

    def get_seq_length(self, layer_idx: int = 0) -> int:
        return self.length

    def update(self, keys: torch.Tensor, values: torch.Tensor, layer_idx: int, *_: Any, **__: Any) -> Any:
        self.window = getattr(self.layers[layer_idx], "sliding_window", None)
        return keys, values


def probe(model: Any, reach: int, least_position: int, longest_step: int) -> list[Layer]:
    """The attention layers, for positions under `reach`. Raises unless packing leaves each token's result as it is."""
    # The two middle tokens stay, while all that packing changes around them does.
    packed = _trace(model, [0, 4, 5, 1], reach - 1, None)
    alone = _trace(model, [2, 4, 5, 3], max(3, least_position), _LongCache(model.config, max(reach, longest_step)))
    for one, other in zip(packed, alone, strict=True):
        for found, expected in zip(one.states, other.states, strict=True):
            if (found - expected).norm() > 0.02 * expected.norm():
                raise Unsupported("a token's state depends on more than its own position")
    starts = cache(lambda rule, window: _starts(rule, window, reach, model.device))
    return [
        Layer(keys.shape[1], max(keys.shape[3], values.shape[3]), starts(mask_rule, cache_window))
        for (_, keys, values), mask_rule, cache_window in alone
    ]


def _trace(model: Any, tokens: list[int], last_position: int, long_cache: _LongCache | None) -> list[_Call]:
    """The outer tokens are NaN, which shows in the others however weakly a convolution or a recurrence mixes it in."""
    calls = []

    def record(
        query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, attention_mask: Any, **settings: Any
    ) -> Any:
        extras = [name for name, one in settings.items() if torch.is_tensor(one) and name not in _KNOWN_TENSORS]
        if extras or not callable(attention_mask):
            raise Unsupported(f"its attention takes {extras[0] if extras else 'a mask of its own'}")
        if not query.shape[::2] == key.shape[::2] == (1, len(tokens)):
            raise Unsupported("its attention has keys beside the tokens' own")
        middles = [states[:, :, 1:3].float() for states in (query, key, value)]
        calls.append(_Call(middles, attention_mask, None if long_cache is None else long_cache.window))
        return value.new_zeros(1, len(tokens), query.shape[1], value.shape[3])

    def poison(module: Any, inputs: Any, states: torch.Tensor) -> torch.Tensor:
        return states.index_fill(-2, torch.tensor([0, 3], device=states.device), torch.nan)

    ids, positions = torch.tensor([[tokens], [[0, 1, 2, last_position]]], device=model.device)
    caching = {"use_cache": False} if long_cache is None else {"use_cache": True, _CACHE_ARGUMENT: long_cache}
    with attending_by(model, record, mask_rules=True), model.get_input_embeddings().register_forward_hook(poison):
        logits = model(input_ids=ids, position_ids=positions, **caching).logits
    if not calls:
        raise Unsupported("it has no attention that transformers lets a program replace")
    if any(states.isnan().any() for states in (logits[0, 1:3], *(one for call in calls for one in call.states))):
        raise Unsupported("it also mixes tokens outside its attention")
    return calls


def _starts(
    rule: Callable[..., torch.Tensor], cache_window: int | None, reach: int, device: Any
) -> torch.Tensor | None:
    positions = torch.arange(reach, device=device)
    found = []
    for queries in positions[:, None].split(_MASK_ROWS_AT_ONCE):
        visible = rule(positions[0], positions[0], queries, positions[None])
        found.append(queries + 1 - visible.sum(1, keepdim=True))
        if not torch.equal(visible, (positions >= found[-1]) & (positions <= queries)):
            raise Unsupported("its mask is not one run of tokens up to each token")
    starts = torch.cat(found).flatten()
    if cache_window and (positions - starts).max() >= cache_window:
        raise Unsupported("its cache drops keys that its mask shows")
    return starts if starts.any() else None
