"""The package's own Python time for all 3,219 Worldwide rows, which no GPU can shorten. The target is 8 seconds.

It runs from the rows to their checked answers, in steps of a GPU's size. The model is replaced by a replay of the gold,
whose own time is left out. A GPU would do the arithmetic on the logits, so the replay stands in for that too.
Usage: python benchmarks/host.py [FORMAT,... [CONSTRAINT,...]]
"""

import contextlib
import sys
import time
from itertools import product

import torch
from workload import SMALL, answer, load

from slender_tasks.backends.hf import HuggingFace
from slender_tasks.constraints.registry import CONSTRAINTS
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.decoding import forward, packed, support
from slender_tasks.decoding.attention import PlainAttention
from slender_tasks.decoding.steps import Cache, Step
from slender_tasks.formats.registry import FORMATS

# What an H100 has room for beside a 9B model.
SLOTS = 100_000


class Replay:
    on_cpu, device, step_tokens = False, torch.device("cpu"), forward._GPU_STEP

    def __init__(self):
        self.scripts, self.planned, self.seconds = {}, [], 0.0

    def new_cache(self, slots):
        return Cache([], slots, torch.float32, self.device)

    def logits(self, feeds, cache, on_progress):
        """All that the real one does before the first layer."""
        PlainAttention(Step(feeds, self.device), feeds)

    def best(self, with_chances):
        with self.off_the_clock():
            tokens = []
            for row, feed in self.planned:
                script, written = self.scripts[row.reply], len(row.reply.tokens)
                tokens += (script[min(written + ahead, len(script) - 1)] for ahead in range(feed.wanted))
            return tokens, [1.0] * len(tokens)

    def ranked(self, places, masks):
        """The grammar refuses a few gold answers, such as those with a name that is part of a word."""
        with self.off_the_clock():
            return [[int(mask.argmax())] for mask in masks]

    @contextlib.contextmanager
    def off_the_clock(self):
        start = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - start


def main(formats="slender,json", constraints=None):
    backend, data, replay = load(SMALL, "slender", dtype="float32"), find_dataset("worldwide"), Replay()
    labelled = {row.text: row for row in data.rows()}
    make_reply, take_step = HuggingFace._reply, packed._Batch._take_step

    def scripted(backend, request, *arguments):
        reply, question = make_reply(backend, request, *arguments), request.question
        with replay.off_the_clock():
            gold = FORMATS[question.prompter.settings.format].write(
                labelled.get(question.row.text, question.row), data.schema
            )
            replay.scripts[reply] = [*backend.lm.tokenizer.encode(gold), backend.lm.tokenizer.eos_token_id]
        return reply

    def noted(batch, feeds):
        replay.planned = feeds
        take_step(batch, feeds)

    HuggingFace._reply, packed._Batch._take_step = scripted, noted
    support.checked = lambda *_, **__: contextlib.nullcontext(replay)
    packed.Scores, packed._affordable_slots = lambda logits: replay, lambda model: SLOTS
    torch.set_num_threads(1)
    for format, constraint in product(formats.split(","), constraints.split(",") if constraints else CONSTRAINTS):
        replay.__init__()
        timed = answer(backend, "worldwide_asia", data.rows(), format, constraint)
        print(f"{format}, {constraint}: {timed.seconds - replay.seconds:.1f} s, {timed.tokens:,} tokens", flush=True)


main(*sys.argv[1:])
