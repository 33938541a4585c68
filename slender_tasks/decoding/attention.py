"""Attention for a packed step, in plain PyTorch: on any device, and in any precision.

A token attends to its row's own tokens and to the shared prefix apart, so that the prefix is one matrix product
for all rows (Juravsky and others, 2024, "Hydragen"). The two are merged by their log-sum-exps.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from slender_tasks.decoding.steps import Feed, Step

# In scores computed: what the calls for one more band cost, and what fetching one key does.
_CPU_BAND_COST, _GPU_BAND_COST, _KEY_COST = 12_000, 1_000_000, 6
# A block of scores should stay in the processor's cache; on a GPU only memory limits it.
_CPU_SCORES, _GPU_SCORES = 2**21, 2**28
# Well inside what bfloat16 and float32 hold, e to the power of 87 either way.
_SAFE_EXPONENT = 70


class _Band(NamedTuple):
    """Rows of like size, padded to one shape: each row's tokens, its slots, and the positions of those."""

    tokens: torch.Tensor
    slots: torch.Tensor
    positions: torch.Tensor


class PlainAttention:
    """One step's attention. What it works out for one layer, it keeps for those of the same kind."""

    def __init__(self, step: Step, feeds: Sequence[Feed]) -> None:
        self.step, self.on_cpu = step, step.device.type == "cpu"
        self.bands, self.unpad = self._bands(feeds)
        self.shared = [(step.tensor(prefix.all_slots), tokens) for prefix, tokens in step.shared]
        self._masks: dict[tuple[int, int, int], torch.Tensor] = {}
        self._indices: dict[tuple[int, int], torch.Tensor] = {}

    def __call__(
        self, queries: torch.Tensor, cached: torch.Tensor, starts: torch.Tensor | None, scaling: float, softcap: float
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The output and the log-sum-exp of each token and query head. `starts` are the first positions in view."""
        heads, size = cached.shape[1] // 2, cached.shape[2]
        group = queries.shape[1] // heads
        # The queries that share a key head go side by side: (head, token, group, size).
        grouped = queries.new_empty(heads, len(queries), group, size)
        torch.mul(queries.unflatten(1, (heads, group)).transpose(0, 1), scaling, out=grouped)

        def score(some_queries: torch.Tensor, keys: torch.Tensor) -> torch.Tensor:
            scores = torch.bmm(some_queries, keys.mT)
            return scores.div_(softcap).tanh_().mul_(softcap) if softcap else scores

        parts = []
        for band in self.bands:
            rows, length = band.slots.shape
            keys, values = self._gather(cached, band.slots).view(2, heads * rows, length, size)
            scores = score(grouped.index_select(1, band.tokens.flatten()).view(heads * rows, -1, size), keys)
            scores.view(heads, rows, -1, length).add_(self._mask(band, starts, group, scores.dtype))
            parts.append([part.view(heads, -1, group, part.shape[-1]) for part in _weigh(scores, values)])
        output, log_sums = (torch.cat(same, dim=1).index_select(1, self.unpad) for same in zip(*parts, strict=True))

        for slots, tokens in self.shared:
            keys, values = self._gather(cached, slots).view(2, heads, -1, size)
            count = max(32, (_CPU_SCORES if self.on_cpu else _GPU_SCORES) // (len(slots) * heads * group))
            for run in (slice(first, min(first + count, tokens.stop)) for first in tokens[::count]):
                scores = score(grouped[:, run].flatten(1, 2), keys)
                if starts is not None:
                    hidden = torch.arange(len(slots), device=scores.device) < starts[run, None, None]
                    # A window may hide the whole prefix, and the softmax of nothing but minus infinity is NaN.
                    scores.view(heads, -1, group, len(slots)).masked_fill_(hidden, torch.finfo(scores.dtype).min)
                shared, shared_log_sums = _weigh(scores, values)
                own_log_sums = log_sums[:, run].flatten(1, 2)
                share = (shared_log_sums - own_log_sums).sigmoid_()
                output[:, run].flatten(1, 2).lerp_(shared, share.to(shared.dtype))
                own_log_sums.copy_(own_log_sums.logaddexp(shared_log_sums))
        return output.transpose(0, 1).flatten(1, 2), log_sums.transpose(0, 1).flatten(1)

    def _gather(self, cached: torch.Tensor, slots: torch.Tensor) -> torch.Tensor:
        """These slots head by head, keys and then values, in the shape that `bmm` wants."""
        heads = cached.shape[1]
        if (key := (id(slots), heads)) not in self._indices:
            self._indices[key] = (slots.flatten() * heads + torch.arange(heads, device=slots.device)[:, None]).flatten()
        return cached.flatten(0, 1).index_select(0, self._indices[key])

    def _mask(self, band: _Band, starts: torch.Tensor | None, group: int, dtype: torch.dtype) -> torch.Tensor:
        if (key := (id(band), id(starts), group)) not in self._masks:
            hidden = band.positions > self.step.positions[band.tokens, None]
            if starts is not None:
                hidden |= band.positions < starts[band.tokens, None]
            mask = torch.zeros_like(hidden, dtype=dtype).masked_fill_(hidden, -torch.inf)
            self._masks[key] = mask.repeat_interleave(group, dim=1)
        return self._masks[key]

    def _bands(self, feeds: Sequence[Feed]) -> tuple[list[_Band], torch.Tensor]:
        step, widths = self.step, self.step.widths
        firsts, offsets = widths.cumsum() - widths, np.array([feed.offset for feed in feeds])
        bands, unpad, padded_so_far = [], np.empty(widths.sum(), dtype=np.int64), 0
        for rows in _alike(feeds, _CPU_BAND_COST if self.on_cpu else _GPU_BAND_COST):
            own = [feeds[row].slots for row in rows]
            slots = np.zeros((len(rows), -(-max(map(len, own)) // 16) * 16), dtype=np.int64)
            for place, some in enumerate(own):
                slots[place, : len(some)] = some
            # A short row is padded with copies of its last query, whose results are not read.
            columns = np.minimum(np.arange(widths[rows].max()), widths[rows, None] - 1)
            tokens = firsts[rows, None] + columns
            unpad[tokens] = padded_so_far + np.arange(len(rows))[:, None] * columns.shape[1] + columns
            padded_so_far += tokens.size
            positions = step.tensor(offsets[rows, None, None]) + torch.arange(slots.shape[1], device=step.device)
            bands.append(_Band(step.tensor(tokens), step.tensor(slots), positions))
        return bands, step.tensor(unpad)


def _alike(feeds: Sequence[Feed], band_cost: int) -> Iterator[list[int]]:
    """Group the rows, starting a new band whenever the padding has come to cost more than one."""
    shapes = [(len(feed.tokens), len(feed.slots)) for feed in feeds]
    band: list[int] = []
    widest = longest = useful = 0
    for row in sorted(range(len(feeds)), key=lambda row: ((shapes[row][0] + 2).bit_length(), shapes[row][1])):
        width, length = shapes[row]
        widest, longest, useful = max(widest, width), max(longest, length), useful + (width + _KEY_COST) * length
        if (len(band) + 1) * (widest + _KEY_COST) * longest - useful > band_cost:
            yield band
            band, widest, longest, useful = [], width, length, (width + _KEY_COST) * length
        band.append(row)
    yield band


def _weigh(scores: torch.Tensor, values: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The values weighted by the softmax of the scores, and the log-sum-exp of the scores.

    A softmax takes each row's peak off first, which only keeps `exp` in range. A CPU is quicker without, so it tries.
    """
    if scores.is_cpu and scores.dtype != torch.float16:
        weights = scores.exp()
        sums = weights.sum(-1, keepdim=True)
        log_sums = sums.float().log()
        if log_sums.abs().max() < _SAFE_EXPONENT:
            return torch.bmm(weights, values).div_(sums), log_sums
    weights = scores.softmax(-1)
    return torch.bmm(weights, values), scores.amax(-1, keepdim=True) - weights.amax(-1, keepdim=True).float().log()
