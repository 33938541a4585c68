"""`slender run`: every cell of a grid, each answer saved as it comes."""

import gc
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict

import filelock

from slender_tasks.backends.base import Backend
from slender_tasks.backends.loading import ModelSpec
from slender_tasks.corpora.datasets import Dataset
from slender_tasks.corpora.sampling import sample
from slender_tasks.credentials import masked
from slender_tasks.errors import SlenderError
from slender_tasks.prompting.settings import DEFAULT_SEED, Settings
from slender_tasks.running.journal import open_journal
from slender_tasks.running.plans import Grid, plan
from slender_tasks.running.runner import Job, answer_rows
from slender_tasks.running.setups import Setup
from slender_tasks.running.task_names import task_name
from slender_tasks.scoring.results import Result
from slender_tasks.scoring.tallies import add_up, tally


class Outcome(TypedDict, total=False):
    """One cell of a grid. The keys after `error` are there only where that is None."""

    system: str
    task: str
    prompt: str | None
    shots: int
    seed: int
    error: str | None
    f1: float | None
    rows: int
    reused: int
    refused: int
    folders: list[str]


def run(
    out: str | PathLike[str],
    *,
    models: Sequence[str | Mapping[str, Any]] | str | None = None,
    datasets: Sequence[str] | str | None = None,
    formats: Sequence[str] | str | None = None,
    constraints: Sequence[str] | str | None = None,
    prompts: Sequence[str | PathLike[str]] | str | None = None,
    system_instruction: str | None = None,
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
    given: dict[str, Any] = {"models": models, "datasets": datasets, "formats": formats, "constraints": constraints}
    given |= {"shots": shots, "seeds": seeds, "limit": limit, "options": options}
    given |= {"prompts": prompts if isinstance(prompts, str | None) else list(map(str, prompts))}
    given |= {"system_instruction": system_instruction}
    grid = Grid.gather(preset, Path(config) if config else None, given)
    work = plan(grid, [model.overridden(None, backend, model_args) for model in grid.models])
    for model, cells in work:
        say("\n".join([f"Plan for {model.name} on {model.backend}:", *(f"  {_title(*cell)}" for cell in cells)]))

    (folder := Path(out)).mkdir(parents=True, exist_ok=True)
    total = sum(len(cells) for _, cells in work)
    outcomes: list[Outcome] = []
    try:
        with filelock.FileLock(folder / ".lock", timeout=0):
            for model, cells in work:
                loaded, failure = _attempt(model, ModelSpec.load)
                for dataset, settings in cells:
                    say(f"[{len(outcomes) + 1}/{total}] {model.name}: {_title(dataset, settings)}")
                    cell = (loaded, dataset, settings, grid.limit, folder)
                    done, error = (loaded, failure) if failure else _attempt(model, _run_cell, *cell)
                    say(f"  failed: {error}" if error else _summary(done))
                    task = task_name(dataset, settings.format, settings.constraint)
                    names = Outcome(system=model.name, task=task, shots=settings.shots, seed=settings.seed, error=error)
                    outcomes.append(names | {"prompt": settings.options.prompt} | done)
                # The next model needs the memory.
                del loaded, cell
                gc.collect()
    except filelock.Timeout:
        raise SlenderError(f"Another run is writing to {folder}. Wait for it, or give another --out.") from None
    return outcomes


def _attempt(model: ModelSpec, work: Callable[..., Any], *arguments: Any) -> tuple[Any, str | None]:
    """The work's result, or its error. One failed cell must not stop the rest, whatever a backend raises."""
    try:
        return work(model, *arguments), None
    except Exception as error:
        message = str(error) if isinstance(error, SlenderError | OSError) else f"{type(error).__name__}: {error}"
        return {}, masked(message, model.model_dump(include={"args", "gen_kwargs"}))


def _run_cell(
    model: ModelSpec, backend: Backend, dataset: Dataset, settings: Settings, limit: int | None, out: Path
) -> Outcome:
    """A group's members go in one call, so that they share the model's batches."""
    splits = [part.rows(settings.options.split, settings.options.labels) for part in dataset.parts]
    setups, results = [], []
    for part, split, chosen in zip(dataset.parts, splits, sample(list(map(len, splits)), limit), strict=True):
        if rows := [split[index] for index in chosen]:
            setups.append(setup := Setup.on(part, backend, **dict(settings)))
            header = setup.header(part, rows, dataset, system=model.name, loading=model.saved(backend))
            results.append(Result(header, rows, [[] for _ in rows], setup.prompter.examples))
    open_journal(out, results)
    jobs = {
        Job(setup, row): (result, index)
        for setup, result in zip(setups, results, strict=True)
        for index, row in enumerate(result.rows)
        if not result.answers[index]
    }
    for job in answer_rows(list(jobs), quiet=False):
        result, index = jobs[job]
        result.append(index, job.answers)
    whole = add_up([tally(result) for result in results])
    folders, size = [str(result.folder) for result in results], len(whole.answers)
    refused = sum(reading.refused for reading in whole.readings["lenient"])
    return Outcome(
        refused=refused, f1=whole.counts(whole.headline).f1, rows=size, reused=size - len(jobs), folders=folders
    )


def _title(dataset: Dataset, settings: Settings) -> str:
    seed = f", seed {settings.seed}" if settings.seed != DEFAULT_SEED else ""
    prompt = f", {settings.options.prompt}" if settings.options.prompt else ""
    return f"{task_name(dataset, settings.format, settings.constraint)}{prompt}, {settings.shots}-shot{seed}"


def _summary(outcome: Outcome) -> str:
    f1 = "undefined" if outcome["f1"] is None else f"{100 * outcome['f1']:.1f}"
    refused = f", {outcome['refused']:,} refused" if outcome["refused"] else ""
    return f"  F1 {f1} on {outcome['rows']:,} rows, {outcome['reused']:,} of them saved before{refused}"
