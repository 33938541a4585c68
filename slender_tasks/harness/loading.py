"""A model as users name it, and loading it through lm-eval."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator

from slender_tasks.errors import SlenderError, unknown
from slender_tasks.harness.discovery import register
from slender_tasks.harness.secrets import SECRET_NAME, without_credentials

# Any other text among a model's arguments may be a key, so it is never saved.
_SAVED_TEXTS = (
    *("pretrained", "model", "revision", "subfolder", "dtype", "peft", "delta", "gguf_file", "quantization"),
    *("tokenizer", "tokenizer_backend", "attn_implementation"),
)
_HUBLESS = ("spacy", "local-chat-completions")
_HUB_PATIENCE_SECONDS = 5


class Model(BaseModel):
    """`args` are lm-eval's `--model_args`, and `gen_kwargs` its `--gen_kwargs`: a mapping, or `key=value,...`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str
    label: str | None = None
    backend: str = "slender"
    args: dict[str, Any] = {}
    gen_kwargs: dict[str, Any] = {}

    @field_validator("args", "gen_kwargs", mode="before")
    @classmethod
    def _as_lm_eval_reads_them(cls, given: Any) -> Any:
        from lm_eval.utils import handle_arg_string, simple_parse_args_string

        if not isinstance(given, dict):
            return simple_parse_args_string(given) if isinstance(given, str | None) else given
        return {key: handle_arg_string(value) if isinstance(value, str) else value for key, value in given.items()}

    @property
    def name(self) -> str:
        return self.label or self.model

    def check_backend(self) -> None:
        from lm_eval.api.registry import model_registry

        register()
        if self.backend not in model_registry:
            raise unknown("backend", self.backend, model_registry.keys())

    def load(self) -> Any:
        from lm_eval.api.registry import get_model

        self.check_backend()
        kind = get_model(self.backend)
        if kind.__name__ == "HFLM":
            from slender_tasks.harness.models.fitted import FittedHFLM

            kind = FittedHFLM
        served = any(base.__name__ == "TemplateAPI" for base in kind.__mro__)
        # lm-eval's own command passes this device too: `hf` takes it as "a GPU if there is one".
        defaults = {"model": self.model} if served else {"pretrained": self.model, "device": "cuda:0"}
        try:
            with _offline_if_cut_off(uses_hub=self.backend not in _HUBLESS and not Path(self.model).exists()):
                return kind(**defaults | self.args)
        except (ImportError, OSError, TypeError, ValueError) as error:
            raise SlenderError(f"Cannot load {self.model} on {self.backend}: {error}") from error

    def without_secrets(self) -> dict[str, Any]:
        """What a result keeps in order to load this model again."""
        args = {
            key: value
            for key, value in self.args.items()
            if key in _SAVED_TEXTS
            or isinstance(value, bool)
            or (isinstance(value, int | float) and not SECRET_NAME.search(key))
        }
        if "base_url" in self.args:
            args["base_url"] = without_credentials(self.args["base_url"])
        return {"model": self.model, "backend": self.backend, "args": args, "gen_kwargs": self.gen_kwargs}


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
