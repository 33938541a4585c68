"""Any other lm-eval model, through its own `generate_until`. It takes no constraint, and may tell nothing but text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from lm_eval.api.instance import Instance

from slender_tasks.backends.base import Completion, Request
from slender_tasks.backends.templates import Template, WholeTurns
from slender_tasks.backends.tokenized import TokenizedBackend
from slender_tasks.credentials import without_secrets
from slender_tasks.decoding.progress import OnProgress
from slender_tasks.digests import digest, files_digest
from slender_tasks.errors import SlenderError
from slender_tasks.prompting.settings import Options
from slender_tasks.prompting.template import Turn

_GREETING = [{"role": "user", "content": "Hello."}]
_NOT_THE_MODEL = re.compile("batch|concurrent|retries|timeout|rank|world_size|memory")


class _OwnTemplate(WholeTurns):
    name = "model's own"

    def __init__(self, lm: Any) -> None:
        self.lm = lm

    def prompt(self, turns: Sequence[Turn]) -> Any:
        return self.lm.apply_chat_template(turns)


class Other(TokenizedBackend):
    def __init__(self, lm: Any) -> None:
        super().__init__(lm)
        self.name, self._generate_until = type(lm).__name__, lm.generate_until

    def make_template(self, options: Options) -> Template:
        if self.has_tokenizer:
            return super().make_template(options)
        # lm-eval's dummy would download a stranger's template, only to ignore it.
        with suppress(NotImplementedError):
            if options.chat_template and self.name != "DummyLM" and self.lm.apply_chat_template(_GREETING):
                return _OwnTemplate(self.lm)
        return Template()

    def generate(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Completion]]:
        if self.has_tokenizer:
            self.encode_within_context(requests)
        texts = self._generate_until([_instance(request) for request in requests])
        for place, (request, text) in enumerate(zip(requests, texts, strict=True)):
            if not isinstance(text, str):
                raise SlenderError(f"{self.name} returned {text!r} for a request, which is no answer.")
            tokens = len(self.tokenizer.encode(text, add_special_tokens=False)) if self.has_tokenizer else None
            cut_off = None if tokens is None else tokens >= request.cap
            yield place, Completion(self.template(request.settings.options).saved(text), cut_off, tokens)

    def identify(self) -> dict[str, Any]:
        return describe({"name": self.name, **vars(self.lm)})


def describe(settings: dict[str, Any]) -> dict[str, Any]:
    """An identity from a model's plain settings, of which only the name is kept readable."""
    plain = {
        key: value
        for key, value in without_secrets(settings).items()
        if isinstance(value, str | int | float) and not _NOT_THE_MODEL.search(key)
    }
    name = str(plain.get("model") or plain.get("pretrained") or plain.get("name"))
    return {"name": name, "weights": files_digest(name), "settings": digest(plain)}


def _instance(request: Request) -> Instance:
    arguments = {"until": list(request.until), "max_gen_toks": request.cap, "do_sample": False, "temperature": 0.0}
    return Instance("generate_until", request.row.to_json(), (request.prompt, arguments | request.sampling), 0)
