"""A model's weights as a whole: making them compact, and telling them from another model's."""

from typing import Any, NamedTuple

import torch
from transformers.pytorch_utils import Conv1D

from slender_tasks.decoding.matrices import Experts, Narrow, Observed, StandIn
from slender_tasks.decoding.precision import dtype_name

_CHUNK = 2**20
# They are small, and rounding them would send tokens to other experts.
_ROUTERS = ("gate", "router")


class _Original(NamedTuple):
    precision: str
    fingerprint: str


def compact(model: Any, *, int8: bool) -> None:
    """Make a model compute in float32 with its matrices as narrow as they are, or else in 8 bits."""
    model.before_compacting = _Original("int8" if int8 else "float32", fingerprint(model, widened=True))
    parameters, kind = model.num_parameters(), Observed if int8 else Narrow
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
    if int8:
        _observe(model)
        for module in model.modules():
            vars(module).update(
                {name: one.quantized() for name, one in vars(module).items() if isinstance(one, StandIn)}
            )


def precision_of(model: Any) -> str:
    original = getattr(model, "before_compacting", None)
    return original.precision if original else dtype_name(model.dtype)


def fingerprint(model: Any, *, widened: bool = False) -> str:
    """A checksum of every weight, which tells apart what a name cannot: a retrained folder, an adapter.

    `widened` gives that of the same model in float32.
    """
    import xxhash
    from accelerate.utils import align_module_device

    if original := getattr(model, "before_compacting", None):
        return original.fingerprint
    checksum = xxhash.xxh3_64()
    for path, tensor in model.state_dict().items():
        if torch.is_tensor(tensor) and tensor.is_meta:  # offloaded
            owner, _, name = path.rpartition(".")
            with align_module_device(module := model.get_submodule(owner), "cpu"):
                tensor = getattr(module, name).data
        for chunk in tensor.reshape(-1).split(_CHUNK) if torch.is_tensor(tensor) and tensor.numel() else ():
            chunk = chunk.float() if widened and chunk.is_floating_point() else chunk
            checksum.update(chunk.cpu().view(torch.uint8).numpy().data)
    return checksum.hexdigest()[:12]


@torch.inference_mode()
def _observe(model: Any) -> None:
    """Which inputs of a layer are large hardly depends on the text, so a few random tokens show it."""
    # Low ids are the common tokens, once past the special ones.
    end = min(20_000, len(model.get_input_embeddings().weight))
    tokens = torch.randint(end // 200, end, (1, 64), generator=torch.Generator().manual_seed(0))
    model(input_ids=tokens, use_cache=False, **{"decoder_input_ids": tokens} if model.config.is_encoder_decoder else {})


def _stand_in(module: Any, weight: torch.Tensor, kind: type[Narrow]) -> StandIn | None:
    if weight.dim() == 2 and isinstance(module, torch.nn.Linear | Conv1D):
        return kind(weight.T).T if isinstance(module, Conv1D) else kind(weight)
    if weight.dim() == 3 and "Experts" in type(module).__name__:
        transposed = getattr(module, "is_transposed", False)
        return Experts([kind(one.T).T if transposed else kind(one) for one in weight])
    return None
