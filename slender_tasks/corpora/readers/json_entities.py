"""The shapes that a record's entities and tags take in JSON."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from slender_tasks.corpora.readers.limits import MAX_NESTING
from slender_tasks.corpora.readers.listed import Listed, listed_in_items
from slender_tasks.corpora.readers.source import Source, fold, shown

_TYPE_KEYS = ("type", "label", "entity_group", "entity_type", "tag", "labels", "category", "class")
_NAME_KEYS = ("text", "name", "entity", "word", "mention", "value", "surface")
_PAIR_KEYS = ("span", "offsets", "offset", "position", "char_span", "range", "indices", "spans")
_COUNTED = "(?:char|token|tok|word|span|offset|index|idx|pos|position|_)*"
_START, _END = (re.compile(f"{_COUNTED}(?:{edge}){_COUNTED}") for edge in ("start|begin|from", "end|stop|to"))


def first_of(fields: dict[str, Any], keys: Sequence[str]) -> Any:
    for key in keys:
        if (value := fields.get(key)) is not None:
            return value
    return None


def listed_entities(value: Any, source: Source, line: int) -> list[Listed]:
    """From a list of entities, a string of SLENDER items, or an object from type to names."""
    match value:
        case None:
            return []
        case str():
            return listed_in_items(value, source, line)
        case list():
            return [_entity(entity, source, line) for entity in value]
        case dict() if all(isinstance(values, list) for values in value.values()):
            if first_of(value, _TYPE_KEYS) is None:
                return [_entity([name, type_], source, line) for type_, names in value.items() for name in names]
            # Hugging Face datasets turn a list of objects into an object of lists.
            if len({len(values) for values in value.values()}) == 1:
                entities = zip(*value.values(), strict=True)
                return [_entity(dict(zip(value, entity, strict=True)), source, line) for entity in entities]
    raise source.error(line, f"the entities must be a list, not {shown(value)}.")


def token_tags(tags: Any, source: Source, line: int, depth: int = 0) -> Iterator[str]:
    """A token's tags, outer first. In Wojood's JSON each is `{"value": ..., "tags": [its subtypes]}`."""
    if depth > MAX_NESTING:
        raise source.error(line, f"tags are nested deeper than the limit of {MAX_NESTING}.")
    match tags:
        case str():
            yield tags
        case list():
            for tag in tags:
                yield from token_tags(tag, source, line, depth + 1)
        case {"value": str(value)}:
            yield value
            yield from token_tags(tags.get("tags") or [], source, line, depth + 1)
        case int():
            raise source.error(line, f"the tag {tags} has no name. Write tags such as B-LOC, or use a ClassLabel.")
        case _:
            raise source.error(line, f"{shown(tags)} is not a tag.")


def _entity(entity: Any, source: Source, line: int) -> Listed:
    match entity:
        case [str(name), str(type_)]:
            return Listed(type_, name)
        case [start, end, str(type_)] | [[start, end], str(type_)] | [str(type_), int(start), end]:
            return Listed(type_, None, _span([start, end], source, line))
        case dict():
            fields = {fold(key): value for key, value in entity.items() if value is not None}
            label, text = first_of(fields, _TYPE_KEYS), first_of(fields, _NAME_KEYS)
            if label is None and "entity" in fields and (text := first_of(fields, ("text", "word"))):
                label = fields["entity"]
            label, text = (one[0] if isinstance(one, list) and len(one) == 1 else one for one in (label, text))
            edges = [fields.get(key) for key in _offset_keys(tuple(fields))] or first_of(fields, _PAIR_KEYS)
            if isinstance(edges, str) and text is None:
                text, edges = edges, None
            if isinstance(label, str) and isinstance(text, str | None):
                return Listed(label, text, None if edges is None else _span(edges, source, line))
    raise source.error(
        line, f"{shown(entity)} is not an entity. One has strings as `type` and `text`, and both offsets or neither."
    )


@lru_cache(maxsize=64)
def _offset_keys(keys: tuple[str, ...]) -> tuple[str, ...]:
    """Those of the start and the end, as `start_char` or `endOffset`. Characters go before tokens."""
    ordered = sorted(keys, key=lambda key: ("tok" in key or "word" in key, "char" not in key, len(key)))
    found = [next(filter(edge.fullmatch, ordered), "") for edge in (_START, _END)]
    return tuple(found) if any(found) else ()


def _span(edges: Any, source: Source, line: int) -> tuple[int, int]:
    match edges:
        case [start, end] | [[start, end]] | {"start": start, "end": end}:
            return _offset(start, source, line), _offset(end, source, line)
    raise source.error(line, f"{shown(edges)} is not a start and an end.")


def _offset(value: Any, source: Source, line: int) -> int:
    match value:
        case bool():
            pass
        case int():
            return value
        case float() if value.is_integer():
            return int(value)
        case str() if value.isdecimal() and len(value) < 10:
            return int(value)
    raise source.error(line, f"an offset must be a whole number, not {shown(value)}.")
