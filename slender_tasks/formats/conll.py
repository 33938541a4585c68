"""Predictions as CoNLL, for other scorers and for shared tasks. It is no format for a model's answers."""

from collections.abc import Sequence

from slender_tasks.corpora.items import escape
from slender_tasks.corpora.readers.conll_lines import UNTAGGED_COMMENT
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.corpora.tags import layered_chunks, to_entities
from slender_tasks.formats.token_lines import token_labels


def tagged(row: Row, entities: Sequence[Entity], schema: Schema) -> tuple[list[tuple[str, list[str]]], list[Entity]]:
    """Each token with its tags, outer first and a type before its subtypes; and the entities that those tags give."""
    # A shared task wants its own tokens back, so only text that came without any is cut at a name's edge.
    cutting = schema.model_copy(update={"subwords": schema.subwords and row.tokens is None})
    labels = token_labels(row._replace(entities=tuple(entities)), cutting)
    tags = [[prefix + tag for prefix, label in own for tag, _ in schema.tags(label)] for own in labels.values()]
    lines = [(row.text[start:end], own or ["O"]) for (start, end), own in zip(labels, tags, strict=True)]
    return lines, to_entities(row.text, list(labels), layered_chunks(enumerate(tags)), schema)


def sentence(lines: Sequence[tuple[str, Sequence[str]]], schema: Schema, untagged: Sequence[Entity] = ()) -> str:
    """Wojood's files, and so WojoodNER's submissions, have spaces between their columns."""
    is_wojood = schema.subtype_column and not any(" " in token for token, _ in lines)
    items = "; ".join(f"{escape(' '.join(entity.text.split()))} | {escape(entity.type)}" for entity in untagged)
    comment = f"{UNTAGGED_COMMENT}{items}\n" if untagged else ""
    return comment + "".join((" " if is_wojood else "\t").join([token, *tags]) + "\n" for token, tags in lines) + "\n"
