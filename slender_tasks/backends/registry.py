"""The backends, by the names that users type. Each is imported on first use, since the import hook reads this."""

from pkgutil import resolve_name
from typing import Any

from slender_tasks.errors import unknown
from slender_tasks.lm_eval_internals import asks_in_its_own_way

# A backend's class, and the name of the lm-eval class that it drives. A tagger drives none.
BACKENDS = {
    "slender": ("packed:Packed", "SlenderLM"),
    "hf": ("hf:HuggingFace", "HFLM"),
    "vllm": ("vllm:Vllm", "VLLM"),
    "local-completions": ("server:Server", "LocalCompletionsAPI"),
    "local-chat-completions": ("server:ChatServer", "LocalChatCompletion"),
    "sglang-generate": ("sglang:SglangGenerate", "SGLANGGENERATEAPI"),
    "openai-chat-completions": ("openai:OpenAIChat", "OpenAIChatCompletion"),
    "azure-openai-chat-completions": ("openai:OpenAIChat", "AzureOpenaiChatCompletionsLM"),
    "openai-completions": ("openai:OpenAICompletions", "OpenAICompletionsAPI"),
    "anthropic-chat-completions": ("anthropic:Anthropic", "AnthropicChat"),
    "litellm": ("litellm:LiteLLM", "LiteLLMChatCompletion"),
    "spacy": ("spacy:Spacy", None),
    "token-classification": ("token_classification:TokenClassification", None),
    "gliner": ("gliner:Gliner", None),
}


def find_backend(name: str) -> Any:
    """The class for one of these names, or for any other of lm-eval's."""
    if name in BACKENDS:
        return _imported(name)
    import lm_eval.models  # noqa: F401  (it fills the registry)
    from lm_eval.api.registry import get_model, model_registry

    if name not in model_registry:
        raise unknown("backend", name, {*BACKENDS, *model_registry.keys()})
    return _imported(_name_for(get_model(name)))


def backend_of(lm: Any) -> Any:
    """The backend for an lm-eval model. It is made once, and kept on the model."""
    if "slender_backend" not in vars(lm):
        lm.slender_backend = _imported(name := _name_for(type(lm)))(lm)
        lm.slender_backend.name = name or type(lm).__name__
    return lm.slender_backend


def _name_for(lm_class: type) -> str | None:
    names = {driven: name for name, (_, driven) in BACKENDS.items()}
    for base in lm_class.__mro__:
        if base.__name__ in names or asks_in_its_own_way(base):
            return names.get(base.__name__)
    return None


def _imported(name: str | None) -> Any:
    return resolve_name(f"{__package__}.{BACKENDS[name][0] if name else 'other:Other'}")
