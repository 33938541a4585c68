"""Per-token tags to entities. Spans follow conlleval: one may open with `I-`."""

from collections.abc import Iterable, Sequence

from slender_tasks.corpora.rows import Entity, Span
from slender_tasks.corpora.schema import Schema

# The first token, the token after the last, and the tag's name.
Chunk = tuple[int, int, str]

PREFIXES = "BIESLU"
_OPENING, _CLOSING = "BSU", "ESLU"


def chunks(tags: Iterable[tuple[int, str]]) -> list[Chunk]:
    """The spans in one layer of IO, IOB1, BIO, BIOES or BILOU, given as (token index, tag) without the `O`s."""
    found: list[Chunk] = []
    open_end, open_name = -1, ""
    for index, tag in tags:
        prefix, name = tag[0], tag[2:]
        if index == open_end and name == open_name and prefix not in _OPENING:
            found[-1] = (found[-1][0], index + 1, name)
        else:
            found.append((index, index + 1, name))
        open_end, open_name = -1 if prefix in _CLOSING else index + 1, name
    return found


def layered_chunks(tags: Iterable[tuple[int, Iterable[str]]]) -> list[Chunk]:
    """The spans where each token has any number of tags, outer first, as the WojoodNER organisers read them.

    Each tag name is a layer, and a token keeps its first tag of a name: an entity inside one of its own type is lost.
    """
    layers: dict[str, dict[int, str]] = {}
    depths: dict[tuple[int, str], int] = {}
    for index, token_tags in tags:
        for depth, tag in enumerate(token_tags):
            if tag != "O":
                layers.setdefault(tag[2:], {}).setdefault(index, tag)
                depths.setdefault((index, tag[2:]), depth)
    found = [chunk for layer in layers.values() for chunk in chunks(layer.items())]
    return sorted(found, key=lambda chunk: (chunk[0], -chunk[1], depths[chunk[0], chunk[2]]))


def to_entities(text: str, tokens: Sequence[Span], found: Iterable[Chunk], schema: Schema | None) -> list[Entity]:
    """Cut each span from the text, with the tags that share a span joined into labels."""
    names: dict[Span, list[str]] = {}
    for first, last, name in found:
        names.setdefault((tokens[first][0], tokens[last - 1][1]), []).append(name)
    return [
        Entity(text[start:end], label, start, end)
        for (start, end), tags in names.items()
        for label in (schema.join(tags) if schema and schema.parents else tags)
    ]
