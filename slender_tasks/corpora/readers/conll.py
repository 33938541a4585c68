"""CoNLL: a token and its tags on each line, and a blank line after each sentence."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from slender_tasks.corpora.readers import tagging
from slender_tasks.corpora.readers.conll_layout import find_layout
from slender_tasks.corpora.readers.conll_lines import ConllLines
from slender_tasks.corpora.readers.file import File
from slender_tasks.corpora.readers.listed import listed_in_items
from slender_tasks.corpora.readers.source import Contents, Source, shown
from slender_tasks.corpora.readers.tagging import BREAK, Tagged, TokenTags, read_tags
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.tags import Chunk

# Of the tags in an inner layer: the most that may stand outside the outer one, and the most that may repeat it.
_MOST_OUTSIDE, _MOST_REPEATED = 0.1, 0.5


def fits(file: File, source: Source) -> bool:
    return find_layout(file.text, source) is not None


def read(file: File, source: Source) -> Contents:
    return read_text(file.text, source)


def read_text(text: str, source: Source) -> Contents:
    """By all the tags where they are layers, and else by the last column of them."""
    lines = ConllLines(text, source)
    columns = list(range(len(lines.layout.tags)))
    if is_ragged(lines) or source.has_subtypes or len(columns) == 1:
        if not lines.layout.chosen and not is_ragged(lines):
            _check_columns(lines, source)
        return _contents(lines, *_spans(lines, lines.tagged.cells, source), source)
    if lines.layout.chosen or source.nested or (are_layers(lines) and _share_types(lines)):
        if not lines.layout.chosen:
            _refuse_two_opinions(lines, source)
        return read_columns(lines, columns, source)
    # A gold's last column with no entity at all is an inner layer that its rows happen not to use.
    used = [column for column in columns if source.predicted or _types(lines, column)] or columns
    numbers = [str(lines.layout.tags[column] + 1) for column in columns]
    source.remark(None, f"columns {' and '.join(numbers)} hold tags, and {numbers[used[-1]]} is read. See --columns.")
    return read_columns(lines, used[-1:], source)


def read_columns(lines: ConllLines, columns: list[int], source: Source) -> Contents:
    """The rows by some columns of tags, outer first. Flat data has only the first."""
    _check_columns(lines, source)
    cells = lines.tagged.cells
    layers = [
        _spans(lines, [(_tag(cell, column) if depth else cell[column],) for cell in cells], source)
        for depth, column in enumerate(columns)
    ]
    nests = any(nests for _, nests in layers) or any(found for found, _ in layers[1:])
    if source.nested is False and any(found for found, _ in layers[1:]):
        tagging.remark_flattened(source, None)
    if source.nested is False or len(layers) == 1:
        return _contents(lines, layers[0][0], nests, source)
    spans = dict.fromkeys(chunk for found, _ in layers for chunk in found)
    return _contents(lines, sorted(spans, key=lambda chunk: (chunk[0], -chunk[1])), nests, source)


def is_ragged(lines: ConllLines) -> bool:
    """Whether the number of tags varies. Where most lines are padded with `O`, one that differs is only damaged."""
    cells = lines.tagged.cells
    if len({len(tagging.separate(cell)) for cell in cells}) <= 1:
        return False
    return bool(np.average([len(cell) > 1 and "O" in cell for cell in cells], weights=_counts(lines)) <= 0.5)


def are_layers(lines: ConllLines) -> bool:
    """Whether the last column marks names inside those of the one before, and is not a second opinion on them."""
    pairs = [
        (_tag(cell, -2), _tag(cell, -1), times) for cell, times in zip(lines.tagged.cells, _counts(lines), strict=True)
    ]
    inner = sum(times for _, tag, times in pairs if tag != "O")
    outside = sum(times for outer, tag, times in pairs if outer == "O" != tag)
    repeated = sum(times for outer, tag, times in pairs if outer == tag != "O")
    return outside <= _MOST_OUTSIDE * inner and repeated <= _MOST_REPEATED * inner


def _share_types(lines: ConllLines) -> bool:
    """Phrases such as `B-NP` hold names too, but are of other types."""
    columns = range(len(lines.layout.tags))
    inner = [types for column in columns[1:] if (types := _types(lines, column))]
    return bool(inner) and all(types & _types(lines, 0) for types in inner)


def _types(lines: ConllLines, column: int) -> set[str]:
    return {tag[2:] for cell in lines.tagged.cells if (tag := _tag(cell, column)) != "O"}


def _tag(cell: TokenTags, column: int) -> str:
    return cell[column] if -len(cell) <= column < len(cell) and cell[column] not in ("", "-", "_") else "O"


def _counts(lines: ConllLines) -> list[int]:
    return np.bincount(lines.tagged.cell_ids[lines.tagged.cell_ids != BREAK]).tolist()


def _check_columns(lines: ConllLines, source: Source) -> None:
    columns = len(lines.layout.tags)
    if source.has_subtypes:
        return _refuse_two_opinions(lines, source)
    for cell, line in zip(lines.tagged.cells, lines.tagged.first_lines, strict=True):
        if len(cell) != columns and not (source.nested and len(cell) < columns):
            filled = f"fill {len(cell)} of the file's {columns} columns of tags"
            raise source.error(line, f"this line's tags, {shown(' '.join(cell))}, {filled}.")
    return None


def _refuse_two_opinions(lines: ConllLines, source: Source) -> None:
    """Gold beside predictions, if taken for two layers, would score as if the system had found all the gold."""
    if source.predicted and len(lines.layout.tags) > 1 and not are_layers(lines):
        token, tags = (lines.layout.token or 0) + 1, [str(column + 1) for column in lines.layout.tags]
        raise source.needs_option(
            None,
            "its columns of tags look like the gold beside the predictions, not like layers. "
            f"Read the last with --columns {token},{tags[-1]}, or all with --columns {token},{','.join(tags)}.",
        )


def _spans(lines: ConllLines, cells: Sequence[TokenTags], source: Source) -> tuple[list[Chunk], bool]:
    tagged = Tagged(cells, lines.tagged.cell_ids, lines.tagged.lines)
    if not lines.layout.chosen and tagging.lacks_prefixes(tagging.respelled(cells)):
        for cell, line in zip(cells, tagged.first_lines, strict=True):
            if set(cell) != {"O"}:
                raise source.needs_option(
                    line,
                    f"{shown(cell[-1])} lacks a prefix such as B-. If the file's tags are meant to have none, "
                    f"say so with --columns {(lines.layout.token or 0) + 1},{lines.layout.tags[-1] + 1}.",
                )
    return read_tags(tagged, source)


def _contents(lines: ConllLines, found: list[Chunk], nests: bool, source: Source) -> Contents:
    texts = list(map(lines.gap.join, lines.tokens))
    firsts, stops = (np.fromiter((chunk[side] for chunk in found), np.int32, len(found)) for side in (0, 1))
    rows = np.searchsorted(lines.starts, firsts, side="right") - 1
    origins = lines.offsets[lines.starts[rows]]
    starts, ends = lines.offsets[firsts] - origins, lines.offsets[stops] - origins - len(lines.gap)
    entities = tuple(
        Entity(texts[row][start:end], chunk[2], start, end)
        for chunk, row, start, end in zip(found, rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
    )
    by_row = (
        entities[first:stop] for first, stop in pairwise(np.searchsorted(rows, np.arange(len(texts) + 1)).tolist())
    )
    whole, has_text = (
        list(map(Row, texts, by_row, lines.tokens, lines.documents, strict=True)),
        lines.layout.token is not None,
    )
    for line, sentence, items in lines.untagged() if source.predicted else ():
        named = (Entity(str(entity.text), entity.type) for entity in listed_in_items(items, source, line))
        whole[sentence] = whole[sentence]._replace(entities=(*whole[sentence].entities, *named))
    return Contents(whole, lines.lines, source, nests=nests, has_tags=True, has_text=has_text, token_a_line=True)
