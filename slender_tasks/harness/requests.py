"""lm-eval's requests for this package's rows, and their way from the evaluator to the runner."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.model import LM

from slender_tasks import lm_eval_internals
from slender_tasks.backends.base import Backend
from slender_tasks.backends.registry import backend_of
from slender_tasks.formats.answers import Answer
from slender_tasks.running.runner import Job, answer_rows


class Response(str):
    """The text that lm-eval logs, carrying the row's answers with it, through `--use_cache` too."""

    answers: list[dict[str, Any]]

    @classmethod
    def of(cls, answers: Sequence[Answer]) -> Response:
        response = cls("\n\n".join(answer.text for answer in answers))
        response.answers = [answer.to_json() for answer in answers]
        return response


class RowRequest(Instance):
    """One row, however many prompts it takes."""

    job: Job


def attach(lm: LM) -> Backend:
    """Send this package's requests to the runner. Those of other tasks go on to the model as before."""
    backend, evaluation = backend_of(lm), lm_eval_internals.running_evaluation()
    if "slender_evaluation" not in vars(lm):
        lm.generate_until = partial(_generate_until, lm, lm.generate_until)
    elif lm.slender_evaluation is not evaluation:
        backend.refresh()
    lm.slender_evaluation = evaluation
    return backend


def _generate_until(lm: LM, original: Any, requests: list[Instance], *args: Any, **kwargs: Any) -> list[str]:
    # With several processes, lm-eval repeats a request to give each the same number.
    ours = {request.job: request for request in requests if isinstance(request, RowRequest)}
    for job in answer_rows(list(ours), quiet=lm.rank != 0):
        lm.cache_hook.add_partial("generate_until", ours[job].args, Response.of(job.answers))
    others = [request for request in requests if not isinstance(request, RowRequest)]
    theirs = iter(original(others, *args, **kwargs) if others else ())
    return [Response.of(one.job.answers) if isinstance(one, RowRequest) else next(theirs) for one in requests]
