"""Adds this package's tasks and models to lm-eval. The import hook calls these; a running notebook calls `register`."""

import functools
import inspect
import logging
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from slender_tasks import lm_eval_internals
from slender_tasks.backends.registry import BACKENDS
from slender_tasks.errors import SlenderError
from slender_tasks.locations import TASK_CONFIGS, home_folder

logger = logging.getLogger("lm_eval.slender_tasks")


def register() -> None:
    """Make the tasks and models known to lm-eval, in a process that started before the package was installed."""
    import lm_eval.models  # noqa: F401  (it fills lm-eval's registry only while that is empty)

    add_models()
    add_tasks()


def task_folders() -> list[Path]:
    return [TASK_CONFIGS / "tasks", *sorted(home_folder().glob("[!.]*/tasks"))]


def add_models() -> None:
    taggers = {
        name: f"{__package__}.taggers:{name.replace('-', '_')}" for name, (_, driven) in BACKENDS.items() if not driven
    }
    lm_eval_internals.register_models({"slender": f"{__package__}.model:SlenderLM", **taggers})


def add_tasks() -> None:
    """Give every `TaskManager` this package's tasks. Where that fails, it is made as if the package were not there."""
    from lm_eval.tasks.manager import TaskManager

    original = TaskManager.__init__

    @functools.wraps(original)
    def with_our_tasks(manager: Any, *args: Any, **kwargs: Any) -> None:
        try:
            original(**_with_task_folders(inspect.signature(original).bind(manager, *args, **kwargs).arguments))
            _index_tasks_without_files(manager)
            return
        except Exception as error:
            logger.warning("The slender_* tasks could not be added: %r", error)
        original(manager, *args, **kwargs)

    if not hasattr(original, "includes_slender_tasks"):
        vars(with_our_tasks)["includes_slender_tasks"] = True
        TaskManager.__init__ = with_our_tasks


def _with_task_folders(arguments: dict[str, Any]) -> dict[str, Any]:
    """Ours go before the user's own, which may override them."""
    given = arguments.get("include_path") or []
    theirs = [Path(path) for path in (given if isinstance(given, list | tuple) else [given])]
    ours = [own for own in task_folders() if not any(own.resolve().is_relative_to(path.resolve()) for path in theirs)]
    names = lm_eval_internals.tasks_on_command_line()
    if names and not theirs and all(name.startswith("slender_") and not Path(name).exists() for name in names):
        # Indexing lm-eval's own 14,000 task files takes as long as all the rest of its start.
        arguments = arguments | {"include_defaults": False}
    return arguments | {"include_path": [*ours, *theirs]}


def _index_tasks_without_files(manager: Any) -> None:
    """Task files are written once. An edit of a definition, or another package's format, gives a dataset more tasks."""
    known, has_plugins = set(manager.all_tasks), bool(entry_points(group="slender_tasks.formats"))
    if not has_plugins and not task_folders()[1:]:
        return
    from slender_tasks.corpora.datasets import builtin_names, find_dataset
    from slender_tasks.harness.task_files import task_configs

    for name in builtin_names() * has_plugins + [folder.parent.name for folder in task_folders()[1:]]:
        with suppress(SlenderError):  # A mistake in the definition is told when one of its tasks is run.
            for config in task_configs(find_dataset(name)):
                if config["task"] not in known:
                    lm_eval_internals.index_task(manager, config | {"class": resolve_name(config["class"])})
