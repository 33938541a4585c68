"""OpenAI's own service, and its protocol."""

from collections.abc import Sequence
from typing import Any

from slender_tasks.backends.base import STRICT_SCHEMA
from slender_tasks.backends.exchanges import Finish, Response
from slender_tasks.backends.service import MORE_CONTEXT, Fields, Service
from slender_tasks.backends.templates import Template
from slender_tasks.errors import SlenderError
from slender_tasks.prompting.settings import Options, Settings

FINISHES: dict[str | None, Finish] = {
    None: None,
    "length": "length",
    "content_filter": "refused",
    "tool_calls": "refused",
}


def response_format(schema: Any, **more: Any) -> Fields:
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "entities", "schema": schema, **more}}}


class OpenAIChat(Service):
    dialects = {STRICT_SCHEMA: lambda grammar, schema: response_format(schema, strict=True)}  # noqa: RUF012
    prompt_field, cap_field = "messages", "max_completion_tokens"
    only_reasoners_sample = True

    def body(self, prompt: Any, cap: int, stop: Sequence[str], fields: Fields) -> Fields:
        stops = {"stop": list(stop)} if stop else {}
        return {"model": self.lm.model, self.prompt_field: prompt, self.cap_field: cap, **stops, **fields}

    def neutral_fields(self, settings: Settings) -> Fields:
        return {"seed": settings.seed}

    def parse(self, reply: Any) -> Response:
        if reply.get("truncated"):
            raise SlenderError(f"cut a prompt. {MORE_CONTEXT}")
        choice, usage = reply["choices"][0], reply.get("usage") or {}
        message = choice.get("message") or {"content": choice.get("text")}
        text, thoughts = read_message(message)
        if thoughts is None and (usage.get("completion_tokens_details") or {}).get("reasoning_tokens"):
            thoughts = ""
        reason = choice.get("finish_reason")
        if reason in ("abort", "error") or (text is None and not reason):
            raise LookupError("the server gave up")
        finish = FINISHES.get(reason, "stop")
        if message.get("refusal") or (text is None and finish == "stop" and not thoughts):
            text, finish = message.get("refusal"), "refused"
        text = (text or reason) if finish == "refused" else (text or "")
        return Response(text + "", finish, usage.get("completion_tokens"), usage.get("prompt_tokens"), thoughts)


class OpenAICompletions(OpenAIChat):
    prompt_field, cap_field = "prompt", "max_tokens"
    is_hosted = applies_the_template = False  # No such model reasons, and its context may be short.

    def make_template(self, options: Options) -> Template:
        return Template()

    def as_sent(self, prompt: str) -> Any:
        return prompt


def read_message(message: dict[str, Any]) -> tuple[str | None, str | None]:
    """The text and the reasoning of a message, or of a piece of one. Its content may be a list of parts."""
    text, thoughts = message.get("content"), message.get("reasoning_content") or message.get("reasoning")
    if isinstance(text, list):
        thoughts = thoughts or "".join(_text_of(part.get("thinking") or []) for part in text)
        text = _text_of(text)
    return text, thoughts or None


def _text_of(parts: Any) -> str:
    return parts if isinstance(parts, str) else "".join(part["text"] for part in parts if part.get("type") == "text")
