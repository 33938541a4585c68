"""CSV and TSV, with whichever separator makes a header."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from slender_tasks.corpora.readers.limits import MAX_ROW_CHARACTERS
from slender_tasks.corpora.readers.source import Source
from slender_tasks.corpora.readers.table import OPENING_ROWS, Line, find_header, no_header, rows_of_table
from slender_tasks.corpora.rows import Row
from slender_tasks.errors import SlenderError

_SEPARATORS = "\t,;|"
_OPENING_CHARACTERS = 2**16


def read_delimited(text: str, source: Source) -> list[Row] | None:
    """None where the text is no table."""
    headers = {mark: header for mark, rows in _openings(text).items() if (header := find_header(rows, source))}
    if not headers:
        return None
    separator = max(headers, key=lambda mark: len(headers[mark].names))
    if len(headers[separator].names) == 1:  # a lone header fits every separator, and a comma is the likeliest
        separator = "," if "," in headers else separator
    return rows_of_table(_table(text, separator, headers[separator].line, source), headers[separator], source)


def not_a_table(text: str, source: Source) -> SlenderError:
    return no_header(max(_openings(text).values(), key=_header_width), source)


def _header_width(opening: list[Line]) -> int:
    return min((len(cells) for _, cells in opening if len(cells) > 1), default=0)


def _openings(text: str) -> dict[str, list[Line]]:
    """The first lines under each separator. Each is parsed alone, so that a quote in a title hides no header."""
    lines = text[:_OPENING_CHARACTERS].split("\n")[:OPENING_ROWS]
    return {
        mark: [
            (number, next(csv.reader([line], delimiter=mark, skipinitialspace=True), []))
            for number, line in enumerate(lines, 1)
        ]
        for mark in _SEPARATORS
    }


def _table(text: str, separator: str, skipped: int, source: Source) -> list[Line]:
    """Spreadsheets quote the cells of TSV, and scripts do not: in theirs, a quote is part of the text."""
    limit = csv.field_size_limit(MAX_ROW_CHARACTERS)
    try:
        if separator != "\t":
            return list(_lines(text, separator, skipped, source, quoted=True))
        with suppress(SlenderError):
            lines = list(_lines(text, separator, skipped, source, quoted=True))
            if not any("\t" in cell and "\n" in cell for _, cells in lines for cell in cells):
                return lines
        source.remark(None, "its quotes do not enclose whole cells, so they are read as text.")
        return list(_lines(text, separator, skipped, source, quoted=False))
    finally:
        csv.field_size_limit(limit)


def _lines(text: str, separator: str, skipped: int, source: Source, *, quoted: bool) -> Iterator[Line]:
    reader = csv.reader(
        islice(io.StringIO(text), skipped, None),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = skipped + 1
    try:
        for cells in reader:
            yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            source.check_length(line, MAX_ROW_CHARACTERS + 1)
        raise source.error(
            line, 'a quoted cell never ends, or goes on after its end. Inside one, write " twice.'
        ) from None
