"""A tagger's own labels to a dataset's types."""

import logging
from collections.abc import Collection

from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError

logger = logging.getLogger("lm_eval.slender_tasks")


def type_of(label: str, schema: Schema) -> str | None:
    """By the types' `spacy` lists, or else by name. A label that no type takes is dropped, as in the SLENDER paper."""
    listed = (name for name, type_ in schema.types.items() if label in type_.spacy)
    name = next(listed, None) or schema.respell(label)
    return name if name in schema.types else None


def check_labels(labels: Collection[str], schema: Schema, model: str) -> None:
    dropped = sorted(label for label in labels if not type_of(label, schema))
    if labels and len(dropped) == len(labels):
        raise SlenderError(
            f"None of {model}'s labels ({', '.join(dropped)}) is a type of this dataset."
            " List them under each type's `spacy` key in the dataset's YAML file."
        )
    if dropped:
        logger.warning("%s's labels %s match no type of the dataset, and are dropped.", model, ", ".join(dropped))
