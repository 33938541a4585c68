"""Put names that came without positions on the text."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from slender_tasks.corpora import names
from slender_tasks.corpora.rows import Entity, Row, Span


class _Words(NamedTuple):
    """A text cut into words and single other characters, with the places of each spelling."""

    spans: list[Span]
    spellings: tuple[str, ...]
    places: dict[str, list[int]]


def locate(row: Row, entities: Iterable[Entity], *, nested: bool, normalized: bool = False) -> list[Entity]:
    """Place each name at every whole-word occurrence, and return the entities in the order of the text.

    Entities with offsets are kept, and a name that is not in the text comes last, without offsets. The first type
    given for a name wins, and on flat data so does the longer of two overlapping names.
    """
    placed: list[Entity] = []
    types_of: dict[str, list[str]] = {}
    for entity in entities:
        if entity.start is None:
            types_of.setdefault(names.exact(entity.text), []).append(entity.type)
        else:
            placed.append(entity)
    places = {name: occurrences(row, name, normalized=normalized) for name in types_of}
    if row.tokens and any(len(spans) > 1 for spans in places.values()):
        places = _on_whole_tokens(row, places)
    found = [(start, end, types_of[name][0]) for name, spans in places.items() for start, end in spans]
    absent = [Entity(name, type_) for name in places if not places[name] for type_ in dict.fromkeys(types_of[name])]
    if found and not nested:
        found = _longest_first(found, placed, len(row.text))
    placed += [Entity(row.text[start:end], type_, start, end) for start, end, type_ in found]
    return sorted(dict.fromkeys(placed), key=lambda entity: (entity.start, -(entity.end or 0))) + absent


def occurrences(row: Row, name: str, *, normalized: bool = False) -> list[Span]:
    """Where a name stands as whole words. With `normalized`, other spellings count if it is not there to the letter."""
    name = names.exact(name)
    spans = _find(_words(row.text, False), _spellings(name, False))
    if row.tokens is None:
        spans = [(start, end) for start, end in spans if names.exact(row.text[start:end]) == name]
    if normalized and not spans:
        words = _words(row.text, True)
        spans = _find(words, _spellings(name, True)) or _find(words, _spellings(names.normalized(name), True))
    return spans


def _on_whole_tokens(row: Row, places: dict[str, list[Span]]) -> dict[str, list[Span]]:
    """`Lagos` inside the token `#Lagos` is a last resort."""
    starts, ends = map(set, zip(*row.token_spans(), strict=True))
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
def _words(text: str, folded: bool) -> _Words:
    spans = Row(text).token_spans()
    spellings = _spell(text, spans, folded)
    places: dict[str, list[int]] = {}
    for index, spelling in enumerate(spellings):
        places.setdefault(spelling, []).append(index)
        if folded:
            for stem in names.without_clitics(spelling):
                places.setdefault(stem, []).append(index)
    return _Words(spans, spellings, places)


@lru_cache(maxsize=1 << 16)
def _spellings(name: str, folded: bool) -> tuple[str, ...]:
    return _spell(name, Row(name).token_spans(), folded)


def _spell(text: str, spans: list[Span], folded: bool) -> tuple[str, ...]:
    words = [text[start:end] for start, end in spans]
    if folded:
        return tuple(map(names.fold, words))
    return tuple(words if names.exact(text) == text else map(names.exact, words))
