"""Any other lm-eval model, through its own `generate_until`. It takes no constraint, and may tell nothing but text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from lm_eval.api.instance import Instance

from slender_tasks.backends.base import Completion, Request
from slender_tasks.backends.tokenized import TokenizedBackend, with_opening
from slender_tasks.credentials import without_secrets
from slender_tasks.decoding.progress import OnProgress
from slender_tasks.digests import digest, files_digest
from slender_tasks.errors import SlenderError
from slender_tasks.prompting.prompter import Question
from slender_tasks.prompting.settings import Options
from slender_tasks.prompting.template import as_plain_text

_NOT_THE_MODEL = re.compile("batch|concurrent|retries|timeout|rank|world_size|memory")


class Other(TokenizedBackend):
    def __init__(self, lm: Any) -> None:
        super().__init__(lm)
        self.name, self._generate_until = type(lm).__name__, lm.generate_until
        self.tokenized = hasattr(vars(lm).get("tokenizer"), "get_chat_template")

    def chat_template(self, options: Options) -> str | None:
        if self.tokenized:
            return super().chat_template(options)
        return "model's own" if self._own_template([{"role": "user", "content": ""}], options) else None

    def prompt(self, question: Question) -> str:
        if self.tokenized:
            return super().prompt(question)
        turns = question.turns()
        return self._own_template(turns, question.prompter.settings.options) or as_plain_text(turns)

    def generate(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Completion]]:
        if self.tokenized:
            self.encode_within_context(requests)
        texts = self._generate_until([_instance(request) for request in requests])
        for place, (request, text) in enumerate(zip(requests, texts, strict=True)):
            if not isinstance(text, str):
                raise SlenderError(f"{self.name} returned {text!r} for a request, which is no answer.")
            tokens = len(self.lm.tokenizer.encode(text, add_special_tokens=False)) if self.tokenized else None
            cut_off = None if tokens is None else tokens >= request.cap
            yield place, Completion(with_opening(str(request.prompt), text), cut_off, tokens)

    def _own_template(self, turns: list[dict[str, str]], options: Options) -> Any:
        # lm-eval's dummy would download a stranger's template, only to ignore it.
        if options.chat_template and self.name != "DummyLM":
            with suppress(NotImplementedError):
                return self.lm.apply_chat_template(turns)
        return None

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
