"""Finds what parts a CoNLL file's columns, and which of them hold the token and the tags."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from slender_tasks.corpora.readers.source import DOCUMENT_NAMES, Source, column_index, fold
from slender_tasks.corpora.readers.tagging import is_tag

DOCUMENT_MARK = "-DOCSTART-"
TOKEN_HEADERS = {"token", "tokens", "word", "words", "form"}
TAG_HEADERS = ("ner_tags", "ner_tag", "tags", "tag", "labels", "label", "ner")
_SENTENCE_HEADER = re.compile(r"(\w+_)?(sent|sentence)s?_?(id|idx|index|no\.?|nr|num|number|#)?")
_OPENING_CHARACTERS, _SAMPLED_PLACES, _TITLE_LINES = 2**14, 20, 10
_BLANKS = re.compile(r"[ \t]")
_MAX_COLUMNS = 200
# Blank lines that are further apart are strays, and something else parts the sentences.
_LONGEST_MEAN_SENTENCE = 200
# pandas writes `1.0` for 1 in a column that has an empty cell.
_WORD_INDEX = re.compile(r"(\d{1,9})(?:\.0|([-.]\d+))?")
_NUMBER = re.compile(r"[\d.]+(E[+-]\d+)?")
# A sentence may be a few numbers, but a column of more is no text.
_MOST_NUMBERS = 4

Splitter = Callable[[str], list[str]]


class Layout(NamedTuple):
    """`tags` are columns, in order. Where `open_ended`, some lines may go on with more tags after the last of them.

    `token` is None in a file of nothing but tags. `chosen` says that the user named the columns. A sentence ends
    where one of the `sentence` columns changes, or where the `counter` starts again.
    """

    split: Splitter
    token: int | None
    tags: list[int]
    open_ended: bool
    chosen: bool
    header: str | None
    document: int | None
    sentence: list[int]
    counter: int | None


def find_layout(text: str, source: Source) -> Layout | None:
    """None where the text has no tags beside tokens."""
    opening = text[:_OPENING_CHARACTERS].split("\n")[: -1 if len(text) > _OPENING_CHARACTERS else None]
    spread = range(_OPENING_CHARACTERS, len(text), len(text) // _SAMPLED_PLACES + 1)
    later = [line for place in spread for line in text[place : place + 1000].split("\n")[1:-1]]
    if not (sample := _token_lines(list(dict.fromkeys(opening + later)))):
        return None
    split, first = _splitter(sample), _token_lines(opening) or sample
    header = next((line for line in first[:_TITLE_LINES] if _is_header(split(line))), None)
    if header and not any(is_tag(field) for line in first[: first.index(header)] for field in split(line)):
        titles, first = first[: first.index(header) + 1], first[first.index(header) + 1 :]
    else:
        titles, header = [], None
    names = [fold(name) for name in split(header)] if header else []
    lines = [split(line)[:_MAX_COLUMNS] for line in sample if line not in titles]
    columns = _columns(lines)
    # The first column is the tokens' unless it holds nothing but tags, since O is a word too.
    tags = [i for i, values in enumerate(columns) if (_holds_tags(values) if i else all(map(is_tag, values)))]
    tags = tags or [i for i, name in enumerate(names[: len(columns)]) if name in TAG_HEADERS][-1:]

    def position(name: str) -> int | None:
        return names.index(fold(name)) if fold(name) in names else column_index(name)

    in_order = _columns([split(line)[:_MAX_COLUMNS] for line in first if line != header])
    chosen = [position(name) for name in source.column_names]
    given = [column for column in chosen if column is not None and column < len(columns)]
    token: int | None
    if is_chosen := bool(given) and given == chosen and (not source.predicted or not tags or given[1] in tags):
        token, tags, open_ended = given[0], given[1:], bool(source.nested or source.has_subtypes) and len(given) == 2
    else:
        if chosen and not source.predicted and None not in chosen:
            raise source.needs_option(None, f"--columns {source.columns} names a column that the file does not have.")
        named = [i for i, name in enumerate(names) if name in TOKEN_HEADERS]
        token = named[0] if named else _token_column(in_order, columns, tags)
        tags = [column for column in tags if column != token]
        if not tags or (token is None and not source.predicted):
            return None
        if token is not None and not named and not source.predicted and _is_no_text(lines, token):
            advice = f"If those numbers are the tokens, add --columns {token + 1},{tags[-1] + 1}."
            raise source.needs_option(None, f"no column holds words. {advice}")
        if chosen:
            source.remark_unused_columns()
        # A column that few lines have is more likely a mistyped inner tag than a column of something else.
        open_ended = all(2 * len(values) < len(lines) for values in columns[tags[-1] + 1 :])

    document_name = source.document or next((name for name in DOCUMENT_NAMES if name in names), None)
    document = position(document_name) if document_name else None
    sentence, counter = [i for i, name in enumerate(names) if _SENTENCE_HEADER.fullmatch(name)], None
    breaks = _BLANKS.sub("", "\n".join(opening)).strip().count("\n\n")
    if not sentence and breaks * _LONGEST_MEAN_SENTENCE <= len(opening):
        before = [i for i in range(min(token or 0, len(in_order))) if i not in tags]
        counter = next((i for i in reversed(before) if _counts(in_order[i])), None)
        sentence = [i for i in before if _has_runs(in_order[i])]
    sentence += [] if document is None else [document]
    return Layout(split, token, tags, open_ended, is_chosen, header, document, sentence, counter)


def _columns(lines: Sequence[list[str]]) -> list[list[str]]:
    return [[line[i] for line in lines if i < len(line)] for i in range(max(map(len, lines), default=0))]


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
    is_even = len({line.count("\t") for line in tabbed}) == 1 or any(line[0] == "\t" for line in tabbed)
    return _at_each_tab if is_even else _at_runs_of_tabs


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
    names = list(map(fold, fields))
    is_named = not TOKEN_HEADERS.isdisjoint(names) or any(name in TAG_HEADERS for name in names[1:])
    return len(fields) > 1 and is_named and not any(map(is_tag, fields))


def _holds_tags(values: Sequence[str]) -> bool:
    values = [value for value in values if value not in ("", "-", "_")]
    return bool(values) and 2 * sum(1 for value in values if is_tag(value)) >= len(values)


def _token_column(in_order: Sequence[list[str]], columns: Sequence[list[str]], tags: Sequence[int]) -> int | None:
    """The first column of words, after those that number the tokens or name their sentences and documents."""
    others = [i for i, values in enumerate(columns) if i not in tags and any(values)]
    if not others:
        return 0 if len(columns) > 1 else None
    return next((i for i in others if i >= len(in_order) or not _holds_ids(in_order[i])), others[0])


def _holds_ids(values: Sequence[str]) -> bool:
    return _counts(values) or _has_runs(values) or (len(values) > 1 and _holds_numbers(values))


def _holds_numbers(values: Sequence[str]) -> bool:
    return sum(1 for value in values if _NUMBER.fullmatch(value)) > 0.8 * len(values)


def _is_no_text(lines: Sequence[list[str]], column: int) -> bool:
    return len(lines) > _MOST_NUMBERS and all(_NUMBER.fullmatch("".join(line[column:][:1])) for line in lines)


def _has_runs(values: Sequence[str]) -> bool:
    """Whether most values repeat the one before, or are left blank to say so."""
    repeats = sum(not value.strip() or value == previous for previous, value in pairwise(values))
    return 2 * repeats >= len(values) - 1 > 0


def _counts(values: Sequence[str]) -> bool:
    """Whether these number the tokens of each sentence, or of the file."""
    matches = [match for value in values if (match := _WORD_INDEX.fullmatch(value))]
    numbers = [int(match[1]) for match in matches if not match[2]]
    if len(matches) < len(values) or not numbers or (len(numbers) == 1 and numbers[0] > 999):
        return False
    return not _has_runs(values) and all(number in (0, 1, previous + 1) for previous, number in pairwise(numbers))
