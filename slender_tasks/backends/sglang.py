"""SGLang's own route, `/generate`."""

from collections.abc import Sequence
from typing import Any

from slender_tasks.backends.exchanges import Response
from slender_tasks.backends.server import Server
from slender_tasks.backends.service import Fields
from slender_tasks.prompting.settings import Settings


class SglangGenerate(Server):
    dialects = {"server's ebnf": Server.dialects["server's ebnf"]}  # noqa: RUF012

    def neutral_fields(self, settings: Settings) -> Fields:
        return {"sampling_seed": settings.seed, "repetition_penalty": 1.0}

    def special_token_fields(self, mark: str) -> Fields:
        return {"skip_special_tokens": False}

    def streams_probabilities(self, settings: Settings) -> bool:
        return False

    def body(self, prompt: Any, cap: int, stop: Sequence[str], fields: Fields) -> Fields:
        sampling = {"max_new_tokens": cap, "stop": list(stop), **fields}
        return {"text" if isinstance(prompt, str) else "input_ids": prompt, "sampling_params": sampling}

    def parse(self, reply: Any) -> Response:
        meta = reply["meta_info"]
        finish = {"stop": "stop", "length": "length"}[meta["finish_reason"]["type"]]
        return Response(reply["text"] + "", finish, meta["completion_tokens"], meta["prompt_tokens"])  # type: ignore[arg-type]
