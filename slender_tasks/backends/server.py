"""Servers that speak OpenAI's protocol, and add grammars to it: llama.cpp's, vLLM's, SGLang's, Ollama's."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

from slender_tasks.backends.base import Completion, Request
from slender_tasks.backends.clients import Rejected, Unanswered
from slender_tasks.backends.exchanges import Call, Response, Watcher
from slender_tasks.backends.openai import FINISHES, OpenAIChat, read_message, response_format
from slender_tasks.backends.service import MORE_CONTEXT, Fields
from slender_tasks.backends.templates import DATE, MARK, Template, Tokenized, thinking_switches
from slender_tasks.backends.tokenized import TokenizedBackend
from slender_tasks.decoding.progress import OnProgress
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.prompting.settings import Options, Settings

_SHORTEST_CAP = 16


class ChatServer(OpenAIChat):
    dialects = {  # noqa: RUF012
        "server's grammar": lambda grammar, schema: {"grammar": grammar},
        "server's structured_outputs": lambda grammar, schema: {"structured_outputs": {"grammar": grammar}},
        "server's ebnf": lambda grammar, schema: {"ebnf": grammar},
        "server's response_format": lambda grammar, schema: response_format(schema),
        **OpenAIChat.dialects,
    }
    cap_field, is_hosted, only_reasoners_sample = "max_tokens", False, False
    logprob_fields: Fields = {"logprobs": True, "top_logprobs": 1}  # noqa: RUF012

    def neutral_fields(self, settings: Settings) -> Fields:
        """A model's own penalty would punish the copying of names."""
        arguments = thinking_switches(settings.options.reasoning > 0) | {"date_string": DATE.strftime("%d %b %Y")}
        chat = {"chat_template_kwargs": arguments} if self.applies_the_template else {}
        return {**super().neutral_fields(settings), "repeat_penalty": 1.0, "repetition_penalty": 1.0, **chat}

    def identify(self) -> dict[str, Any]:
        """llama.cpp serves whatever file it was started with, under any name, so the server is asked what it holds."""
        served = None
        with suppress(SlenderError, LookupError, TypeError, AttributeError):
            models = self.client.get(self.client.url.partition("/completions")[0].removesuffix("/chat") + "/models")
            own = [model for model in models["data"] if model["id"] == self.lm.model] or models["data"]
            served = digest([[model.get(key) for key in ("id", "root", "meta")] for model in own])
        return super().identify() | {"served": served}

    def generate(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Completion]]:
        longest = max(requests, key=lambda request: len(request.prompt.encode()))
        if not isinstance(self.as_sent(longest.prompt)[0], int):
            self._check_context(longest)
        return super().generate(requests, on_progress)

    def streams_probabilities(self, settings: Settings) -> bool:
        prompt, cap = self.probes.question(settings)
        body = self.body(self.as_sent(prompt), cap, (), self.logprob_fields)
        with (
            suppress(SlenderError, LookupError, TypeError, AttributeError),
            closing(self.client.stream(body)) as chunks,
        ):
            return any(_logprobs(choice) for chunk in chunks for choice in chunk["choices"])
        return False

    def send(self, body: Fields, call: Call | None) -> Response:
        if not (call and call.watched):
            return super().send(body, call)
        watcher = Watcher(call, self.template(call.request.settings.options))
        thoughts, thought_tokens, reason = "", 0, None
        with closing(self.client.stream(body | self.logprob_fields)) as chunks:
            for choice in (choice for chunk in chunks for choice in chunk.get("choices") or ()):
                text, thought = read_message(choice.get("delta") or {"content": choice.get("text")})
                reason, thoughts = choice.get("finish_reason"), thoughts + (thought or "")
                if thought or (thoughts and not text and not watcher.text):
                    thought_tokens += len(_logprobs(choice))
                    watcher.read(text or "", ())
                else:
                    watcher.read(text or "", _logprobs(choice))
                if watcher.stopped or reason:
                    break
        if not watcher.stopped and reason in (None, "abort", "error"):
            raise Unanswered("its stream broke off")
        response = watcher.response(FINISHES.get(reason, "stop"))
        tokens, prompt = (response.tokens or 0) + thought_tokens, body[self.prompt_field]
        prompt_tokens = len(prompt) if isinstance(prompt[0], int) else None
        return Response(response.text, response.finish, tokens, prompt_tokens, thoughts or None, self.client.seconds)

    def special_token_fields(self, mark: str) -> Fields:
        return {"skip_special_tokens": False, "preserved_tokens": MARK.findall(mark)}

    def _check_context(self, request: Request) -> None:
        """Ollama cuts a prompt without a word. A prompt that is whole counts more tokens with more words before it."""
        padding, prompt = "so " * request.cap, request.prompt
        if self.applies_the_template:
            first, *rest = json.loads(prompt)
            padded = json.dumps([first | {"content": padding + first["content"]}, *rest])
        else:
            padded = padding + prompt
        with suppress(Rejected):  # A server that says so cuts nothing, and says it again when the row is asked.
            plain, longer = (
                self.ask(request.settings, one, _SHORTEST_CAP, {}).prompt_tokens for one in (prompt, padded)
            )
            if plain and longer and longer - plain < request.cap // 2:
                raise SlenderError(f"The server cuts prompts at about {longer:,} tokens, too few. {MORE_CONTEXT}")


class Server(ChatServer):
    """`local-completions`, for which the template is applied here."""

    prompt_field, logprob_fields = "prompt", {"logprobs": 1}
    applies_the_template, uses_hub = False, True

    def make_template(self, options: Options) -> Template:
        if options.chat_template and not self.has_tokenizer:
            raise SlenderError(
                f"{self.name} needs the model's tokenizer for its chat template: add tokenizer=MODEL,"
                "tokenizer_backend=huggingface to --model_args, or use local-chat-completions."
                " For a model with no template, add --metadata '{\"chat_template\": false}'."
            )
        return TokenizedBackend.make_template(self, options)

    def as_sent(self, prompt: str) -> Any:
        """Token ids where they can be had, so that the server adds no second BOS token."""
        if self.has_tokenizer and (self.lm.tokenized_requests or isinstance(prompt, Tokenized)):
            return self.encode([prompt])[0]
        if self.has_tokenizer and (bos := self.tokenizer.bos_token_id) in self.encode([""])[0]:
            return prompt.removeprefix(self.tokenizer.decode([bos]))
        return prompt


def _logprobs(choice: dict[str, Any]) -> list[tuple[str, float]]:
    logprobs = choice.get("logprobs") or {}
    if "token_logprobs" in logprobs:
        return list(zip(logprobs["tokens"], logprobs["token_logprobs"], strict=True))
    return [(token["token"], token["logprob"]) for token in logprobs.get("content") or ()]
