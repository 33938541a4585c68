"""The self-check, which decides whether the packed loop gives a model's own results on its own device."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import torch

from slender_tasks.decoding import memory
from slender_tasks.decoding.forward import PackedModel
from slender_tasks.decoding.linears import bound_onednn_caches
from slender_tasks.decoding.prefixes import Prefix
from slender_tasks.decoding.probing import Unsupported
from slender_tasks.decoding.steps import Feed
from slender_tasks.decoding.weights import precision_of

logger = logging.getLogger(__name__)

CHECKED_TOKENS = 32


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


@contextmanager
def checked(
    model: Any, tokens: Sequence[int], reach: int, least_position: int = 0, *, use_kernels: bool = False
) -> Iterator[PackedModel]:
    """The model, ready for packed steps. Raises `Unsupported` where those would change its results.

    `tokens` are some ordinary text, on which it is compared with its own forward pass.
    """
    bound_onednn_caches()
    with ExitStack() as stack:
        with _failing_the_check():
            packed = PackedModel(model, max(reach, len(tokens) + 1), least_position, use_kernels=use_kernels)
            expected = _plain_logits(packed, tokens)
            memory.free_bytes(packed.device)  # The cache is sized by it, and not every device can tell.
        try:
            _compare(stack, packed, tokens, expected)
        except Unsupported as reason:
            if not packed.use_kernels:
                raise
            logger.warning("Trying without the compiled kernels: %s.", reason)
            stack.close()
            packed.use_kernels = False
            _compare(stack, packed, tokens, expected)
        yield packed


@contextmanager
def _failing_the_check() -> Iterator[None]:
    """Any model's code runs here, in a way that it was not written for, so any error may come."""
    try:
        yield
    except Unsupported:
        raise
    except Exception as error:
        raise Unsupported(f"its self-check failed with {error!r:.200}") from error


@torch.inference_mode()
def _plain_logits(packed: PackedModel, tokens: Sequence[int]) -> torch.Tensor:
    """The model's own forward pass. One more token, after the others, makes it reach as far as the packed steps."""
    inputs = {
        "input_ids": [[*tokens, 0]],
        "position_ids": [[*range(len(tokens)), packed.least_position or len(tokens)]],
    }
    tensors = {name: torch.tensor(values, device=packed.device) for name, values in inputs.items()}
    return packed.model(**tensors, use_cache=False).logits[0, :-1].float()


@_failing_the_check()
def _compare(run: ExitStack, packed: PackedModel, tokens: Sequence[int], expected: torch.Tensor) -> None:
    """Tune the model for the run, and feed the tokens as a prefix and a row in two steps, the second beside another."""
    run.enter_context(packed.tuned())
    third = len(tokens) // 3
    cache = packed.new_cache(2 * len(tokens))
    prefix = Prefix(None, tokens[:third], users=2, slots=cache.take(third))
    slots, rest = cache.take(len(tokens) - third), len(tokens) - 2 * third
    packed.logits([Feed(None, prefix.tokens, prefix.slots, 1)], cache)
    packed.logits([Feed(prefix, tokens[third : 2 * third], slots[:third], 1)], cache)
    bystander = Feed(prefix, tokens[:third], cache.take(third), 0)
    found = packed.logits([bystander, Feed(prefix, tokens[2 * third :], slots, rest)], cache).float()
    gap = float((found - expected[-rest:]).std(-1).mean() / expected[-rest:].std(-1).mean())
    if not gap <= (1e-3 if precision_of(packed.model) == "float32" else 0.1):
        raise Unsupported(f"its logits differ from the plain forward pass's by {gap:.1%}")
