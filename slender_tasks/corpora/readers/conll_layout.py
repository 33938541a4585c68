"""Finds what parts a CoNLL file's columns, and which of them hold the token and the tags."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from slender_tasks.corpora.readers.source import Source, column_index, fold, shown
from slender_tasks.corpora.readers.tagging import is_tag
from slender_tasks.errors import SlenderError

DOCUMENT_MARK = "-DOCSTART-"
TOKEN_HEADERS = {"token", "tokens", "word", "words", "form"}
_SAMPLED_LINES = 2000
_MAX_COLUMNS = 200
_WORD_INDEX = re.compile(r"(\d{1,9})([-.]\d+)?")

Splitter = Callable[[str], list[str]]


class Layout(NamedTuple):
    """`tags` are columns, in order. Where `open_ended`, some lines may go on with more tags after the last of them.

    `token` is None in a file of nothing but tags. `chosen` says that the user named the columns.
    """

    split: Splitter
    token: int | None
    tags: list[int]
    open_ended: bool
    chosen: bool
    header: str | None
    document: int | None


def find_layout(opening: Sequence[str], distinct: Sequence[str], source: Source) -> Layout:
    """`opening` is the file's first lines, and `distinct` each of its lines once."""
    sample = _token_lines(distinct[:: len(distinct) // _SAMPLED_LINES + 1]) or _token_lines(opening)
    if not sample:
        raise source.error(None, "the file holds no rows.")
    split = _splitter(sample)
    first_line = next((number for number, line in enumerate(opening, 1) if _token_lines([line])), None)
    opening = _token_lines(opening) or sample
    header = opening[0] if _is_header(split(opening[0])) else None
    names = [fold(name) for name in split(header)] if header else []
    lines = [split(line)[:_MAX_COLUMNS] for line in sample if line != header]
    columns = [[line[i] for line in lines if i < len(line)] for i in range(max(map(len, lines), default=0))]
    # The first column is the tokens' unless it holds nothing but tags, since O is a word too.
    tags = [i for i, values in enumerate(columns) if (_holds_tags(values) if i else all(map(is_tag, values)))]

    def position(name: str) -> int | None:
        return names.index(fold(name)) if fold(name) in names else column_index(name)

    document = position(source.document) if source.document else None
    chosen = [position(name) for name in source.column_names]
    given = [column for column in chosen if column is not None and column < len(columns)]
    if given and given == chosen and (not source.predicted or not tags or given[1] in tags):
        return Layout(split, given[0], given[1:], source.layered and len(given) == 2, True, header, document)
    if chosen and not source.predicted and None not in chosen:
        raise source.error(None, f"--columns {source.columns} names a column that the file does not have.")
    if chosen:
        source.remark_unused_columns()

    token = _token_column([split(line) for line in opening if line != header], columns, tags)
    tags = [column for column in tags if column != token]
    if not tags or (token is None and not source.predicted):
        raise _no_tags(first_line, opening[0], source)
    # A column that few lines have is more likely a mistyped inner tag than a column of something else.
    open_ended = all(2 * len(values) < len(lines) for values in columns[tags[-1] + 1 :])
    return Layout(split, token, tags, open_ended, False, header, document)


def _token_lines(lines: Sequence[str]) -> list[str]:
    """The lines that surely hold tokens. Those that start with `#` are taken only where there are no others."""
    lines = [line for line in lines if line.strip() and not line.startswith(DOCUMENT_MARK)]
    return [line for line in lines if not line.lstrip(" ").startswith("#")] or [
        line for line in lines if is_tag(line.split()[-1])
    ]


def _splitter(sample: Sequence[str]) -> Splitter:
    tabbed = [line for line in sample if "\t" in line.strip(" \t")]
    spaced = [line for line in tabbed if any(map(is_tag, line.split("\t")[0].split(" ")[1:]))]
    if not tabbed or 2 * len(spaced) > len(tabbed):
        return _at_blanks
    return _at_each_tab if len({line.count("\t") for line in tabbed}) == 1 else _at_runs_of_tabs


def _at_blanks(line: str) -> list[str]:
    """Not `str.split`, to which a no-break space is a blank too."""
    fields = line.replace("\t", " ").split(" ")
    return fields if all(fields) else [field for field in fields if field]


def _at_each_tab(line: str) -> list[str]:
    fields = line.rstrip(" \t").split("\t")
    if " " not in line:
        return fields
    return [field.strip(" ") or field[:1] for field in fields] if len(fields) > 1 else _at_blanks(line)


def _at_runs_of_tabs(line: str) -> list[str]:
    fields = _at_each_tab(line)
    return fields if all(fields) else [field for field in fields if field]


def _is_header(fields: Sequence[str]) -> bool:
    return len(fields) > 1 and not any(map(is_tag, fields)) and any(fold(field) in TOKEN_HEADERS for field in fields)


def _holds_tags(values: Sequence[str]) -> bool:
    values = [value for value in values if value not in ("", "-", "_")]
    return bool(values) and 2 * sum(1 for value in values if is_tag(value)) >= len(values)


def _token_column(opening: Sequence[list[str]], columns: Sequence[list[str]], tags: Sequence[int]) -> int | None:
    """The first column of words, after the tokens' numbers and any document ids before those."""
    words = [i for i, values in enumerate(columns) if i not in tags and any(values)]
    if not words:
        return 0 if len(columns) > 1 else None
    counters = [i for i in words if _counts([line[i] for line in opening if i < len(line)])]
    firsts = [line[words[0]] for line in opening[:2] if words[0] < len(line)]
    opens_with_ids = words[0] in counters or len(set(firsts)) < len(firsts)
    for previous, column in pairwise(words):
        if opens_with_ids and previous in counters and column not in counters:
            return column
    return words[0]


def _counts(values: Sequence[str]) -> bool:
    """Whether these number the tokens of each sentence, or of the file."""
    matches = [match for value in values if (match := _WORD_INDEX.fullmatch(value))]
    numbers = [int(match[1]) for match in matches if not match[2]]
    if len(matches) < len(values) or not numbers or (len(numbers) == 1 and numbers[0] > 999):
        return False
    return all(number in (0, 1, previous + 1) for previous, number in pairwise(numbers))


def _no_tags(number: int | None, line: str, source: Source) -> SlenderError:
    return source.error(
        number,
        f"{shown(line)} is not JSON, nor a header with `text` and `entities`, and the file has no column of tags "
        "such as O and B-LOC beside tokens. Name the columns with --columns, as in --columns 1,2.",
    )
