"""Tags as files spell them, to spans. A *cell* is all the tags of one token, outer first.

A file has few distinct cells, so each is checked once, and the file itself is only an array of their numbers.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from slender_tasks.corpora.readers.labels import label_tags, owners
from slender_tasks.corpora.readers.limits import MAX_NESTING
from slender_tasks.corpora.readers.source import Source, shown
from slender_tasks.corpora.tags import PREFIXES, Chunk, chunks, layered_chunks

TokenTags = tuple[str, ...]

# In place of a cell's number, between two rows.
BREAK = -1

_PREFIX = rf"[{PREFIXES}M]"  # M is BMES's name for I
is_prefixed = re.compile(rf"{_PREFIX}-\S").match
is_tag = re.compile(rf"{_PREFIX}-\S|O(?: +O)*$|[BI]_\S|[bi]-[A-Za-z]+$|[A-Z]+[-_][BI]$").match
_BETWEEN_TAGS = re.compile(rf"[ |+](?={_PREFIX}-|O(?:$|[ |+]))")
_PADDING = {"", "-", "_"}
# Other ways to write `B-PER`: the tag that gives each away, the pattern of all its tags, and their usual spelling.
_SPELLINGS = (
    (r"[BI]_.+", rf"({_PREFIX})_(.+)", lambda tag: f"{tag[1]}-{tag[2]}"),
    (r"[bi]-.+", rf"(?i)({_PREFIX}-)(.+)|o", lambda tag: f"{tag[1].upper()}{tag[2]}" if tag[1] else "O"),
    (r".+[-_]B", rf"(.+)[-_]({_PREFIX})|-", lambda tag: f"{tag[2]}-{tag[1]}" if tag[1] else "O"),
    (r"B", rf"({_PREFIX})", lambda tag: f"{tag[1]}-ENTITY"),
)
# With no type, these go on with the entity before them.
_CONTINUING = ("I", "M", "E", "L")


class Tagged(NamedTuple):
    """`cell_ids` and `lines` have an item for each token and break. Cells are numbered as they first appear."""

    cells: Sequence[TokenTags]
    cell_ids: np.ndarray
    lines: np.ndarray

    @property
    def first_lines(self) -> list[int]:
        return self.lines[np.flatnonzero(np.diff(np.maximum.accumulate(self.cell_ids), prepend=BREAK))].tolist()


def read_tags(tagged: Tagged, source: Source) -> tuple[list[Chunk], bool]:
    """The whole file's spans in order, and whether any token is in two entities."""
    written = respelled(tagged.cells)
    bare = lacks_prefixes(written)
    cleaned = [_clean(cell, source, line, bare) for cell, line in zip(written, tagged.first_lines, strict=True)]
    cells, nests = [*(cell for cell, _ in cleaned), ()], any(nests for _, nests in cleaned)  # the last is a break's
    places = np.flatnonzero(np.array(list(map(bool, cells)))[tagged.cell_ids]).tolist()
    layers = [cells[cell] for cell in tagged.cell_ids[places].tolist()]
    if any(len(tag) == 1 for cell in cells for tag in cell):
        _continue_types(places, layers, tagged, source)
    if all(len(cell) <= 1 for cell in cells):
        return chunks((place, tags[0]) for place, tags in zip(places, layers, strict=True)), nests
    if lost := layered_chunks(zip(places, map(_passed_over, layers), strict=True)):
        what = "entities lost inside one of their own type, since each type is read as one layer"
        source.tally(int(tagged.lines[lost[0][0]]), what, len(lost))
    found = layered_chunks(zip(places, layers, strict=True))
    if source.schema and source.has_subtypes:
        by_span = groupby(found, key=lambda chunk: (chunk[0], chunk[1]))
        found = [(*span, label) for span, same in by_span for label in source.schema.join(one[2] for one in same)]
    return found, nests


def separate(fields: Iterable[str]) -> TokenTags:
    """One tag apiece, where a field holds several, as in `B-ORG|B-LOC`."""
    return tuple(tag.strip() for field in fields for tag in _BETWEEN_TAGS.split(field))


def respelled(written: Sequence[TokenTags]) -> list[TokenTags]:
    """The cells in the usual spelling, where a file has `B_PER`, `b-per`, `PER-B`, or `B` and no types at all."""
    cells = list(map(separate, written))
    tags = {tag for cell in cells for tag in cell} - {"O"}
    for sign, pattern, usual in _SPELLINGS:
        spelled = {tag: usual(match) for tag in tags if (match := re.fullmatch(pattern, tag))}
        if any(re.fullmatch(sign, tag) for tag in tags) and tags <= {*spelled, *_CONTINUING}:
            return [tuple(spelled.get(tag, tag) for tag in cell) for cell in cells]
    return cells


def lacks_prefixes(cells: Iterable[TokenTags]) -> bool:
    """Whether these are IO tags written as bare types, such as `ORG` beside `O`."""
    tags = {tag for cell in cells for tag in cell}
    return "O" in tags and not any(is_prefixed(tag) or tag.lstrip("-").isdecimal() for tag in tags)


def _clean(cell: TokenTags, source: Source, line: int, bare: bool) -> tuple[TokenTags, bool]:
    """A token's tags without the `O`s, as the schema spells them, and only the outermost where the data is flat."""
    if len(cell) > MAX_NESTING:
        raise source.error(line, f"this token has {len(cell):,} tags, and the limit is {MAX_NESTING}.")
    if len(cell) == 1 and cell[0] in _CONTINUING and not bare:
        return cell, False
    prefixes, names = [], []
    for depth, tag in enumerate(cell):
        if tag == "O" or (depth and tag in _PADDING):
            continue
        if bare and tag:
            tag = f"I-{tag}"
        elif not is_prefixed(tag):
            raise source.error(line, f"{shown(tag)} is not a tag. A tag is O, or a prefix and a type, as in B-LOC.")
        for name in label_tags(tag[2:], source, line):
            prefixes.append("I-" if tag[0] == "M" else tag[:2])
            names.append(name)
    under = owners(names, source, line)
    if (nests := len(set(under)) > 1) and source.nested is False:
        remark_flattened(source, line)
    kept = zip(prefixes, names, under, strict=True)
    return tuple(
        prefix + name for prefix, name, owner in kept if source.nested is not False or owner == under[0]
    ), nests


def remark_flattened(source: Source, line: int | None) -> None:
    source.remark(line, "entities nest, and only the outermost are read. --nested reads them all.")


def _continue_types(places: list[int], layers: list[TokenTags], tagged: Tagged, source: Source) -> None:
    for index, cell in enumerate(layers):
        if len(cell[0]) == 1:
            if not index or places[index - 1] + 1 != places[index]:
                raise source.error(int(tagged.lines[places[index]]), f"{shown(cell[0])} has no type, and follows none.")
            layers[index] = tuple(cell[0].replace("M", "I") + tag[1:] for tag in layers[index - 1])


def _passed_over(cell: TokenTags) -> list[str]:
    """The tags that `layered_chunks` loses, as layers of their own."""
    names = [tag[2:] for tag in cell] if len(cell) > 1 else []
    return [
        f"{tag} {earlier}"
        for depth, tag in enumerate(cell[: len(names)])
        if (earlier := names[:depth].count(names[depth]))
    ]
