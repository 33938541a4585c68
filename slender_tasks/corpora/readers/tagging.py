"""Tags as files spell them, made ready for `corpora.tags`. A *cell* is all the tags of one token, outer first."""

import re
from collections.abc import Iterable, Sequence

from slender_tasks.corpora.readers.labels import label_tags, owners
from slender_tasks.corpora.readers.limits import MAX_NESTING
from slender_tasks.corpora.readers.source import Source, shown
from slender_tasks.corpora.tags import PREFIXES, Chunk, layered_chunks

TokenTags = tuple[str, ...]

_PREFIX = rf"[{PREFIXES}M]-"  # M is BMES's name for I
is_prefixed = re.compile(rf"{_PREFIX}\S").match
is_tag = re.compile(rf"{_PREFIX}\S|O(?: +O)*$").match
_BETWEEN_TAGS = re.compile(rf"[ |+](?={_PREFIX}|O(?:$|[ |+]))")
_PADDING = {"", "-", "_"}


def separate(fields: Iterable[str]) -> TokenTags:
    """One tag apiece, where a field holds several, as in `B-ORG|B-LOC`."""
    return tuple(tag.strip() for field in fields for tag in _BETWEEN_TAGS.split(field))


def lacks_prefixes(cells: Iterable[TokenTags]) -> bool:
    """Whether these are IO tags written as bare types, such as `ORG` beside `O`."""
    tags = {tag for cell in cells for tag in cell}
    return "O" in tags and not any(is_prefixed(tag) or tag.lstrip("-").isdecimal() for tag in tags)


def clean(cell: TokenTags, source: Source, line: int, *, bare: bool = False) -> TokenTags:
    """A token's tags without the `O`s, as the schema spells them, and only the outermost where the data is flat."""
    if len(cell) > MAX_NESTING:
        raise source.error(line, f"this token has {len(cell):,} tags, and the limit is {MAX_NESTING}.")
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
    if len(set(under)) > 1:
        source.has_nesting = True
        if source.nested is False:
            source.remark(line, "entities nest, and only the outermost are read. --nested reads them all.")
    return tuple(
        prefix + name
        for prefix, name, owner in zip(prefixes, names, under, strict=True)
        if source.nested is not False or owner == under[0]
    )


def repeats_a_name(cell: TokenTags) -> bool:
    return len(cell) > 1 and len({tag[2:] for tag in cell}) < len(cell)


def tally_lost(cells: Sequence[TokenTags], lines: Sequence[int], source: Source) -> None:
    """Count the spans that `layered_chunks` loses, by reading only the tags that it passes over."""
    lost: list[Chunk] = layered_chunks(_passed_over(cell) if len(cell) > 1 else () for cell in cells)
    if lost:
        what = "entities lost inside one of their own type, since each type is read as one layer"
        source.tally(lines[lost[0][0]], what, len(lost))


def _passed_over(cell: TokenTags) -> list[str]:
    names = [tag[2:] for tag in cell]
    return [f"{tag} {earlier}" for depth, tag in enumerate(cell) if (earlier := names[:depth].count(names[depth]))]
