"""The memory at hand, on any device. psutil is imported late, so that a bare GPU machine needs none."""

from pathlib import Path

import torch

# A container's limit and its use, under the second version of control groups and under the first.
_CONTAINER_FILES = [
    ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory.stat", "anon"),
    ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "/sys/fs/cgroup/memory/memory.stat", "total_rss"),
]


def free_bytes(device: torch.device) -> int:
    if device.type == "cpu":
        import psutil

        return min([psutil.virtual_memory().available, *_free_in_container()])
    backend = torch.get_device_module(device)
    backend.empty_cache()
    if device.type == "mps":
        return backend.recommended_max_memory() - backend.driver_allocated_memory()
    return backend.mem_get_info(device)[0]


def trim_heap() -> None:
    """Steps of many sizes leave holes in the heap. Not every C library can hand those back."""
    import psutil

    if hasattr(psutil, "heap_trim"):
        psutil.heap_trim()


def ran_out(error: BaseException) -> bool:
    """Only CUDA and XPU raise an error of its own for this."""
    said = any(words in str(error) for words in ("can't allocate memory", "out of memory"))
    return said or isinstance(error, MemoryError | torch.OutOfMemoryError)


def _free_in_container() -> list[int]:
    """psutil reports the whole machine."""
    for limit_file, statistics_file, used in _CONTAINER_FILES:
        if Path(limit_file).exists() and (limit := Path(limit_file).read_text().strip()).isdigit():
            statistics = dict(line.split() for line in Path(statistics_file).read_text().splitlines())
            return [int(limit) - int(statistics.get(used, 0))]
    return []
