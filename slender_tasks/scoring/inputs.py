"""What `score` is given, be it a dataset's name, a file or rows in memory, as gold rows and answers."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from slender_tasks.corpora.datasets import Dataset, dataset_names, find_dataset
from slender_tasks.corpora.readers import Corpus, Predictions, read_gold_and_predictions, read_predictions, read_rows
from slender_tasks.corpora.readers.forms import as_corpus
from slender_tasks.corpora.readers.per_file import PerFile, check_names, value_for
from slender_tasks.corpora.readers.predictions import Miscounted
from slender_tasks.corpora.readers.records import read_records
from slender_tasks.corpora.readers.source import Source
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema, notes_on_alike
from slender_tasks.errors import SlenderError, unknown
from slender_tasks.scoring.matching import Unit, headline_unit
from slender_tasks.scoring.samples import chosen_rows

Given = str | PathLike[str] | Sequence[Any]


class Inputs(NamedTuple):
    """`dataset` is None where the gold is not a dataset, and so declares no schema.

    `parts` has the rows to score of each member, and `unit` is that of all the gold's rows.
    """

    parts: list[list[Row]]
    unit: Unit
    schema: Schema
    dataset: Dataset | None
    predictions: Predictions
    notes: list[str]


def read_inputs(
    gold: Given,
    predictions: Given | None,
    *,
    split: str,
    labels: str,
    nested: bool | None,
    limit: int | None,
    sample: str | PathLike[str] | None,
    **options: Any,
) -> Inputs:
    """`options` are those that settle an ambiguous file."""
    named = {"gold": gold, "predictions": predictions}
    files = [one if isinstance(one, str | PathLike) else name for name, one in named.items()]
    check_names(files, encoding=options["encoding"], offsets=options["offsets"])
    dataset = find_dataset(gold) if isinstance(gold, str) and _names_a_dataset(gold) else None
    schema = dataset.schema if dataset else None
    if dataset and nested not in (None, dataset.schema.nested):
        kind = "nested" if dataset.schema.nested else "flat"
        raise SlenderError(
            f"{dataset.name} is {kind}, whatever --nested or --flat says; `slender datasets` has the rest."
        )
    if not dataset and (split, labels) != ("test", "refined"):
        raise SlenderError("--labels and --split choose among a dataset's rows, but this gold is not a dataset's name.")

    output = None
    if predictions is None:
        if dataset or not isinstance(gold, str | PathLike):
            raise SlenderError("Give the predictions too. Only a CoNLL file can hold both, in its last two columns.")
        corpus, output = read_gold_and_predictions(
            Path(gold), nested=nested, columns=options["columns"], encoding=options["encoding"]
        )
    elif dataset:
        corpus = Corpus(dataset.rows(split, labels), dataset.schema.nested, [])
    elif isinstance(gold, str | PathLike):
        corpus = read_rows(gold if isinstance(gold, str) else Path(gold), nested=nested, **options)
    else:
        corpus = _gold_in_memory(gold, nested, options["offsets"])

    def read(rows: list[Row]) -> Predictions:
        if isinstance(predictions, str | PathLike):
            return read_predictions(Path(predictions), rows, nested=corpus.nested, schema=schema, **options)
        return _predictions_in_memory(predictions or (), corpus._replace(rows=rows), schema, options["offsets"])

    parts = [part.rows(split, labels) for part in dataset.parts] if dataset else [corpus.rows]
    if limit is None and sample is None:
        output = output or read(corpus.rows)
    else:
        chosen, starts = chosen_rows(parts, limit, sample), accumulate(map(len, parts), initial=0)
        places = [start + index for start, own in zip(starts, chosen, strict=False) for index in own]
        parts = [[part[index] for index in own] for part, own in zip(parts, chosen, strict=True)]
        try:
            output = output or read(corpus.rows)
            output = output._replace(answers=[output.answers[place] for place in places])
        except Miscounted:
            output = read([corpus.rows[place] for place in places])
    notes = [*corpus.notes, *output.notes]
    if not schema:
        schema = _schema_of(corpus)
        notes += notes_on_alike(schema.types)
    return Inputs(parts, headline_unit(corpus.rows), schema, dataset, output, notes)


def _schema_of(gold: Corpus) -> Schema:
    types = sorted({entity.type for row in gold.rows for entity in row.entities})
    try:
        return Schema.of(types, nested=gold.nested)
    except ValidationError as error:
        raise SlenderError(f"In the gold, {error.errors()[0]['ctx']['error']}.") from None


def _names_a_dataset(gold: str) -> bool:
    names = dataset_names()
    if gold in names:
        return True
    if gold.isidentifier() and not Path(gold).exists():
        raise unknown("dataset or file", gold, names)
    return False


def _gold_in_memory(rows: Sequence[Any], nested: bool | None, offsets: PerFile) -> Corpus:
    source = Source("gold", nested=nested, offsets=value_for("gold", offsets), unit="row")
    return as_corpus(read_records(enumerate(map(_gold_record, rows), 1), source))


def _gold_record(row: Any) -> Any:
    if isinstance(row, Row):
        return as_json(row)
    if isinstance(row, list | tuple) and all(isinstance(tag, str) for tag in row):
        # Tags come without their tokens, as seqeval takes them; numbers stand in.
        return {"tokens": [str(number) for number in range(len(row))], "tags": list(row)}
    return as_json(row)


def _predictions_in_memory(
    predictions: Sequence[Any], gold: Corpus, schema: Schema | None, offsets: PerFile
) -> Predictions:
    if len(predictions) != len(gold.rows):
        raise Miscounted(f"There are {len(predictions):,} rows of predictions and {len(gold.rows):,} of gold.")
    source = Source(
        "predictions",
        nested=gold.nested,
        offsets=value_for("predictions", offsets),
        schema=schema,
        gold=gold.rows,
        unit="row",
    )
    contents = read_records(enumerate(map(_prediction_record, predictions), 1), source)
    rows = contents.rows
    for number, (row, gold_row) in enumerate(zip(rows, gold.rows, strict=True), 1):
        if row.text != gold_row.text:
            raise source.error(number, "the text is not the gold's. Keep the gold's order, or leave the text out.")
    return Predictions(
        [contents.answers.get(index, row.entities) for index, row in enumerate(rows)], source.notes.lines()
    )


def _prediction_record(prediction: Any) -> Any:
    record = as_json(prediction)
    if isinstance(record, dict):
        return record
    return {"answer" if isinstance(record, str) else "entities": record}


def as_json(value: Any) -> Any:
    """Rows and entities as a file would hold them, so that they pass the same checks."""
    if isinstance(value, Row | Entity):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: as_json(item) for key, item in value.items() if item is not None}
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value
