"""Models for tests: the real SmolLM2-135M, tiny random ones with its tokenizer, and one that follows a script."""

import functools

import lm_eval
import torch
import transformers
from lm_eval.api.model import LM
from lm_eval.tasks import TaskManager

from slender_tasks.corpora.rows import Row

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@functools.cache
def tokenizer():
    return transformers.AutoTokenizer.from_pretrained(SMALL)


@functools.cache
def real_model(dtype="float32"):
    return transformers.AutoModelForCausalLM.from_pretrained(SMALL, dtype=dtype)


def tiny_model(architecture="llama", **settings):
    """Large random weights make its attention sharp, so that a wrong mask or position changes its answers."""
    torch.manual_seed(0)
    sizes = {
        "vocab_size": len(tokenizer()),
        "hidden_size": 32,
        "intermediate_size": 48,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 8,
        "max_position_embeddings": 8192,
        "initializer_range": 0.4,
        "tie_word_embeddings": False,
        "bos_token_id": 1,
        "eos_token_id": 2,
        "pad_token_id": 2,
    }
    config = transformers.AutoConfig.for_model(architecture, **sizes | settings)
    return transformers.AutoModelForCausalLM.from_config(config).eval()


def saved(model, folder):
    model.save_pretrained(folder)
    tokenizer().save_pretrained(folder)
    return str(folder)


def on(backend, model, **arguments):
    return lm_eval.api.registry.get_model(backend)(pretrained=model, **{"tokenizer": tokenizer()} | arguments)


class Scripted(LM):
    """Answers each request with `script(row)`, and keeps the requests."""

    def __init__(self, script=lambda row: "None", name="scripted"):
        super().__init__()
        self.script, self.model, self.requests = script, name, []

    def generate_until(self, requests):
        self.requests += requests
        return [self.script(Row.from_json(request.doc)) for request in requests]

    def loglikelihood(self, requests):
        raise NotImplementedError

    loglikelihood_rolling = loglikelihood


def evaluate(lm, *tasks, metadata=None, **arguments):
    """The real evaluator, less its slow index of other tasks and its look-ups of the machine and the Hub."""
    lm.get_model_info = dict
    manager = TaskManager(include_defaults=False, metadata=metadata)
    return lm_eval.simple_evaluate(lm, tasks=list(tasks), task_manager=manager, **arguments)


def samples(results, task):
    return [sample for sample in results["samples"][task] if sample["filter"] == "strict"]


def answers(results, task):
    return [answer for sample in samples(results, task) for answer in sample["doc"]["answers"]]


def texts(results, task):
    return [answer.get("text", "") for answer in answers(results, task)]


def prompts(results, task):
    return [sample["arguments"][0][0] for sample in samples(results, task)]
