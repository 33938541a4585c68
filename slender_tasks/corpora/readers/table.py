"""A table, whichever kind of file holds it: a text and its entities to a row, or else a token and its tag."""

import ast
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from slender_tasks.corpora.readers import conll
from slender_tasks.corpora.readers.conll_layout import find_layout
from slender_tasks.corpora.readers.listed import lists_nothing
from slender_tasks.corpora.readers.records import LABEL_KEYS, read_records
from slender_tasks.corpora.readers.source import DOCUMENT_NAMES, Contents, Source, column_index, fold, shown
from slender_tasks.corpora.readers.tagging import is_tag

OPENING_ROWS = 100
_TEXT_HEADERS = ("text", "texts", "sentence", "sentences", "tokens", "words")
_ENTITY_HEADERS = ("entities", "named_entities", "entity")
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")

# A row of the table, with the line where it starts.
Line = tuple[int, Sequence[str]]


class Retyped(str):
    """A cell that a spreadsheet made into a date, a percentage or the like, so that what was typed is lost."""


class ColumnLayout(NamedTuple):
    """Where the columns are. `line` is 0 and `names` is empty in a table without a header."""

    line: int
    names: list[str]
    text: int | None
    labels: int


def find_header(opening: Sequence[Line], source: Source) -> ColumnLayout | None:
    """The first row that names the columns. Anything above it is a title."""
    chosen = source.column_names[:2]
    numbers = [number for name in chosen if (number := column_index(name)) is not None]
    if len(numbers) == 2:
        header = _numbered_header(opening, *numbers)
    else:
        header = _named_header(opening, [fold(chosen[0])], [fold(chosen[1])], source) if chosen else None
    if header or (chosen and not source.predicted):
        return header
    header = _named_header(
        opening, _TEXT_HEADERS, [*_ENTITY_HEADERS, *LABEL_KEYS, *["answer"] * source.predicted], source
    )
    if header and chosen:
        source.remark_unused_columns()
    return header


def has_token_rows(opening: Sequence[Line], source: Source) -> bool:
    return find_layout(_as_conll(opening, source), source) is not None


def what_lacks(opening: Sequence[Line], source: Source) -> str:
    """Why these rows are no table that is read and, where a column looks like entities, the way to name it."""
    rows = [
        (line, [cell for cell in cells if cell.strip()])
        for line, cells in opening
        if "-DOCSTART-" not in "".join(cells)
    ]
    line, widest = max(rows, key=lambda row: len(row[1]), default=(0, []))
    if not widest:
        return "the file holds no rows."
    lack = (
        f"found no column of tags such as O and B-LOC, and no header with {source.columns or '`text` and `entities`'}."
        f" It has, at {source.unit} {line}: {', '.join(map(shown, widest[:12]))}."
    )
    for _, cells in opening:
        if len(cells) > 1 and (labels := [i for i, cell in enumerate(cells) if "|" in cell]):
            others = (i for i in range(len(cells)) if i not in labels)
            text = max(others, key=lambda i: len(cells[i]), default=0)
            return f"{lack} If column {labels[-1] + 1} has the entities, add --columns {text + 1},{labels[-1] + 1}."
    return lack


def read_table(lines: Iterable[Line], header: ColumnLayout | None, source: Source) -> Contents:
    """Without a `header` of text and entities, the table has a token to a row."""
    if header is None:
        return conll.read_text(_as_conll(lines, source), source)
    return read_records(_records(lines, header, source), replace(source, columns=None, document=None))


def _as_conll(lines: Iterable[Line], source: Source) -> str:
    """Each row on the line of its own number. A row that took several lines is followed by comments."""
    written: list[str] = []
    for line, cells in lines:
        written += ["" if source.unit == "row" else "# the row above goes on"] * (line - 1 - len(written))
        texts = (_cell(cells, column, source, line) for column in range(len(cells)))
        written.append("\t".join(text.replace("\t", " ").replace("\n", " ") for text in texts))
    return "\n".join(written)


def _records(lines: Iterable[Line], header: ColumnLayout, source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    document = _document_column(header, source)
    holds_answers = source.predicted and header.names[header.labels : header.labels + 1] == ["answer"]
    tokens = next((header.names.index(name) for name in ("tokens", "words") if name in header.names), header.text)
    for line, cells in lines:
        if line <= header.line or not _holds_data(cells, header, source, line):
            continue
        labels = _cell(cells, header.labels, source, line)
        record = {"answer": labels} if holds_answers else {"entities": (labels := _literal(labels))}
        if header.text is not None and tokens is not None:
            text = _cell(cells, header.text, source, line)
            words = None if isinstance(labels, str) else _literal(_cell(cells, tokens, source, line))
            if isinstance(words, list):
                record |= {"tokens": words}
            elif text.strip():
                # Offsets count from the cell's first character.
                record |= {"text": text.strip() if isinstance(labels, str) else text.rstrip()}
            elif isinstance(labels, str) and lists_nothing(labels):
                source.tally(line, "rows left out because they have no text")
                continue
            else:
                raise source.error(line, f"this row has no text, but has the entities {shown(labels)}.")
            record |= {"document": _document(cells, document, source, line)}
        yield line, record


def _literal(cell: str) -> Any:
    """A list or an object as pandas and JSON write them into a cell. NumPy's lists have no commas."""
    if not (written := cell.strip()).startswith(("[", "{")):
        return cell
    if not _STRING.sub("", written).strip("[] \n"):
        written = _STRING.sub(r"\g<0>,", written)
    with suppress(ValueError, RecursionError):
        return json.loads(written)
    with suppress(SyntaxError, TypeError, ValueError, MemoryError, RecursionError):
        return json.loads(json.dumps(ast.literal_eval(written)))
    return cell


def _named_header(
    opening: Sequence[Line], texts: Sequence[str], labels: Sequence[str], source: Source
) -> ColumnLayout | None:
    for number, (line, cells) in enumerate(opening, 1):
        names = [fold(cell) for cell in cells]
        text, label = (next((name for name in wanted if name in names), None) for wanted in (texts, labels))
        if label is None or (
            text is None and not (source.predicted and label in (*_ENTITY_HEADERS, "answer", *labels[:1]))
        ):
            continue
        # `answer O` is a line of CoNLL, and `sentence token entity` may be its header.
        if any(map(is_tag, cells)) or _has_single_tags(opening[number:], names.index(label)):
            continue
        if names.count(label) > 1 or (text and names.count(text) > 1):
            columns = f"{names.index(text or label) + 1},{names.index(label) + 1}"
            raise source.needs_option(line, f"two columns have the same header. Choose, as in --columns {columns}.")
        if label != "answer" and "answer" in labels and "answer" in names:
            raise source.both_kinds_of_prediction(line, label)
        return ColumnLayout(line, names, names.index(text) if text else None, names.index(label))
    return None


def _has_single_tags(lines: Sequence[Line], column: int) -> bool:
    values = [cells[column].strip() for _, cells in lines if len(cells) > column and cells[column].strip()]
    return 2 * sum(bool(is_tag(value)) and " " not in value for value in values) >= max(1, len(values))


def _numbered_header(opening: Sequence[Line], text: int, labels: int) -> ColumnLayout | None:
    """The header is the last row, above the first entities, that has something else in their column."""
    header = ColumnLayout(0, [], text, labels)
    for line, cells in opening:
        if len(cells) > max(text, labels) and not lists_nothing(cells[labels]):
            if is_tag(cells[labels]):
                break
            if "|" in cells[labels] or not isinstance(_literal(cells[labels]), str):
                return header
            header = ColumnLayout(line, [fold(cell) for cell in cells], text, labels)
    is_named = set(header.names[labels : labels + 1]) & {*_ENTITY_HEADERS, "answer"}
    return header if is_named and not _has_single_tags(opening, labels) else None


def _holds_data(cells: Sequence[str], header: ColumnLayout, source: Source, line: int) -> bool:
    if not any(cell.strip() for cell in cells):
        return False
    if header.names:
        width = max(index for index, name in enumerate(header.names) if name or not index) + 1
        if fold(cells[0][:100]) == header.names[0] and [fold(cell) for cell in cells[:width]] == header.names[:width]:
            source.tally(line, "repeats of the header, left out")
            return False
        if source.unit == "line" and any(cell.strip() for cell in cells[len(header.names) :]):
            raise source.error(
                line,
                f"this row has {len(cells)} cells and the header {len(header.names)}. "
                "Put quotes around a cell that holds the separator.",
            )
    if source.unit == "line" and len(cells) <= header.labels:
        source.tally(line, "rows that stop before the entities' column, read as having none")
    return True


def _cell(cells: Sequence[str], column: int, source: Source, line: int) -> str:
    cell = cells[column] if column < len(cells) else ""
    if isinstance(cell, Retyped):
        raise source.error(line, f"column {column + 1} holds {cell}, not text. Format it as Text and type it again.")
    return cell


def _document_column(header: ColumnLayout, source: Source) -> int | None:
    if source.document is None:
        return next((header.names.index(name) for name in DOCUMENT_NAMES if name in header.names), None)
    if fold(source.document) in header.names:
        return header.names.index(fold(source.document))
    if (column := column_index(source.document)) is None:
        raise source.error(header.line or None, f"--document {source.document} is not among {shown(header.names)}.")
    return column


def _document(cells: Sequence[str], column: int | None, source: Source, line: int) -> str | None:
    if column is None:
        return None
    document = cells[column].strip() if column < len(cells) else ""
    if not document and source.document:
        raise source.error(line, f"this row has nothing under {shown(source.document)} for --document.")
    return document or None
