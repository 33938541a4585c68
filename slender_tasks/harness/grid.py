"""`slender run`: every cell of a grid through lm-eval, each answer saved as it comes."""

import gc
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import filelock

from slender_tasks.corpora.rows import Row
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.harness.loading import Model
from slender_tasks.harness.plans import Cell, Grid, plan, sample
from slender_tasks.scoring.results import Header, Journal, folder_name

Outcome = dict[str, Any]


def run(
    out: str | PathLike[str],
    *,
    models: Sequence[str | Mapping[str, Any]] | str | None = None,
    datasets: Sequence[str] | str | None = None,
    formats: Sequence[str] | str | None = None,
    constraints: Sequence[str] | str | None = None,
    shots: Sequence[int] | int | str | None = None,
    seeds: int | None = None,
    limit: int | None = None,
    backend: str | None = None,
    model_args: Mapping[str, Any] | str | None = None,
    options: Mapping[str, Any] | None = None,
    preset: str | None = None,
    config: str | PathLike[str] | None = None,
    say: Callable[[str], None] = lambda line: None,
) -> list[Outcome]:
    """Run what is not yet in `out`, and return each cell's outcome: its lenient `f1`, or its `error`.

    `backend` and `model_args` apply to every model. `say` is given the plan and the progress, a line at a time.
    """
    given = {"models": models, "datasets": datasets, "formats": formats, "constraints": constraints, "shots": shots}
    grid = Grid.gather(
        preset, Path(config) if config else None, given | {"seeds": seeds, "limit": limit, "options": options}
    )
    shared_args = Model.model_validate({"model": "", "args": model_args}).args
    changed = [
        model.model_copy(update={"backend": backend or model.backend, "args": model.args | shared_args})
        for model in grid.models
    ]
    work = plan(grid.model_copy(update={"models": changed}))
    for model, cells in work:
        say("\n".join([f"Plan for {model.name} on {model.backend}:", *(f"  {cell}" for cell in cells)]))

    folder = Path(out)
    folder.mkdir(parents=True, exist_ok=True)
    total = sum(len(cells) for _, cells in work)
    outcomes: list[Outcome] = []
    try:
        with filelock.FileLock(folder / ".lock", timeout=0):
            for model, cells in work:
                lm, failure = _attempt(model.load)
                for cell in cells:
                    say(f"[{len(outcomes) + 1}/{total}] {model.name}: {cell}")
                    run_cell = partial(_run_cell, lm, model, cell, grid.limit, folder)
                    done, error = ({}, failure) if failure else _attempt(run_cell)
                    say(f"  failed: {error}" if error else _summary(done))
                    names = {"system": model.name, "task": cell.task, "shots": cell.shots, "seed": cell.seed}
                    outcomes.append({**names, "error": error, **done})
                # A model and its backend refer to each other, and the next model needs the memory.
                del lm, run_cell
                gc.collect()
    except filelock.Timeout:
        raise SlenderError(f"Another run is writing to {folder}. Wait for it, or give another --out.") from None
    return outcomes


def _attempt(work: Callable[[], Any]) -> tuple[Any, str | None]:
    """One failed cell must not stop the rest, whatever a backend raises."""
    try:
        return work(), None
    except Exception as error:
        return {}, str(error) if isinstance(error, SlenderError | OSError) else f"{type(error).__name__}: {error}"


def _run_cell(lm: Any, model: Model, cell: Cell, limit: int | None, out: Path) -> Outcome:
    """A pool's members go in one call, so that they share the model's batches."""
    from lm_eval.evaluator import evaluate
    from lm_eval.utils import set_torch_seed

    from slender_tasks.harness.group import member_tasks
    from slender_tasks.harness.metrics import METRICS

    journals: list[Journal] = []

    def open_journal(header: Header, rows: list[Row]) -> Journal:
        header = header.model_copy(update={"system": model.name, "loading": model.without_secrets()})
        journals.append(Journal(_folder(out, header), header, rows))
        return journals[-1]

    config = {"dataset": cell.dataset.name, "format": cell.format, "constraint": cell.constraint}
    tasks = member_tasks(config | {"metadata": cell.options.model_dump(), "generation_kwargs": model.gen_kwargs})
    chosen = sample([len(task.rows) for task in tasks], limit)
    samples = {task.task_name: rows for task, rows in zip(tasks, chosen, strict=True) if rows}
    tasks = [task for task in tasks if task.task_name in samples]
    for task in tasks:
        task.set_config("num_fewshot", cell.shots)
        task.set_fewshot_seed(cell.seed)
        task.open_journal = open_journal
    set_torch_seed(cell.seed)
    evaluate(lm=lm, task_dict={"tasks": {task.task_name: task for task in tasks}}, samples=samples, log_samples=False)
    tallies = [tally for task in tasks for tally in task.tallies["lenient"]]
    return {
        "f1": METRICS["f1"](tallies),
        "rows": len(tallies),
        "reused": sum(journal.reused for journal in journals),
        "folders": [str(journal.folder) for journal in journals],
    }


def _folder(out: Path, header: Header) -> Path:
    """The digest covers all that shapes an answer, so a saved answer is found again only where it still holds."""
    signature = header.signature
    words = [signature.dataset, signature.format, signature.constraint, signature.shots and f"{signature.shots}shot"]
    key = digest([header.system, header.backend, header.model, header.group, signature.digest])
    return out / folder_name(header.system) / "-".join([*map(str, filter(None, words)), key])


def _summary(outcome: Outcome) -> str:
    f1 = "undefined" if outcome["f1"] is None else f"{100 * outcome['f1']:.1f}"
    return f"  F1 {f1} on {outcome['rows']:,} rows, {outcome['reused']:,} of them saved before"
