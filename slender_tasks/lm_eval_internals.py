"""Every use of lm-eval's private parts, as they are in 0.4.13. The import hook loads this, so it imports little."""

import sys
import traceback
from functools import partial, wraps
from typing import Any

from slender_tasks.errors import SlenderError


def running_model(chat_template: Any) -> Any:
    """The model that lm-eval is building requests for. It has no official way to tell a task."""
    from lm_eval.api.model import LM, CachingLM

    for candidate in getattr(chat_template, "__self__", None), _locals_of("lm_eval.evaluator", "evaluate").get("lm"):
        if isinstance(lm := candidate.lm if isinstance(candidate, CachingLM) else candidate, LM):
            return lm
    raise SlenderError(
        "This task builds its prompts for one model, and cannot tell which is running. Run it through lm_eval,"
        " lm_eval.simple_evaluate or lm_eval.evaluate, or pass chat_template=lm.apply_chat_template."
    )


def running_evaluation() -> object:
    """An object that stays the same for one call of `evaluate`, and no longer."""
    return _locals_of("lm_eval.evaluator", "evaluate").get("eval_results_acc", object())


def simple_evaluate_argument(name: str) -> Any:
    return _locals_of("lm_eval.evaluator", "simple_evaluate").get(name)


def tasks_on_command_line() -> list[str] | None:
    """The names that the `lm_eval` command is looking up. None for any other caller."""
    if not (config := _locals_of("lm_eval.config.evaluate_config", "process_tasks").get("self")):
        return None
    return (config.tasks if isinstance(config.tasks, str) else ",".join(config.tasks)).split(",")


def _locals_of(module: str, function: str) -> dict[str, Any]:
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if (frame.f_globals.get("__name__"), frame.f_code.co_name) == (module, function):
            return frame.f_locals
    return {}


def index_task(manager: Any, config: dict[str, Any]) -> None:
    """Make a task that has no file known to a `TaskManager`."""
    from lm_eval.tasks._index import Entry, Kind

    manager._index[config["task"]] = Entry(config["task"], Kind.PY_TASK, None, config)
    manager._all_tasks = sorted([*manager._all_tasks, config["task"]])
    manager._all_subtasks = sorted([*manager._all_subtasks, config["task"]])


def register_models(targets: dict[str, str]) -> None:
    """Register each name that is free. Whoever registers it later takes it over, where lm-eval would raise."""
    from lm_eval.api.registry import model_registry as registry

    register = type(registry).register
    for name in targets.keys() - registry.keys():
        register(registry, name, target=targets[name])
    ours = {name for name, target in targets.items() if registry._objs[name] == target}
    ours |= getattr(registry.register, "ours", set())

    @wraps(register)
    def give_way(*names: str, **arguments: Any) -> Any:
        for name in ours.intersection(names):
            ours.remove(name)
            del registry._objs[name]
        return register(registry, *names, **arguments)

    vars(give_way)["ours"], registry.register = ours, give_way


def set_task_state(task: Any, config: Any, instances: list[Any]) -> None:
    task._config, task._instances = config, instances


def set_rank(lm: Any, rank: int, world_size: int) -> None:
    lm._rank, lm._world_size = rank, world_size


def batch_size(lm: Any) -> int:
    return lm._detect_batch_size() if lm.batch_size == "auto" else lm.batch_size


def model_generate(lm: Any, **arguments: Any) -> Any:
    """One call of the engine behind `hf` or `vllm`, with token ids in and the engine's own output out."""
    return lm._model_generate(**arguments)


def concurrency(lm: Any) -> int:
    return max(1, lm._concurrent)


def asks_in_its_own_way(lm_class: type) -> bool:
    """Whether a subclass replaces a step of generation, and so must be asked through its own code."""
    return (
        not vars(lm_class).keys().isdisjoint({"generate_until", "model_call", "_create_payload", "parse_generations"})
    )


class WeightLoading:
    """Goes before `HFLM` among a class's bases. `load_weights(load, **arguments)` is then asked to call `load`."""

    load_weights: Any

    def _create_model(self, **arguments: Any) -> None:
        self.load_weights(partial(super()._create_model, **arguments), **arguments)  # type: ignore[misc]
