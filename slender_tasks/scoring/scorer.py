"""Score any system's output, with no model."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from slender_tasks.collector import collector_paused
from slender_tasks.corpora.datasets import Dataset
from slender_tasks.corpora.locating import cuts_words
from slender_tasks.corpora.readers.per_file import PerFile
from slender_tasks.corpora.readers.source import shown
from slender_tasks.corpora.rows import Row, rows_digest
from slender_tasks.corpora.schema import Schema
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.formats.reading import read_answers
from slender_tasks.formats.registry import find_format
from slender_tasks.scoring.figures import Scorecard, Summary
from slender_tasks.scoring.inputs import Given, Inputs, read_inputs
from slender_tasks.scoring.results import HEADER_FILE, Header, Result, folder_name
from slender_tasks.scoring.signature import Signature, spellings_digest
from slender_tasks.scoring.summary import caveats, entry_of, summarize
from slender_tasks.scoring.tallies import add_up, tally

_TYPES_SHOWN = 8
_TYPE_NAME = re.compile(r"\w(?:[\w ./&-]{0,60}\w)?")


@collector_paused()
def score(
    gold: Given,
    predictions: Given | None = None,
    *,
    format: str | None = None,
    labels: str = "refined",
    split: str = "test",
    limit: int | None = None,
    sample: str | PathLike[str] | None = None,
    name: str | None = None,
    out: str | PathLike[str] | None = None,
    columns: str | None = None,
    nested: bool | None = None,
    encoding: PerFile = None,
    offsets: PerFile = None,
) -> Scorecard:
    """The figures that `slender score --json` prints; docs/scoring.md describes them.

    `gold` is a dataset's name, a file, or a list of rows, of dicts as in JSON Lines, or of lists of tags.
    `predictions` is a file, or a list of those, of lists of entities, or of raw answers to parse as `format`.
    `limit` scores the rows that `run` does under that limit, and `sample` those of the run in that folder.
    `out` is a folder to save the result in, under the system's `name`, for `report`.
    """
    if format is not None:
        find_format(format)
    inputs = read_inputs(
        gold,
        predictions,
        split=split,
        labels=labels,
        limit=limit,
        sample=sample,
        nested=nested,
        columns=columns,
        encoding=encoding,
        offsets=offsets,
    )
    rows, schema, dataset = list(chain.from_iterable(inputs.parts)), inputs.schema, inputs.dataset
    answers = [[Answer(one) if isinstance(one, str) else Answer(entities=one)] for one in inputs.predictions.answers]
    format = _format_to_parse(inputs, format)
    if format and not dataset:
        schema = _with_answered_types(rows, answers, schema, format)

    membership: dict[str, Any] = {}
    if dataset and dataset.members:
        membership = {"group": dataset.name, "members": dataset.members, "run": digest(answers) if out else None}

    def header(rows: list[Row], of: Dataset | None) -> Header:
        known: dict[str, Any] = {"revision": of.revision, "split": split, "labels": labels} if of else {}
        known |= {"spellings": spellings_digest(of.schema)} if of and format else {}
        signature = Signature(
            dataset=of.name if of else _stem(gold, "gold"), rows=rows_digest(rows), format=format, **known
        )
        return Header(
            system=name or _stem(gold if predictions is None else predictions, "predictions"),
            signature=signature,
            unit=inputs.unit,
            label_schema=schema if of is None else of.answer_schema if format else of.schema,
            **(membership if of is not dataset else {}),
        )

    whole = Result(header(rows, dataset), rows, answers)
    results = [whole]
    if dataset and dataset.members:
        unclaimed = iter(answers)
        parts = [(part, own) for part, own in zip(dataset.parts, inputs.parts, strict=True) if own]
        results = [Result(header(own, part), own, list(islice(unclaimed, len(own)))) for part, own in parts]
    tallies = [tally(result) for result in results]
    figures, system, signature = summarize([add_up(tallies)]), whole.header.system, str(whole.header.signature)
    notes = [*inputs.notes, *_foreign_types(figures, inputs.schema), *caveats(figures)]
    summary: Scorecard = {"system": system, "signature": signature, **figures, "notes": notes}
    if membership:
        summary["members"] = {
            result.header.signature.dataset: summarize([part]) for result, part in zip(results, tallies, strict=True)
        }
    if out is not None:
        summary["notes"] += _save(results, Path(out))
    return summary


def _format_to_parse(inputs: Inputs, format: str | None) -> str | None:
    if not any(isinstance(answer, str) for answer in inputs.predictions.answers):
        return None
    format = format or (inputs.dataset.format if inputs.dataset else "slender")
    if len(find_format(format).passes(inputs.schema)) != 1:
        raise SlenderError(f"{format} takes several answers a row. Score lm-eval's samples with `slender report`.")
    return format


def _with_answered_types(rows: list[Row], answers: list[list[Answer]], schema: Schema, format: str) -> Schema:
    """A bare gold file declares no schema, so a type that it happens to lack is a false positive, not a fault."""
    schema = schema.model_copy(update={"subwords": cuts_words(rows)})
    # The lenient parser mends what it can with the gold's own types, as it would with a dataset's.
    readings = (read_answers(row, own, schema, format, "lenient") for row, own in zip(rows, answers, strict=True))
    written = {label.strip() for reading in readings for label in reading.unknown_types}
    new = sorted(label for label in written if _TYPE_NAME.fullmatch(label) and not schema.respell(label))
    return Schema.of([*schema.types, *new], nested=schema.nested).model_copy(update={"subwords": schema.subwords})


def _foreign_types(summary: Summary, schema: Schema) -> Iterator[str]:
    """Another label set scores zero, and that should not pass for a bad system."""
    types = entry_of(summary)["types"]
    foreign = Counter(
        {tag: int(types[tag]["predicted"]) for tag in types.keys() - schema.types - schema.parents.keys()}
    )
    if foreign:
        commonest = sorted(foreign, key=lambda tag: (-foreign[tag], tag))
        listed = ", ".join(map(shown, commonest[:_TYPES_SHOWN])) + (", …" if commonest[_TYPES_SHOWN:] else "")
        yield f"Predictions of types that the gold lacks are false positives: {foreign.total():,} of {listed}."


def _save(results: Iterable[Result], out: Path) -> list[str]:
    """Each system and gold has a folder of its own, so that one `out` can gather a leaderboard."""
    notes = []
    for result in results:
        system, signature = result.header.system, result.header.signature
        # Two names may differ only in what a folder's name cannot hold.
        own = system if folder_name(system) == system else f"{folder_name(system)}-{digest(system)}"
        folder = (
            out / own / f"{folder_name(signature.dataset)}-{signature.model_copy(update={'spellings': None}).digest}"
        )
        if (folder / HEADER_FILE).exists() and Result.load(folder).answers != result.answers:
            notes.append(f"Replaced another result in {folder}. To keep two systems, give each its own --name.")
        result.save(folder)
    return notes


def _stem(given: Given, otherwise: str) -> str:
    return Path(given).stem if isinstance(given, str | PathLike) else otherwise
