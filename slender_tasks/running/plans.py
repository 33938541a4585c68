"""A grid of models and settings, as a config file, a preset or arguments give it, and the cells that it comes to."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt, ValidationError

from slender_tasks.backends.base import Generator
from slender_tasks.backends.loading import ModelSpec
from slender_tasks.backends.registry import find_backend
from slender_tasks.constraints.registry import find_constraint
from slender_tasks.corpora.datasets import Dataset, find_dataset
from slender_tasks.corpora.readers import read_rows
from slender_tasks.corpora.yaml_files import load_yaml
from slender_tasks.errors import SlenderError, unknown
from slender_tasks.formats.registry import find_format
from slender_tasks.locations import TASK_CONFIGS
from slender_tasks.prompting.prompter import Prompter
from slender_tasks.prompting.settings import DEFAULT_SEED, Generation, Options, Settings
from slender_tasks.running.task_names import variants


def _listed(given: Any) -> Any:
    """`a,b`, or one number, where a list is wanted."""
    if isinstance(given, str):
        return [item.strip() for item in given.split(",") if item.strip()]
    return [given] if isinstance(given, int) else given


def _models(given: Any) -> Any:
    models = [given] if isinstance(given, str | dict) else given
    return [{"model": model} if isinstance(model, str) else model for model in models] if models else []


Names = Annotated[list[str], BeforeValidator(_listed)]


class Grid(BaseModel):
    """Empty `formats` and `shots` stand for each dataset's own. `json_engine` is the engine of constrained JSON."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    models: Annotated[list[ModelSpec], BeforeValidator(_models)] = []
    datasets: Names = []
    formats: Names = []
    constraints: Names = ["free"]
    prompts: Names = []
    system_instruction: str | None = None
    shots: Annotated[list[NonNegativeInt], BeforeValidator(_listed)] = []
    seeds: int = Field(default=1, ge=1, le=100)
    limit: int | None = Field(default=None, ge=1)
    json_engine: Literal["llguidance", "lm-format-enforcer"] = "llguidance"
    options: dict[str, Any] = {}

    @property
    def options_by_prompt(self) -> list[Options]:
        prompts = self.options.get("prompt") or self.prompts or [None]
        several = dict.fromkeys(prompts if isinstance(prompts, list | tuple) else [prompts])
        return [Options.parse(self.options | {"prompt": prompt}) for prompt in several]

    def with_files_beside(self, config: Path) -> Grid:
        """A config file names other files from its own folder, so that it runs from anywhere."""

        def found(name: Any) -> Any:
            if isinstance(name, list):
                return list(map(found, name))
            return str(config.parent / name) if isinstance(name, str) and (config.parent / name).is_file() else name

        options = {key: found(value) if key in ("prompt", "examples") else value for key, value in self.options.items()}
        changes = {"options": options, "prompts": found(self.prompts)}
        return self.model_copy(update={key: value for key, value in changes.items() if key in self.model_fields_set})

    @classmethod
    def gather(cls, preset: str | None, config: Path | None, given: Mapping[str, Any]) -> Grid:
        """A config file overrides a preset, and what is given overrides both."""
        presets = {path.stem: path for path in (TASK_CONFIGS / "presets").glob("*.yaml")}
        if preset and preset not in presets:
            raise unknown("preset", preset, presets)
        fields: dict[str, Any] = {}
        for path in filter(None, [presets.get(preset or ""), config]):
            fields |= load_yaml(path, cls).with_files_beside(path).model_dump(exclude_unset=True)
        options = {**fields.get("options", {}), **(given.get("options") or {})}
        try:
            return cls.model_validate(
                fields | {key: value for key, value in given.items() if value is not None} | {"options": options}
            )
        except ValidationError as error:
            fault = error.errors()[0]
            raise SlenderError(f"Bad value for `{'.'.join(map(str, fault['loc']))}`. {fault['msg']}.") from None


def plan(grid: Grid, models: list[ModelSpec]) -> list[tuple[ModelSpec, list[tuple[Dataset, Settings]]]]:
    """Each model with its cells. Every name is checked here, before a model is loaded."""
    if not models or not grid.datasets:
        raise SlenderError("Name at least one model (--model) and one dataset (--dataset), here or in --config.")
    for name, times in Counter(model.name for model in models).items():
        if times > 1:
            raise SlenderError(f"Two models are called {name}. Give each a `label` of its own in --config.")
    for format in grid.formats:
        find_format(format)
    for constraint in grid.constraints:
        find_constraint(constraint)
    datasets = [find_dataset(name) for name in dict.fromkeys(grid.datasets)]
    return [(model, [(data, cell) for data in datasets for cell in _cells(grid, model, data)]) for model in models]


def _cells(grid: Grid, model: ModelSpec, dataset: Dataset) -> Iterator[Settings]:
    """A group's members each have their own default selector, so `options.examples` stays as it was given."""
    asked, generation = grid.options_by_prompt, Generation.parse(model.gen_kwargs)
    if not issubclass(find_backend(model.backend), Generator):
        yield Settings(dataset=dataset.name, format=dataset.format, options=asked[0])
        return
    possible, counts = set(variants(dataset)), grid.shots or [dataset.shots]
    if file := asked[0].examples_file:
        counts = [len(read_rows(Path(file), schema=dataset.schema, nested=dataset.schema.nested).rows)]
    for format in dict.fromkeys(grid.formats or [dataset.format]):
        constraints = [one for one in dict.fromkeys(grid.constraints) if (format, one) in possible]
        if not constraints:
            reason = find_format(format).unsupported_reason(dataset.schema) or "it runs only free"
            raise SlenderError(f"The format {format} cannot run on {dataset.name} as asked: {reason}.")
        for constraint, options, shots in product(constraints, asked, dict.fromkeys(counts)):
            json_engine = options.engine if "engine" in grid.options else grid.json_engine
            engine = json_engine if (format, constraint) == ("json", "constrained") else "llguidance"
            given: dict[str, Any] = {"format": format, "constraint": constraint, "shots": shots}
            given |= {"options": options.model_copy(update={"engine": engine}), "generation": generation}
            given |= {"system_instruction": grid.system_instruction}
            Prompter(Settings.of(dataset, **given), dataset.schema, (), ())  # It raises for a mistake in the template.
            seeds = grid.seeds if any(Settings.of(part, **given).is_seeded for part in dataset.parts) else 1
            yield from (Settings(dataset=dataset.name, seed=DEFAULT_SEED + step, **given) for step in range(seeds))
