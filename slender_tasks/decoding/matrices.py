"""Weight matrices that are kept in 16 or 8 bits, and pass for float32 tensors in a model's own code."""

from abc import ABC, abstractmethod
from functools import cache
from typing import Any

import torch
from torch.nn import functional

from slender_tasks.decoding import kernels, rounding

# So many weights are widened at a time, and are still in the processor's cache when they are used.
_CHUNK = 2**19


class StandIn(ABC):
    """Passes for a float32 tensor. A product that it knows uses it as it is stored, and anything else widens it."""

    dtype, device = torch.float32, torch.device("cpu")

    @abstractmethod
    def widened(self) -> torch.Tensor: ...

    @abstractmethod
    def quantized(self) -> StandIn: ...

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.widened(), name)

    def __getitem__(self, index: Any) -> Any:
        return self.widened()[index]

    def __matmul__(self, other: torch.Tensor) -> torch.Tensor:
        return self.widened() @ other

    @classmethod
    def __torch_function__(cls, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        match function.__name__, args, kwargs or None:
            case "linear", (inputs, Matrix() as matrix, *bias), None:
                return matrix.times(inputs) if not bias or bias[0] is None else matrix.times(inputs).add_(bias[0])
            case "matmul", (inputs, Transposed() as turned), None:
                return turned.matrix.times(inputs)
            case "addmm", (bias, inputs, Transposed() as turned), None:
                return turned.matrix.times(inputs).add_(bias)
        args, kwargs = torch.utils._pytree.tree_map_only(StandIn, lambda one: one.widened(), (args, kwargs or {}))
        return function(*args, **kwargs)


class Matrix(StandIn):
    """A row for each output."""

    def __init__(self, weight: torch.Tensor) -> None:
        self.shape = weight.shape

    @property
    def T(self) -> Transposed:
        return Transposed(self)

    def quantized(self) -> Matrix:
        return self

    @abstractmethod
    def times(self, inputs: torch.Tensor) -> torch.Tensor: ...


class Narrow(Matrix):
    """The checkpoint's own 16-bit numbers. Widening is exact, so the results are float32's."""

    def __init__(self, weight: torch.Tensor) -> None:
        super().__init__(weight)
        self.stored = weight.contiguous()

    def widened(self) -> torch.Tensor:
        return self.stored.float()

    def times(self, inputs: torch.Tensor) -> torch.Tensor:
        if self.stored.dtype in (torch.bfloat16, torch.float32) and _kernel_serves(inputs, self.stored):
            return _by_kernel(inputs, self.stored)
        return _by_chunks(inputs, self.stored)


class Observed(Narrow):
    """Notes how large each of its inputs is, on the way to 8 bits."""

    def __init__(self, weight: torch.Tensor) -> None:
        super().__init__(weight)
        self.input_squares = torch.full(weight.shape[1:], 1e-12)

    def times(self, inputs: torch.Tensor) -> torch.Tensor:
        # Each token counts alike, though the first is often far larger than the rest.
        self.input_squares += functional.normalize(inputs.reshape(-1, self.shape[1]).float()).square().sum(0)
        return super().times(inputs)

    def quantized(self) -> Int8:
        return Int8(self.stored, self.input_squares.sqrt())


class Int8(Matrix):
    def __init__(self, weight: torch.Tensor, input_sizes: torch.Tensor) -> None:
        super().__init__(weight)
        self.input_scales = rounding.smoothing(weight, input_sizes)
        chunks = weight.split(max(1, _CHUNK // weight.shape[1]))
        rounded = [rounding.quantize(rounding.rotate(chunk / self.input_scales)) for chunk in chunks]
        self.stored, self.row_scales = (torch.cat(parts) for parts in zip(*rounded, strict=True))

    def widened(self) -> torch.Tensor:
        return rounding.rotate(self.stored * self.row_scales[:, None])[:, : self.shape[1]] * self.input_scales

    def times(self, inputs: torch.Tensor) -> torch.Tensor:
        if not _has_vnni() and _kernel_serves(inputs, self.stored):
            padded_scales = rounding.padded(self.input_scales)
            return _by_kernel(rounding.padded(inputs), self.stored, self.row_scales, padded_scales)
        rotated = rounding.rotate(inputs * self.input_scales)
        if _has_vnni():
            return _by_vnni(rotated, self.stored).mul_(self.row_scales)
        return _by_chunks(rounding.rounded_by_block(rotated), self.stored).mul_(self.row_scales)


class Transposed(StandIn):
    def __init__(self, matrix: Matrix) -> None:
        self.matrix, self.shape = matrix, matrix.shape[::-1]

    def widened(self) -> torch.Tensor:
        return self.matrix.widened().T

    def quantized(self) -> StandIn:
        return self.matrix.quantized().T


class Experts(StandIn):
    def __init__(self, experts: list[StandIn]) -> None:
        self.experts, self.shape = experts, torch.Size([len(experts), *experts[0].shape])

    def widened(self) -> torch.Tensor:
        return torch.stack([expert.widened() for expert in self.experts])

    def quantized(self) -> StandIn:
        return Experts([expert.quantized() for expert in self.experts])

    def __getitem__(self, index: Any) -> Any:
        is_one = isinstance(index, int) or (torch.is_tensor(index) and not index.dim())
        return self.experts[index] if is_one else super().__getitem__(index)


def _kernel_serves(inputs: torch.Tensor, stored: torch.Tensor) -> bool:
    # Widening a weight takes as long as multiplying some sixteen tokens by it.
    tokens = 16 + inputs.numel() // inputs.shape[-1]
    return kernels.has_linear(stored.shape[1], is_compact=True) and kernels.repay(2 * tokens * stored.numel())


def _by_kernel(inputs: torch.Tensor, *stored: torch.Tensor) -> torch.Tensor:
    from slender_tasks.decoding.kernels.linear import linear

    return linear(inputs.float(), *stored)


def _by_chunks(inputs: torch.Tensor, stored: torch.Tensor) -> torch.Tensor:
    chunks = stored.split(max(256, _CHUNK // stored.shape[1]))
    return torch.cat([functional.linear(inputs, chunk.float()) for chunk in chunks], dim=-1)


def _by_vnni(rotated: torch.Tensor, stored: torch.Tensor) -> torch.Tensor:
    """The instruction sums in 32 bits over a whole row, so each token has one scale, and all 8 bits."""
    rows = rotated.view(-1, rotated.shape[-1])
    scales = rows.abs().amax(1, keepdim=True).clamp_(min=1e-15).div_(127)
    products = torch._int_mm(rows.div_(scales).round_().to(torch.int8), stored.T)
    return (products * scales).view(*rotated.shape[:-1], len(stored))


@cache
def _has_vnni() -> bool:
    """Held to an older instruction set, oneDNN would overflow without a word, so it is tried at the extremes."""
    if torch.backends.cpu.get_cpu_capability() != "AVX512" or not torch.cpu._is_vnni_supported():
        return False
    extreme = torch.full((64, 64), 127, dtype=torch.int8)
    return bool((torch._int_mm(extreme, extreme.T) == 64 * 127**2).all())
