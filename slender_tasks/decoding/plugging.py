"""Puts a function in the place of a transformers model's attention, and leaves the rest of its code as it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface

# Under the first name a model builds no mask. Under the second, its mask is the rule that it would be built from.
_UNMASKED, _RULED = "slender_packed", "slender_probe"

# Not every model passes its keyword arguments on to its attention.
_attend: ContextVar[Callable[..., torch.Tensor]] = ContextVar("attend")


@contextmanager
def attending_by(model: Any, attend: Callable[..., torch.Tensor], *, mask_rules: bool = False) -> Iterator[None]:
    """`attend` takes the queries, keys, values and mask, and the model's settings by name."""
    config = model.config.get_text_config()
    own, entry = config._attn_implementation, _attend.set(attend)
    config._attn_implementation = _RULED if mask_rules else _UNMASKED
    try:
        yield
    finally:
        config._attn_implementation = own
        _attend.reset(entry)


def _attention(module: Any, *arguments: Any, **settings: Any) -> tuple[torch.Tensor, None]:
    return _attend.get()(*arguments, **settings), None


AttentionInterface.register(_UNMASKED, _attention)
AttentionInterface.register(_RULED, _attention)
AttentionMaskInterface.register(_RULED, lambda *, mask_function, **_: mask_function)
