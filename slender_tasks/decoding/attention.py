"""Attention for many rows packed into one sequence, plugged into transformers' own model code.

A token attends to its row's own tokens and to the shared prefix apart, so that the prefix is one matrix product
for all rows (Juravsky and others, 2024, "Hydragen"). The two are merged by their log-sum-exps.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AttentionInterface

from slender_tasks.decoding.prefixes import Prefix

NAME = "slender_packed"
# In scores computed: what the calls for one more band cost, and what fetching one key does.
_CPU_BAND_COST, _GPU_BAND_COST, _KEY_COST = 12_000, 1_000_000, 6
# Well inside what bfloat16 and float32 hold, e to the power of 87 either way.
_SAFE_EXPONENT = 70


class Feed(NamedTuple):
    """A row's share of one step. `slots` holds all its own tokens, the fed ones last. Logits are kept for the last
    `wanted` of those.
    """

    prefix: Prefix | None
    tokens: Sequence[int]
    slots: Sequence[int]
    wanted: int

    @property
    def offset(self) -> int:
        return self.prefix.end if self.prefix else 0


class Cache:
    """Keys and values, a slot for each token. Slot 0 stays zero, as padding."""

    def __init__(self, layers: int, heads: int, head_size: int, slots: int, like: torch.Tensor) -> None:
        self.heads = heads
        # Pages that are never touched take no memory, so the lowest slots are handed out first.
        self.layers = [_untouched((slots + 1, 2 * heads, head_size), like) for _ in range(layers)]
        for layer in self.layers:
            layer[0] = 0
        self.free = list(range(slots, 0, -1))

    def take(self, count: int) -> list[int]:
        return [self.free.pop() for _ in range(count)]

    def give_back(self, slots: list[int], keep: int = 0) -> None:
        self.free += slots[keep:]
        del slots[keep:]


def _untouched(shape: tuple[int, ...], like: torch.Tensor) -> torch.Tensor:
    """NumPy asks the kernel for huge pages and PyTorch does not. They are quicker to fault in, and to gather from."""
    if like.is_cpu:
        return torch.from_numpy(np.empty(shape, dtype=f"i{like.element_size()}")).view(like.dtype)
    return like.new_empty(shape)


class _Band(NamedTuple):
    """Rows of like size, padded to one shape. `distances` run from each query back to each key."""

    queries: torch.Tensor
    keys: torch.Tensor
    distances: torch.Tensor


class _Shared(NamedTuple):
    """A run of the step's tokens that have the same prefix."""

    tokens: slice
    keys: torch.Tensor


class Step:
    """Where each token of one forward pass reads and writes. Built once, and used by every layer."""

    def __init__(self, feeds: Sequence[Feed], cache: Cache, most_scores: int) -> None:
        self.cache = cache
        self.device = cache.layers[0].device
        widths = np.array([len(feed.tokens) for feed in feeds])
        starts = np.cumsum(widths) - widths
        ends = [feed.offset + len(feed.slots) for feed in feeds]
        self.tokens = self._tensor(list(chain.from_iterable(feed.tokens for feed in feeds)))
        self.positions = self._tensor(np.arange(widths.sum()) + np.repeat(ends - starts - widths, widths))
        self.slots = self._tensor([slot for feed in feeds for slot in feed.slots[-len(feed.tokens) :]])
        wanted = (range(end - feed.wanted, end) for feed, end in zip(feeds, starts + widths, strict=True))
        self.wanted = self._tensor(list(chain.from_iterable(wanted)))
        self.reach = max(ends)
        self.bands, self.unpad = self._bands(feeds, starts, widths)
        self.shared = self._shared(feeds, most_scores)
        self._masks: dict[tuple[int, int | None], torch.Tensor] = {}

    def mask(self, band: int, window: int | None, group: int, dtype: torch.dtype) -> torch.Tensor:
        if (band, window) not in self._masks:
            distances = self.bands[band].distances
            hidden = (distances < 0) | (distances >= window) if window else distances < 0
            mask = torch.zeros(hidden.shape, dtype=dtype, device=self.device).masked_fill_(hidden, -torch.inf)
            self._masks[band, window] = mask.repeat_interleave(group, dim=1)
        return self._masks[band, window]

    def _bands(self, feeds: Sequence[Feed], starts: np.ndarray, widths: np.ndarray) -> tuple[list[_Band], torch.Tensor]:
        bands, unpad, padded_so_far = [], np.empty(widths.sum(), dtype=np.int64), 0
        for rows in _alike(feeds, _CPU_BAND_COST if self.device.type == "cpu" else _GPU_BAND_COST):
            lengths = np.array([len(feeds[row].slots) for row in rows])
            slots = np.zeros((len(rows), -(-lengths.max() // 16) * 16), dtype=np.int64)
            for place, row in enumerate(rows):
                slots[place, : lengths[place]] = feeds[row].slots
            # A short row is padded with copies of its last query, whose results are not read.
            columns = np.minimum(np.arange(widths[rows].max()), widths[rows, None] - 1)
            queries = starts[rows, None] + columns
            unpad[queries] = padded_so_far + np.arange(len(rows))[:, None] * columns.shape[1] + columns
            padded_so_far += queries.size
            places = self._tensor((lengths - widths[rows])[:, None] + columns)
            distances = places[:, :, None] - torch.arange(slots.shape[1], device=self.device)
            bands.append(_Band(self._tensor(queries.ravel()), self._cache_rows(slots.ravel()), distances))
        return bands, self._tensor(unpad)

    def _shared(self, feeds: Sequence[Feed], most_scores: int) -> list[_Shared]:
        shared, end = [], 0
        for prefix, same in groupby(feeds, key=lambda feed: feed.prefix):
            start, end = end, end + sum(len(feed.tokens) for feed in same)
            if prefix:
                slots = [slot for link in prefix.chain for slot in link.slots]
                keys, size = self._cache_rows(np.array(slots)), max(32, most_scores // len(slots))
                shared += [_Shared(slice(at, min(at + size, end)), keys) for at in range(start, end, size)]
        return shared

    def _cache_rows(self, slots: np.ndarray) -> torch.Tensor:
        """Indices that gather these slots head by head, keys and then values, in the shape that `bmm` wants."""
        heads = 2 * self.cache.heads
        return (self._tensor(slots) * heads + torch.arange(heads, device=self.device)[:, None]).flatten()

    def _tensor(self, values: Any) -> torch.Tensor:
        return torch.as_tensor(values, dtype=torch.long, device=self.device)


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


def attend(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    packed_step: Step,
    scaling: float,
    sliding_window: int | None = None,
    softcap: float | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    step, layer = packed_step, packed_step.cache.layers[module.layer_idx]
    heads, tokens, size = key.shape[1:]
    group = query.shape[1] // heads
    window = sliding_window if sliding_window and sliding_window < step.reach else None
    layer.index_copy_(0, step.slots, torch.cat([key[0].transpose(0, 1), value[0].transpose(0, 1)], dim=1))
    cached = layer.view(-1, size)
    # The queries that share a key head go side by side: (head, token, group, size).
    queries = query.new_empty(heads, tokens, group, size)
    torch.mul(query[0].unflatten(0, (heads, group)).transpose(1, 2), scaling, out=queries)

    def score(some_queries: torch.Tensor, keys: torch.Tensor) -> torch.Tensor:
        scores = torch.bmm(some_queries, keys.mT)
        return scores.div_(softcap).tanh_().mul_(softcap) if softcap else scores

    parts = []
    for number, band in enumerate(step.bands):
        rows, length = len(band.distances), band.distances.shape[-1]
        keys, values = cached.index_select(0, band.keys).view(2, heads * rows, length, size)
        scores = score(queries.index_select(1, band.queries).view(heads * rows, -1, size), keys)
        scores.view(heads, rows, -1, length).add_(step.mask(number, window, group, scores.dtype))
        parts.append([part.view(heads, -1, group, part.shape[-1]) for part in _weigh(scores, values)])
    output, log_sums = (torch.cat(same, dim=1).index_select(1, step.unpad) for same in zip(*parts, strict=True))

    gathered = None
    for run, rows_in_cache in step.shared:
        if rows_in_cache is not gathered:
            gathered = rows_in_cache
            keys, values = cached.index_select(0, gathered).view(2, heads, -1, size)
        scores = score(queries[:, run].flatten(1, 2), keys)
        if window:
            distances = step.positions[run, None] - torch.arange(scores.shape[-1], device=step.device)
            # A window may hide the whole prefix, and the softmax of nothing but minus infinity is NaN.
            lowest = torch.finfo(scores.dtype).min
            scores.view(heads, -1, group, scores.shape[-1]).masked_fill_(distances[:, None] >= window, lowest)
        shared, shared_log_sums = _weigh(scores, values)
        share = (shared_log_sums - log_sums[:, run].flatten(1, 2)).sigmoid_()
        output[:, run].flatten(1, 2).lerp_(shared, share.to(shared.dtype))
    return output.transpose(0, 1).reshape(1, tokens, heads * group, size), None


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


AttentionInterface.register(NAME, attend)
