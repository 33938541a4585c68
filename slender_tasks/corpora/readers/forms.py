"""Tells a file's form, and hands it to that form's reader."""

import re
from pathlib import Path

from slender_tasks.collector import collector_paused
from slender_tasks.corpora.readers import hugging_face
from slender_tasks.corpora.readers.conll import read_conll
from slender_tasks.corpora.readers.delimited import not_a_table, read_delimited
from slender_tasks.corpora.readers.json_values import json_records, looks_like_json
from slender_tasks.corpora.readers.records import rows_of_records
from slender_tasks.corpora.readers.source import Corpus, Source
from slender_tasks.corpora.readers.text import read_text
from slender_tasks.corpora.readers.xlsx import read_xlsx
from slender_tasks.corpora.rows import Row, has_positions
from slender_tasks.corpora.schema import Schema

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_CODE_FENCE = re.compile(r"\s*```\w*\n")
_ZIP = b"PK\x03\x04"
_UNREAD_FORMS = {
    b"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password. Save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed. Unpack it first",
}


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


def split_sources(source: str | Path) -> dict[str, str]:
    """For a Hugging Face dataset, what to give `read_rows` for each of its splits. Empty for a file."""
    name, part = _name_and_part(str(source))
    return hugging_face.split_sources(name, part, Source(str(source))) if hugging_face.is_dataset(name) else {}


def read_any_form(source: Source) -> list[Row]:
    name, part = _name_and_part(source.name)
    if hugging_face.is_dataset(name):
        return rows_of_records(hugging_face.dataset_records(name, part, source), source)
    if _is_workbook(Path(name), source):
        return read_xlsx(Path(name), part, source)
    text, suffix = _unfenced(read_text(source.name, source.encoding)), Path(name).suffix.lower()
    with collector_paused():
        if looks_like_json(text) or suffix in _JSON_SUFFIXES:
            return rows_of_records(json_records(text, source), source)
        if (rows := read_delimited(text, source)) is not None:
            return rows
        if suffix == ".csv":
            raise not_a_table(text, source)
        return read_conll(text, source)


def as_corpus(rows: list[Row], source: Source) -> Corpus:
    """The checks that need the whole of a gold file."""
    if not rows:
        raise source.error(None, "the file holds no rows.")
    if source.has_offsets and not has_positions(rows):
        line = next(line for line, row in zip(source.lines, rows, strict=True) if not has_positions([row]))
        source.remark(line, "an entity has no offsets, though others have, so positions cannot be scored.")
    schema = source.schema
    if schema and schema.parents and source.has_tags:
        labels = {entity.type for row in rows for entity in row.entities}
        if not any(level > 1 for label in labels for _, level in schema.tags(label)):
            raise source.error(None, "the schema has subtypes, but this file has none. Is it the coarse edition?")
    return Corpus(rows, source.has_nesting if source.nested is None else source.nested, source.notes)


def _name_and_part(source: str) -> tuple[str, str]:
    """After a `#` comes a workbook's sheet or a dataset's split, unless a file has that whole name."""
    name, mark, part = source.rpartition("#")
    return (name, part) if mark and name and not Path(source).exists() else (source, "")


def _unfenced(text: str) -> str:
    """What is pasted from a chat comes in a Markdown fence. Its line stays, blank, so that line numbers hold."""
    fence = _CODE_FENCE.match(text)
    if not fence or not text.rstrip().endswith("\n```"):
        return text
    return "\n" * fence[0].count("\n") + text.rstrip()[fence.end() :].removesuffix("```")


def _is_workbook(path: Path, source: Source) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        start = file.read(len(_ZIP))
    for signature, form in _UNREAD_FORMS.items():
        if start.startswith(signature):
            raise source.error(None, f"this file is {form}.")
    return start == _ZIP
