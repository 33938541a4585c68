"""Unlabelled text, a document to a line, plain or as JSON Lines. It is streamed, and a bad line spoils only itself."""

import json
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from slender_tasks.corpora.readers.limits import MAX_ROW_CHARACTERS
from slender_tasks.corpora.readers.text import stream_text
from slender_tasks.corpora.rows import Row

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_LABEL_KEYS = ("id", "document")
# Room for a row at the limit whose every character is a JSON escape.
_LONGEST_LINE = 8 * MAX_ROW_CHARACTERS


class Document(NamedTuple):
    """`labels` are the user's own names for it, to be handed back."""

    line: int
    row: Row = Row("")
    labels: Mapping[str, Any] = {}
    error: str | None = None


def read_documents(
    source: str | PathLike[str] | Iterable[str | Mapping[str, Any]], encoding: str | None
) -> Iterator[Document]:
    """A file is opened at once, so that a wrong path is told before a model loads. Blank lines are passed over."""
    if not isinstance(source, str | PathLike):
        return (_document(line, item) for line, item in enumerate(source, 1))
    return _from_file(stream_text(source, encoding), Path(source).suffix.lower() in _JSON_SUFFIXES or None)


def _from_file(file: TextIO, is_json: bool | None) -> Iterator[Document]:
    with file:
        for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
            rest = line
            while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
                rest = file.readline(_LONGEST_LINE)
            if not (text := line.removeprefix("\ufeff").removesuffix("\n")).strip():
                continue
            is_json = text.lstrip().startswith('{"') if is_json is None else is_json
            try:
                yield _document(number, json.loads(text) if is_json and rest is line else text)
            except (ValueError, RecursionError) as error:
                yield Document(number, error=f"it is not JSON ({error})")


def _document(line: int, item: Any) -> Document:
    fields = {str(key).lower(): value for key, value in item.items()} if isinstance(item, Mapping) else {"text": item}
    tokens = fields.get("tokens")
    tokens = tuple(tokens) if isinstance(tokens, list) and all(isinstance(one, str) and one for one in tokens) else None
    row = Row(fields.get("text", " ".join(tokens) if tokens else None), tokens=tokens)  # type: ignore[arg-type]
    labels = {key: fields[key] for key in _LABEL_KEYS if key in fields}
    fault = _fault(row)
    return Document(line, labels=labels, error=fault) if fault else Document(line, row, labels)


def _fault(row: Row) -> str | None:
    if not isinstance(row.text, str):
        return 'it needs to be an object with a "text" that is a string'
    if len(row.text) > MAX_ROW_CHARACTERS:
        return f"it is longer than the limit of {MAX_ROW_CHARACTERS:,} characters"
    try:
        row.text.encode()
        if row.tokens:
            row.token_spans()
    except UnicodeEncodeError:
        return "it is not text in the file's encoding; name that with --encoding, such as cp1252"
    except ValueError:
        return 'its "tokens" do not stand in its "text" in order'
    return "it holds NUL characters, so it is not text" if "\0" in row.text else None
