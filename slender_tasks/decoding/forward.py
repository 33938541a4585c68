"""A transformers model that takes packed steps, in its own code but for the attention."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch

from slender_tasks.decoding import kernels
from slender_tasks.decoding.attention import PlainAttention
from slender_tasks.decoding.linears import fastest_linears
from slender_tasks.decoding.plugging import attending_by
from slender_tasks.decoding.probing import probe
from slender_tasks.decoding.progress import OnProgress, ignore_progress
from slender_tasks.decoding.steps import Cache, Feed, Step

# Tokens in a step. The kernels reach their rate with fewer than PyTorch does.
_KERNEL_STEP, _CPU_STEP, _GPU_STEP = 256, 512, 4096


class PackedModel:
    """For rows of up to `reach` tokens. `use_kernels` chooses the compiled CPU kernels, where they serve.

    `least_position` makes every step reach that far, for rotary scaling that goes by a pass's longest sequence.
    """

    @torch.inference_mode()
    def __init__(self, model: Any, reach: int, least_position: int = 0, *, use_kernels: bool = False) -> None:
        self.model = model
        self.reach, self.least_position = reach, least_position
        self.device, self.dtype = model.device, model.get_input_embeddings().weight.dtype
        self.on_cpu = self.device.type == "cpu"
        self.use_kernels = use_kernels and self.on_cpu and self.dtype == torch.float32
        self.step_tokens = _KERNEL_STEP if self.use_kernels else _CPU_STEP if self.on_cpu else _GPU_STEP
        self.layers = probe(model, max(reach, least_position + 1), least_position, self.step_tokens)
        self.bytes_per_slot = 2 * self.dtype.itemsize * sum(layer.heads * layer.size for layer in self.layers)

    @torch.inference_mode()
    def new_cache(self, slots: int) -> Cache:
        return Cache([(layer.heads, layer.size) for layer in self.layers], slots + 1, self.dtype, self.device)

    @torch.inference_mode()
    def logits(self, feeds: Sequence[Feed], cache: Cache, on_progress: OnProgress = ignore_progress) -> torch.Tensor:
        """Cache the fed tokens, and return a row of logits for each wanted one."""
        spare = cache.take(1)
        feeds = [*feeds, Feed(None, [0], spare, 0)] if self.least_position else feeds
        step = Step(feeds, self.device)
        cache.give_back(spare[:])
        if self.least_position:
            step.positions[-1] = self.least_position
        attention = self._attention(step, feeds)
        # Layers of one kind share their starts, and so the masks that are made from them.
        starts = {id(one): one[step.positions] for *_, one in self.layers if one is not None}
        numbers = iter(range(len(self.layers)))

        def attend(*states: torch.Tensor, **settings: Any) -> torch.Tensor:
            on_progress((number := next(numbers)) / len(self.layers))
            visible = starts.get(id(self.layers[number].starts))
            return _attend(attention, step, cache.layers[number], visible, *states[:3], **settings)

        inputs = {"input_ids": step.tokens[None], "position_ids": step.positions[None], "logits_to_keep": step.wanted}
        with attending_by(self.model, attend):
            return self.model(**inputs, use_cache=False).logits[0]

    @contextmanager
    def tuned(self) -> Iterator[PackedModel]:
        """For the length of a run."""
        if self.on_cpu:
            # Once glibc has freed a block this large, it keeps smaller ones for reuse instead of unmapping them.
            torch.empty(31 << 20, dtype=torch.uint8)
        with kernels.decided(), fastest_linears(self.model, self.use_kernels):
            yield self

    def _attention(self, step: Step, feeds: Sequence[Feed]) -> Any:
        if not self.use_kernels:
            return PlainAttention(step, feeds)
        from slender_tasks.decoding.kernels.attention import KernelAttention

        return KernelAttention(step, feeds)


def _attend(
    attention: Any,
    step: Step,
    cached: torch.Tensor,
    starts: torch.Tensor | None,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    *,
    scaling: float | None = None,
    softcap: float | None = None,
    s_aux: torch.Tensor | None = None,
    **_: Any,
) -> torch.Tensor:
    """`s_aux` holds each head's sink: a score that takes a share of the softmax and gives no value."""

    def by_token(states: torch.Tensor) -> torch.Tensor:
        """Keys and values may differ in size, and the cache has one."""
        missing, turned = cached.shape[2] - states.shape[3], states[0].transpose(0, 1).to(cached.dtype)
        return torch.nn.functional.pad(turned, (0, missing)) if missing else turned

    cached.index_copy_(0, step.slots, torch.cat([by_token(key), by_token(value)], dim=1))
    output, log_sums = attention(by_token(query), cached, starts, scaling or query.shape[3] ** -0.5, softcap or 0.0)
    if s_aux is not None:
        output = output * (log_sums - s_aux.flatten()).sigmoid_().to(output.dtype)[..., None]
    return output[None, :, :, : value.shape[3]].contiguous()
