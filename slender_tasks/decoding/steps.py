"""One forward pass over many rows packed into one sequence, and the cache of keys and values that it reads."""

from collections.abc import Sequence
from itertools import accumulate, chain, groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
import torch

from slender_tasks.decoding.prefixes import Prefix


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
    """For each layer, a slot for each token with its key heads and then its value heads.

    Slot 0 stays zero, as padding. The last eight are never handed out, so that a vector may be read past a slot's end.
    """

    def __init__(self, shapes: Sequence[tuple[int, int]], slots: int, dtype: torch.dtype, device: torch.device) -> None:
        # Pages that are never touched take no memory, so the lowest slots are handed out first.
        self.layers = [_untouched((slots + 9, 2 * heads, size), dtype, device) for heads, size in shapes]
        for layer in self.layers:
            layer[0] = 0
        self.free = list(range(slots, 0, -1))

    def take(self, count: int) -> list[int]:
        return [self.free.pop() for _ in range(count)]

    def give_back(self, slots: list[int], keep: int = 0) -> None:
        self.free += slots[keep:]
        del slots[keep:]


def _untouched(shape: tuple[int, ...], dtype: torch.dtype, device: torch.device) -> torch.Tensor:
    """NumPy asks the kernel for huge pages and PyTorch does not. They are quicker to fault in, and to gather from."""
    if device.type != "cpu":
        return torch.empty(shape, dtype=dtype, device=device)
    memory = np.empty(np.prod(shape) * dtype.itemsize + 64, dtype=np.uint8)
    return torch.from_numpy(memory[-memory.ctypes.data % 64 :][: len(memory) - 64]).view(dtype).view(shape)


class Step:
    """Where each token of one forward pass reads and writes. Built once, and used by every layer.

    `spans` are each feed's tokens, and `shared` the runs of tokens that have the same prefix.
    """

    def __init__(self, feeds: Sequence[Feed], device: torch.device) -> None:
        self.device = device
        self.widths = widths = np.array([len(feed.tokens) for feed in feeds])
        self.spans = [range(*edges) for edges in pairwise(accumulate(widths.tolist(), initial=0))]
        ends = np.array([feed.offset + len(feed.slots) for feed in feeds])
        self.tokens = self.tensor(list(chain.from_iterable(feed.tokens for feed in feeds)))
        self.positions = self.tensor(np.arange(widths.sum()) + np.repeat(ends - widths.cumsum(), widths))
        self.slots = self.tensor([slot for feed in feeds for slot in feed.slots[-len(feed.tokens) :]])
        wanted = (span[len(span) - feed.wanted :] for feed, span in zip(feeds, self.spans, strict=True))
        self.wanted = self.tensor(list(chain.from_iterable(wanted)))
        self.shared: list[tuple[Prefix, range]] = []
        end = 0
        for prefix, same in groupby(feeds, key=lambda feed: feed.prefix):
            start, end = end, end + sum(len(feed.tokens) for feed in same)
            self.shared += [(prefix, range(start, end))] if prefix else []

    def tensor(self, values: Any) -> torch.Tensor:
        # NumPy reads a list several times faster than PyTorch does.
        return torch.from_numpy(np.asarray(values, dtype=np.int64)).to(self.device)
