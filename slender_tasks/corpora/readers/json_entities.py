"""The shapes that a record's entities and tags take in JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from slender_tasks.corpora.readers.entities import Listed, listed_in_items
from slender_tasks.corpora.readers.limits import MAX_NESTING
from slender_tasks.corpora.readers.source import Source, fold, shown

_TYPE_KEYS = ("type", "label", "entity_group", "entity_type", "tag")
_NAME_KEYS = ("text", "name", "entity", "word", "mention")
_OFFSET_KEYS = (("start", "end"), ("start_offset", "end_offset"), ("start_char", "end_char"), ("begin", "end"))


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
        case [start, end, str(type_)]:
            return Listed(type_, None, (_offset(start, source, line), _offset(end, source, line)))
        case dict():
            fields = {fold(key): value for key, value in entity.items()}
            label, text = first_of(fields, _TYPE_KEYS), first_of(fields, _NAME_KEYS)
            if isinstance(label, str) and isinstance(text, str | None):
                for first, last in _OFFSET_KEYS:
                    if fields.get(first) is not None:
                        span = _offset(fields[first], source, line), _offset(fields.get(last), source, line)
                        return Listed(label, text, span)
                if fields.get("end") is None:
                    return Listed(label, text)
    raise source.error(
        line, f"{shown(entity)} is not an entity. One has strings as `type` and `text`, and both offsets or neither."
    )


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
