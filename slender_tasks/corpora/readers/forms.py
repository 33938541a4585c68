"""The table of forms. A file goes to the first reader that it fits."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from slender_tasks.collector import collector_paused
from slender_tasks.corpora.readers import brat, conll, conllu, delimited, docbin, hugging_face, json_file, xlsx
from slender_tasks.corpora.readers.file import File
from slender_tasks.corpora.readers.per_file import PerFile, value_for
from slender_tasks.corpora.readers.source import Contents, Corpus, Source
from slender_tasks.corpora.rows import has_positions
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError


class Form(NamedTuple):
    name: str
    fits: Callable[[File, Source], bool]
    read: Callable[[File, Source], Contents]


FORMS = (
    Form("brat", brat.fits, brat.read),
    Form("Hugging Face datasets", hugging_face.fits, hugging_face.read),
    Form("xlsx", xlsx.fits, xlsx.read),
    Form("spaCy's DocBin", docbin.fits, docbin.read),
    Form("JSON and JSON Lines (doccano, GLiNER, Label Studio, Prodigy, spaCy)", json_file.fits, json_file.read),
    Form("CoNLL-U with tags in MISC", conllu.fits, conllu.read),
    Form("CSV and TSV", delimited.fits, delimited.read),
    Form("CoNLL", conll.fits, conll.read),
)
_UNREAD = {
    b"\xd0\xcf\x11\xe0": "is an .xls workbook, an old Word file, or has a password",
    b"\x1f\x8b": "is compressed, and must be unpacked first",
    b"%PDF": "is a PDF",
    b"#FORMAT=": "is WebAnno TSV, which INCEpTION can export as CoNLL 2002",
    b"<?xml": "is XML",
}


def read_rows(
    source: str | Path,
    *,
    columns: str | None = None,
    nested: bool | None = None,
    encoding: PerFile = None,
    offsets: PerFile = None,
    document: str | None = None,
    schema: Schema | None = None,
) -> Corpus:
    """Read labelled rows from a file or a Hugging Face dataset. docs/file-forms.md describes the forms and options.

    With a schema, other spellings of its tags are mended, and a tag that does not fit it is an error.
    """
    options = Source(str(source), columns, nested, value_for(source, offsets), document, schema)
    return as_corpus(read_any_form(File(source, value_for(source, encoding)), options))


def split_sources(source: str | Path) -> dict[str, str]:
    """For a Hugging Face dataset, what to give `read_rows` for each of its splits. Empty for anything else."""
    file, options = File(source), Source(str(source))
    is_dataset = hugging_face.fits(file, options) and not brat.fits(file, options)
    return hugging_face.split_sources(file, options) if is_dataset else {}


def read_any_form(file: File, source: Source) -> Contents:
    with collector_paused():
        try:
            return find_form(file, source).read(file, source)
        except MemoryError:
            raise source.error(None, "there is not enough memory to read this. Split it into parts.") from None


def find_form(file: File, source: Source) -> Form:
    for start, reason in _UNREAD.items():
        if file.start.removeprefix(b"\xef\xbb\xbf").startswith(start[:5]):
            raise _not_read(source, f"this {reason}.")
    if form := next((form for form in FORMS if form.fits(file, source)), None):
        return form
    raise _not_read(source, delimited.what_lacks(file, source))


def as_corpus(contents: Contents) -> Corpus:
    """The checks that need the whole of a gold file."""
    rows, source, schema = contents.rows, contents.source, contents.source.schema
    if not rows:
        raise source.error(None, "the file holds no rows.")
    if not has_positions(rows) and any(entity.start is not None for row in rows for entity in row.entities):
        line = next(line for line, row in zip(contents.lines, rows, strict=True) if not has_positions([row]))
        source.remark(line, "an entity has no offsets, though others have, so positions cannot be scored.")
    if schema and schema.parents and contents.has_tags:
        labels = {entity.type for row in rows for entity in row.entities}
        if not any(level > 1 for label in labels for _, level in schema.tags(label)):
            raise source.error(None, "the schema has subtypes, but this file has none. Is it the coarse edition?")
    return Corpus(rows, contents.nests if source.nested is None else source.nested, source.notes.lines())


def _not_read(source: Source, reason: str) -> SlenderError:
    return source.error(None, f"{reason} The forms that are read: {'; '.join(form.name for form in FORMS[::-1])}.")
