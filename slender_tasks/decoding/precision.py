"""Which floating-point type this processor multiplies faster."""

import time
from functools import cache

import torch

from slender_tasks.decoding.linears import bound_onednn_caches

# Without the instructions bfloat16 is at least twice as slow, and with them about twice as fast or more.
_LEAST_GAIN = 1.2


@cache
def fastest_dtype() -> torch.dtype:
    """Timed, since a processor's flags do not say what its system and PyTorch's build let it use."""
    bound_onednn_caches()
    threads = torch.get_num_threads()
    # On a busy machine threads wait for each other, which would make the choice a matter of luck.
    torch.set_num_threads(1)
    try:
        rounds = [[_seconds(dtype) for dtype in (torch.float32, torch.bfloat16)] for _ in range(5)]
    finally:
        torch.set_num_threads(threads)
    wide, narrow = map(min, zip(*rounds, strict=True))
    return torch.bfloat16 if wide > _LEAST_GAIN * narrow else torch.float32


def dtype_name(dtype: torch.dtype | str) -> str:
    return str(dtype).removeprefix("torch.")


def _seconds(dtype: torch.dtype) -> float:
    inputs, weights = torch.ones(256, 512, dtype=dtype), torch.ones(512, 512, dtype=dtype)
    start = time.perf_counter()
    torch.nn.functional.linear(inputs, weights)
    return time.perf_counter() - start
