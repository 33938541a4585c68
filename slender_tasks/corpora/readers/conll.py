"""CoNLL: a token and its tags on each line, and a blank line after each sentence.

Lines repeat, and tags repeat far more. So each distinct line is split once, each distinct cell of tags is checked
once, and the file itself is only an array of their numbers.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, groupby, pairwise

import numpy as np

from slender_tasks.corpora.readers import tagging
from slender_tasks.corpora.readers.conll_layout import DOCUMENT_MARK, find_layout
from slender_tasks.corpora.readers.source import Source, fold, shown
from slender_tasks.corpora.readers.tagging import Cell, is_tag
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.tags import Chunk, chunks, layered_chunks

_BLOCK_CHARACTERS = 2**20
_OPENING_LINES = 200
_BREAK, _COMMENT = -1, -2  # in place of a cell's number, on lines that hold no token
_DOCUMENT_KEYS = {"newdoc", "newdoc_id", "doc_id", "docid", "document_id", "document", "doc"}
_NEW_DOCUMENT = re.compile(rf"{DOCUMENT_MARK}|# *newdoc\b|#begin document\b")


class ConllFile:
    """Arrays with an item for each token or break between sentences; comments are taken out."""

    def __init__(self, text: str, source: Source) -> None:
        self.source = source
        self.distinct, line_ids = _number_lines(text)
        opening = [self.distinct[line] for line in line_ids[:_OPENING_LINES]]
        self.layout = find_layout(opening, self.distinct, source)
        # Lines are numbered as they first appear, so each new highest number is a line's first appearance.
        self.first_lines = np.flatnonzero(np.diff(np.maximum.accumulate(line_ids), prepend=-1)) + 1
        tokens, cell_ids = self._split_lines()

        kept = cell_ids[line_ids] != _COMMENT
        self._check_comments(line_ids, cell_ids[line_ids])
        self.line_numbers = np.flatnonzero(kept) + 1
        self.cell_ids = cell_ids[line_ids[kept]]
        edges = np.flatnonzero(np.diff(self.cell_ids >= 0, prepend=False, append=False))
        self.starts, self.stops = edges[::2], edges[1::2]
        widths = np.fromiter(map(len, tokens), np.int64, len(tokens))[line_ids[kept]] + 1
        self.offsets = np.concatenate([[0], np.cumsum(widths)])
        self.lines = self.line_numbers[self.starts].tolist()
        self._check_lengths()

        words = np.array(tokens, object)[line_ids[kept]].tolist()
        self.sentences = [tuple(words[start:stop]) for start, stop in zip(*self._bounds(), strict=True)]
        self.texts = list(map(" ".join, self.sentences))
        self.documents = self._documents(line_ids, cell_ids)

    def rows(self) -> list[Row]:
        """The last column of tags or, where their number varies or the user says that they nest, all of them."""
        source, layout = self.source, self.layout
        cells = [tagging.separate(cell) for cell in self.cells]
        if source.nested or (source.schema and source.schema.parents) or self._ragged(cells):
            self._check_width(1)
            return self._rows(cells, source)
        if layout.chosen:
            return self._rows(cells, source)
        if len(layout.tags) > 1:
            numbers = " and ".join(str(column + 1) for column in layout.tags)
            source.remark(None, f"columns {numbers} hold tags, and the last is read. See --columns and --nested.")
        return self.column(-1, source)

    def column(self, position: int, source: Source) -> list[Row]:
        """The rows by one of the layout's columns of tags."""
        self._check_width(len(self.layout.tags))
        position %= len(self.layout.tags)
        for cell, line in zip(self.cells, self.cell_lines, strict=True):
            if len(cell) > len(self.layout.tags):
                raise source.error(line, f"this line has more columns than the others: {shown(cell[-1])}.")
        return self._rows([tagging.separate([cell[position]]) for cell in self.cells], source)

    def _split_lines(self) -> tuple[list[str], np.ndarray]:
        """Each distinct line's token, and the number of its cell in `self.cells`."""
        layout, source = self.layout, self.source
        split, token_column, columns = layout.split, layout.token or 0, layout.tags
        every_layer = source.nested or (source.schema and source.schema.parents)
        open_ended = layout.open_ended or (layout.chosen and len(columns) == 1 and every_layer)
        adjacent = columns == list(range(columns[0], columns[-1] + 1))
        tag_fields = slice(columns[0], None if open_ended else columns[-1] + 1)
        last_needed = max(token_column, columns[0])
        numbers: dict[Cell, int] = {}
        tokens, cell_ids = [""] * len(self.distinct), [_BREAK] * len(self.distinct)
        self.cell_lines: list[int] = []
        for index, line in enumerate(self.distinct):
            fields = split(line)
            if len(fields) <= last_needed or line[0] in "#- " or not fields[token_column] or line == layout.header:
                kind = self._kind_of_odd_line(line, fields, int(self.first_lines[index]))
                if kind is not None:
                    cell_ids[index] = kind
                    continue
            cell = tuple(fields[tag_fields]) if adjacent else tuple(fields[i] for i in columns if i < len(fields))
            if cell not in numbers:
                numbers[cell] = len(numbers)
                self.cell_lines.append(int(self.first_lines[index]))
            tokens[index], cell_ids[index] = fields[token_column], numbers[cell]
        self.cells = list(numbers)
        return tokens, np.array(cell_ids, np.int32)

    def _kind_of_odd_line(self, line: str, fields: list[str], number: int) -> int | None:
        """None for a token, such as `#Lagos`, that only looks like something else."""
        layout = self.layout
        if not line.strip() or line.startswith(DOCUMENT_MARK):
            return _BREAK
        if line == layout.header:
            return _COMMENT
        whole = len(fields) > max(layout.token or 0, layout.tags[0])
        if line.lstrip(" ").startswith("#"):
            tagged = whole and (is_tag(fields[layout.tags[0]]) or (layout.chosen and "\t" in line))
            mistagged = whole and "\t" in line and fields[0] != "#" and " " not in line and not layout.token
            if not (tagged or mistagged) or ("\t" not in line and "=" in fields[1:3]):
                return _COMMENT
        if not whole or not fields[layout.token or 0]:
            raise self._untagged(number, line)
        return None

    def _untagged(self, number: int, line: str) -> Exception:
        return self.source.error(number, f"{shown(line)} lacks a token or a tag, or has too few columns.")

    def _check_comments(self, line_ids: np.ndarray, kinds: np.ndarray) -> None:
        """Inside a sentence, a line such as `#Lagos` is a token that has lost its tag."""
        for index in np.flatnonzero((kinds[1:] == _COMMENT) & (kinds[:-1] >= 0)) + 1:
            line = self.distinct[line_ids[index]]
            if line != self.layout.header and len(line.split()) < 3 and not line.startswith("#end"):
                raise self._untagged(int(index) + 1, line)

    def _check_lengths(self) -> None:
        lengths = self.offsets[self.stops] - self.offsets[self.starts] - 1
        if len(lengths):
            self.source.check_length(self.lines[lengths.argmax()], lengths.max())

    def _check_width(self, columns: int) -> None:
        for cell, line in zip(self.cells, self.cell_lines, strict=True):
            if len(cell) < columns:
                raise self.source.error(line, f"this line has {len(cell)} of the {columns} tags that the others have.")

    def _ragged(self, cells: list[Cell]) -> bool:
        """Whether the number of tags varies. Where most lines pad with `O`, a line that differs is only damaged."""
        if len({len(cell) for cell in cells}) == 1:
            return False
        lines = np.bincount(self.cell_ids[self.cell_ids >= 0]).tolist()
        padded: Counter[bool] = Counter()
        for cell, times in zip(self.cells, lines, strict=True):
            padded[len(cell) > 1 and "O" in cell] += times
        return padded[True] <= padded[False]

    def _bounds(self) -> tuple[list[int], list[int]]:
        return self.starts.tolist(), self.stops.tolist()

    def _documents(self, line_ids: np.ndarray, cell_ids: np.ndarray) -> list[str | None]:
        layout, key = self.layout, self.source.document
        if layout.document is not None:
            lines = [layout.split(self.distinct[line_ids[line - 1]]) for line in self.lines]
            for fields, line in zip(lines, self.lines, strict=True):
                if len(fields) <= layout.document:
                    raise self.source.error(line, f"this line has no column {key} for --document.")
            return [fields[layout.document] for fields in lines]
        marks = {i: _document_named(self.distinct[i], key) for i in np.flatnonzero(cell_ids < 0).tolist()}
        places = np.flatnonzero(np.isin(line_ids, [i for i, name in marks.items() if name is not None]))
        if key and not len(places):
            raise self.source.error(None, f"--document {key} is not a column's number, nor set as in `# {key} = 1`.")
        names = [marks[line] or str(number) for number, line in enumerate(line_ids[places].tolist(), 1)]
        documents = [names[mark - 1] if mark else "0" for mark in np.searchsorted(places + 1, self.lines)]
        # A lone mark at the top says that the file starts, not that it is all one article.
        return list(documents) if key or len(set(documents)) > 1 else [None] * len(documents)

    def _rows(self, raw_cells: list[Cell], source: Source) -> list[Row]:
        bare = tagging.lacks_prefixes(raw_cells)
        if bare and not self.layout.chosen:
            self._refuse_bare_types(raw_cells)
        cells = [
            tagging.clean(cell, source, line, bare=bare) for cell, line in zip(raw_cells, self.cell_lines, strict=True)
        ]
        source.lines, source.has_tags, source.has_text = self.lines, True, self.layout.token is not None
        source.token_a_line = True
        entities = self._entities(self._labelled_chunks([*cells, ()], source))
        return list(map(Row, self.texts, entities, self.sentences, self.documents))

    def _refuse_bare_types(self, cells: list[Cell]) -> None:
        for cell, line in zip(cells, self.cell_lines, strict=True):
            if set(cell) != {"O"}:
                columns = f"{(self.layout.token or 0) + 1},{self.layout.tags[-1] + 1}"
                raise self.source.error(
                    line,
                    f"{shown(cell[-1])} lacks a prefix such as B-. "
                    f"If the file's tags are meant to have none, say so with --columns {columns}.",
                )

    def _labelled_chunks(self, cells: list[Cell], source: Source) -> list[Chunk]:
        """The whole file's spans. The last of `cells` is the empty one that `_BREAK` picks, which ends any span."""
        if all(len(cell) <= 1 for cell in cells):
            tagged = np.flatnonzero(np.array([bool(cell) for cell in cells])[self.cell_ids])
            tags = np.array([cell[0] if cell else "O" for cell in cells], object)[self.cell_ids[tagged]]
            return chunks(zip(tagged.tolist(), tags.tolist(), strict=True))
        layers = [cells[cell] for cell in self.cell_ids.tolist()]
        if any(map(tagging.repeats_a_name, cells)):
            tagging.tally_lost(layers, self.line_numbers.tolist(), source)
        found, schema = layered_chunks(layers), source.schema
        if not (schema and schema.parents):
            return found
        spans = groupby(found, key=lambda chunk: chunk[:2])
        return [(*span, label) for span, group in spans for label in schema.join(name for _, _, name in group)]

    def _entities(self, found: list[Chunk]) -> list[tuple[Entity, ...]]:
        """Each sentence's entities."""
        firsts = np.array([chunk[0] for chunk in found], np.int64)
        stops = np.array([chunk[1] for chunk in found], np.int64)
        rows = np.searchsorted(self.starts, firsts, side="right") - 1
        origins = self.offsets[self.starts[rows]]
        starts, ends = self.offsets[firsts] - origins, self.offsets[stops] - origins - 1
        texts, types = self.texts, {chunk[2]: chunk[2] for chunk in found}
        entities = tuple(
            Entity(texts[row][start:end], types[chunk[2]], start, end)
            for chunk, row, start, end in zip(found, rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
        )
        edges = np.searchsorted(rows, np.arange(len(texts) + 1)).tolist()
        return [entities[first:stop] for first, stop in pairwise(edges)]


def _number_lines(text: str) -> tuple[list[str], np.ndarray]:
    """The distinct lines, and each line's place among them."""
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


def _document_named(line: str, key: str | None) -> str | None:
    """The name of the document that this line opens: empty where it has none, and None where it opens none."""
    name, equals, value = line.lstrip("# ").partition("=")
    if equals and fold(name) in ({fold(key)} if key else _DOCUMENT_KEYS):
        return value.strip()
    return "" if not key and _NEW_DOCUMENT.match(line) else None
