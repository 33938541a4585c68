"""The decode loop: greedy replies for many prompts, packed without padding, a new one entering as soon as one ends."""

import logging
import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import psutil
import torch

from slender_tasks.decoding.attention import Feed
from slender_tasks.decoding.drafts import Drafter, Experience
from slender_tasks.decoding.forward import PackedModel
from slender_tasks.decoding.prefixes import Prefix, share
from slender_tasks.decoding.replies import Reply

logger = logging.getLogger(__name__)

# Tokens in a step, and how many a step can carry before they add to its time.
_CPU_STEP, _CPU_FREE_TOKENS = 512, 64
_GPU_STEP, _GPU_FREE_TOKENS = 4096, 512
_SMALLEST_STEP = 8
_STEPS_BETWEEN_TRIMS = 48
# More rows than fit in either make a CPU no faster. They count what rows hold, and what a typical answer will add.
_CPU_CACHE_BYTES, _CPU_CACHE_SLOTS, _TYPICAL_GROWTH = 1536 << 20, 12_000, 32


@dataclass(eq=False)
class _Row:
    """`tokens` is the prompt after its prefix, then the reply so far. `slots` caches as many of them as were fed."""

    reply: Reply
    prefix: Prefix | None
    tokens: list[int]
    drafter: Drafter
    reserved: int
    slots: list[int] = field(default_factory=list)

    @property
    def chain(self) -> list[Prefix]:
        return self.prefix.chain if self.prefix else []


def generate(model: PackedModel, replies: Sequence[Reply]) -> Iterator[Reply]:
    """Fill the replies, and yield each as it ends. Running out of memory halves the batch and carries on."""
    step_tokens, slots = _CPU_STEP if model.on_cpu else _GPU_STEP, _affordable_slots(model)
    experience = Experience()
    while unfinished := [reply for reply in replies if not reply.done]:
        try:
            yield from _Batch(model, unfinished, experience, step_tokens, slots).run()
        except (MemoryError, RuntimeError) as error:
            if not _is_out_of_memory(error) or step_tokens <= _SMALLEST_STEP:
                raise
            step_tokens, slots = step_tokens // 2, slots // 2
            logger.warning("Out of memory; carrying on with steps of %d tokens.", step_tokens)


class _Batch:
    def __init__(
        self, model: PackedModel, replies: Sequence[Reply], experience: Experience, step_tokens: int, slots: int
    ) -> None:
        self.model = model
        self.experience = experience
        self.step_tokens = step_tokens
        self.waiting: deque[tuple[Reply, Prefix | None]] = deque()
        for prefix, members in share([reply.prompt for reply in replies]):
            # Long rows go first, so that the last steps are not spent on a few of them alone.
            ordered = sorted((replies[index] for index in members), key=lambda reply: -len(reply.prompt))
            self.waiting += ((reply, prefix) for reply in ordered)
        self.live: list[_Row] = []
        needs = [len(reply.prompt) + reply.cap for reply in replies]
        self.unreserved = min(max(slots, *needs), sum(needs))
        self.cache = model.new_cache(self.unreserved)
        self.enough_slots = _enough_slots(model)

    def run(self) -> Iterator[Reply]:
        steps = 0
        while self.live or self.waiting:
            # Steps of many sizes leave holes in the heap. Not every C library can hand those back.
            if (steps := steps + 1) % _STEPS_BETWEEN_TRIMS == 0 and self.model.on_cpu and hasattr(psutil, "heap_trim"):
                psutil.heap_trim()
            feeds = self._plan()
            logits = self.model.logits([feed for _, feed in feeds], self.cache)
            # `max` is several times faster than `argmax` on a CPU, and also takes the first of equals.
            best = logits.max(-1).indices.tolist()
            first = 0
            for row, feed in feeds:
                self._accept(row, feed, best[first : first + feed.wanted], logits[first : first + feed.wanted])
                first += feed.wanted
            del logits
            for row in [row for row in self.live if row.reply.done]:
                self._retire(row)
                yield row.reply

    def _plan(self) -> list[tuple[_Row, Feed]]:
        """Live rows go on, and new ones fill what is left of the step."""
        free_tokens = _CPU_FREE_TOKENS if self.model.on_cpu else _GPU_FREE_TOKENS
        # A wrong draft wastes its arithmetic, unless the step is so small that it waits on memory anyway.
        least_chance = min(0.6, 0.1 + len(self.live) / free_tokens)
        feeds: list[tuple[_Row, Feed]] = []
        room = self.step_tokens
        while room > 0 and (len(feeds) < len(self.live) or self._admit()):
            row = self.live[len(feeds)]
            part = max(1, room - (len(self.live) - len(feeds) - 1))
            unfed = row.tokens[len(row.slots) :]
            draft = row.drafter.draft(part - len(unfed), least_chance) if len(unfed) < part else []
            tokens = unfed[:part] + draft
            row.slots += self.cache.take(len(tokens))
            feeds.append((row, Feed(row.prefix, tokens, row.slots, len(draft) + 1 if len(unfed) <= part else 0)))
            room -= len(tokens)
        return feeds

    def _admit(self) -> bool:
        """Start the next row, if the cache can hold its prefix and its longest reply."""
        if not self.waiting:
            return False
        reply, prefix = self.waiting[0]
        prompt = list(reply.prompt[prefix.end if prefix else 0 :])
        row = _Row(reply, prefix, prompt + reply.tokens, Drafter(reply, self.experience), len(prompt) + reply.cap)
        unread = [link for link in row.chain if not link.slots]
        need = row.reserved + sum(len(link.tokens) for link in unread)
        held = sum(len(other.slots) + _TYPICAL_GROWTH for other in self.live)
        if held > self.enough_slots or need > self.unreserved:
            return False
        self.unreserved -= need
        for link in unread:
            self._read(link)
        self.waiting.popleft()
        self.live.append(row)
        return True

    def _read(self, prefix: Prefix) -> None:
        for start in range(0, len(prefix.tokens), self.step_tokens):
            tokens = prefix.tokens[start : start + self.step_tokens]
            prefix.slots += self.cache.take(len(tokens))
            self.model.logits([Feed(prefix.parent, tokens, prefix.slots, 1)], self.cache)

    def _accept(self, row: _Row, feed: Feed, best: list[int], logits: torch.Tensor) -> None:
        """Take the model's tokens for as long as the draft agrees with them, and one more."""
        draft = feed.tokens[len(feed.tokens) - feed.wanted + 1 :]
        for place, favourite in enumerate(best):
            token = row.reply.choose(favourite, logits[place]) if row.reply.make_guide else favourite
            row.reply.append(token)
            row.drafter.learn(token)
            row.tokens.append(token)
            if row.reply.done or place == len(draft) or draft[place] != token:
                self.cache.give_back(row.slots, keep=len(row.tokens) - 1)
                return

    def _retire(self, row: _Row) -> None:
        self.live.remove(row)
        self.cache.give_back(row.slots)
        self.unreserved += row.reserved
        for link in row.chain:
            link.users -= 1
            if not link.users:
                self.unreserved += len(link.tokens)
                self.cache.give_back(link.slots)


def _enough_slots(model: PackedModel) -> float:
    return min(_CPU_CACHE_SLOTS, _CPU_CACHE_BYTES // model.bytes_per_slot) if model.on_cpu else math.inf


def _affordable_slots(model: PackedModel) -> int:
    if model.on_cpu:
        # Each row reserves room for its cap, and few rows reach it. Untouched room takes no memory.
        return min(psutil.virtual_memory().available // 2, 4 * _CPU_CACHE_BYTES) // model.bytes_per_slot
    torch.cuda.empty_cache()
    return int(0.6 * torch.cuda.mem_get_info(model.like.device)[0]) // model.bytes_per_slot


def _is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or "can't allocate memory" in str(error)
