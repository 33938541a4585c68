"""What the kernels share: their compiler's settings, scratch memory, and the way between rows and lanes."""

from functools import partial

import numba
import numpy as np

from slender_tasks.decoding.kernels.vectors import LANES, transpose_8_by_8

kernel = partial(numba.njit, cache=True, error_model="numpy")
# What only other kernels call compiles sooner without a way in for Python.
helper = kernel(no_cpython_wrapper=True, no_cfunc_wrapper=True)
inlined = kernel(no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)


@helper
def scratch(size: int) -> np.ndarray:
    """Floats that start on a cache line."""
    memory = np.empty(size + LANES, np.float32)
    return memory[-np.int64(memory.ctypes.data) // 4 % LANES :]


# One signature, or each constant argument would get a compilation of its own.
@kernel("(f4[::1], i8, i8, f4[::1], i8, i8, i8, i8)", no_cpython_wrapper=True, no_cfunc_wrapper=True)
def _transpose(
    source: np.ndarray,
    start: int,
    stride: int,
    target: np.ndarray,
    place: int,
    target_stride: int,
    rows: int,
    columns: int,
) -> None:
    whole_rows, whole_columns = rows // 8 * 8, columns // 8 * 8
    for row in range(0, whole_rows, 8):
        for column in range(0, whole_columns, 8):
            at, to = start + row * stride + column, place + column * target_stride + row
            transpose_8_by_8(source, at, stride, target, to, target_stride)
    for row in range(rows):
        for column in range(whole_columns if row < whole_rows else 0, columns):
            target[np.uintp(place + column * target_stride + row)] = source[np.uintp(start + row * stride + column)]


@inlined
def to_lanes(rows: np.ndarray, start: int, stride: int, lanes: np.ndarray, place: int, tokens: int, width: int) -> None:
    """From a row for each token, `stride` apart, to a vector for each column."""
    _transpose(rows, start, stride, lanes, place, LANES, tokens, width)


@inlined
def from_lanes(
    lanes: np.ndarray, start: int, rows: np.ndarray, place: int, stride: int, tokens: int, width: int
) -> None:
    _transpose(lanes, start, LANES, rows, place, stride, width, tokens)
