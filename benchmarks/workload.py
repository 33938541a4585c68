"""What the model benchmarks share: the rows, the prompts, and the timing of this package's backends and of `hf`."""

import time
from dataclasses import dataclass

from lm_eval.api.instance import Instance

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.formats.answers import Answer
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


def sampled_rows(dataset, count, split="test"):
    rows = find_dataset(dataset).rows(split)
    return [rows[index] for index in sample([len(rows)], count)[0]]


@dataclass
class Timed:
    rows: list
    answers: list[Answer]
    seconds: float

    @property
    def rate(self):
        return len(self.rows) / self.seconds

    @property
    def tokens(self):
        return sum(answer.tokens for answer in self.answers)


def setup_for(lm, dataset, format="slender", constraint="free", shots=3, cap=None, **options):
    settings = {"shots": shots, "generation": {"max_gen_toks": cap} if cap else {}}
    return Setup(backend_of(lm), find_dataset(dataset), format, constraint, Options(**options), **settings)


def requests_for(lm, dataset, rows):
    setup = setup_for(lm, dataset)
    return [setup.requests(row)[0] for row in rows]


def answer(lm, dataset, rows, *settings, **options):
    """Everything from the rows to their checked answers, as a task does it."""
    start = time.perf_counter()
    setup = setup_for(lm, dataset, *settings, **options)
    talks = [Conversation(setup, row, setup.requests(row)) for row in rows]
    list(converse(setup.backend, talks))
    return Timed(rows, [talk.answers[0] for talk in talks], time.perf_counter() - start)


def plain_hf_rate(lm, requests):
    """lm-eval's own `generate_until`, with none of this package in the way."""
    arguments = [(request.prompt, {"until": [], "max_gen_toks": request.cap}) for request in requests]
    start = time.perf_counter()
    lm.generate_until([Instance("generate_until", {}, pair, 0) for pair in arguments], disable_tqdm=True)
    return len(requests) / (time.perf_counter() - start)
