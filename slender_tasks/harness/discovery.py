"""Adds this package's tasks and models to lm-eval. The import hook calls these; a running notebook calls `register`."""

import functools
import inspect
import sys
from pathlib import Path
from types import FrameType
from typing import Any

from slender_tasks.locations import TASK_CONFIGS, home_folder

MODELS = {
    "slender": "slender_tasks.harness.models.slender:SlenderLM",
    "spacy": "slender_tasks.harness.models.spacy:SpacyLM",
}
_COMMAND_LOOKUP = ("lm_eval.config.evaluate_config", "process_tasks")


def register() -> None:
    """Make the tasks and models known to lm-eval, in a process that started before the package was installed."""
    import lm_eval.models  # noqa: F401  (it fills lm-eval's registry only while that is empty)

    add_models()
    add_tasks()


def task_folders() -> list[Path]:
    return [TASK_CONFIGS / "tasks", *sorted(home_folder().glob("[!.]*/tasks"))]


def add_models() -> None:
    from lm_eval.api.registry import model_registry

    for name, target in MODELS.items():
        if name not in model_registry:
            model_registry.register(name, target=target)


def add_tasks() -> None:
    """Put the task folders on every `TaskManager`'s path, before the user's own, which may override them."""
    from lm_eval.tasks.manager import TaskManager

    original = TaskManager.__init__
    if hasattr(original, "includes_slender_tasks"):
        return

    @functools.wraps(original)
    def with_task_folders(*args: Any, **kwargs: Any) -> None:
        call = inspect.signature(original).bind(*args, **kwargs)
        given = call.arguments.get("include_path") or []
        theirs = [Path(path) for path in (given if isinstance(given, list | tuple) else [given])]
        ours = [
            folder
            for folder in task_folders()
            if not any(folder.resolve().is_relative_to(path.resolve()) for path in theirs)
        ]
        call.arguments["include_path"] = [*ours, *theirs]
        if not theirs and _command_names_only_ours(sys._getframe(1)):
            # Indexing lm-eval's own 14,000 task files takes as long as all the rest of its start.
            call.arguments["include_defaults"] = False
        original(*call.args, **call.kwargs)

    vars(with_task_folders)["includes_slender_tasks"] = True
    TaskManager.__init__ = with_task_folders


def _command_names_only_ours(caller: FrameType) -> bool:
    """Whether the caller is the `lm_eval` command, about to look up none but this package's tasks."""
    if (caller.f_globals.get("__name__"), caller.f_code.co_name) != _COMMAND_LOOKUP:
        return False
    given = caller.f_locals["self"].tasks
    names = (given if isinstance(given, str) else ",".join(given)).split(",")
    return all(name.startswith("slender_") and not name.endswith(".yaml") and not Path(name).exists() for name in names)
