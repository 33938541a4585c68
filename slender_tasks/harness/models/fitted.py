"""lm-eval's `hf` model, loaded in the precision that suits this machine."""

import logging
from typing import Any

import torch
from lm_eval.models.huggingface import HFLM

from slender_tasks.decoding import memory, weights
from slender_tasks.decoding.precision import fastest_dtype
from slender_tasks.errors import SlenderError, unknown
from slender_tasks.harness.models.checkpoints import require_generator

logger = logging.getLogger("lm_eval.slender_tasks")

_DTYPES = ("auto", "float32", "bfloat16", "float16", "float64", "int8", "float", "half", "double")
# The most of the free memory that float32 weights may take. Loading them, and then the cache, need the rest.
_WEIGHTS_SHARE = 0.6


class FittedHFLM(HFLM):
    """Without a `dtype`, a CPU computes in the type that it runs faster, and any other device in the checkpoint's."""

    def __init__(self, pretrained: Any, dtype: str | torch.dtype | None = None, **arguments: Any) -> None:
        name = str(dtype).removeprefix("torch.") if dtype else None
        if name and name not in _DTYPES:
            raise unknown("dtype", name, _DTYPES)
        self._stays_narrow = False
        super().__init__(pretrained, dtype=name, **arguments)
        if name == "int8" and not isinstance(pretrained, str):
            raise SlenderError("dtype=int8 quantises a model as it loads. Give `pretrained` as a name or a folder.")
        # `hf` ties the output layer to the embedding last of all, which would undo this.
        if name == "int8" or self._stays_narrow:
            weights.compact(self.model, int8=name == "int8")

    def _get_config(self, pretrained: str, **arguments: Any) -> None:
        super()._get_config(pretrained, **arguments)
        require_generator(self.config, pretrained)

    def _create_model(self, pretrained: str, dtype: str | None, **arguments: Any) -> None:
        is_quantised = any(arguments.get(name) for name in ("quantization_config", "gptqmodel", "autogptq"))
        is_on_cpu = self.device.type == "cpu" and not (arguments.get("gpus") and arguments.get("device_map"))
        if dtype == "int8" and is_quantised:
            raise SlenderError(f"{pretrained} is quantised already. Leave dtype=int8 out.")
        if dtype == "int8" and not is_on_cpu:
            raise SlenderError("dtype=int8 runs on a CPU. Add device=cpu, or leave dtype=int8 out.")
        if is_on_cpu and not is_quantised:
            if not dtype:
                dtype = str(fastest_dtype()).removeprefix("torch.")
                logger.warning("Computing in %s, which this processor runs fastest. `dtype` chooses another.", dtype)
            self._stays_narrow = dtype == "float32" and not self._fits_in_float32(arguments["trust_remote_code"])
        if self._stays_narrow:
            logger.warning("Memory is short, so the weights stay as they are stored, and are widened as they are used.")
        stored = not dtype or dtype == "int8" or self._stays_narrow
        super()._create_model(pretrained, dtype="auto" if stored else dtype, **arguments)

    def _fits_in_float32(self, trust_remote_code: bool) -> bool:
        with torch.device("meta"):
            outline = self.AUTO_MODEL_CLASS.from_config(self.config, trust_remote_code=trust_remote_code)
        processes = self.accelerator.num_processes if hasattr(self, "accelerator") else 1
        return 4 * outline.num_parameters() * processes <= _WEIGHTS_SHARE * memory.free_bytes(self.device)
