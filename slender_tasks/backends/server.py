"""OpenAI-style servers: llama.cpp's, vLLM's, Ollama's.

lm-eval's own client drops `finish_reason` and `usage`, scores an unreadable reply as an empty answer, and mixes up
rows' grammars under `num_concurrent`. So it supplies the address, the key and the request's shape, and this sends it.
"""

import json
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests as http
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential
from transformers import PreTrainedTokenizerBase

from slender_tasks import lm_eval_internals
from slender_tasks.backends.base import Capabilities, Completion, Request
from slender_tasks.backends.tokenized import TokenizedBackend, with_opening
from slender_tasks.credentials import masked, without_credentials
from slender_tasks.decoding.progress import OnProgress
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.reading import REASONING_CLOSES, REASONING_OPENS
from slender_tasks.prompting.prompter import Prompter, Question
from slender_tasks.prompting.settings import Options
from slender_tasks.prompting.template import as_plain_text

JSON_SCHEMA_ENGINE = "server's response_format"
# How each kind of server is given a constraint. They all ignore fields that they do not know.
_DIALECTS = {
    "server's grammar": lambda grammar, schema: {"grammar": grammar},
    "server's structured_outputs": lambda grammar, schema: {"structured_outputs": {"grammar": grammar}},
    JSON_SCHEMA_ENGINE: lambda grammar, schema: {
        "response_format": {"type": "json_schema", "json_schema": {"name": "entities", "schema": schema}}
    },
}
_ADDRESS = re.compile(r"https?://([^/?#]*@)?(\[[\w:.%]+\]|[^/?#:@]+)(:\d+)?([/?#]|$)", re.IGNORECASE)
_PROBE_WORD = "zq7"
_MORE_CONTEXT = "Start the server with a longer context for each slot, or use fewer examples (--num_fewshot)."

Prompt = str | list[int] | list[dict[str, str]]


class _Response(NamedTuple):
    text: str
    finish_reason: str | None
    prompt_tokens: int | None
    tokens: int | None


class _Unanswered(Exception):
    """A failure that another try may not meet."""


class Server(TokenizedBackend):
    # lm-eval assumes 2,048 tokens. Only the server knows, and its replies are checked instead.
    context = None
    name, chat, capabilities = "local-completions", False, Capabilities(grammar=True)

    def __init__(self, lm: Any) -> None:
        super().__init__(lm)
        self.tokenized = not self.chat and isinstance(lm.tokenizer, PreTrainedTokenizerBase)
        if not _ADDRESS.match(str(lm.base_url)):
            raise SlenderError(
                f"{self.name} needs the server's address in --model_args, as base_url=http://HOST:PORT/PATH or with"
                " https. In a password, write /, ? and # as %2F, %3F and %23."
            )
        self.address = without_credentials(lm.base_url)

    @property
    def hardware(self) -> str:
        return f"the server at {urlsplit(self.address).netloc}"

    def chat_template(self, options: Options) -> str | None:
        if self.chat and not options.chat_template:
            raise SlenderError("A chat server always applies its template. For plain text use local-completions.")
        if not self.chat and not self.tokenized and options.chat_template:
            raise SlenderError(
                "local-completions needs the model's tokenizer for its chat template: add tokenizer=MODEL,"
                "tokenizer_backend=huggingface to --model_args, or use local-chat-completions."
                " For a model with no template, add --metadata '{\"chat_template\": false}'."
            )
        return super().chat_template(options) if self.tokenized else "server" if self.chat else None

    def prompt(self, question: Question) -> str:
        if self.chat:
            return json.dumps(question.turns(), ensure_ascii=False)
        return super().prompt(question) if self.tokenized else as_plain_text(question.turns())

    def engine(self, prompter: Prompter) -> str:
        if self._dialect is None:
            raise SlenderError(
                f"The server at {self.address} ignores grammars, so it cannot run {prompter.settings.constraint} tasks."
                " Use llama.cpp's or vLLM's server, or run the task without a constraint."
            )
        if self._dialect == JSON_SCHEMA_ENGINE and prompter.settings.format != "json":
            raise SlenderError(
                f"The server at {self.address} takes a JSON schema but no grammar, so it can constrain only JSON."
                " Run the `json_constrained` task, or use llama.cpp's or vLLM's server."
            )
        return self._dialect

    def generate(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Completion]]:
        prompts = self._as_sent([request.prompt for request in requests])
        if requests and not isinstance(prompts[0][0], int):
            longest = max(range(len(requests)), key=lambda place: len(requests[place].prompt.encode()))
            self._check_room(prompts[longest], requests[longest].cap)
        threads = ThreadPoolExecutor(lm_eval_internals.concurrency(self.lm))
        try:
            places = {
                threads.submit(self._ask, *pair): place
                for place, pair in enumerate(zip(requests, prompts, strict=True))
            }
            for future in as_completed(places):
                yield places[future], future.result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _as_sent(self, prompts: list[str]) -> Sequence[Prompt]:
        """Token ids where they can be had, so that the server adds no second BOS token."""
        if self.chat:
            return [json.loads(prompt) for prompt in prompts]
        if self.tokenized and self.lm.tokenized_requests:
            return self.encode(prompts)
        if self.tokenized and (bos := self.lm.tokenizer.bos_token_id) in self.encode([""])[0]:
            return [prompt.removeprefix(self.lm.tokenizer.decode([bos])) for prompt in prompts]
        return prompts

    def _ask(self, request: Request, prompt: Prompt) -> Completion:
        question, settings = request.question, request.question.prompter.settings
        fields = {"until": list(request.until), **request.sampling}
        if request.sampling.get("do_sample"):
            fields.setdefault("seed", settings.seed)
        if question.prompter.constraint.has_grammar and self._dialect:
            fields |= _DIALECTS[self._dialect](question.grammar(), question.json_schema())
        reply = self._complete(prompt, request.cap, fields, thinking=settings.options.reasoning > 0)
        if isinstance(prompt[0], int) and reply.prompt_tokens and reply.prompt_tokens < len(prompt):
            raise SlenderError(
                f"The server cut a prompt of {len(prompt):,} tokens to {reply.prompt_tokens:,}. {_MORE_CONTEXT}"
            )
        if reply.finish_reason == "length" and reply.tokens is not None and reply.tokens < request.cap - 1:
            raise SlenderError(
                f"The server ran out of room after {reply.tokens} of {request.cap} tokens. {_MORE_CONTEXT}"
            )
        known = reply.finish_reason is not None or reply.tokens is not None
        cut_off = reply.finish_reason == "length" if reply.finish_reason else (reply.tokens or 0) >= request.cap
        return Completion(with_opening(request.prompt, reply.text), cut_off if known else None, reply.tokens)

    def _check_room(self, prompt: Any, cap: int) -> None:
        """Ollama cuts a prompt without a word. A prompt that is whole counts more tokens with more words before it."""
        padding = "so " * cap
        padded = (
            [prompt[0] | {"content": padding + prompt[0]["content"]}, *prompt[1:]] if self.chat else padding + prompt
        )
        plain, longer = (self._complete(text, 1, {}).prompt_tokens for text in (prompt, padded))
        if plain and longer and longer - plain < cap // 2:
            raise SlenderError(f"The server cuts prompts at about {longer:,} tokens, which is too few. {_MORE_CONTEXT}")

    @cached_property
    def _dialect(self) -> str | None:
        """The first way of asking under which the server writes a word that it would never write by itself."""
        prompt = self._as_sent([json.dumps([{"role": "user", "content": "Hello."}]) if self.chat else "Hello."])[0]
        schema = {"type": "object", "properties": {_PROBE_WORD: {"enum": [1]}}, "required": [_PROBE_WORD]}
        self._complete(prompt, 1, {})
        for name, fields in _DIALECTS.items():
            with suppress(SlenderError):
                if _PROBE_WORD in self._complete(prompt, 32, fields(f'root ::= "{_PROBE_WORD}"', schema)).text:
                    return name
        return None

    def _complete(self, prompt: Prompt, cap: int, fields: dict[str, Any], thinking: bool = False) -> _Response:
        if type(self.lm).__name__.startswith("Local"):
            # A model's own penalty would punish the copying of names. OpenAI's service refuses these fields.
            fields = {"repeat_penalty": 1.0, "repetition_penalty": 1.0, **fields}
            fields |= {"chat_template_kwargs": {"enable_thinking": thinking}} if self.chat else {}
        arguments = {"until": [], **fields, "max_gen_toks": cap}
        body = lm_eval_internals.request_body(self.lm, prompt, arguments)
        tries = Retrying(
            stop=stop_after_attempt(max(1, self.lm.max_retries)),
            wait=wait_exponential(0.5, max=10),
            retry=retry_if_exception_type(_Unanswered),
            reraise=True,
        )
        try:
            return tries(self._post, body)
        except _Unanswered as error:
            raise SlenderError(
                f"The server at {self.address} gave no answer in {self.lm.max_retries} tries: {error}"
            ) from None

    def _post(self, body: dict[str, Any]) -> _Response:
        try:
            response = http.post(self.lm.base_url, json=body, **self._connection)
        except http.RequestException as error:
            raise _Unanswered(type(error).__name__) from None
        if not response.ok:
            status = f"HTTP {response.status_code}, {self._said(response, body)[:400]}"
            if response.status_code >= 500 or response.status_code in (408, 429):
                raise _Unanswered(status)
            advice = _MORE_CONTEXT if "context" in response.text else ""
            raise SlenderError(f"The server at {self.address} refused a request: {status} {advice}")
        try:
            reply = response.json()
            if reply.get("truncated"):
                raise SlenderError(f"The server cut a prompt. {_MORE_CONTEXT}")
            choice, usage = reply["choices"][0], reply.get("usage") or {}
            counts = usage.get("prompt_tokens"), usage.get("completion_tokens")
            return _Response(_text_of(choice), choice.get("finish_reason"), *counts)
        except (AttributeError, LookupError, TypeError, http.JSONDecodeError):
            raise _Unanswered(f"an unreadable reply, {self._said(response, body)[:200]!r}") from None

    @property
    def _connection(self) -> dict[str, Any]:
        verify = self.lm.verify_certificate and (self.lm.ca_cert_path or True)
        return {"headers": self.lm.header, "verify": verify, "timeout": self.lm.timeout}

    def _said(self, response: http.Response, body: dict[str, Any]) -> str:
        """The server's own words, less any secret of the request that they echo."""
        sent = {
            "headers": self.lm.header,
            "auth": response.request.headers.get("Authorization", ""),
            "url": self.lm.base_url,
        }
        return masked(response.text, sent | {key: body[key] for key in body.keys() - {"prompt", "messages"}})

    def identify(self) -> dict[str, Any]:
        """llama.cpp serves whatever file it was started with, under any name, so the server is asked what it holds."""
        served = None
        with suppress(http.RequestException, LookupError, TypeError, AttributeError):
            url = self.lm.base_url.partition("/completions")[0].removesuffix("/chat") + "/models"
            models = http.get(url, **self._connection).json()["data"]
            models = [model for model in models if model["id"] == self.lm.model] or models
            served = digest([[model.get(key) for key in ("id", "root", "meta")] for model in models])
        return {"name": self.lm.model or self.address, "address": self.address, "served": served}


class ChatServer(Server):
    name, chat, uses_hub = "local-chat-completions", True, False


def _text_of(choice: dict[str, Any]) -> str:
    """The text, after the reasoning where a server gives that apart. A TypeError where there is none."""
    message = choice.get("message", {"content": choice.get("text")})
    thoughts, text = message.get("reasoning_content") or message.get("reasoning"), message["content"]
    if thoughts and not text and choice.get("finish_reason") == "length":
        return REASONING_OPENS + thoughts
    if choice.get("finish_reason") in ("abort", "error"):
        raise TypeError("the server gave up")
    return (REASONING_OPENS + thoughts + REASONING_CLOSES if thoughts else "") + text
