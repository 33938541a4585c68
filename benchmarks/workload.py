"""What the model benchmarks share: the rows, the prompts, and the timing of this package's backends and of `hf`."""

import time
from dataclasses import dataclass

from lm_eval.api.instance import Instance

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.formats.answers import Answer
from slender_tasks.harness.backends.base import Request
from slender_tasks.harness.backends.choice import backend_of
from slender_tasks.harness.loading import Model
from slender_tasks.harness.plans import sample
from slender_tasks.harness.setups import Conversation, Setup, converse
from slender_tasks.prompting.options import Options

SMALL, MEDIUM = "HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"


def load(model, backend, **arguments):
    """The model, after one pass, so that no timing includes reading its weights from disk."""
    lm = Model(model=model, backend=backend, args=arguments).load()
    lm.generate_until([Instance("generate_until", {}, ("Hello", {"max_gen_toks": 2}), 0)], disable_tqdm=True)
    return lm


def sampled_rows(dataset, count):
    rows = find_dataset(dataset).rows()
    return [rows[index] for index in sample([len(rows)], count)[0]]


@dataclass
class Timed:
    rows: list
    requests: list[Request]
    answers: list[Answer]
    seconds: float

    @property
    def rate(self):
        return len(self.rows) / self.seconds

    @property
    def tokens(self):
        return sum(answer.tokens for answer in self.answers)

    def typical(self, count):
        """Indices of a few rows for a slow peer. A peer's time follows its answers' length, which varies a
        hundredfold, so they are drawn across the lengths, and have the mean length of the whole as nearly as can be.
        """
        ranked = sorted(range(len(self.rows)), key=lambda index: self.answers[index].tokens)
        stride, wanted = len(ranked) // count, count * self.tokens / len(ranked)
        draws = [ranked[offset::stride][:count] for offset in range(stride)]
        return min(draws, key=lambda draw: abs(sum(self.answers[index].tokens for index in draw) - wanted))


def answer(lm, dataset, rows, format="slender", constraint="free", shots=3, cap=None, **options):
    """Everything from the rows to their checked answers, as a task does it."""
    start = time.perf_counter()
    settings = {"shots": shots, "generation": {"max_gen_toks": cap} if cap else {}}
    setup = Setup(backend_of(lm), find_dataset(dataset), format, constraint, Options(**options), **settings)
    talks = [Conversation(setup, row, setup.requests(row)) for row in rows]
    requests = [talk.requests[0] for talk in talks]
    list(converse(setup.backend, talks))
    return Timed(rows, requests, [talk.answers[0] for talk in talks], time.perf_counter() - start)


def plain_hf_rate(lm, requests):
    """lm-eval's own `generate_until`, with none of this package in the way."""
    arguments = [(request.prompt, {"until": [], "max_gen_toks": request.cap}) for request in requests]
    start = time.perf_counter()
    lm.generate_until([Instance("generate_until", {}, pair, 0) for pair in arguments], disable_tqdm=True)
    return len(requests) / (time.perf_counter() - start)


def shared_length(prompts):
    return next(place for place, tokens in enumerate(zip(*prompts, strict=False)) if len(set(tokens)) > 1)
