"""`slender extract`: a measured set-up at work on unlabelled text, with the benchmark's own prompts and parsers."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from os import PathLike
from typing import Any, TypedDict

from slender_tasks.backends.loading import ModelSpec
from slender_tasks.backends.tokenized import PromptTooLong
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.readers.documents import Document, read_documents
from slender_tasks.corpora.rows import Entity, Row, entities_to_json
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError
from slender_tasks.formats.reading import read_answers
from slender_tasks.prompting.settings import Options
from slender_tasks.reporting.choosing import choose
from slender_tasks.reporting.leaderboard import load_boards
from slender_tasks.running.restoring import restore_first
from slender_tasks.running.runner import Job, answer_rows
from slender_tasks.running.setups import Setup, scoring_unit
from slender_tasks.scoring.matching import Unit

# Enough to keep the model's batches full. Memory does not grow beyond it.
_DOCUMENTS_AT_ONCE, _CHARACTERS_AT_ONCE = 512, 500_000
# It has Worldwide's types, and needs no download.
_DEFAULT_DATASET = "demo"


class Found(TypedDict, total=False):
    """One document. It has an `error`, or else the keys after that."""

    line: int
    id: Any
    document: Any
    error: str
    text: str
    entities: list[dict[str, Any]]
    not_in_text: list[dict[str, Any]]
    well_formed: bool
    cut_off: bool | None


def extract(
    source: str | PathLike[str] | Iterable[str | Mapping[str, Any]],
    *,
    model: str | None = None,
    dataset: str | None = None,
    format: str | None = None,
    constraint: str | None = None,
    shots: int | None = None,
    backend: str | None = None,
    model_args: Mapping[str, Any] | str | None = None,
    options: Mapping[str, Any] | None = None,
    from_run: str | PathLike[str] | None = None,
    system: str | None = None,
    encoding: str | None = None,
) -> Iterator[Found]:
    """Yield each document's entities, in order, or its `error`. `source` is a file, `-`, or the documents themselves.

    `dataset` gives the types and the examples. With `from_run`, the set-up is that of the run's winner, or of `system`.
    """
    documents = read_documents(source, encoding)
    if from_run is not None:
        if format or constraint or shots is not None or options:
            raise SlenderError(
                "--from runs a set-up as it was measured. Leave out its format, constraint, shots and options."
            )
        runs = choose(load_boards(from_run, []), system)
        setup, unit = restore_first(runs, dataset, model=model, backend=backend, args=model_args)
    elif model and not system:
        # A group's members have examples of their own, so the first stands for it.
        data, chosen = find_dataset(dataset or _DEFAULT_DATASET).parts[0], Options.parse(options or {})
        loaded = ModelSpec(model=model).overridden(None, backend, model_args).load()
        setup = Setup.on(data, loaded, format=format, constraint=constraint, shots=shots, options=chosen)
        unit = scoring_unit(data, chosen)
    else:
        raise SlenderError("Give --model, or --from a run's folder, with --system to choose among its set-ups.")
    return (found for batch in _batches(documents) for found in _extract_batch(setup, batch, unit))


def _batches(documents: Iterator[Document]) -> Iterator[list[Document]]:
    while True:
        batch, characters = [], 0
        for document in islice(documents, _DOCUMENTS_AT_ONCE):
            batch.append(document)
            if (characters := characters + len(document.row.text)) >= _CHARACTERS_AT_ONCE:
                break
        if not batch:
            return
        yield batch


def _extract_batch(setup: Setup, batch: list[Document], unit: Unit) -> Iterator[Found]:
    jobs = {document.line: Job(setup, document.row) for document in batch if not document.error}
    errors = {document.line: document.error for document in batch if document.error}
    while waiting := [job for line, job in jobs.items() if job.requests and line not in errors]:
        try:
            list(answer_rows(waiting))
        except PromptTooLong as error:
            refused = set(map(id, error.requests))
            errors |= {line: str(error) for line, job in jobs.items() if refused & set(map(id, job.requests))}
    for document in batch:
        found = Found(error=errors[document.line]) if document.line in errors else _found(jobs[document.line], unit)
        yield {"line": document.line, **document.labels, **found}  # type: ignore[typeddict-item]


def _found(job: Job, unit: Unit) -> Found:
    if reason := next((answer.text for answer in job.answers if answer.refused), None):
        return Found(error=f"the service refused it: {reason}")
    row, schema = job.row, job.setup.prompter.schema
    reading = read_answers(row, job.answers, schema, job.setup.settings.format, "lenient")
    placed = _placed(row, reading.entities, schema, sets=unit == "set")
    return {
        "text": row.text,
        "entities": entities_to_json(entity for entity in placed if entity.start is not None),
        "not_in_text": entities_to_json(entity for entity in placed if entity.start is None),
        "well_formed": reading.well_formed,
        "cut_off": reading.cut_off,
    }


def _placed(row: Row, entities: tuple[Entity, ...], schema: Schema, sets: bool) -> list[Entity]:
    """As the scorer places them. In sets, a name that a longer one covers counts too, as does a second type."""
    placed = locate(row, entities, nested=schema.nested, inside_words=schema.subwords)
    if sets:
        kept = {entity[:2] for entity in placed}
        placed += (
            other for entity in entities if entity[:2] not in kept for other in locate(row, [entity], nested=True)
        )
    return sorted(dict.fromkeys(placed), key=lambda entity: (entity.start or 0, -(entity.end or 0)))
