"""The names and types in JSON that is broken, wrapped, or of another shape.

Only whole strings are read. A repair library would complete a name that was cut off, which is a guess.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import regex

from slender_tasks.corpora.schema import Schema
from slender_tasks.formats.base import respell_label

Item = tuple[str, str]

_DEEPEST = 20
_OPENS, _CLOSES, _QUOTES = r"[\[{［｛]", r"[\]}］｝]", "\"'“”‘«「"
# A string ends at the quote before its punctuation, so the quotes of a nickname stay inside it.
_ITS_END = rf"(?=\s{{0,40}}(?:\p{{Term}}|{_CLOSES}|//|#|$)|\s{{1,40}}[{_QUOTES}])"
_STRING = "|".join(
    rf"(?>[{opens}](?:[^\\\n]|\\.)*?[{closes}]{_ITS_END})"
    for opens, closes in ('""', "''", ("“”", '”“"'), "‘’", "«»", "「」")
)
# A string or number that the answer's end cut through matches only as `broken`.
_PIECE = regex.compile(
    rf"(?P<key>{_STRING}|\b[A-Za-z][\w.-]{{0,80}})\s{{0,40}}[:：]|(?P<value>{_STRING}|\b\d[\d.]{{0,30}}(?=[\s,\]}}]))"
    rf"|(?P<open>{_OPENS})|(?P<close>{_CLOSES})|(?P<broken>[{_QUOTES}].*)",
    regex.MULTILINE,
)
_OPENING = regex.compile(_OPENS)
_NAME_KEYS, _TYPE_KEYS = ("text", "name", "entity", "value"), ("type", "label", "entity_type")


@dataclass
class _Node:
    """An object or a list. What stands in a list has an empty key."""

    is_list: bool
    entries: list[tuple[str, str | _Node]] = field(default_factory=list)
    is_closed: bool = False


def loose_items(answer: str, text: str, schema: Schema) -> list[Item]:
    """Beside an object with names from the text, one with none is the model repeating the format."""
    with suppress(ValueError, RecursionError):
        answer = printable(inner) if isinstance(inner := json.loads(answer), str) else answer
    found = [(node, list(_items(node, "", text, schema))) for node in _trees(answer)]
    answers = [
        items for node, items in found if _record(node, "", text, schema) or any(name in text for name, _ in items)
    ]
    return [item for items in answers or [items for _, items in found] for item in items]


def printable(name: str) -> str:
    """JSON can spell half of a surrogate pair, which no file could store."""
    return name.encode(errors="replace").decode()


def _trees(answer: str) -> list[_Node]:
    trees: list[_Node] = []
    stack: list[_Node] = []
    position, key = 0, ""
    while piece := (_PIECE if stack else _OPENING).search(answer, position, concurrent=False):
        position = piece.end()
        if not stack or piece["open"]:
            node = _Node(is_list=piece[0] in "[［")
            if not stack:
                trees.append(node)
            elif len(stack) < _DEEPEST:
                stack[-1].entries.append((key, node))
            stack.append(node)
        elif piece["close"]:
            stack.pop().is_closed = True
        elif piece["value"] and (key or stack[-1].is_list):
            # In an object, a string with no key is a key whose colon was cut off.
            stack[-1].entries.append((key, _unquote(piece["value"])))
        key = _unquote(piece["key"]) if piece.re is _PIECE and piece["key"] else ""
    return trees


def _items(node: _Node, under: str, text: str, schema: Schema) -> Iterator[Item]:
    """`under` is the key that the node stands under, or a type that stands beside it."""
    if record := _record(node, under, text, schema):
        yield from [record] * node.is_closed
        return
    types = [value for _, value in node.entries if isinstance(value, str) and respell_label(value, schema)]
    beside = types[0] if len(types) == 1 else ""
    for key, value in node.entries:
        is_type = bool(respell_label(key, schema))
        if node.is_list and key:
            under = key  # A bracket was left open.
        if isinstance(value, _Node):
            inherited = beside or (under if respell_label(under, schema) else "")
            yield from _items(value, key if is_type else inherited or key or under, text, schema)
        elif key and not is_type and respell_label(value, schema):
            yield from [(key, value)] * (key in text)
        elif label := key or under:
            yield value, label


def _record(node: _Node, under: str, text: str, schema: Schema) -> Item | None:
    """One name with its type. A known type beside a name needs no particular keys."""
    is_under_type = bool(respell_label(under, schema))
    strings = [(key, value) for key, value in node.entries if isinstance(value, str)]
    has_type_key = any(respell_label(key, schema) for key, _ in node.entries)
    if (node.is_list and is_under_type) or (has_type_key and not any(key.lower() in _TYPE_KEYS for key, _ in strings)):
        return None
    types = [value for key, value in strings if key.lower() in _TYPE_KEYS]
    types = types or [value for _, value in strings if respell_label(value, schema)] or [under] * is_under_type
    others = [(key, value) for key, value in strings if value not in types[:1]]
    names = [value for key, value in others if key.lower() in _NAME_KEYS][:1]
    words = [value for _, value in others if not value.replace(".", "").isdigit()] or [value for _, value in others]
    names = names or [value for value in words if value in text and value != text] or words
    return (names[0], types[0]) if len(names) == len(types) == 1 else None


def _unquote(written: str) -> str:
    if written[0] not in _QUOTES:
        return written
    try:
        return printable(json.loads(f'"{written[1:-1]}"', strict=False))
    except ValueError:
        return written[1:-1].replace("\\'", "'")
