"""CoNLL: a token and its tags on each line, and a blank line after each sentence.

Each distinct cell of tags is checked once, and spans are found in one pass over the whole file.
"""

from itertools import groupby, pairwise

import numpy as np

from slender_tasks.corpora.readers import tagging
from slender_tasks.corpora.readers.conll_lines import ConllLines
from slender_tasks.corpora.readers.source import Source, shown
from slender_tasks.corpora.readers.tagging import TokenTags
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.tags import Chunk, chunks, layered_chunks


def read_conll(text: str, source: Source) -> list[Row]:
    """By the last column of tags or, where their number varies or they are known to be layers, by all of them."""
    file = ConllLines(text, source)
    cells = [tagging.separate(cell) for cell in file.cells]
    if file.layout.chosen or is_ragged(file):
        return _rows(file, cells, source)
    if source.layered:
        if source.predicted:
            _refuse_two_opinions(file, source)
        return _rows(file, cells, source)
    if len(file.layout.tags) > 1:
        numbers = " and ".join(str(column + 1) for column in file.layout.tags)
        source.remark(None, f"columns {numbers} hold tags, and the last is read. See --columns and --nested.")
    return read_column(file, -1, source)


def read_column(file: ConllLines, position: int, source: Source) -> list[Row]:
    """The rows by one of the columns of tags, which every line must then have."""
    columns = len(file.layout.tags)
    for cell, line in zip(file.cells, file.cell_lines, strict=True):
        if len(cell) != columns:
            raise source.error(
                line,
                f"this line's tags, {shown(' '.join(cell))}, fill {len(cell)} of the file's {columns} columns of tags. "
                "If entities nest, say so with --nested.",
            )
    return _rows(file, [tagging.separate([cell[position]]) for cell in file.cells], source)


def is_ragged(file: ConllLines) -> bool:
    """Whether the number of tags varies. Where most lines are padded with `O`, one that differs is only damaged."""
    if len({len(tagging.separate(cell)) for cell in file.cells}) <= 1:
        return False
    padded = np.array([len(cell) > 1 and "O" in cell for cell in file.cells])
    return bool(padded[file.cell_ids[file.cell_ids >= 0]].mean() <= 0.5)


def _refuse_two_opinions(file: ConllLines, source: Source) -> None:
    """Gold beside predictions, if taken for two layers, would score as if the system had found all the gold."""
    inner = [cell for cell in file.cells if len(cell) > 1 and cell[-1] != "O"]
    repeated = sum(cell[-1] == cell[-2] for cell in inner)
    if any(cell[0] == "O" for cell in inner) or (inner and 4 * repeated >= len(inner)):
        token, tags = (file.layout.token or 0) + 1, [str(column + 1) for column in file.layout.tags]
        raise source.error(
            None,
            "its columns of tags look like the gold beside the predictions, not like layers. "
            f"Read the last with --columns {token},{tags[-1]}, or all with --columns {token},{','.join(tags)}.",
        )


def _rows(file: ConllLines, written: list[TokenTags], source: Source) -> list[Row]:
    bare = tagging.lacks_prefixes(written)
    if bare and not file.layout.chosen:
        _refuse_bare_types(file, written, source)
    cells = [tagging.clean(cell, source, line, bare=bare) for cell, line in zip(written, file.cell_lines, strict=True)]
    source.lines, source.has_text = file.lines, file.layout.token is not None
    source.has_tags = source.token_a_line = True
    texts = list(map(" ".join, file.tokens))
    entities = _entities(file, texts, _labelled_chunks(file, cells, source))
    return list(map(Row, texts, entities, file.tokens, file.documents))


def _refuse_bare_types(file: ConllLines, cells: list[TokenTags], source: Source) -> None:
    for cell, line in zip(cells, file.cell_lines, strict=True):
        if set(cell) != {"O"}:
            raise source.error(
                line,
                f"{shown(cell[-1])} lacks a prefix such as B-. If the file's tags are meant to have none, "
                f"say so with --columns {(file.layout.token or 0) + 1},{file.layout.tags[-1] + 1}.",
            )


def _labelled_chunks(file: ConllLines, cells: list[TokenTags], source: Source) -> list[Chunk]:
    """The whole file's spans, by place."""
    cells = [*cells, ()]  # a break's cell is -1, so it has no tag, and ends any span
    if all(len(cell) <= 1 for cell in cells):
        tagged = np.flatnonzero(np.array([bool(cell) for cell in cells])[file.cell_ids])
        tags = np.array([cell[0] if cell else "O" for cell in cells], object)[file.cell_ids[tagged]]
        return chunks(zip(tagged.tolist(), tags.tolist(), strict=True))
    layers = [cells[cell] for cell in file.cell_ids.tolist()]
    if any(map(tagging.repeats_a_name, cells)):
        tagging.tally_lost(layers, file.line_numbers.tolist(), source)
    found, schema = layered_chunks(layers), source.schema
    if not (schema and schema.parents):
        return found
    return [
        (first, stop, label)
        for (first, stop), sharing in groupby(found, key=lambda chunk: chunk[:2])
        for label in schema.join(name for _, _, name in sharing)
    ]


def _entities(file: ConllLines, texts: list[str], found: list[Chunk]) -> list[tuple[Entity, ...]]:
    """Each sentence's entities."""
    firsts = np.array([chunk[0] for chunk in found], np.int64)
    stops = np.array([chunk[1] for chunk in found], np.int64)
    rows = np.searchsorted(file.starts, firsts, side="right") - 1
    origins = file.offsets[file.starts[rows]]
    starts, ends = file.offsets[firsts] - origins, file.offsets[stops] - origins - 1
    entities = tuple(
        Entity(texts[row][start:end], chunk[2], start, end)
        for chunk, row, start, end in zip(found, rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
    )
    edges = np.searchsorted(rows, np.arange(len(texts) + 1)).tolist()
    return [entities[first:stop] for first, stop in pairwise(edges)]
