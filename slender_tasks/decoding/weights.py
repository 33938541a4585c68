"""Weights that are kept in 16 or 8 bits, in a model that otherwise computes in float32."""

import hashlib
from abc import ABC, abstractmethod
from functools import cache
from typing import Any, NamedTuple

import torch
from torch.nn import functional
from transformers.pytorch_utils import Conv1D

from slender_tasks.decoding import kernels, rounding

# So many weights are widened at a time, and are still in the processor's cache when they are used.
_CHUNK = 2**19
_WEIGHTS_SAMPLED = 1024
# They are small, and rounding them would send tokens to other experts.
_ROUTERS = ("gate", "router")


class _Original(NamedTuple):
    precision: str
    fingerprint: str


def compact(model: Any, *, int8: bool) -> None:
    """Make a model compute in float32 with its matrices as narrow as they are, or else in 8 bits."""
    model.before_compacting = _Original("int8" if int8 else "float32", fingerprint(model))
    parameters, kind = model.num_parameters(), Int8 if int8 else Narrow
    model.num_parameters = lambda *_, **__: parameters
    for path, module in model.named_modules():
        for name, weight in list(module.named_parameters(recurse=False)):
            is_router = not set(path.split(".")[-2:]).isdisjoint(_ROUTERS)
            if not is_router and (stand_in := _stand_in(module, weight.detach(), kind)) is not None:
                delattr(module, name)
                setattr(module, name, stand_in)
    # The other ways to run experts want them as one tensor.
    model.set_experts_implementation("eager")
    model.float()
    for config in (model.config, *(getattr(model.config, name) for name in model.config.sub_configs)):
        if config is not None:
            config.dtype = torch.float32


def precision_of(model: Any) -> str:
    original = getattr(model, "before_compacting", None)
    return original.precision if original else str(model.dtype).removeprefix("torch.")


def fingerprint(model: Any) -> str:
    """A sample of every tensor tells apart what a name cannot: a retrained folder, an adapter, a quantisation."""
    if original := getattr(model, "before_compacting", None):
        return original.fingerprint
    weights = hashlib.sha256()
    for tensor in model.state_dict().values():
        if isinstance(tensor, torch.Tensor) and not tensor.is_meta:
            values = tensor.reshape(-1)[:: tensor.numel() // _WEIGHTS_SAMPLED + 1]
            weights.update(values.cpu().double().numpy().tobytes())
    return weights.hexdigest()[:12]


def _stand_in(module: Any, weight: torch.Tensor, kind: type["Matrix"]) -> "StandIn | None":
    if weight.dim() == 2 and isinstance(module, torch.nn.Linear | Conv1D):
        return kind(weight.T).T if isinstance(module, Conv1D) else kind(weight)
    if weight.dim() == 3 and "Experts" in type(module).__name__:
        transposed = getattr(module, "is_transposed", False)
        return Experts([kind(one.T).T if transposed else kind(one) for one in weight])
    return None


class StandIn(ABC):
    """Passes for a float32 tensor. A product that it knows uses it as it is stored, and anything else widens it."""

    dtype, device = torch.float32, torch.device("cpu")

    @abstractmethod
    def widened(self) -> torch.Tensor: ...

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
    def T(self) -> "Transposed":
        return Transposed(self)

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
        if self.stored.dtype != torch.float16 and _kernel_serves(inputs, self.stored):
            return _by_kernel(inputs, self.stored)
        return _by_chunks(inputs, self.stored)


class Int8(Matrix):
    def __init__(self, weight: torch.Tensor) -> None:
        super().__init__(weight)
        chunks = weight.split(max(1, _CHUNK // weight.shape[1]))
        rounded = [rounding.quantize(rounding.rotate(chunk.float())) for chunk in chunks]
        self.stored, self.scales = (torch.cat(parts) for parts in zip(*rounded, strict=True))

    def widened(self) -> torch.Tensor:
        return rounding.rotate(self.stored * self.scales[:, None])[:, : self.shape[1]]

    def times(self, inputs: torch.Tensor) -> torch.Tensor:
        if _has_vnni():
            return _by_vnni(rounding.rotate(inputs), self.stored).mul_(self.scales)
        if _kernel_serves(inputs, self.stored):
            return _by_kernel(rounding.padded(inputs), self.stored, self.scales)
        return _by_chunks(rounding.rounded_by_block(rounding.rotate(inputs)), self.stored).mul_(self.scales)


class Transposed(StandIn):
    def __init__(self, matrix: Matrix) -> None:
        self.matrix, self.shape = matrix, matrix.shape[::-1]

    def widened(self) -> torch.Tensor:
        return self.matrix.widened().T


class Experts(StandIn):
    def __init__(self, experts: list[StandIn]) -> None:
        self.experts, self.shape = experts, torch.Size([len(experts), *experts[0].shape])

    def widened(self) -> torch.Tensor:
        return torch.stack([expert.widened() for expert in self.experts])

    def __getitem__(self, index: Any) -> Any:
        is_one = isinstance(index, int) or (torch.is_tensor(index) and not index.dim())
        return self.experts[index] if is_one else super().__getitem__(index)


def _kernel_serves(inputs: torch.Tensor, stored: torch.Tensor) -> bool:
    # Widening a weight takes as long as multiplying some sixteen tokens by it.
    tokens = 16 + inputs.numel() // inputs.shape[-1]
    return kernels.has_linear(stored.shape[1]) and kernels.repay(2 * tokens * stored.numel())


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
