"""Faster ways through a model's linear layers on a CPU, for the length of a run."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch

from slender_tasks.decoding import kernels

# oneDNN and PyTorch each keep a kernel for the last 1,024 shapes, at 0.7 MB apiece. A step has about twenty shapes,
# and few come again. Both read their setting on first use.
_KERNELS_KEPT = {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "96", "LRU_CACHE_CAPACITY": "48"}


def bound_onednn_caches() -> None:
    for name, count in _KERNELS_KEPT.items():
        os.environ.setdefault(name, count)


@contextmanager
def fastest_linears(model: Any, use_kernels: bool) -> Iterator[None]:
    embedding = model.get_input_embeddings().weight
    with ExitStack() as restore:
        for layer in filter(_is_plain, model.modules()):
            if use_kernels and layer.weight.dtype == torch.float32 and kernels.has_linear(layer.in_features):
                restore.enter_context(_by_kernel(layer))
            elif _can_pack(layer.weight):
                restore.enter_context(_packed_for_onednn(layer, tied=layer.weight is embedding))
        yield


def _is_plain(layer: Any) -> bool:
    """Offloading replaces a layer's `forward`, and `weights.compact` its weight."""
    return type(layer) is torch.nn.Linear and "forward" not in vars(layer) and type(layer.weight) is torch.nn.Parameter


@contextmanager
def _computed_by(layer: torch.nn.Linear, forward: Callable[[torch.Tensor], torch.Tensor]) -> Iterator[None]:
    vars(layer)["forward"] = forward
    try:
        yield
    finally:
        del vars(layer)["forward"]


def _by_kernel(layer: torch.nn.Linear) -> Any:
    from slender_tasks.decoding.kernels.linear import linear

    weights = layer.weight.detach().contiguous()
    return _computed_by(
        layer, lambda x: linear(x, weights) if layer.bias is None else linear(x, weights).add_(layer.bias)
    )


def _can_pack(weight: torch.Tensor) -> bool:
    """The operators are private to PyTorch, so their absence only costs speed."""
    operators = ("_is_mkldnn_bf16_supported", "_reorder_linear_weight", "_linear_pointwise")
    return bool(
        (weight.device.type, weight.dtype) == ("cpu", torch.bfloat16)
        and torch.backends.mkldnn.is_available()
        and torch.backends.mkldnn.enabled
        and all(hasattr(torch.ops.mkldnn, operator) for operator in operators)
        and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )


@contextmanager
def _packed_for_onednn(layer: torch.nn.Linear, tied: bool) -> Iterator[None]:
    """Hold a layer's weights in oneDNN's own layout, which it would else make anew at each call."""
    # The plain weights make way, unless that frees nothing: the embedding has them too, or they are a mapped file.
    make_way = not tied and layer.weight.untyped_storage().resizable()
    packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.data, 256)
    try:
        if make_way:
            layer.weight.data = layer.weight.new_empty(0)
        with _computed_by(layer, lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, layer.bias, "none", [], "")):
            yield
    finally:
        if make_way:
            layer.weight.data = packed.to_dense()
        packed = None
