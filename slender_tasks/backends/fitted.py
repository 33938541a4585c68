"""lm-eval's `hf` model, loaded in the precision that suits this machine."""

import copy
import logging
from collections.abc import Callable
from typing import Any

import torch
from accelerate import init_empty_weights
from lm_eval.models.huggingface import HFLM

from slender_tasks.backends.checkpoints import require_generator
from slender_tasks.decoding import memory, weights
from slender_tasks.decoding.precision import dtype_name, fastest_dtype
from slender_tasks.errors import SlenderError, unknown
from slender_tasks.lm_eval_internals import WeightLoading

logger = logging.getLogger("lm_eval.slender_tasks")

_DTYPES = ("auto", "float32", "bfloat16", "float16", "int8")
# The most of the free memory that float32 weights may take. Loading them, and then the cache, need the rest.
_WEIGHTS_SHARE = 0.6


class FittedHFLM(WeightLoading, HFLM):
    """Without a `dtype`, a CPU computes in the type that it runs faster, and any other device in the checkpoint's."""

    def __init__(self, pretrained: Any, dtype: Any = None, device: str | None = None, **arguments: Any) -> None:
        if not device or (device.startswith("cuda") and not torch.cuda.is_available()):
            device = "cuda" if torch.cuda.is_available() else "cpu"
        name = dtype_name(dtype) if dtype else None
        if name and name not in _DTYPES and not isinstance(getattr(torch, name, None), torch.dtype):
            raise unknown("dtype", name, _DTYPES)
        self._stays_narrow = False
        super().__init__(pretrained, dtype=name, device=device, **arguments)
        if name == "int8" and not isinstance(pretrained, str):
            raise SlenderError("dtype=int8 quantises a model as it loads. Give `pretrained` as a name or a folder.")
        # `hf` ties the output layer to the embedding last of all, which would undo this.
        if name == "int8" or self._stays_narrow:
            weights.compact(self.model, int8=name == "int8")

    def get_model_info(self) -> dict[str, Any]:
        is_int8 = weights.precision_of(self.model) == "int8"
        return super().get_model_info() | ({"model_dtype": torch.int8} if is_int8 else {})

    def load_weights(self, load: Callable[..., None], pretrained: str, dtype: str | None, **arguments: Any) -> None:
        require_generator(self.config, pretrained)
        is_quantised = any(arguments.get(name) for name in ("quantization_config", "gptqmodel", "autogptq"))
        is_on_cpu = self.device.type == "cpu" and not (arguments.get("gpus") and arguments.get("device_map"))
        if dtype == "int8" and is_quantised:
            raise SlenderError(f"{pretrained} is quantised already. Leave dtype=int8 out.")
        if dtype == "int8" and not is_on_cpu:
            raise SlenderError("dtype=int8 runs on a CPU. Add device=cpu, or leave dtype=int8 out.")
        if is_on_cpu and not is_quantised:
            if not dtype:
                dtype = dtype_name(fastest_dtype())
                logger.warning("Computing in %s, which this processor runs fastest. `dtype` chooses another.", dtype)
            if dtype == "float32":
                outline = self._outline(arguments["trust_remote_code"])
                self._stays_narrow = not self._has_room_for(outline)
        if self._stays_narrow:
            logger.warning("Memory is short, so the weights stay as they are stored, and are widened as they are used.")
        stored = not dtype or dtype == "int8" or self._stays_narrow
        load(dtype="auto" if stored else dtype)
        if self._stays_narrow:
            _copy_constants(outline, self.model.get_base_model() if arguments["peft"] else self.model)

    def _outline(self, trust_remote_code: bool) -> Any:
        """The model in float32, without its weights."""
        with init_empty_weights():
            config = copy.deepcopy(self.config)
            return self.AUTO_MODEL_CLASS.from_config(config, dtype=torch.float32, trust_remote_code=trust_remote_code)

    def _has_room_for(self, outline: Any) -> bool:
        outline.tie_weights()
        processes = self.accelerator.num_processes if hasattr(self, "accelerator") else 1
        return 4 * outline.num_parameters() * processes <= _WEIGHTS_SHARE * memory.free_bytes(self.device)


def _copy_constants(outline: Any, model: Any) -> None:
    """What a model works out for itself, such as Gemma's scale of the embedding, was rounded to 16 bits on loading."""
    saved, own = outline.state_dict().keys(), dict(model.named_buffers())
    for name, constant in outline.named_buffers():
        if name not in saved and name in own:
            own[name].data = constant
