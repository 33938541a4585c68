"""What the model benchmarks share: the rows, the prompts, and the timing of this package's backends and of `hf`."""

import time
from dataclasses import dataclass

import torch
from lm_eval.api.instance import Instance

from slender_tasks.backends.loading import ModelSpec
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.corpora.sampling import sample
from slender_tasks.formats.answers import Answer
from slender_tasks.prompting.settings import Generation, Options
from slender_tasks.running.runner import Job, answer_rows
from slender_tasks.running.setups import Setup

SMALL, MEDIUM = "HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"


def load(model, backend, **arguments):
    """The model's backend, after one pass, so that no timing includes reading its weights from disk."""
    loaded = ModelSpec(model=model, backend=backend, args=arguments).load()
    with torch.inference_mode():
        loaded.lm.model(torch.tensor([[1, 2]], device=loaded.lm.device))
    return loaded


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


def setup_for(backend, dataset, format="slender", constraint="free", shots=3, cap=None, **options):
    settings = {"format": format, "constraint": constraint, "shots": shots, "generation": Generation(cap=cap)}
    return Setup.on(find_dataset(dataset), backend, options=Options(**options), **settings)


def requests_for(backend, dataset, rows):
    setup = setup_for(backend, dataset)
    return [setup.requests(row)[0] for row in rows]


def answer(backend, dataset, rows, *settings, **options):
    """Everything from the rows to their checked answers, as a task does it."""
    start = time.perf_counter()
    setup = setup_for(backend, dataset, *settings, **options)
    jobs = [Job(setup, row) for row in rows]
    list(answer_rows(jobs))
    return Timed(rows, [job.answers[0] for job in jobs], time.perf_counter() - start)


def plain_hf_rate(backend, requests):
    """lm-eval's own `generate_until`, with none of this package in the way."""
    arguments = [(request.prompt, {"until": [], "max_gen_toks": request.cap}) for request in requests]
    start = time.perf_counter()
    backend.lm.generate_until([Instance("generate_until", {}, pair, 0) for pair in arguments], disable_tqdm=True)
    return len(requests) / (time.perf_counter() - start)
