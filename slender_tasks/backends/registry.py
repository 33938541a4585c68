"""The backends, by the names that users type. Each is imported on first use, since the import hook reads this."""

from pkgutil import resolve_name
from typing import Any

from slender_tasks.errors import unknown

# A backend's class, and the name of the lm-eval class that it drives. A tagger drives none.
BACKENDS = {
    "slender": ("packed:Packed", "SlenderLM"),
    "hf": ("hf:HuggingFace", "HFLM"),
    "vllm": ("vllm:Vllm", "VLLM"),
    "local-completions": ("server:Server", "LocalCompletionsAPI"),
    "local-chat-completions": ("server:ChatServer", "LocalChatCompletion"),
    "spacy": ("spacy:Spacy", None),
}


def find_backend(name: str) -> Any:
    """The class for one of these names, or for any other of lm-eval's."""
    if name in BACKENDS:
        return _imported(BACKENDS[name][0])
    import lm_eval.models  # noqa: F401  (it fills the registry)
    from lm_eval.api.registry import get_model, model_registry

    if name not in model_registry:
        raise unknown("backend", name, {*BACKENDS, *model_registry.keys()})
    return _driver_of(get_model(name))


def backend_of(lm: Any) -> Any:
    """The backend for an lm-eval model. It is made once, and kept on the model."""
    if "slender_backend" not in vars(lm):
        lm.slender_backend = _driver_of(type(lm))(lm)
    return lm.slender_backend


def _driver_of(lm_class: type) -> Any:
    drivers = {driven: backend for backend, driven in BACKENDS.values()}
    for base in lm_class.__mro__:
        if base.__name__ in drivers:
            return _imported(drivers[base.__name__])
        if "generate_until" in vars(base):  # a subclass with one of its own must be asked through it
            break
    return _imported("other:Other")


def _imported(target: str) -> Any:
    return resolve_name(f"{__package__}.{target}")
