"""Tells a file's form, and hands it to that form's reader."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from slender_tasks.corpora.readers.conll import ConllFile
from slender_tasks.corpora.readers.json_values import json_records, looks_like_json
from slender_tasks.corpora.readers.records import rows_of_records
from slender_tasks.corpora.readers.source import Corpus, Source
from slender_tasks.corpora.readers.text import read_text
from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema


def read_rows(
    source: str | Path,
    *,
    columns: str | None = None,
    nested: bool | None = None,
    encoding: str | None = None,
    document: str | None = None,
    schema: Schema | None = None,
) -> Corpus:
    """Read labelled rows from a file or a Hugging Face dataset. docs/file-forms.md describes the forms and options.

    With a schema, other spellings of its tags are mended, and a tag that does not fit it is an error.
    """
    file = Source(str(source), columns, nested, encoding, document, schema)
    return as_corpus(read_any_form(file), file)


def read_any_form(source: Source) -> list[Row]:
    with collector_paused():
        text = read_text(source.name, source.encoding)
        if looks_like_json(text) or Path(source.name).suffix.lower() in (".json", ".jsonl", ".ndjson"):
            return rows_of_records(json_records(text, source), source)
        return ConllFile(text, source).rows()


def as_corpus(rows: list[Row], source: Source) -> Corpus:
    """The checks that need the whole of a gold file."""
    if not rows:
        raise source.error(None, "the file holds no rows.")
    schema = source.schema
    if schema and schema.parents and source.has_tags:
        labels = {entity.type for row in rows for entity in row.entities}
        if not any(level > 1 for label in labels for _, level in schema.tags(label)):
            raise source.error(None, "the schema has subtypes, but this file has none. Is it the coarse edition?")
    return Corpus(rows, source.has_nesting if source.nested is None else source.nested, source.notes)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and searching millions of them for some would take longer than reading them."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
