"""A new dataset's schema: one that exists, or one made from the labels in its rows."""

from typing import Any

from pydantic import ValidationError

from slender_tasks.adding import keeping
from slender_tasks.corpora.schema import Schema, notes_on_alike
from slender_tasks.errors import SlenderError


def infer_schema(labels: set[str], earlier: Schema | None = None) -> tuple[dict[str, Any], list[str]]:
    """The schema as its YAML holds it, and notes on it. Definitions are the `earlier` ones, or left to be written."""
    if not labels:
        raise SlenderError("No row has an entity, so there are no types to infer. Check --columns, or give --schema.")
    if earlier is None:
        return _of_labels(sorted(labels))
    schema, notes = _of_labels(sorted(label for label in labels if not keeping.is_covered(label, earlier)))
    if fault := _fault(both := keeping.merged(schema, earlier)):
        raise SlenderError(f"The new labels do not fit the types in dataset.yaml: {fault}. Edit it, or give --schema.")
    return both, notes


def _of_labels(labels: list[str]) -> tuple[dict[str, Any], list[str]]:
    notes = [
        f"{note} To merge them in dataset.yaml, move one to the other's `spellings`." for note in notes_on_alike(labels)
    ]
    if any("." in label for label in labels):
        schema = {"types": _with_subtypes(labels)}
        if not (fault := _fault(schema)):
            return schema, notes
        notes.append(f"Labels with a dot are read as whole types, not as subtypes: {fault}.")
    schema = {"types": {label: _undefined() for label in labels}}
    if fault := _fault(schema):
        raise SlenderError(f"The labels make no schema: {fault}.")
    return schema, notes


def _with_subtypes(labels: list[str]) -> dict[str, Any]:
    types: dict[str, Any] = {}
    for label in labels:
        name, dot, subtype = label.partition(".")
        type_ = types.setdefault(name, _undefined())
        if dot:
            type_.setdefault("subtypes", {})[subtype] = _undefined()
    return types


def _undefined() -> dict[str, Any]:
    return {"definition": "", "spellings": []}


def _fault(schema: dict[str, Any]) -> str | None:
    try:
        Schema.model_validate(schema)
    except ValidationError as error:
        return error.errors()[0]["msg"].removeprefix("Value error, ")
    return None
