"""Refuses checkpoints that were not trained to write text."""

from typing import Any

import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES, MODEL_MAPPING_NAMES

from slender_tasks.errors import SlenderError


def require_generator(config: Any, name: str) -> None:
    """transformers gives any other checkpoint a random output layer, and it then writes gibberish that gets a score."""
    architectures = getattr(config, "architectures", None) or []
    if architectures and not any(_generates(architecture, config) for architecture in architectures):
        raise SlenderError(
            f"{name} is a {architectures[0]}, which does not generate text, so it cannot answer a prompt. Name a"
            " causal or sequence-to-sequence language model, or run a tagger with the backend token-classification."
        )


def _generates(architecture: str, config: Any) -> bool:
    if architecture.endswith(("Classification", "ForMaskedLM", "ForQuestionAnswering")):
        return False
    if architecture == MODEL_MAPPING_NAMES.get(config.model_type):
        # A decoder that was saved without its output layer is whole if the embedding serves as that.
        is_encoder = config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES and not config.is_encoder_decoder
        return getattr(config, "tie_word_embeddings", False) and not is_encoder
    # A class that transformers does not know comes with its own code.
    kind = getattr(transformers, architecture, None)
    return kind is None or kind.can_generate()
