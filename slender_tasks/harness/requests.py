"""lm-eval's requests for this package's rows, and their way from the evaluator to the backend."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.model import LM, CachingLM

from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.harness.backends.base import Backend
from slender_tasks.harness.backends.choice import backend_of
from slender_tasks.harness.progress import progress_bar
from slender_tasks.harness.setups import Conversation, converse


class Response(str):
    """The text that lm-eval logs, carrying the row's answers with it, through `--use_cache` too."""

    answers: list[dict[str, Any]]

    @classmethod
    def of(cls, answers: Sequence[Answer]) -> "Response":
        response = cls("\n\n".join(answer.text for answer in answers))
        response.answers = [answer.to_json() for answer in answers]
        return response


class RowRequest(Instance):
    """One row, however many prompts it takes. One whose conversation has no requests left is answered already."""

    conversation: Conversation
    on_answered: Callable[[list[Answer]], None] | None = None


def running_model(chat_template: Any) -> LM:
    """The model that lm-eval is building requests for. It has no official way to tell a task."""
    candidates = [getattr(chat_template, "__self__", None)]
    frame = inspect.currentframe()
    while frame:
        if frame.f_globals.get("__name__") == "lm_eval.evaluator":
            candidates.append(frame.f_locals.get("lm"))
        frame = frame.f_back
    for candidate in candidates:
        if isinstance(lm := candidate.lm if isinstance(candidate, CachingLM) else candidate, LM):
            return lm
    raise SlenderError(
        "This task builds its prompts for one model, and cannot tell which is running. Run it through lm_eval,"
        " lm_eval.simple_evaluate or lm_eval.evaluate, or pass chat_template=lm.apply_chat_template."
    )


def attach(lm: LM) -> Backend:
    """Send this package's requests to the model's backend. Those of other tasks go on to the model as before."""
    backend = backend_of(lm)

    def generate_until(requests: list[Instance], *args: Any, **kwargs: Any) -> list[str]:
        _answer(backend, [request for request in requests if isinstance(request, RowRequest)])
        others = [request for request in requests if not isinstance(request, RowRequest)]
        theirs = iter(backend.lm_generate_until(others, *args, **kwargs) if others else ())
        return [
            Response.of(request.conversation.answers) if isinstance(request, RowRequest) else next(theirs)
            for request in requests
        ]

    lm.generate_until = generate_until
    return backend


def _answer(backend: Backend, requests: list[RowRequest]) -> None:
    waiting = {request.conversation: request for request in requests if request.conversation.requests}
    with progress_bar(len(waiting), quiet=backend.lm.rank != 0) as progress:
        for conversation in converse(backend, list(waiting), progress.share_done):
            request = waiting[conversation]
            backend.lm.cache_hook.add_partial("generate_until", request.args, Response.of(conversation.answers))
            if request.on_answered:
                request.on_answered(conversation.answers)
            progress.row_done()
