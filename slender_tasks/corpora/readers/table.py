"""A table with a column of text and a column of `name | TYPE; ...`, whichever kind of file holds it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from slender_tasks.corpora.readers.conll_layout import TOKEN_HEADERS
from slender_tasks.corpora.readers.entities import listed_in_items, lists_nothing, with_entities
from slender_tasks.corpora.readers.source import DOCUMENT_NAMES, Source, column_index, fold, shown
from slender_tasks.corpora.readers.tagging import is_tag
from slender_tasks.corpora.rows import Row
from slender_tasks.errors import SlenderError

OPENING_ROWS = 100
_TEXT_HEADERS = ("text", "texts", "sentence", "sentences")
_ENTITY_HEADERS = ("entities", "named_entities", "entity")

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
    header = _named_header(opening, _TEXT_HEADERS, [*_ENTITY_HEADERS, *["answer"] * source.predicted], source)
    if header and chosen:
        source.remark_unused_columns()
    return header


def no_header(opening: Sequence[Line], source: Source) -> SlenderError:
    filled = [[cell for cell in cells if cell.strip()] for _, cells in opening]
    widest = max(filled, key=len, default=[])
    if not widest:
        return source.error(None, "the file holds no rows.")
    return source.error(
        None,
        f"found no header with the columns {source.columns or 'text,entities'}; the first full row is "
        f"{', '.join(map(shown, widest[:12]))}. Give the text's column and the entities' with --columns A,B.",
    )


def rows_of_table(lines: Iterable[Line], header: ColumnLayout, source: Source) -> list[Row]:
    rows: list[Row] = []
    document = _document_column(header, source)
    holds_answers = source.predicted and header.names[header.labels : header.labels + 1] == ["answer"]
    for line, cells in lines:
        if line <= header.line or not _holds_data(cells, header, source, line):
            continue
        labels = _cell(cells, header.labels, source, line)
        if header.text is None:
            row = source.next_gold_row(line)
        elif text := _cell(cells, header.text, source, line).strip():
            source.check_length(line, len(text))
            row = Row(text, document=_document(cells, document, source, line))
        elif lists_nothing(labels):
            source.tally(line, "rows left out because they have no text")
            continue
        else:
            raise source.error(line, f"this row has no text, but has the entities {shown(labels)}.")
        if holds_answers:
            source.answers[len(rows)] = labels
        else:
            row = with_entities(row, listed_in_items(labels, source, line), source, line)
        rows.append(row)
        source.lines.append(line)
    return rows


def _named_header(
    opening: Sequence[Line], texts: Sequence[str], labels: Sequence[str], source: Source
) -> ColumnLayout | None:
    for line, cells in opening:
        names = [fold(cell) for cell in cells]
        text, label = (next((name for name in wanted if name in names), None) for wanted in (texts, labels))
        if label is None or (text is None and not source.predicted):
            continue
        # `answer O` is a line of CoNLL, and `sentence token entity` its header.
        if any(map(is_tag, cells)) or text in TOKEN_HEADERS or (not source.columns and TOKEN_HEADERS & set(names)):
            continue
        if names.count(label) > 1 or (text and names.count(text) > 1):
            raise source.error(line, "two columns have the same header. Choose by number, as in --columns 1,2.")
        if label != "answer" and "answer" in labels and "answer" in names:
            raise source.both_kinds_of_prediction(line)
        return ColumnLayout(line, names, names.index(text) if text else None, names.index(label))
    return None


def _numbered_header(opening: Sequence[Line], text: int, labels: int) -> ColumnLayout | None:
    """The header is the last row, above the first entities, that has something else in their column."""
    header = ColumnLayout(0, [], text, labels)
    for line, cells in opening:
        if len(cells) > max(text, labels) and not lists_nothing(cells[labels]):
            if is_tag(cells[labels]):
                break
            if "|" in cells[labels]:
                return header
            header = ColumnLayout(line, [fold(cell) for cell in cells], text, labels)
    return header if set(header.names[labels : labels + 1]) & {*_ENTITY_HEADERS, "answer"} else None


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
