"""Put names that came without positions on the text.

A name stands where it is whole words. Where the row's own gold starts or ends inside a word, as beside a Korean
particle or a Zulu prefix, that place is the edge of a word too.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from slender_tasks.corpora import names
from slender_tasks.corpora.rows import Entity, Row, Span, is_word_edge

# Looking inside words reads the whole row for each name, which on a book would take quadratic time.
_LONGEST_ROW_SEARCHED = 20_000
# Gold that cuts a smaller share of its names out of words does so by accident, as in `1940` of "1940s".
_LEAST_SHARE_OF_SUBWORDS = 0.01


class _Words(NamedTuple):
    """A text cut into words and single other characters, with the places of each spelling."""

    spans: list[Span]
    spellings: tuple[str, ...]
    places: dict[str, list[int]]


def locate(row: Row, entities: Iterable[Entity], *, nested: bool, inside_words: bool = False) -> list[Entity]:
    """Place each name at every occurrence, and return the entities in the order of the text.

    Entities with offsets are kept, and a name that is not in the text comes last, without offsets. On flat data the
    longer of two overlapping names wins. With `inside_words`, a name that is no whole word is looked for in words.
    """
    placed: list[Entity] = []
    types_of: dict[str, dict[str, None]] = {}
    for entity in entities:
        if entity.start is None:
            types_of.setdefault(names.exact(entity.text), {})[entity.type] = None
        else:
            placed.append(entity)
    gold = _gold_places(row) if types_of else {}
    places = {name: _places(row, name, gold) for name in types_of}
    if inside_words:
        places = {name: spans or occurrences(row, name, inside_words=True) for name, spans in places.items()}
    if row.tokens and any(len(spans) > 1 for spans in places.values()):
        places = _on_whole_tokens(row, places)
    found = [(start, end, next(iter(types_of[name]))) for name, spans in places.items() for start, end in spans]
    absent = [Entity(name, type_) for name in places if not places[name] for type_ in types_of[name]]
    if found and not nested:
        found = _longest_first(found, placed, len(row.text))
    placed += [Entity(row.text[start:end], type_, start, end) for start, end, type_ in found]
    return sorted(dict.fromkeys(placed), key=lambda entity: (entity.start, -(entity.end or 0))) + absent


def occurrences(row: Row, name: str, *, inside_words: bool = False) -> list[Span]:
    """Where a name stands as whole words or, with `inside_words`, anywhere."""
    name = names.exact(name)
    if inside_words:
        return _anywhere(row.text, name)
    spans = _find(_words(row.text), _spellings(name))
    if row.tokens is None:
        spans = [(start, end) for start, end in spans if names.exact(row.text[start:end]) == name]
    return spans


def cuts_words(rows: Sequence[Row]) -> bool:
    """Whether these rows' names are, as a rule of their labelling, sometimes parts of words or of tokens."""
    inner = 0
    for row in rows:
        edges = set(chain.from_iterable(row.token_spans())) if row.entities else set()
        for name, _, start, end in row.entities:
            if start is not None:
                inner += not all(edge in edges and is_word_edge(row.text, edge or 0) for edge in (start, end))
            else:
                inner += not occurrences(row, name) and bool(occurrences(row, name, inside_words=True))
    return inner > _LEAST_SHARE_OF_SUBWORDS * sum(len(row.entities) for row in rows)


def _gold_places(row: Row) -> dict[str, list[Span]]:
    places: dict[str, list[Span]] = {}
    for name, _, start, end in row.entities:
        if start is not None and end is not None:
            places.setdefault(_key(name), []).append((start, end))
    return places


def _key(name: str) -> str:
    """SLENDER is one line, so it writes a line break in a name as a space."""
    return names.exact(" ".join(name.splitlines()))


def _places(row: Row, name: str, gold: dict[str, list[Span]]) -> list[Span]:
    spans, marked = occurrences(row, name), gold.get(_key(name))
    if not marked or marked == spans:
        return spans
    # In a script without spaces only the gold tells whether some characters are a word.
    return sorted({*marked, *(span for span in spans if _is_set_apart(row.text, *span))})


def _is_set_apart(text: str, start: int, end: int) -> bool:
    return not any(len(pair := text[max(0, edge - 1) : edge + 1]) == 2 and pair.isalnum() for edge in (start, end))


def _anywhere(text: str, name: str) -> list[Span]:
    spans: list[Span] = []
    start = text.find(name) if name and len(text) <= _LONGEST_ROW_SEARCHED else -1
    while start >= 0:
        spans.append((start, start + len(name)))
        start = text.find(name, start + len(name))
    return spans


def _on_whole_tokens(row: Row, places: dict[str, list[Span]]) -> dict[str, list[Span]]:
    """`Lagos` inside the token `#Lagos` is a last resort."""
    gold = [(entity.start, entity.end) for entity in row.entities]
    starts, ends = map(set, zip(*row.token_spans(), *gold, strict=True))
    return {
        name: [(start, end) for start, end in spans if start in starts and end in ends] or spans
        for name, spans in places.items()
    }


def _longest_first(found: list[tuple[int, int, str]], placed: list[Entity], length: int) -> list[tuple[int, int, str]]:
    taken = bytearray(length)
    for entity in placed:
        taken[entity.start : entity.end] = b"\1" * len(taken[entity.start : entity.end])
    kept = []
    for start, end, type_ in sorted(found, key=lambda place: (place[0] - place[1], place[0])):
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            kept.append((start, end, type_))
    return kept


def _find(words: _Words, name: tuple[str, ...]) -> list[Span]:
    if not name:
        return []
    rest, last = name[1:], len(name) - 1
    return [
        (words.spans[first][0], words.spans[first + last][1])
        for first in words.places.get(name[0], ())
        if words.spellings[first + 1 : first + last + 1] == rest
    ]


# Every parser, match and system looks through the same rows, so a whole benchmark's worth is kept.
@lru_cache(maxsize=1 << 13)
def _words(text: str) -> _Words:
    spans = Row(text).token_spans()
    spellings = _spell(text, spans)
    places: dict[str, list[int]] = {}
    for index, spelling in enumerate(spellings):
        places.setdefault(spelling, []).append(index)
    return _Words(spans, spellings, places)


@lru_cache(maxsize=1 << 16)
def _spellings(name: str) -> tuple[str, ...]:
    return _spell(name, Row(name).token_spans())


def _spell(text: str, spans: list[Span]) -> tuple[str, ...]:
    words = [text[start:end] for start, end in spans]
    return tuple(words if names.exact(text) == text else map(names.exact, words))
