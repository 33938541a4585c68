"""One dataset, in one format and under one constraint, as an lm-eval task.

It builds its own requests: lm-eval's few-shot sampler, system turn, stop strings, cap and request cache would each
change a score without a word. `docs/backends.md` lists them.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from lm_eval.api.task import Task
from lm_eval.config.task import TaskConfig

from slender_tasks import lm_eval_internals
from slender_tasks.backends.base import Backend
from slender_tasks.backends.loading import ModelSpec, parse_arguments
from slender_tasks.corpora.datasets import Dataset, find_dataset
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.credentials import without_secrets
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import PARSERS, Answer, Parser
from slender_tasks.formats.registry import find_format
from slender_tasks.harness.metrics import METRICS, RowScore, figure, row_scores
from slender_tasks.harness.requests import RowRequest, attach
from slender_tasks.harness.task_keys import check_keys
from slender_tasks.prompting.settings import DEFAULT_SEED, Generation, Options
from slender_tasks.running.runner import Job
from slender_tasks.running.setups import Setup
from slender_tasks.running.task_names import task_name
from slender_tasks.scoring.results import Result
from slender_tasks.scoring.tallies import tally

logger = logging.getLogger("lm_eval.slender_tasks")

Doc = dict[str, Any]


class _Parsed(str):
    """A filter's output: the entities in the log's own short form, carrying their score to `process_results`."""

    entities: tuple[Entity, ...]
    score: RowScore


def format_of(config: dict[str, Any], dataset: Dataset) -> str:
    """A name without a format means the dataset's own, which its user may have changed since the file was written."""
    is_default = not dataset.builtin and config["task"] == task_name(dataset, dataset.format, config["constraint"])
    return dataset.format if is_default else config["format"]


class EntityTask(Task):
    """lm-eval gives the `config` alone. A group also gives the member and itself."""

    OUTPUT_TYPE = "generate_until"

    def __init__(self, config: dict[str, Any], dataset: Dataset | None = None, group: Dataset | None = None) -> None:
        check_keys(config)
        self.description = (config.get("description") or "").strip()
        self.dataset = dataset or find_dataset(config["dataset"])
        self.whole = group or self.dataset
        self.format, self.constraint = format_of(config, self.dataset), config["constraint"]
        self.metadata, self.seed = config.get("metadata") or {}, DEFAULT_SEED
        self.row_scores: dict[Parser, Sequence[RowScore]] = {}
        own = TaskConfig(task=config["task"], generation_kwargs={"until": []}, metadata=self.options.given)
        own.task_alias = None if group else config.get("task_alias")
        own.metric_list = [{"metric": metric} for metric in METRICS]
        own.generation_kwargs = dict(config.get("generation_kwargs") or {})
        # lm-eval lets a default of 0 override --num_fewshot.
        own.num_fewshot = config.get("num_fewshot") or self.whole.shots or None
        lm_eval_internals.set_task_state(self, own, [])

    @property
    def options(self) -> Options:
        """`simple_evaluate` drops its `metadata` where it is given a task manager, so it is read from the call."""
        return Options.among(self.metadata | (lm_eval_internals.simple_evaluate_argument("metadata") or {}))

    @property
    def rows(self) -> list[Row]:
        return self.dataset.rows(**self.options.model_dump(include={"split", "labels"}))

    def set_fewshot_seed(self, seed: int | None = None) -> None:
        self.seed = DEFAULT_SEED if seed is None else seed

    def doc_iterator(
        self, *, rank: int = 0, limit: int | None = None, world_size: int = 1, samples: list[int] | None = None
    ) -> Iterator[tuple[int, Doc]]:
        """In the order of `samples`, which is the order that lm-eval labels them in."""
        rows = self.rows
        if samples and (len(set(samples)) < len(samples) or not all(0 <= index < len(rows) for index in samples)):
            raise SlenderError(f"--samples for {self.task_name} must be distinct, from 0 to {len(rows) - 1}.")
        chosen = islice(enumerate(samples or range(len(rows))[: limit or None]), rank, None, world_size)
        built = {request.doc["id"]: request.doc for request in self.instances}
        return ((place, built.get(index) or {"id": index, **rows[index].to_json()}) for place, index in chosen)

    def build_all_requests(
        self,
        *,
        limit: int | None = None,
        samples: list[int] | None = None,
        rank: int = 0,
        world_size: int = 1,
        system_instruction: str | None = None,
        chat_template: Any = None,
        **_: Any,
    ) -> None:
        lm_eval_internals.set_task_state(self, self.config, instances := [])
        backend, every_row = attach(lm_eval_internals.running_model(chat_template)), self.rows
        given = {"format": self.format, "constraint": self.constraint, "shots": self.config.num_fewshot or 0}
        instruction = "\n".join(filter(None, [system_instruction, self.description])) or None
        given |= {"seed": self.seed, "options": self.options, "system_instruction": instruction}
        setup = Setup.on(self.dataset, backend, **given, generation=Generation.parse(self.config.generation_kwargs))
        docs = list(self.doc_iterator(limit=limit, samples=samples))
        if len(docs) < world_size:
            raise SlenderError(f"{self.task_name} has {len(docs)} rows to score, for {world_size} processes.")
        rows = [every_row[doc["id"]] for _, doc in docs]
        if self.options.examples_file:
            self.config.num_fewshot = setup.settings.shots
        self.header = setup.header(self.dataset, rows, self.whole, loading=_loading(backend))
        signature = self.header.signature
        self.VERSION = signature.digest
        self.config.metadata = self.options.given
        self.config.metadata |= {"signature": str(signature), "header": self.header.model_dump(mode="json")}
        logger.info("%s: %s", self.task_name, signature)
        # `--use_cache` goes by a request's arguments, so they name the model and all the settings.
        key = self.header.model_copy(update={"signature": signature.model_copy(update={"rows": ""})}).answers_key
        for place, doc in docs[rank::world_size]:
            first = (job := Job(setup, row := rows[place])).requests[0]
            arguments = {"until": list(first.until), "max_gen_toks": first.cap, "do_sample": False}
            arguments |= without_secrets(first.sampling) | {"slender_key": digest([key, row.text, row.tokens])}
            request = RowRequest(self.OUTPUT_TYPE, doc, (first.prompt, arguments), 0, (self.task_name, place, 1))
            request.job = job
            instances.append(request)
        # The log's samples hold corpus text anyway, and its results do not.
        docs[0][1]["examples"] = [row.to_json() for row in setup.prompter.examples]

    def apply_filters(self) -> None:
        for request in self.instances:
            # In the log, the row and its answers are all that `slender report` needs.
            request.doc["answers"] = request.resps[0].answers
        answers = [list(map(Answer.from_json, request.doc["answers"])) for request in self.instances]
        counted = tally(Result(self.header, [request.job.row for request in self.instances], answers))
        for parser in PARSERS:
            scores = row_scores(counted, parser, self.dataset.name)
            for request, reading, score in zip(self.instances, counted.readings[parser], scores, strict=True):
                parsed = _Parsed("; ".join(f"{entity.text} | {entity.type}" for entity in reading.entities))
                parsed.entities, parsed.score = reading.entities, score
                request.filtered_resps[parser] = parsed

    def dump_config(self) -> dict[str, Any]:
        return super().dump_config() | {"generation_kwargs": without_secrets(self.config.generation_kwargs)}

    def process_results(self, doc: Doc, results: list[_Parsed]) -> dict[str, RowScore]:
        return dict.fromkeys(METRICS, results[0].score)

    def aggregation(self) -> dict[str, Callable[[Sequence[RowScore]], float | str]]:
        return {metric: partial(self._aggregate, metric) for metric in METRICS}

    def _aggregate(self, metric: str, rows: Sequence[RowScore]) -> float | str:
        # Only here does a task see the rows of every process, and a group adds them up from here.
        self.row_scores[rows[0].parser] = rows
        return figure(metric, rows)

    def higher_is_better(self) -> dict[str, bool]:
        return {metric: metric not in ("cut_off", "refused", "f1_stderr") for metric in METRICS}

    def override_metric(self, metric_name: str) -> None:
        """`--predict_only` asks to skip scoring, which here costs next to nothing."""

    def doc_to_text(self, doc: Doc) -> str:
        return doc["text"]

    def doc_to_target(self, doc: Doc) -> str:
        row, schema = Row.from_json(doc), self.dataset.answer_schema
        passes = find_format(self.format).passes(schema).values()
        return "\n\n".join(filter(None, (pass_.write(row, schema) for pass_ in passes)))

    def construct_requests(self, doc: Doc, ctx: str, **_: Any) -> None:
        raise NotImplementedError("Requests depend on the model, and come from build_all_requests.")

    def test_docs(self) -> list[Doc]:
        return [doc for _, doc in self.doc_iterator()]

    def has_test_docs(self) -> bool:
        return True

    def has_training_docs(self) -> bool:
        return False

    def has_validation_docs(self) -> bool:
        return False


def _loading(backend: Backend) -> dict[str, Any]:
    """How to load the model again. Of one that was handed over as an object, only the name is known."""
    name, args = map(lm_eval_internals.simple_evaluate_argument, ("model", "model_args"))
    name, args = (name, parse_arguments(args)) if isinstance(name, str) else (backend.name, {})
    model = args.pop("pretrained", None) or args.pop("model", None)
    model = model if isinstance(model, str) else backend.identity["name"]
    return ModelSpec(model=model, backend=name, args=args).saved(backend)
