"""An lm-eval model for each tagger in the table of backends, such as `--model spacy`."""

from functools import cache
from typing import Any, NoReturn

from lm_eval.api.model import LM

from slender_tasks.backends.registry import BACKENDS, find_backend
from slender_tasks.errors import SlenderError


class TaggerLM(LM):
    tokenizer_name = ""

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self.slender_backend = find_backend(type(self).__name__)(**arguments)

    def generate_until(self, requests: list[Any]) -> NoReturn:
        raise SlenderError(f"--model {type(self).__name__} finds entities, so it runs only the slender_* tasks.")

    loglikelihood = loglikelihood_rolling = generate_until


@cache
def __getattr__(name: str) -> type:
    if (backend := name.replace("_", "-")) not in BACKENDS:
        raise AttributeError(name)
    return type(backend, (TaggerLM,), {})
