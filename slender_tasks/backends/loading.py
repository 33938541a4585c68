"""A model as users name it, and loading it on its backend."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lm_eval.utils import handle_arg_string, simple_parse_args_string
from pydantic import BaseModel, ConfigDict, field_validator

from slender_tasks.backends.base import Backend
from slender_tasks.backends.registry import find_backend
from slender_tasks.corpora.yaml_files import Unquoted
from slender_tasks.credentials import masked, without_secrets
from slender_tasks.errors import SlenderError

# Any other text among a model's arguments may be a key, so it is never saved.
_SAVED_TEXTS = (
    *("pretrained", "model", "revision", "subfolder", "peft", "delta", "gguf_file", "quantization", "base_url"),
    *("dtype", "mixed_precision_dtype", "tokenizer", "tokenizer_backend", "attn_implementation", "chat_template_args"),
)
_HUB_PATIENCE_SECONDS = 5


def parse_arguments(given: Any) -> Any:
    """`key=value,...` or a mapping, with its values as lm-eval reads them. In YAML, quotes keep a value text."""
    return simple_parse_args_string(given) if isinstance(given, str | None) else _typed(given)


class ModelSpec(BaseModel):
    """`args` are lm-eval's `--model_args`, and `gen_kwargs` its `--gen_kwargs`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str
    label: str | None = None
    backend: str = "slender"
    args: dict[str, Any] = {}
    gen_kwargs: dict[str, Any] = {}

    _parsed = field_validator("args", "gen_kwargs", mode="before")(parse_arguments)

    @property
    def name(self) -> str:
        return self.label or self.model

    def overridden(self, model: str | None, backend: str | None, args: Any) -> ModelSpec:
        changes = {"model": model or self.model, "backend": backend or self.backend}
        return self.model_copy(update=changes | {"args": self.args | parse_arguments(args)})

    def load(self) -> Backend:
        try:
            kind = find_backend(self.backend)
            with _offline_if_cut_off(uses_hub=kind.uses_hub and not Path(self.model).exists()):
                return kind.load(self.backend, self.model, self.args)
        except (ImportError, OSError, TypeError, ValueError) as error:
            raise SlenderError(masked(f"Cannot load {self.model} on {self.backend}: {error}", self.args)) from error

    def saved(self, backend: Backend) -> dict[str, Any]:
        """What a result keeps in order to load this model again."""
        public = without_secrets(self.args | backend.pinned_arguments)
        args = {key: value for key, value in public.items() if key in _SAVED_TEXTS or isinstance(value, int | float)}
        return {"model": self.model, "backend": self.backend, "args": args}


def _typed(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    return handle_arg_string(value) if isinstance(value, Unquoted) else value


@contextmanager
def _offline_if_cut_off(uses_hub: bool) -> Iterator[None]:
    """Without a network, the Hub's client tries each file for half a minute before it takes the cached copy."""
    import requests
    from huggingface_hub import constants

    was_offline = constants.HF_HUB_OFFLINE
    try:
        if uses_hub and not was_offline:
            requests.head(constants.ENDPOINT, timeout=_HUB_PATIENCE_SECONDS)
    except (requests.ConnectionError, requests.Timeout) as error:
        # The client has its own store of certificates, so it may get through where this did not.
        constants.HF_HUB_OFFLINE = not isinstance(error, requests.exceptions.SSLError)
    try:
        yield
    finally:
        constants.HF_HUB_OFFLINE = was_offline
