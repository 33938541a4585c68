"""Attention in float32 that reads the cache where it lies, and never stores more than a block of scores.

The softmax is taken as the blocks go by (Dao and others, 2022, "FlashAttention"), in powers of two.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from slender_tasks.decoding.kernels import vectors as v
from slender_tasks.decoding.kernels.threads import on_all_threads
from slender_tasks.decoding.kernels.tiles import from_lanes, inlined, scratch, to_lanes
from slender_tasks.decoding.kernels.vectors import LANES, ROWS
from slender_tasks.decoding.steps import Feed, Step

# Queries that pass over a block of keys together, and the keys in a block. Both stay in the processor's cache.
_TOKENS, _KEYS = 96, 48
_NOTHING_YET, _HIDDEN = -1e30, -2e30
# A lower weight adds nothing in float32, and its products could be denormal, which is slow.
_LEAST_POWER = -80
_LOG2_E = math.log2(math.e)
# What is kept of a tile of queries between blocks, a vector each: the highest score, the sum of the weights under that
# peak, and the first and last key in view.
_PEAK, _TOTAL, _EARLIEST, _LATEST, _STATE = (LANES * place for place in range(5))


class _Layer(NamedTuple):
    """Flat arrays, and their shapes. `visible` holds the first and the last position that each token sees."""

    queries: np.ndarray
    cached: np.ndarray
    outputs: np.ndarray
    log_sums: np.ndarray
    visible: np.ndarray
    heads: int
    group: int
    size: int
    scaling: float
    softcap: float


class KernelAttention:
    """One step's attention. A job is a run of tokens with a run of slots: first every prefix, then the rows' own.

    Its five numbers are its first token and the end of those, where its slots start, their count, and the first one's
    position.
    """

    def __init__(self, step: Step, feeds: Sequence[Feed]) -> None:
        self.step = step
        slots: list[int] = []

        def jobs(tokens: range, keys: Sequence[int], position: int) -> list[tuple[int, ...]]:
            slots.extend(keys)
            place = (len(slots) - len(keys), len(keys), position)
            return [(first, min(first + _TOKENS, tokens.stop), *place) for first in tokens[::_TOKENS]]

        shared = [job for prefix, tokens in step.shared for job in jobs(tokens, prefix.all_slots, 0)]
        own = [
            job for feed, tokens in zip(feeds, step.spans, strict=True) for job in jobs(tokens, feed.slots, feed.offset)
        ]
        self.rounds = [np.array(some, dtype=np.int64) for some in (shared, own) if some]
        self.slots = np.array(slots, dtype=np.int64)

    def __call__(
        self, queries: torch.Tensor, cached: torch.Tensor, starts: torch.Tensor | None, scaling: float, softcap: float
    ) -> tuple[torch.Tensor, torch.Tensor]:
        positions = self.step.positions
        visible = torch.stack([torch.zeros_like(positions) if starts is None else starts, positions]).numpy()
        outputs, log_sums = queries.new_zeros(queries.shape), queries.new_full(queries.shape[:2], _NOTHING_YET)
        heads, size = cached.shape[1] // 2, cached.shape[2]
        arrays = (tensor.contiguous().view(-1).numpy() for tensor in (queries, cached, outputs, log_sums))
        layer = (*arrays, visible, heads, queries.shape[1] // heads, size, scaling * _LOG2_E, softcap * _LOG2_E)
        for jobs in self.rounds:
            _run(*layer, jobs, self.slots)
        return outputs, log_sums.div_(_LOG2_E)


@inlined
def _attend(
    layer: _Layer, first_token: int, end_token: int, head: int, sources: np.ndarray, length: int, offset: int
) -> None:
    """Carry on the softmax of some tokens over more keys, from their outputs and log-sums so far."""
    size, group, cached = layer.size, layer.group, layer.cached
    stride, count = -(-(size + ROWS - 1) // LANES) * LANES, (end_token - first_token) * group
    tiles, to_values = -(-count // LANES), layer.heads * size
    queries, outputs, state = scratch(tiles * stride * LANES), scratch(tiles * stride * LANES), scratch(tiles * _STATE)
    keys, values, scores = scratch(_KEYS * stride), scratch(_KEYS * stride), scratch(_KEYS * LANES)

    for tile in range(tiles):
        for lane in range(LANES):
            # A short tile is filled with copies of its last query.
            query = min(tile * LANES + lane, count - 1)
            token, at = first_token + query // group, tile * _STATE + lane
            place = (token * layer.heads + head) * group + query % group
            state[at + _PEAK], state[at + _TOTAL] = layer.log_sums[place], 1
            state[at + _EARLIEST] = layer.visible[0, token] - offset
            state[at + _LATEST] = layer.visible[1, token] - offset
            _copy(layer.queries, place * size, keys, lane * stride, size)
            _copy(layer.outputs, place * size, values, lane * stride, size)
        to_lanes(keys, 0, stride, queries, tile * stride * LANES, LANES, size)
        to_lanes(values, 0, stride, outputs, tile * stride * LANES, LANES, size)

    for start in range(0, length, _KEYS):
        block = min(_KEYS, length - start)
        for key in range(-(-block // ROWS) * ROWS):
            source = sources[start + min(key, block - 1)]
            for at in range(0, size, LANES):
                v.store(keys, key * stride + at, v.load(cached, source + at))
                v.store(values, key * stride + at, v.load(cached, source + to_values + at))
        # The next block is fetched a few keys at a time, between the sums of this one.
        fetched = start + block
        for tile in range(tiles):
            at, own = tile * _STATE, tile * stride * LANES
            earliest = v.maximum(v.splat(start), v.load(state, at + _EARLIEST))
            if not v.any_at_most(earliest, v.minimum(v.splat(start + block - 1), v.load(state, at + _LATEST))):
                continue
            for key in range(0, block, ROWS):
                fetched = _fetch(cached, sources, fetched, start + block + _KEYS, size, to_values)
                sums = v.zero_tile()
                for dimension in range(size):
                    vector = v.load(queries, own + dimension * LANES)
                    sums = v.add_products(sums, keys, key * stride + dimension, stride, vector)
                v.store_tile(scores, key * LANES, sums)
            kept = _softmax(scores, start, block, state, at, layer.scaling, layer.softcap)
            for dimension in range(0, size, ROWS):
                fetched = _fetch(cached, sources, fetched, start + block + _KEYS, size, to_values)
                sums = v.load_tile(outputs, own + dimension * LANES, kept)
                for key in range(block):
                    sums = v.add_products(sums, values, key * stride + dimension, 1, v.load(scores, key * LANES))
                v.store_tile(outputs, own + dimension * LANES, sums)

    for tile in range(tiles):
        at, own = tile * _STATE, tile * stride * LANES
        inverse = v.splat(1) / v.load(state, at + _TOTAL)
        for dimension in range(0, size, ROWS):
            v.store_tile(outputs, own + dimension * LANES, v.load_tile(outputs, own + dimension * LANES, inverse))
        from_lanes(outputs, own, values, 0, stride, LANES, size)
        for lane in range(min(LANES, count - tile * LANES)):
            query = tile * LANES + lane
            place = ((first_token + query // group) * layer.heads + head) * group + query % group
            layer.log_sums[place] = state[at + _PEAK + lane] + math.log2(state[at + _TOTAL + lane])
            _copy(values, lane * stride, layer.outputs, place * size, size)


@inlined
def _fetch(cached: np.ndarray, sources: np.ndarray, first: int, end: int, size: int, to_values: int) -> int:
    last = min(first + 3, end)
    for key in range(first, last):
        for at in range(sources[key], sources[key] + size, LANES):
            v.prefetch(cached, at)
            v.prefetch(cached, at + to_values)
    return last


@inlined
def _softmax(
    scores: np.ndarray, start: int, block: int, state: np.ndarray, at: int, scaling: float, softcap: float
) -> v.Vector:
    """Turn a block's scores into weights. Returns the factor for what was summed under the earlier peak."""
    earliest, latest = v.load(state, at + _EARLIEST), v.load(state, at + _LATEST)
    is_partly_hidden = v.any_at_most(v.splat(start + 1), earliest) or v.any_at_most(latest, v.splat(start + block - 2))
    peak = earlier_peak = v.load(state, at + _PEAK)
    hidden, least, one = v.splat(_HIDDEN), v.splat(_LEAST_POWER), v.splat(1)
    for key in range(block):
        score = v.load(scores, key * LANES) * v.splat(scaling)
        if softcap:
            # tanh(x) is 1 - 2 / (exp(2x) + 1).
            power = v.minimum(v.splat(-_LEAST_POWER), v.maximum(least, score * v.splat(2 * _LOG2_E / softcap)))
            score = v.splat(softcap) - v.splat(2 * softcap) / (v.exp2(power) + one)
        if is_partly_hidden:
            position = v.splat(start + key)
            score = v.where_less(position, earliest, hidden, v.where_less(latest, position, hidden, score))
        v.store(scores, key * LANES, score)
        peak = v.maximum(score, peak)
    kept = v.exp2(v.maximum(least, earlier_peak - peak))
    total = v.load(state, at + _TOTAL) * kept
    for key in range(block):
        weight = v.exp2(v.maximum(least, v.load(scores, key * LANES) - peak))
        v.store(scores, key * LANES, weight)
        total = total + weight
    v.store(state, at + _PEAK, peak)
    v.store(state, at + _TOTAL, total)
    return kept


@inlined
def _copy(source: np.ndarray, start: int, target: np.ndarray, place: int, size: int) -> None:
    for at in range(0, size - LANES + 1, LANES):
        v.store(target, place + at, v.load(source, start + at))
    for at in range(size // LANES * LANES, size):
        target[place + at] = source[start + at]


@on_all_threads("f4[::1], f4[::1], f4[::1], f4[::1], i8[:, ::1], i8, i8, i8, f8, f8, i8[:, ::1], i8[::1]")
def _run(arguments: tuple, thread: int, threads: int) -> None:
    """A task is one job for one key head. Its keys are listed with the first of the next task's, to fetch ahead."""
    layer, jobs, slots = _Layer(*arguments[:-2]), arguments[-2], arguments[-1]
    tasks, sources = len(jobs) * layer.heads, np.empty(len(slots) + 2 * _KEYS, np.int64)
    for task in range(thread, tasks, threads):
        job, head = jobs[task // layer.heads], task % layer.heads
        following = min(task + threads, tasks - 1)
        next_job, next_head = jobs[following // layer.heads], following % layer.heads
        for key in range(job[3]):
            sources[key] = (slots[job[2] + key] * 2 * layer.heads + head) * layer.size
        for key in range(2 * _KEYS):
            slot = slots[next_job[2] + min(key, next_job[3] - 1)]
            sources[job[3] + key] = (slot * 2 * layer.heads + next_head) * layer.size
        _attend(layer, job[0], job[1], head, sources, job[3], job[4])
