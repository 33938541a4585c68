"""The decode loop: greedy replies for many prompts, packed without padding, a new one entering as soon as one ends."""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import accumulate

import torch

from slender_tasks.decoding import memory
from slender_tasks.decoding.choosing import Scores, Turn, advance
from slender_tasks.decoding.drafts import Drafter, NgramTable
from slender_tasks.decoding.forward import PackedModel
from slender_tasks.decoding.prefixes import Prefix, share
from slender_tasks.decoding.progress import Forecast, OnProgress, ignore_progress, part_of
from slender_tasks.decoding.replies import Reply
from slender_tasks.decoding.steps import Feed

logger = logging.getLogger(__name__)

# How many tokens a step can carry before they add to its time.
_CPU_FREE_TOKENS, _GPU_FREE_TOKENS = 64, 512
_SMALLEST_STEP = 8
_STEPS_BETWEEN_TRIMS = 48
_MATCHERS_AHEAD, _COMPILERS = 96, ThreadPoolExecutor(4)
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


def generate(
    model: PackedModel, replies: Sequence[Reply], on_progress: OnProgress = ignore_progress
) -> Iterator[Reply]:
    """Fill the replies, and yield each as it ends. `on_progress` hears what share of the work is done.

    Running out of memory halves the batch and carries on.
    """
    step_tokens, slots = model.step_tokens, _affordable_slots(model)
    ngrams = NgramTable()
    while unfinished := [reply for reply in replies if not reply.done]:
        try:
            yield from _Batch(model, unfinished, ngrams, step_tokens, slots, on_progress).run()
        except (MemoryError, RuntimeError) as error:
            if not memory.ran_out(error) or step_tokens <= _SMALLEST_STEP:
                raise
            step_tokens, slots = step_tokens // 2, slots // 2
            logger.warning("Out of memory; carrying on with steps of %d tokens.", step_tokens)


class _Batch:
    def __init__(
        self,
        model: PackedModel,
        replies: Sequence[Reply],
        ngrams: NgramTable,
        step_tokens: int,
        slots: int,
        on_progress: OnProgress,
    ) -> None:
        self.model = model
        self.ngrams = ngrams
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
        self.on_progress = on_progress
        prefixes = {link for _, prefix in self.waiting if prefix for link in prefix.chain}
        own = sum(len(reply.prompt) - (prefix.end if prefix else 0) for reply, prefix in self.waiting)
        self.forecast = Forecast(replies, own + sum(len(prefix.tokens) for prefix in prefixes))

    def run(self) -> Iterator[Reply]:
        steps = 0
        while self.live or self.waiting:
            if (steps := steps + 1) % _STEPS_BETWEEN_TRIMS == 0 and self.model.on_cpu:
                memory.trim_heap()
            self._take_step(self._plan())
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
        if not self.waiting or self._holds_enough():
            return False
        reply, prefix = self.waiting[0]
        prompt = list(reply.prompt[prefix.end if prefix else 0 :])
        row = _Row(reply, prefix, prompt + reply.tokens, Drafter(reply, self.ngrams), len(prompt) + reply.cap)
        unread = [link for link in row.chain if not link.slots]
        need = row.reserved + sum(len(link.tokens) for link in unread)
        if need > self.unreserved:
            return False
        self.unreserved -= need
        for link in unread:
            self._read(link)
        self.waiting.popleft()
        self.live.append(row)
        # A grammar compiles outside Python's lock, so other threads do that while this one waits for the device.
        if not self.model.on_cpu and len(self.waiting) > _MATCHERS_AHEAD:
            self.waiting[_MATCHERS_AHEAD][0].prepare_matcher(_COMPILERS)
        return True

    def _holds_enough(self) -> bool:
        if not self.model.on_cpu:
            return False
        held = sum(len(row.slots) + _TYPICAL_GROWTH for row in self.live)
        return held > min(_CPU_CACHE_SLOTS, _CPU_CACHE_BYTES // self.model.bytes_per_slot)

    def _read(self, prefix: Prefix) -> None:
        for start in range(0, len(prefix.tokens), self.step_tokens):
            tokens = prefix.tokens[start : start + self.step_tokens]
            prefix.slots += self.cache.take(len(tokens))
            self._logits([Feed(prefix.parent, tokens, prefix.slots, 1)], reading=len(tokens))

    def _take_step(self, feeds: list[tuple[_Row, Feed]]) -> None:
        reading = sum(len(feed.tokens) - max(0, feed.wanted - 1) for row, feed in feeds if not row.reply.tokens)
        logits = self._logits([feed for _, feed in feeds], reading)
        answering = [(row, feed) for row, feed in feeds if feed.wanted]
        places = accumulate((feed.wanted for _, feed in answering), initial=0)
        turns = [
            Turn(row.reply, place, feed.tokens[len(feed.tokens) - feed.wanted + 1 :])
            for (row, feed), place in zip(answering, places, strict=False)
        ]
        before = [len(turn.reply.tokens) for turn in turns]
        advance(turns, Scores(logits))
        for (row, _), count in zip(answering, before, strict=True):
            row.drafter.learn(new := row.reply.tokens[count:])
            row.tokens += new
            self.cache.give_back(row.slots, keep=len(row.tokens) - 1)

    def _logits(self, feeds: list[Feed], reading: int) -> torch.Tensor:
        """One step of a large model on a CPU takes many seconds, so progress is told layer by layer."""
        forecast, fed = self.forecast, sum(len(feed.tokens) for feed in feeds)
        done, total = forecast.done, forecast.total([row.reply for row in self.live])
        logits = self.model.logits(feeds, self.cache, part_of(self.on_progress, done / total, fed / total))
        forecast.count(fed, reading)
        return logits

    def _retire(self, row: _Row) -> None:
        self.live.remove(row)
        self.forecast.end(row.reply)
        self.cache.give_back(row.slots)
        self.unreserved += row.reserved
        for link in row.chain:
            link.users -= 1
            if not link.users:
                self.unreserved += len(link.tokens)
                self.cache.give_back(link.slots)


def _affordable_slots(model: PackedModel) -> int:
    free = memory.free_bytes(model.device)
    # Each row reserves room for its cap, and few rows reach it. On a CPU, untouched room takes no memory.
    return int(min(free / 2, 4 * _CPU_CACHE_BYTES) if model.on_cpu else 0.6 * free) // model.bytes_per_slot
