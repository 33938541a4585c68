"""CSV and TSV, with whichever separator makes a table. A TSV of tokens is CoNLL, unless its cells are quoted."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from slender_tasks.corpora.readers import limits, table
from slender_tasks.corpora.readers.file import File
from slender_tasks.corpora.readers.source import Contents, Source
from slender_tasks.corpora.readers.table import ColumnLayout, Line
from slender_tasks.errors import SlenderError

_SEPARATORS = "\t,;|"
_LINE = re.compile(r".*\n|.+")
# A tag in quotes, as R writes it, or a quotation mark in quotes, as spreadsheets and pandas do.
_QUOTED_TOKENS = re.compile(r'\t"O"$|(?:^|\t)""""\t', re.MULTILINE)
# Of the rows of a table of tokens, so many have the same number of cells.
_LEAST_EVEN = 0.8


def fits(file: File, source: Source) -> bool:
    return _layout(file, source) is not None


def read(file: File, source: Source) -> Contents:
    separator, header = _layout(file, source) or (",", None)
    limit = csv.field_size_limit(limits.MAX_FILE_BYTES)
    try:
        return table.read_table(_table(file.text, separator, header.line if header else 0, source), header, source)
    finally:
        csv.field_size_limit(limit)


def what_lacks(file: File, source: Source) -> str:
    return table.what_lacks(max(_openings(file).values(), key=_header_width), source)


def _layout(file: File, source: Source) -> tuple[str, ColumnLayout | None] | None:
    """The separator and the header. `csv.Sniffer` would take the bars in `name | TYPE` for the separator."""
    openings = _openings(file)
    if headers := {mark: header for mark, rows in openings.items() if (header := table.find_header(rows, source))}:
        separator = max(headers, key=lambda mark: len(headers[mark].names))
        # A lone header fits every separator, and a comma is the likeliest.
        separator = "," if len(headers[separator].names) == 1 and "," in headers else separator
        return separator, headers[separator]
    has_tabs = any("\t" in line.strip() for line in file.opening)
    for mark in ("\t" if _has_quoted_tokens(file.text) else "") if has_tabs else ",;|":
        widths = [len(cells) for _, cells in openings[mark] if any(cells) and not cells[0].startswith("#")]
        is_even = widths and widths.count(widths[-1]) >= _LEAST_EVEN * len(widths) and widths[-1] > 1
        is_layered = mark == "|" and any(" " in cells[0] for _, cells in openings[mark] if cells)
        if is_even and not is_layered and table.has_token_rows(openings[mark], source):
            return mark, None
    return None


def _has_quoted_tokens(text: str) -> bool:
    """Looking for plain text first spares most files a slow search."""
    return ('\t"O"' in text or '""""\t' in text) and bool(_QUOTED_TOKENS.search(text))


def _header_width(opening: list[Line]) -> int:
    return min((len(cells) for _, cells in opening if len(cells) > 1), default=0)


def _openings(file: File) -> dict[str, list[Line]]:
    """The first lines under each separator. Each is parsed alone, so that a quote in a title hides no header."""
    return {
        mark: [
            (number, next(csv.reader([line], delimiter=mark, skipinitialspace=True), []))
            for number, line in enumerate(file.opening, 1)
        ]
        for mark in _SEPARATORS
    }


def _table(text: str, separator: str, skipped: int, source: Source) -> Iterator[Line]:
    """Spreadsheets quote the cells of TSV, and scripts do not: in theirs, a quote is part of the text."""
    quoted = separator != "\t"
    with suppress(SlenderError):
        lines = _lines(text, separator, skipped, source, quoted=True)
        quoted = quoted or not any("\t" in cell and "\n" in cell for _, cells in lines for cell in cells)
    if not quoted:
        source.remark(None, "its quotes do not enclose whole cells, so they are read as text.")
    return _lines(text, separator, skipped, source, quoted=quoted)


def _lines(text: str, separator: str, skipped: int, source: Source, *, quoted: bool) -> Iterator[Line]:
    reader = csv.reader(
        islice((line[0] for line in _LINE.finditer(text)), skipped, None),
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
    except csv.Error:
        message = 'a quoted cell never ends, or goes on after its end. Inside one, write " twice.'
        raise source.error(line, message) from None
