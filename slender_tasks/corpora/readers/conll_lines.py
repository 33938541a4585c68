"""A CoNLL file's lines, sorted into tokens, breaks and comments, and gathered into sentences and documents.

Lines repeat, and tags repeat far more. So each distinct line is split once, each distinct cell of tags is kept once,
and the file itself is only an array of their numbers.
"""

import re
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np

from slender_tasks.corpora.readers.conll_layout import DOCUMENT_MARK, find_layout
from slender_tasks.corpora.readers.source import Source, fold, shown
from slender_tasks.corpora.readers.tagging import BREAK, Tagged, TokenTags, is_tag
from slender_tasks.corpora.rows import are_characters
from slender_tasks.errors import SlenderError

# Before a sentence of predictions, this lists those that its tags cannot hold.
UNTAGGED_COMMENT = "# untagged = "
_BLOCK_CHARACTERS = 2**20
_COMMENT = BREAK - 1
_DOCUMENT_KEYS = {"newdoc", "newdoc_id", "doc_id", "docid", "document_id", "document", "doc"}
_NEW_DOCUMENT = re.compile(rf"{DOCUMENT_MARK}|# *newdoc\b|#begin document\b")


class ConllLines:
    """A *place* is a token, or a break between sentences. `tagged` and `offsets` have an item for each.

    `starts`, `tokens`, `lines` and `documents` have one for each sentence. `gap` stands between a sentence's tokens.
    """

    def __init__(self, text: str, source: Source) -> None:
        if (layout := find_layout(text, source)) is None:
            raise source.error(None, "found no column of tags, such as O and B-LOC, beside a column of tokens.")
        self._source, self.layout = source, layout
        self._distinct, self._line_ids = _number_lines(text)
        words, kinds, cells = self._split_distinct_lines()
        self._check_comments(kinds[self._line_ids])

        line_numbers = np.flatnonzero(kinds[self._line_ids] != _COMMENT).astype(np.int32) + 1
        places = self._line_ids[line_numbers - 1]
        firsts = self._unmarked_starts(places, kinds)
        if set(layout.sentence) - {layout.document} and (kinds[places[firsts - 1]] != BREAK).any():
            # A column parts this file's sentences, so a blank line is only an empty row.
            is_filled = np.fromiter((bool(line.strip()) for line in self._distinct), bool)[places]
            places, line_numbers = places[is_filled], line_numbers[is_filled]
            firsts = self._unmarked_starts(places, kinds)
        if len(firsts):
            places, line_numbers = np.insert(places, firsts, -1), np.insert(line_numbers, firsts, line_numbers[firsts])
        self.tagged = Tagged(cells, kinds[places], line_numbers)
        self.gap = "" if are_characters(words) else " "
        widths = np.fromiter(map(len, words), np.int32, len(words)) + len(self.gap)
        self.offsets = np.concatenate([[0], np.cumsum(widths[places])])

        edges = np.flatnonzero(np.diff(self.tagged.cell_ids != BREAK, prepend=False, append=False))
        self.starts, stops = edges[::2], edges[1::2]
        self.lines: list[int] = line_numbers[self.starts].tolist()
        if len(lengths := self.offsets[stops] - self.offsets[self.starts] - len(self.gap)):
            source.check_length(self.lines[lengths.argmax()], lengths.max())
        tokens = np.array(words, object)[places].tolist()
        self.tokens = [
            tuple(tokens[start:stop]) for start, stop in zip(self.starts.tolist(), stops.tolist(), strict=True)
        ]
        self.documents = (
            self._marked_documents(kinds) if layout.document is None else self._documents_in(layout.document)
        )

    def untagged(self) -> Iterator[tuple[int, int, str]]:
        """Each such comment's line, the sentence that follows it, and its items."""
        comments = [number for number, line in enumerate(self._distinct) if line.startswith(UNTAGGED_COMMENT)]
        for index in np.flatnonzero(np.isin(self._line_ids, comments)).tolist() if comments else ():
            if (sentence := bisect_left(self.lines, index + 1)) < len(self.lines):
                yield index + 1, sentence, self._distinct[self._line_ids[index]].removeprefix(UNTAGGED_COMMENT)

    def _split_distinct_lines(self) -> tuple[list[str], np.ndarray, list[TokenTags]]:
        """Each distinct line's token, and the number of its cell or else its kind. One more stands for a break."""
        # Lines are numbered as they first appear, so each new highest number is a line's first appearance.
        first_lines = np.flatnonzero(np.diff(np.maximum.accumulate(self._line_ids), prepend=-1)) + 1
        split, token, tags, header = self.layout.split, self.layout.token or 0, self.layout.tags, self.layout.header
        adjacent = tags == list(range(tags[0], tags[-1] + 1))
        last_needed, end = max(token, tags[0]), None if self.layout.open_ended else tags[-1] + 1
        tag_fields, titles = slice(tags[0], end), self._distinct.index(header) if header else -1
        numbers: dict[TokenTags, int] = {}
        words, kinds = [""] * (len(self._distinct) + 1), [BREAK] * (len(self._distinct) + 1)
        for index, line in enumerate(self._distinct):
            fields = split(line)
            if line[:1] == " " and self.layout.token == 0 and len(fields) == len(tags) and all(map(is_tag, fields)):
                fields.insert(0, " ")
            if index <= titles and line.strip():
                kinds[index] = _COMMENT
                continue
            odd = len(fields) <= last_needed or line[:1] in "#- " or not fields[token]
            if odd and (kind := self._kind_of_odd_line(line, fields, int(first_lines[index]))) is not None:
                kinds[index] = kind
                continue
            if adjacent:
                cell = tuple(fields[tag_fields])
            else:
                cell = (*(fields[i] for i in tags[:-1] if i < len(fields)), *fields[tags[-1] : end])
            words[index], kinds[index] = sys.intern(fields[token]), numbers.setdefault(cell, len(numbers))
        return words, np.array(kinds, np.int32), list(numbers)

    def _unmarked_starts(self, places: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        """The places where a column, and no blank line, starts a sentence. An empty cell repeats the one above."""
        starts = np.zeros(len(places), bool)
        for column in self.layout.sentence:
            names: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
            ids = np.fromiter(map(names.__getitem__, self._column(column, kinds)), np.int32)[places]
            named = np.flatnonzero(ids)
            starts[named[1:][np.diff(ids[named]) != 0]] = True
        if self.layout.counter is not None:
            values = (value.removesuffix(".0") for value in self._column(self.layout.counter, kinds))
            numbers = np.fromiter(
                (int(value) if value.isdecimal() and len(value) < 10 else -1 for value in values), np.int32
            )[places]
            starts[1:] |= (numbers[1:] <= numbers[:-1]) & (numbers[1:] >= 0)
        return np.flatnonzero(starts)

    def _column(self, column: int, kinds: np.ndarray) -> Iterator[str]:
        for line, kind in zip(self._distinct, kinds.tolist(), strict=False):
            yield "".join(self.layout.split(line)[column : column + 1]).strip() if kind >= 0 else ""

    def _kind_of_odd_line(self, line: str, fields: list[str], number: int) -> int | None:
        """None for a token, such as `#Lagos`, that only looks like something else."""
        layout = self.layout
        if not line.strip() or line.startswith(DOCUMENT_MARK):
            return BREAK
        whole = len(fields) > max(layout.token or 0, layout.tags[0])
        if line.lstrip(" ").startswith("#"):
            if "\t" in line:
                # A hashtag with a mistyped tag must be refused, and not pass for a comment.
                hashtag = not layout.token and fields[0] != "#" and " " not in line
                is_token = whole and (hashtag or bool(is_tag(fields[layout.tags[0]])))
            else:
                is_token = whole and "=" not in fields[1:3] and bool(is_tag(fields[layout.tags[0]]))
            if not is_token:
                return _COMMENT
        if not whole or not fields[layout.token or 0]:
            raise self._untagged(number, line)
        return None

    def _check_comments(self, kinds: np.ndarray) -> None:
        """Inside a sentence, a line such as `#Lagos` is a token that has lost its tag."""
        for index in np.flatnonzero((kinds[1:] == _COMMENT) & (kinds[:-1] >= 0)) + 1:
            line = self._distinct[self._line_ids[index]]
            remark = len(line.split()) > 2 and (line.startswith("# ") or "=" in line)
            if not (remark or line == self.layout.header or line.startswith("#end document")):
                raise self._untagged(int(index) + 1, line)

    def _untagged(self, number: int, line: str) -> SlenderError:
        return self._source.error(number, f"{shown(line)} lacks a token or a tag, or has too few columns.")

    def _documents_in(self, column: int) -> list[str | None]:
        documents: list[str | None] = []
        for line in self.lines:
            fields = self.layout.split(self._distinct[self._line_ids[line - 1]])
            if len(fields) <= column:
                raise self._source.error(line, f"this line has no column {column + 1} for --document.")
            documents.append(fields[column].strip() or next(reversed(documents), None))
        return documents

    def _marked_documents(self, kinds: np.ndarray) -> list[str | None]:
        key = self._source.document
        marks = {line: _document_opened(self._distinct[line], key) for line in np.flatnonzero(kinds[:-1] < 0).tolist()}
        marked = np.flatnonzero(np.isin(self._line_ids, [line for line, name in marks.items() if name is not None]))
        if key and not len(marked):
            raise self._source.needs_option(
                None, f"--document {key} is no column, and is never set as in `# {key} = 1`."
            )
        names = ["0", *(marks[line] or str(number) for number, line in enumerate(self._line_ids[marked].tolist(), 1))]
        documents: list[str | None] = [names[mark] for mark in np.searchsorted(marked + 1, self.lines).tolist()]
        # A lone mark at the top says that the file starts, not that it is all one article.
        return documents if any(marks.values()) or len(set(documents)) > 1 else [None] * len(documents)


def _number_lines(text: str) -> tuple[list[str], np.ndarray]:
    """The distinct lines, and for each line of the file, which of them it is."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    ids = [np.fromiter(map(numbers.__getitem__, block.split("\n")), np.int32) for block in _blocks(text)]
    return list(numbers), np.concatenate(ids)


def _blocks(text: str) -> Iterator[str]:
    """Whole lines, a megabyte at a time, so that the file is never held as a list of lines."""
    start = 0
    while (end := text.find("\n", start + _BLOCK_CHARACTERS)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def _document_opened(line: str, key: str | None) -> str | None:
    """The name of the document that this line opens: empty where it has none, and None where it opens none."""
    name, equals, value = line.lstrip("# ").partition("=")
    if equals and fold(name) in ({fold(key)} if key else _DOCUMENT_KEYS):
        return value.strip()
    return "" if not key and _NEW_DOCUMENT.match(line) else None
