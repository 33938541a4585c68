"""CPU kernels, compiled by Numba on first use and cached on disk. Each has a plain PyTorch twin in `decoding`.

They share one idea: 16 tokens sit side by side in the lanes of a vector, and weights, keys and values are broadcast
to them one number at a time. So nothing is repacked beforehand, and no sum runs across lanes.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

# About ten seconds of two cores. Less work would not win back the time to compile.
WORTHWHILE_OPERATIONS = 1e12

_operations, _counting = 0.0, True


def repay(operations: float) -> bool:
    """Count this arithmetic in, and say whether the process has now met enough to use the kernels."""
    global _operations
    _operations += operations if _counting else 0
    return _operations >= WORTHWHILE_OPERATIONS and os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"


@contextmanager
def decided() -> Iterator[None]:
    """Count nothing meanwhile, so that a run keeps the arithmetic that its self-check saw."""
    global _counting
    _counting = False
    try:
        yield
    finally:
        _counting = True


def has_linear(width: int, *, is_compact: bool = False) -> bool:
    """Whether the linear kernel serves a layer of this many inputs. With wider vectors, PyTorch's own is faster.

    The first AVX-512 processors, which lack VNNI, are too slow at widening compact weights for PyTorch.
    """
    vectors = torch.backends.cpu.get_cpu_capability()
    is_early_avx512 = vectors == "AVX512" and not torch.cpu._is_vnni_supported()
    return (vectors == "AVX2" or (is_compact and is_early_avx512)) and width % 16 == 0
