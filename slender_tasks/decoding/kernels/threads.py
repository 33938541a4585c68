"""Runs a kernel on all of PyTorch's threads."""

from collections.abc import Callable
from typing import Any

import numba
import torch
from numba import types

from slender_tasks.decoding.kernels.tiles import kernel


def on_all_threads(argument_types: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """For a function of a tuple of arguments, its thread's number and the count of threads.

    Numba would compile a function again for each parallel loop that names it, so the loop takes it as a pointer.
    """

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        work = kernel(f"void(Tuple(({argument_types})), i8, i8)")(function)
        signature = work.nopython_signatures[0]
        run = _run.compile((types.FunctionType(signature), signature.args[0], types.int64))
        pointer = types.CompileResultWAP(work.overloads[signature.args])
        return lambda *arguments: run(pointer, arguments, torch.get_num_threads())

    return decorate


@kernel(parallel=True)
def _run(work: Any, arguments: tuple, threads: int) -> None:
    for thread in numba.prange(threads):
        work(arguments, numba.int64(thread), threads)


def _start_pool() -> None:
    """OpenMP's threads are PyTorch's own, where a second pool would fight them. Starting it resets their count."""
    vars(numba.config)["THREADING_LAYER_PRIORITY"] = ["omp", "tbb", "workqueue"]
    threads = torch.get_num_threads()
    numba.set_num_threads(min(threads, numba.get_num_threads()))
    torch.set_num_threads(threads)


_start_pool()
