"""The keys of a task's YAML file. Each is honoured or refused, so that no ablation is run without its change."""

from collections.abc import Mapping
from typing import Any

from slender_tasks.errors import SlenderError

_HONOURED = {
    *("task", "dataset", "format", "constraint", "class", "include", "tag", "task_alias", "metadata"),
    *("description", "num_fewshot", "generation_kwargs"),
}
# lm-eval's defaults, which are what these tasks do.
_HARMLESS = {"output_type": "generate_until", "repeats": 1, "test_split": "test"}
_WAYS = {
    ("doc_to_text", "gen_prefix", "target_delimiter", "fewshot_delimiter", "use_prompt", "description"): (
        "Edit the template that `slender prompt DATASET --template` prints, and set `metadata: {prompt: FILE}`."
    ),
    ("fewshot_config", "fewshot_split", "training_split"): (
        "Set `metadata: {examples: FILE}` for examples of your own, or name a selector there."
    ),
    ("doc_to_target", "doc_to_choice", "filter_list", "output_type"): (
        "Answers are written and parsed by their format. Choose another with `format`, or add your own."
    ),
    ("test_split", "validation_split"): "Set `metadata: {split: dev}`.",
    ("dataset_path", "dataset_name", "dataset_kwargs", "custom_dataset", "process_docs"): (
        "Add your rows with `slender add`, and name them as `dataset`."
    ),
    ("metric_list", "process_results"): "Run with --log_samples: `slender report --json` then has every figure.",
    ("repeats",): "Run several seeds with `slender run --seeds`.",
}


def check_keys(config: Mapping[str, Any]) -> None:
    for key, value in config.items():
        is_template = key == "description" and any(mark in str(value) for mark in ("{{", "{%"))
        if value is not None and (is_template or not (key in _HONOURED or _HARMLESS.get(key) == value)):
            way = next((way for keys, way in _WAYS.items() if key in keys), "Take it out.")
            raise SlenderError(f"{config['task']} sets `{key}`, which these tasks cannot follow. {way}")
