"""A transformers model, switched over to packed steps for the length of a run."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import torch

from slender_tasks.decoding import attention
from slender_tasks.decoding.attention import Cache, Feed, Step

# oneDNN and PyTorch each keep a kernel for the last 1,024 shapes, at 0.7 MB apiece. A step has about twenty shapes,
# and few come again. Both read their setting on first use.
_KERNELS_KEPT = {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "96", "LRU_CACHE_CAPACITY": "48"}


class PackedModel:
    """`least_position` makes every step reach that far, for rotary scaling that goes by a pass's longest sequence."""

    def __init__(self, model: Any, least_position: int = 0) -> None:
        for name, count in _KERNELS_KEPT.items():
            os.environ.setdefault(name, count)
        self.model = model
        self.least_position = least_position
        self.config = config = model.config.get_text_config()
        self.like = model.get_input_embeddings().weight
        self.on_cpu = self.like.device.type == "cpu"
        head_size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        self._cache_shape = (config.num_hidden_layers, config.num_key_value_heads, head_size)
        self.bytes_per_slot = 2 * self.like.element_size() * torch.Size(self._cache_shape).numel()
        # A block of scores should stay in the processor's cache; on a GPU only memory limits it.
        self._most_scores = (2**21 if self.on_cpu else 2**28) // config.num_attention_heads

    def new_cache(self, slots: int) -> Cache:
        with torch.inference_mode():
            return Cache(*self._cache_shape, slots + 1, self.like)

    @torch.inference_mode()
    def logits(self, feeds: Sequence[Feed], cache: Cache) -> torch.Tensor:
        """Cache the fed tokens, and return a row of logits for each wanted one."""
        spare = cache.take(1)
        step = Step([*feeds, Feed(None, [0], spare, 0)] if self.least_position else feeds, cache, self._most_scores)
        cache.give_back(spare)
        if self.least_position:
            step.positions[-1] = self.least_position
        inputs = {"input_ids": step.tokens[None], "position_ids": step.positions[None], "logits_to_keep": step.wanted}
        return self.model(**inputs, use_cache=False, packed_step=step).logits[0]

    @contextmanager
    def switched_over(self) -> Iterator[None]:
        with ExitStack() as restore:
            restore.callback(setattr, self.config, "_attn_implementation", self.config._attn_implementation)
            self.config._attn_implementation = attention.NAME
            if self.on_cpu:
                # Once glibc has freed a block this large, it keeps smaller ones for reuse instead of unmapping them.
                torch.empty(31 << 20, dtype=torch.uint8)
            for layer in self.model.modules() if _can_pack_weights(self.like) else ():
                if type(layer) is torch.nn.Linear and layer.weight.dtype == self.like.dtype:
                    restore.enter_context(_packed_weights(layer, tied=layer.weight is self.like))
            yield


def _can_pack_weights(weight: torch.Tensor) -> bool:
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
def _packed_weights(layer: torch.nn.Linear, tied: bool) -> Iterator[None]:
    """Hold a layer's weights in oneDNN's own layout, which it would else make anew at each call."""
    # The plain weights make way, unless that frees nothing: the embedding has them too, or they are a mapped file.
    make_way = not tied and layer.weight.untyped_storage().resizable()
    packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.data, 256)
    try:
        vars(layer)["forward"] = lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, layer.bias, "none", [], "")
        if make_way:
            layer.weight.data = layer.weight.new_empty(0)
        yield
    finally:
        del vars(layer)["forward"]
        if make_way:
            layer.weight.data = packed.to_dense()
        packed = None
