"""A linear layer on AVX2, from float32, bfloat16 or 8-bit weights as they lie in memory.

Weights are read once, a panel at a time, and every tile of 16 tokens passes over the panel while it is in the cache.
A word is a lane's 32 bits: one float, or four 8-bit numbers.
"""

import numpy as np
import torch

from slender_tasks.decoding.kernels import vectors as v
from slender_tasks.decoding.kernels.threads import on_all_threads
from slender_tasks.decoding.kernels.tiles import from_lanes, helper, inlined, scratch, to_lanes
from slender_tasks.decoding.kernels.vectors import LANES, ROWS
from slender_tasks.decoding.rounding import BLOCK, LARGEST, LONGEST

_PANEL_ROWS, _PANEL_WORDS = 96, 256
_BLOCK_WORDS = BLOCK // 4
_UNSCALED = torch.empty(0, dtype=torch.float32)


def linear(
    inputs: torch.Tensor,
    weights: torch.Tensor,
    row_scales: torch.Tensor = _UNSCALED,
    input_scales: torch.Tensor = _UNSCALED,
) -> torch.Tensor:
    """`inputs @ weights.T`, for a width that 16 divides.

    8-bit weights come with scales for their rows and for the inputs, which are then rotated and rounded.
    """
    width, rounds = weights.shape[1], weights.dtype == torch.int8
    rows = inputs.detach().contiguous().numpy().reshape(-1, width)
    count, words = -(-len(rows) // LANES), width // 4 if rounds else width
    # PyTorch starts its memory on a cache line, and NumPy does not.
    tiles, scales = (inputs.new_empty(count * size * LANES).numpy() for size in (words, 2 * width // BLOCK))
    outputs = inputs.new_empty(*inputs.shape[:-1], len(weights))
    _fill_tiles(rows, input_scales.numpy(), tiles, scales)
    flat = outputs.numpy().reshape(len(rows), len(weights))
    _multiply(tiles, scales, words, weights.view(torch.uint8).numpy(), row_scales.numpy(), flat)
    return outputs


@helper
def _round_block(block: np.ndarray, tiles: np.ndarray, place: int, scales: np.ndarray, scale_place: int) -> None:
    """`rounding.rotate` and `rounding.quantize`, with a scale for each token's block.

    The instruction wants unsigned weights, so they are raised by `LARGEST`. Beside the scale goes what that will add
    to the sums, negated, for the sums to start from. They may wrap around on the way, and still end exact.
    """
    for size in (LANES, 4 * LANES, 16 * LANES):
        for start in range(0, BLOCK * LANES, 4 * size):
            for at in range(start, start + size, LANES):
                a, b, c, d = _four(block, at, size)
                a, b, c, d = a + b, a - b, c + d, c - d
                for step, vector in enumerate((a + c, b + d, a - c, b - d)):
                    v.store(block, at + step * size, vector)
    peak = first = second = v.splat(1e-30)
    for at in range(0, BLOCK * LANES, 4 * LANES):
        a, b, c, d = _four(block, at, LANES)
        a, b, c, d = a * a, b * b, c * c, d * d
        peak = v.maximum(peak, v.maximum(v.maximum(a, b), v.maximum(c, d)))
        first, second = first + a + b, second + c + d
    scale = v.sqrt(v.maximum(peak / v.splat(LARGEST**2), v.maximum(first, second) / v.splat(LONGEST**2)))
    inverse, first, second = v.splat(1) / scale, v.splat(0), v.splat(0)
    for word in range(_BLOCK_WORDS):
        a, b, c, d = _four(block, 4 * word * LANES, LANES)
        a, b, c, d = v.rounded(a * inverse), v.rounded(b * inverse), v.rounded(c * inverse), v.rounded(d * inverse)
        v.store(tiles, place + word * LANES, v.pack((a, b, c, d)))
        first, second = first + a + b, second + c + d
    v.store(scales, scale_place, v.pack((first * v.splat(-LARGEST), second * v.splat(-LARGEST))))
    v.store(scales, scale_place + LANES, scale * v.splat(BLOCK**-0.5))


@inlined
def _four(array: np.ndarray, at: int, stride: int) -> tuple:
    return v.load(array, at), v.load(array, at + stride), v.load(array, at + 2 * stride), v.load(array, at + 3 * stride)


@on_all_threads("f4[:, ::1], f4[::1], f4[::1], f4[::1]")
def _fill_tiles(arguments: tuple, thread: int, threads: int) -> None:
    inputs, input_scales, tiles, scales = arguments
    width, flat, block = inputs.shape[1], inputs.reshape(-1), scratch(BLOCK * LANES)
    rounds = len(input_scales) > 0
    for tile in range(-(-len(inputs) // LANES)):
        tokens, blocks = min(LANES, len(inputs) - tile * LANES), -(-width // BLOCK)
        for start in range(thread * blocks // threads * BLOCK, (thread + 1) * blocks // threads * BLOCK, BLOCK):
            at, columns = tile * width + start, min(BLOCK, width - start)
            target, place = (block, 0) if rounds else (tiles, at * LANES)
            for column in range(columns if tokens < LANES else 0):
                v.store(target, place + column * LANES, v.splat(0))
            to_lanes(flat, tile * LANES * width + start, width, target, place, tokens, columns)
            if rounds:
                for column in range(BLOCK):
                    smoothed = v.load(block, column * LANES) * v.splat(input_scales[start + column])
                    v.store(block, column * LANES, smoothed)
                _round_block(block, tiles, at // 4 * LANES, scales, at // BLOCK * 2 * LANES)


@inlined
def _words(weights: np.ndarray, at: int, word_bytes: int, rounds: bool) -> v.Vector:
    if rounds:
        return v.load_bytes_plus(weights, at, LARGEST)
    return v.load_bfloat16(weights, at) if word_bytes == 2 else v.load(weights, at)


@inlined
def _add_floats(
    sums: np.ndarray, place: int, panel: np.ndarray, at: int, tiles: np.ndarray, start: int, depth: int
) -> None:
    tile = v.load_tile(sums, place, v.splat(1))
    for word in range(depth):
        tile = v.add_products(tile, panel, at + word, _PANEL_WORDS, v.load(tiles, (start + word) * LANES))
    v.store_tile(sums, place, tile)


@inlined
def _add_bytes(
    sums: np.ndarray,
    place: int,
    panel: np.ndarray,
    at: int,
    tiles: np.ndarray,
    start: int,
    depth: int,
    scales: np.ndarray,
) -> None:
    """A whole block is summed in 16 bits, which takes two instructions for 32 products where others take three."""
    for block in range(0, depth, _BLOCK_WORDS):
        scale_place = (start + block) // _BLOCK_WORDS * 2 * LANES
        tile = v.repeat_shorts(scales, scale_place)
        for word in range(block, block + _BLOCK_WORDS):
            tile = v.add_byte_products(tile, panel, at + word, _PANEL_WORDS, v.load(tiles, (start + word) * LANES))
        v.add_scaled(sums, place, tile, v.load(scales, scale_place + LANES))


@on_all_threads("f4[::1], f4[::1], i8, u1[:, ::1], f4[::1], f4[:, ::1]")
def _multiply(arguments: tuple, thread: int, threads: int) -> None:
    tiles, scales, words, weights, row_scales, outputs = arguments
    count, row_bytes, share = -(-len(outputs) // LANES), weights.shape[1], -(-len(weights) // (8 * threads)) * 8
    rounds, word_bytes, end_row = len(row_scales) > 0, row_bytes // words, min((thread + 1) * share, len(weights))
    panel, sums = scratch(_PANEL_ROWS * _PANEL_WORDS), scratch(count * _PANEL_ROWS * LANES)
    for top in range(thread * share, end_row, _PANEL_ROWS):
        rows = min(_PANEL_ROWS, end_row - top)
        for at in range(0, count * _PANEL_ROWS * LANES, LANES):
            v.store(sums, at, v.splat(0))
        for left in range(0, words, _PANEL_WORDS):
            depth = min(_PANEL_WORDS, words - left)
            for row in range(-(-rows // ROWS) * ROWS):
                source = (top + min(row, rows - 1)) * row_bytes + left * word_bytes
                for word in range(0, depth, LANES):
                    vector = _words(weights, source + word * word_bytes, word_bytes, rounds)
                    v.store(panel, row * _PANEL_WORDS + word, vector)
            # The next panel is fetched meanwhile, each of its rows during one tile's turn.
            ahead = top * row_bytes + ((left + depth) * word_bytes if left + depth < words else rows * row_bytes)
            for tile in range(count):
                for row in range(0, rows, ROWS):
                    for later in range(row + (tile - row) % count, row + ROWS, count):
                        for line in range(0, _PANEL_WORDS * word_bytes, 64):
                            v.prefetch(weights, ahead + later * row_bytes + line)
                    at, place = row * _PANEL_WORDS, (tile * _PANEL_ROWS + row) * LANES
                    if rounds:
                        _add_bytes(sums, place, panel, at, tiles, tile * words + left, depth, scales)
                    else:
                        _add_floats(sums, place, panel, at, tiles, tile * words + left, depth)
        for tile in range(count):
            at, tokens = tile * _PANEL_ROWS * LANES, min(LANES, len(outputs) - tile * LANES)
            for row in range(rows if rounds else 0):
                v.store(sums, at + row * LANES, v.load(sums, at + row * LANES) * v.splat(row_scales[top + row]))
            from_lanes(sums, at, outputs.reshape(-1), tile * LANES * len(weights) + top, len(weights), tokens, rows)
