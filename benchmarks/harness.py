"""Building the requests for all five regions, 3-shot, and scoring their answers. The target is under 5 seconds.

The model has a real tokenizer and chat template, and answers with the gold at once. Its own time is left out.
Usage: python benchmarks/harness.py [FORMAT]
"""

import sys
import time

import transformers
from lm_eval.api.model import LM
from lm_eval.evaluator import evaluate
from lm_eval.tasks import TaskManager

from slender_tasks.backends.base import Completion
from slender_tasks.backends.other import Other
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.formats.registry import FORMATS
from slender_tasks.running.task_names import task_name

FORMAT = sys.argv[1] if sys.argv[1:] else "slender"


class Model(LM):
    generate_until = loglikelihood = loglikelihood_rolling = None


class Gold(Other):
    seconds = 0.0

    def generate(self, requests, on_progress):
        self.encode_within_context(requests)
        start = time.perf_counter()
        answers = [Completion(FORMATS[FORMAT].write(one.row, one.question.prompter.schema)) for one in requests]
        self.seconds += time.perf_counter() - start
        return enumerate(answers)


lm = Model()
lm.tokenizer = transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
lm.slender_backend = Gold(lm)
start = time.perf_counter()
name = task_name(find_dataset("worldwide"), FORMAT, "free")
tasks = TaskManager(include_defaults=False).load(name)
for task in tasks["tasks"].values():
    task.set_config("num_fewshot", 3)
figures = evaluate(lm=lm, task_dict=tasks, log_samples=False)["groups"][name]
seconds = time.perf_counter() - start - lm.slender_backend.seconds
print(
    f"{name}: {figures['sample_len']:,} rows read, built and scored in {seconds:.2f} s, F1 {figures['f1,strict']:.4f}"
)
