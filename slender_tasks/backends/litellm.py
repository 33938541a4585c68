"""Any provider behind LiteLLM, which answers in OpenAI's protocol."""

import os
import time
from contextlib import suppress

import litellm
import openai
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from slender_tasks.backends.clients import Rejected, Unanswered
from slender_tasks.backends.exchanges import Call, Response
from slender_tasks.backends.openai import OpenAIChat
from slender_tasks.backends.service import Fields
from slender_tasks.credentials import masked
from slender_tasks.errors import SlenderError

# It would print advice on standard output, where results go.
litellm.suppress_debug_info = True


class LiteLLM(OpenAIChat):
    vendor, cap_field = "", "max_tokens"

    def send(self, body: Fields, call: Call | None) -> Response:
        # lm-eval lets it drop what a provider lacks, and the signature would then say what was never sent. Its own
        # retries heed `Retry-After` for only some providers.
        fixed = {"drop_params": False, "max_retries": 0, "timeout": self.lm.timeout}
        body = ({"api_base": self.lm.base_url} if self.lm.base_url else {}) | body | fixed
        start = time.perf_counter()
        try:
            reply = litellm.completion(**body).model_dump()
        except openai.OpenAIError as error:
            secrets = {"body": body | {"messages": ""}, "environment": dict(os.environ)}
            said, status = masked(str(error), secrets)[:400], getattr(error, "status_code", 500)
            if status >= 500 or status in (408, 429):
                raise Unanswered(said, _retry_after(error)) from None
            raise (Rejected if status in (400, 422) else SlenderError)(f"rejected a request: {said}") from None
        message = reply["choices"][0]["message"]
        message["refusal"] = (message.get("provider_specific_fields") or {}).get("refusal")
        return self.parse(reply)._replace(seconds=time.perf_counter() - start)


def _retry_after(error: Exception) -> float:
    with suppress(InvalidHeader, TypeError, KeyError):
        return Retry().parse_retry_after(getattr(error, "litellm_response_headers", {})["retry-after"])
    return 1.0
