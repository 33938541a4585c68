"""What the packed loop can do exactly, and the check that it does."""

from collections.abc import Sequence
from typing import Any

import torch

from slender_tasks.decoding.attention import Feed
from slender_tasks.decoding.forward import PackedModel
from slender_tasks.decoding.prefixes import Prefix

ARCHITECTURES = ("llama", "qwen2", "qwen3", "mistral", "phi3", "gemma2", "gemma3", "gemma3_text")
CHECKED_TOKENS = 32


def obstacle(model: Any) -> str | None:
    """Why this model must go to transformers' own generation, if it must."""
    if (architecture := getattr(model.config, "model_type", None)) not in ARCHITECTURES:
        return f"the architecture {architecture} is not among the tested ones"
    devices = {parameter.device for parameter in model.parameters()}
    if len(devices) > 1:
        return "the model is spread over several devices"
    if (device := devices.pop().type) not in ("cpu", "cuda"):
        return f"the model is on {device}"
    return None


def least_position(config: Any, prompt: int, cap: int) -> int | None:
    """How far a step must reach for this row to get the rotary frequencies that it would get alone.

    None where the frequencies may change during the reply, which no packed step can follow.
    """
    rope = getattr(config, "rope_parameters", None) or {}
    for parameters in [rope] if "rope_type" in rope else rope.values():
        kind = parameters.get("rope_type", "") if parameters else ""
        if "dynamic" in kind and prompt + cap > config.max_position_embeddings:
            return None
        if kind == "longrope" and prompt + cap > (short := parameters["original_max_position_embeddings"]):
            return short if prompt > short else None
    return 0


@torch.inference_mode()
def plain_logits(packed: PackedModel, tokens: Sequence[int]) -> torch.Tensor:
    """The model's own forward pass. One more token, after the others, makes it reach as far as the packed steps."""
    inputs = {
        "input_ids": [[*tokens, 0]],
        "position_ids": [[*range(len(tokens)), packed.least_position or len(tokens)]],
    }
    tensors = {name: torch.tensor(values, device=packed.like.device) for name, values in inputs.items()}
    return packed.model(**tensors, use_cache=False).logits[0, :-1].float()


def disagreement(packed: PackedModel, tokens: Sequence[int], expected: torch.Tensor) -> str | None:
    """Feed the tokens as a prefix and two rows in two steps, and compare with the plain forward pass."""
    third = len(tokens) // 3
    cache = packed.new_cache(2 * len(tokens))
    prefix = Prefix(None, tokens[:third], users=2, slots=cache.take(third))
    slots, rest = cache.take(len(tokens) - third), len(tokens) - 2 * third
    try:
        packed.logits([Feed(None, prefix.tokens, prefix.slots, 1)], cache)
        packed.logits([Feed(prefix, tokens[third : 2 * third], slots[:third], 1)], cache)
        bystander = Feed(prefix, tokens[:third], cache.take(third), 0)
        found = packed.logits([bystander, Feed(prefix, tokens[2 * third :], slots, rest)], cache).float()
    except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
        return f"its self-check failed with {error!r}"
    expected = expected[-rest:]
    gap = float((found - expected).std(-1).mean() / expected.std(-1).mean())
    tolerance = 1e-3 if packed.like.dtype == torch.float32 else 0.1
    return None if gap <= tolerance else f"its logits differ from the plain forward pass's by {gap:.1%}"
