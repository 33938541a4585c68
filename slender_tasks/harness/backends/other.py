"""Any other lm-eval model, through its own `generate_until`. It takes no constraint, and may tell nothing but text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from lm_eval.api.instance import Instance

from slender_tasks.decoding.progress import OnProgress
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.harness.backends.base import Request
from slender_tasks.harness.backends.tokenized import TokenizedBackend, with_opening
from slender_tasks.harness.secrets import SECRET_NAME
from slender_tasks.prompting.options import Options
from slender_tasks.prompting.protocol import Question
from slender_tasks.prompting.template import as_plain_text

_NOT_THE_MODEL = re.compile("batch|concurrent|retries|timeout|rank|world_size|memory")


class Other(TokenizedBackend):
    def __init__(self, lm: Any) -> None:
        super().__init__(lm)
        self.tokenized = hasattr(vars(lm).get("tokenizer"), "get_chat_template")

    def chat_template(self, options: Options) -> str | None:
        if self.tokenized:
            return super().chat_template(options)
        return "model's own" if self._own_template([{"role": "user", "content": ""}], options) else None

    def prompt(self, question: Question) -> str:
        if self.tokenized:
            return super().prompt(question)
        turns = question.turns()
        return self._own_template(turns, question.protocol.options) or as_plain_text(turns)

    def answer(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Answer]]:
        if self.tokenized:
            self.encode_within_context(requests)
        texts = self.lm_generate_until([_instance(request) for request in requests])
        for place, (request, text) in enumerate(zip(requests, texts, strict=True)):
            if not isinstance(text, str):
                raise SlenderError(f"{self.name} returned {text!r} for a request, which is no answer.")
            tokens = len(self.lm.tokenizer.encode(text, add_special_tokens=False)) if self.tokenized else None
            cut_off = None if tokens is None else tokens >= request.cap
            yield place, Answer(with_opening(str(request.prompt), text), cut_off, tokens)

    def _own_template(self, turns: list[dict[str, str]], options: Options) -> Any:
        # lm-eval's dummy would download a stranger's template, only to ignore it.
        if options.chat_template and self.name != "DummyLM":
            with suppress(NotImplementedError):
                return self.lm.apply_chat_template(turns)
        return None

    def _identify(self) -> dict[str, Any]:
        return describe({"name": self.name, **vars(self.lm)})


def describe(settings: Mapping[str, Any]) -> dict[str, Any]:
    """An identity from a model's plain settings, of which only the name is kept readable."""
    plain = {
        key: value
        for key, value in settings.items()
        if isinstance(value, str | int | float) and not SECRET_NAME.search(key) and not _NOT_THE_MODEL.search(key)
    }
    return {"name": str(plain.get("model") or plain.get("pretrained") or plain.get("name")), "settings": digest(plain)}


def _instance(request: Request) -> Instance:
    arguments = {"until": list(request.until), "max_gen_toks": request.cap, "do_sample": False, "temperature": 0.0}
    doc, metadata = (request.origin.doc, request.origin.metadata) if request.origin else ({}, (None, None, 1))
    return Instance("generate_until", doc, (request.prompt, arguments | dict(request.sampling)), 0, metadata)
