"""What a grammar engine adds to each token on `hf`, with SmolLM2-360M. The default's target is under 10%.

The engine's time is taken inside the run, so that a longer or shorter answer does not count for or against it.
It includes building, compiling and checking each row's grammar, and leaves out reading the vocabulary once.
Usage: python benchmarks/engines.py
"""

import functools
import time

from workload import MEDIUM, answer, load, sampled_rows

from slender_tasks.backends import hf
from slender_tasks.running.setups import Setup

DATASET = "worldwide_indigenous"
spent = {"engine": 0.0, "prompts": 0.0}


def timed(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        start = time.perf_counter()
        result = function(*arguments)
        spent["engine"] += time.perf_counter() - start
        return result

    return wrapper


def start_pass(module, inputs):
    module.started = time.perf_counter()


def end_pass(module, inputs, arguments, output):
    if arguments["input_ids"].shape[1] > 1:
        spent["prompts"] += time.perf_counter() - module.started


hf._steer, Setup.check = timed(hf._steer), timed(Setup.check)
backend, rows = load(MEDIUM, "hf"), sampled_rows(DATASET, 2)
backend.lm.model.register_forward_pre_hook(start_pass)
backend.lm.model.register_forward_hook(end_pass, with_kwargs=True)
engines = backend._engines
engines.for_grammar('root ::= "a"'), engines.for_json_schema({"type": "object"})

for format, constraint, engine in [
    ("slender", "constrained", "llguidance"),
    ("slender", "grounded", "llguidance"),
    ("csv", "constrained", "llguidance"),
    ("json", "constrained", "llguidance"),
    ("json", "constrained", "backend-format-enforcer"),
]:
    spent.update(engine=0.0, prompts=0.0)
    run = answer(backend, DATASET, rows, format, constraint, engine=engine)
    model = run.seconds - sum(spent.values())
    cost = f"{1000 * spent['engine'] / run.tokens:.2f} ms a token, {spent['engine'] / model:.1%}"
    print(f"{format} {constraint}, {engine}: {cost} of the model's {1000 * model / run.tokens:.0f} ms", flush=True)
