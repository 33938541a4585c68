"""Anthropic's Messages API."""

from collections.abc import Sequence
from typing import Any

from slender_tasks.backends.base import STRICT_SCHEMA
from slender_tasks.backends.exchanges import Finish, Response
from slender_tasks.backends.service import Fields, Service
from slender_tasks.prompting.settings import Settings

_FINISHES: dict[str, Finish] = {
    **dict.fromkeys(("end_turn", "stop_sequence"), "stop"),
    **dict.fromkeys(("max_tokens", "model_context_window_exceeded"), "length"),
    **dict.fromkeys(("refusal", "schema_enforcement_failed", "tool_use"), "refused"),
}
_PROMPT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Anthropic(Service):
    vendor = "Anthropic"
    dialects = {  # noqa: RUF012
        STRICT_SCHEMA: lambda grammar, schema: {"output_config": {"format": {"type": "json_schema", "schema": schema}}}
    }

    def choices(self, settings: Settings) -> dict[str, list[Any]]:
        budget = settings.options.reasoning
        thinking = [{"type": "enabled", "budget_tokens": budget}, {"type": "adaptive"}]
        return super().choices(settings) | ({"thinking": thinking} if budget else {})

    def body(self, prompt: Any, cap: int, stop: Sequence[str], fields: Fields) -> Fields:
        stops = {"stop_sequences": list(stop)} if stop else {}
        return {"model": self.lm.model, "messages": prompt, "max_tokens": cap, **stops, **fields}

    def parse(self, reply: Any) -> Response:
        blocks, usage, finish = reply["content"], reply["usage"], _FINISHES[reply["stop_reason"]]
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        thoughts = [block.get("thinking", "") for block in blocks if block["type"].endswith("thinking")]
        prompt_tokens = sum(usage.get(count) or 0 for count in _PROMPT_COUNTS)
        text = reply["stop_reason"] if finish == "refused" else text
        return Response(text, finish, usage["output_tokens"], prompt_tokens, "".join(thoughts) if thoughts else None)
