"""Unlabelled lines, paragraphs, JSON Lines or tokens. They are streamed, and a bad line spoils only itself."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, groupby
from os import PathLike
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple, TextIO

from slender_tasks.corpora.readers.json_file import JSON_SUFFIXES
from slender_tasks.corpora.readers.limits import MAX_ROW_CHARACTERS
from slender_tasks.corpora.readers.source import shown
from slender_tasks.corpora.readers.tagging import is_tag
from slender_tasks.corpora.readers.text import cut_short, stream_text
from slender_tasks.corpora.rows import Row, are_characters
from slender_tasks.errors import SlenderError, unknown

_LABEL_KEYS = ("id", "document")
# Room for a row at the limit whose every character is a JSON escape.
_LONGEST_LINE = 8 * MAX_ROW_CHARACTERS
# A sentence of Chinese has no spaces either, but is longer than a token.
_LINES_LOOKED_AT, _LONGEST_USUAL_TOKEN = 400, 10

Line = tuple[int, str]


class Document(NamedTuple):
    """`labels` are the user's own names for it, to be handed back."""

    line: int
    row: Row = Row("")
    labels: Mapping[str, Any] = {}
    error: str | None = None


def read_documents(
    source: str | PathLike[str] | Iterable[str | Mapping[str, Any]], layout: str | None, encoding: str | None
) -> tuple[str, Iterator[Document]]:
    """The layout, as given or as the file shows it, and the documents. A wrong path is told before a model loads."""
    if layout not in (None, *LAYOUTS):
        raise unknown("input", str(layout), LAYOUTS)
    if not isinstance(source, str | PathLike):
        return "lines", (_document(line, item) for line, item in enumerate(source, 1))
    try:
        lines = _lines(stream_text(source, encoding), source)
    except OSError as error:
        hint = " To give the text itself in Python, put it in a list." * (isinstance(source, str) and " " in source)
        raise SlenderError(f"Cannot read the file {shown(str(source))}: {error.strerror}.{hint}") from None
    opening: list[Line] = []
    layout = layout or ("jsonl" if Path(source).suffix.lower() in JSON_SUFFIXES else _layout_of(lines, opening, source))
    return layout, LAYOUTS[layout](chain(opening, lines))


def _lines(file: TextIO, name: object) -> Iterator[Line]:
    """Of a line past the limit only the start is kept, which is enough to refuse it."""
    with file:
        try:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
                rest = line
                while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
                    rest = file.readline(_LONGEST_LINE)
                yield number, line.removeprefix("\ufeff").removesuffix("\n")
        except UnicodeError:
            raise cut_short(name) from None


def _layout_of(lines: Iterator[Line], opening: list[Line], name: str | PathLike[str]) -> str:
    """It reads no further than the first line of prose, and puts what it read in `opening`."""
    for line in lines:
        opening.append(line)
        if line[1].lstrip().startswith('{"') and not any(text.strip() for _, text in opening[:-1]):
            return "jsonl"
        if line[1].strip() and not _is_comment(line[1]) and len(_token_in(line[1]).split()) > 1:
            return "tokens" if Path(name).suffix.lower() == ".conll" else "lines"
        if len(opening) == _LINES_LOOKED_AT:
            break
    sentences = [len(block) for block in _blocks(opening)]
    tokens = [len(_token_in(text)) for _, text in opening if text.strip()]
    is_tokenised = sentences[1:] and median(sentences) > 1 and median(tokens) <= _LONGEST_USUAL_TOKEN
    return "tokens" if is_tokenised or Path(name).suffix.lower() == ".conll" else "lines"


def _by_line(lines: Iterable[Line]) -> Iterator[Document]:
    return (_document(number, text) for number, text in lines if text.strip())


def _by_json_line(lines: Iterable[Line]) -> Iterator[Document]:
    for number, text in lines:
        try:
            if text.strip():
                yield _document(number, json.loads(text) if len(text) < _LONGEST_LINE else text)
        except (ValueError, RecursionError) as error:
            yield Document(number, error=f"it is not JSON ({error})")


def _by_paragraph(lines: Iterable[Line]) -> Iterator[Document]:
    return (_document(block[0][0], " ".join(text.strip() for _, text in block)) for block in _blocks(lines))


def _by_sentence(lines: Iterable[Line]) -> Iterator[Document]:
    for block in _blocks(line for line in lines if not _is_comment(line[1])):
        tokens = [_token_in(text) for _, text in block]
        yield _document(block[0][0], {"text": ("" if are_characters(tokens) else " ").join(tokens), "tokens": tokens})


LAYOUTS: dict[str, Callable[[Iterable[Line]], Iterator[Document]]] = {
    "lines": _by_line,
    "paragraphs": _by_paragraph,
    "jsonl": _by_json_line,
    "tokens": _by_sentence,
}


def _blocks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    return (
        list(block) for is_filled, block in groupby(lines, key=lambda line: bool(line[1].strip(" \t"))) if is_filled
    )


def _is_comment(line: str) -> bool:
    return line.startswith("# ") and len(line.split()) > 2


def _token_in(line: str) -> str:
    """Some blind files have a tag or a dash in place of each label."""
    token, *rest = line.strip(" \t").replace("\t", " ").split(" ")
    return (
        token
        if all(field in ("", "-", "_") or is_tag(field) for field in rest)
        else line.strip(" \t").partition("\t")[0]
    )


def _document(line: int, item: Any) -> Document:
    fields = {str(key).lower(): value for key, value in item.items()} if isinstance(item, Mapping) else {"text": item}
    tokens = fields.get("tokens")
    tokens = tuple(tokens) if isinstance(tokens, list) and all(isinstance(one, str) and one for one in tokens) else None
    row = Row(fields.get("text", " ".join(tokens) if tokens else None), tokens=tokens)  # type: ignore[arg-type]
    labels = {key: fields[key] for key in _LABEL_KEYS if key in fields}
    fault = _fault(row)
    # A sentence that cannot be asked keeps its tokens, so that tagged output still lines up.
    return Document(line, Row(" ".join(tokens or ()), tokens=tokens) if fault else row, labels, fault)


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
