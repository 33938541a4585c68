"""The backend for an lm-eval model."""

from typing import Any

from slender_tasks.harness.backends.base import Backend


def backend_of(lm: Any) -> Backend:
    """Made once for each model, and kept on it. Kinds are told by name, so that none is imported in vain."""
    if "slender_backend" not in vars(lm):
        lm.slender_backend = _backend_class(lm)(lm)
    return lm.slender_backend


def _backend_class(lm: Any) -> type[Backend]:
    # A subclass with a `generate_until` of its own must be asked through it.
    generator = next(kind.__name__ for kind in type(lm).__mro__ if "generate_until" in vars(kind))
    if generator == "SlenderLM":
        from slender_tasks.harness.backends.packed import Packed

        return Packed
    if generator == "SpacyLM":
        from slender_tasks.harness.backends.spacy import Spacy

        return Spacy
    if generator == "HFLM":
        from slender_tasks.harness.backends.hf import HuggingFace

        return HuggingFace
    if generator == "VLLM":
        from slender_tasks.harness.backends.vllm import Vllm

        return Vllm
    if generator == "TemplateAPI" and any(kind.__name__ == "LocalCompletionsAPI" for kind in type(lm).__mro__):
        from slender_tasks.harness.backends.server import Server

        return Server
    from slender_tasks.harness.backends.other import Other

    return Other
