"""One dataset, in one format and under one constraint, as an lm-eval task.

It builds its own requests: lm-eval's few-shot sampler, system turn, stop strings, cap and request cache would each
change a score without a word. `docs/backends.md` lists them.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import Any

from lm_eval.api.task import Task
from lm_eval.config.task import TaskConfig

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.corpora.rows import Entity, Row, has_positions
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import PARSERS, Answer, Parser
from slender_tasks.formats.reading import read_answers
from slender_tasks.formats.registry import FORMATS
from slender_tasks.harness.metrics import METRICS, Tally, figure
from slender_tasks.harness.requests import RowRequest, attach, running_model
from slender_tasks.harness.setups import DEFAULT_SEED, Conversation, Setup
from slender_tasks.prompting.options import Options
from slender_tasks.scoring.matching import Unit
from slender_tasks.scoring.results import Header, Journal

logger = logging.getLogger("lm_eval.slender_tasks")

Doc = dict[str, Any]


class _Parsed(str):
    """A filter's output: the entities in the log's own short form, carrying their tally to `process_results`."""

    entities: tuple[Entity, ...]
    tally: Tally


class EntityTask(Task):
    """`open_journal`, where a caller sets it, gives the answers that are saved already and takes each new one."""

    OUTPUT_TYPE = "generate_until"

    def __init__(self, config: dict[str, Any]) -> None:
        self.dataset = find_dataset(config["dataset"])
        self.format, self.constraint = config["format"], config["constraint"]
        self.group: str | None = config.get("pooled_in")
        self.options = Options.among(config.get("metadata") or {})
        self.seed = DEFAULT_SEED
        self.open_journal: Callable[[Header, list[Row]], Journal] | None = None
        self.tallies: dict[Parser, Sequence[Tally]] = {}
        self._instances: list[RowRequest] = []
        self._config = TaskConfig(
            task=config["task"], generation_kwargs={"until": []}, metadata=self.options.model_dump()
        )
        self._config.generation_kwargs = dict(config.get("generation_kwargs") or {})
        # lm-eval lets a default of 0 override --num_fewshot.
        self._config.num_fewshot = config.get("num_fewshot") or self.dataset.shots or None

    @cached_property
    def rows(self) -> list[Row]:
        return self.dataset.rows(self.options.split, self.options.labels)

    @cached_property
    def unit(self) -> Unit:
        return "span" if has_positions(self.rows) else "set"

    @cached_property
    def _docs(self) -> list[Doc]:
        return [{"id": index, **row.to_json()} for index, row in enumerate(self.rows)]

    def set_fewshot_seed(self, seed: int | None = None) -> None:
        self.seed = DEFAULT_SEED if seed is None else seed

    def doc_iterator(
        self, *, rank: int = 0, limit: int | None = None, world_size: int = 1, samples: list[int] | None = None
    ) -> Iterator[tuple[int, Doc]]:
        """In the order of `samples`, which is the order that lm-eval labels them in."""
        if samples and (len(set(samples)) < len(samples) or not all(0 <= index < len(self.rows) for index in samples)):
            raise SlenderError(f"--samples for {self.task_name} must be distinct, from 0 to {len(self.rows) - 1}.")
        docs = [self._docs[index] for index in samples] if samples else self._docs[: limit or None]
        return islice(enumerate(docs), rank, None, world_size)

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
        self.setup = setup = Setup(
            attach(running_model(chat_template)),
            self.dataset,
            self.format,
            self.constraint,
            self.options,
            shots=self.config.num_fewshot or 0,
            seed=self.seed,
            generation=self.config.generation_kwargs,
            preamble=system_instruction,
        )
        rows = [self.rows[doc["id"]] for _, doc in self.doc_iterator(limit=limit, samples=samples)]
        if len(rows) < world_size:
            raise SlenderError(f"{self.task_name} has {len(rows)} rows to score, for {world_size} processes.")
        header = setup.header(rows, self.group)
        self.VERSION = header.signature.digest
        self.config.metadata |= {"signature": str(header.signature), "header": header.model_dump(mode="json")}
        logger.info("%s: %s", self.task_name, header.signature)
        journal = self.open_journal(header, rows) if self.open_journal else None
        # `--use_cache` goes by a request's arguments, so they name the model and all of the protocol.
        protocol = digest([header.backend, header.model, header.signature.model_dump(exclude={"rows"})])
        self._instances = []
        for place, doc in self.doc_iterator(rank=rank, limit=limit, world_size=world_size, samples=samples):
            row = rows[place]
            instance = RowRequest(self.OUTPUT_TYPE, doc, (), 0, (self.task_name, place, 1))
            requests = setup.requests(row, origin=instance)
            first = requests[0]
            arguments = {"until": list(first.until), "max_gen_toks": first.cap, "do_sample": False, **first.sampling}
            instance.arguments = (first.prompt, arguments | {"slender_key": digest([protocol, row.text, row.tokens])})
            saved = journal.answers[place] if journal else []
            instance.conversation = Conversation(setup, row, [] if saved else requests, saved)
            instance.on_answered = partial(journal.append, place) if journal else None
            self._instances.append(instance)

    def apply_filters(self) -> None:
        protocol = self.setup.protocol
        for instance in self._instances:
            # In the log, the row and its answers are all that `slender report` needs.
            instance.doc["answers"] = instance.resps[0].answers
            row, answers = self.rows[instance.doc["id"]], [Answer.from_json(one) for one in instance.doc["answers"]]
            for parser in PARSERS:
                reading = read_answers(row, answers, protocol.schema, protocol.format, parser)
                parsed = _Parsed("; ".join(f"{entity.text} | {entity.type}" for entity in reading.entities))
                parsed.entities = reading.entities
                parsed.tally = Tally.of(row, reading, parser, protocol.schema, self.unit, self.dataset.name)
                instance.filtered_resps[parser] = parsed

    def process_results(self, doc: Doc, results: list[_Parsed]) -> dict[str, Tally]:
        return dict.fromkeys(METRICS, results[0].tally)

    def aggregation(self) -> dict[str, Callable[[Sequence[Tally]], float | str]]:
        return {metric: partial(self._aggregate, metric) for metric in METRICS}

    def _aggregate(self, metric: str, tallies: Sequence[Tally]) -> float | str:
        # Only here does a task see the rows of every process, and a group pools them from here.
        self.tallies[tallies[0].parser] = tallies
        return figure(metric, tallies)

    def higher_is_better(self) -> dict[str, bool]:
        return {metric: metric not in ("cut_off", "f1_stderr") for metric in METRICS}

    def override_metric(self, metric_name: str) -> None:
        """`--predict_only` asks to skip scoring, which here costs next to nothing."""

    def doc_to_text(self, doc: Doc) -> str:
        return doc["text"]

    def doc_to_target(self, doc: Doc) -> str:
        passes = FORMATS[self.format].passes(self.dataset.schema).values()
        return "\n\n".join(filter(None, (pass_.write(self.rows[doc["id"]], self.dataset.schema) for pass_ in passes)))

    def construct_requests(self, doc: Doc, ctx: str, **_: Any) -> None:
        raise NotImplementedError("Requests depend on the model, and come from build_all_requests.")

    def test_docs(self) -> list[Doc]:
        return self._docs

    def has_test_docs(self) -> bool:
        return True

    def has_training_docs(self) -> bool:
        return False

    def has_validation_docs(self) -> bool:
        return False
