"""Pieces of GBNF that the formats build their grammars from.

Every grammar is regular: a rule uses only rules above it. llguidance can then run it as one lazy automaton.
"""

from collections.abc import Callable, Iterable
from itertools import pairwise

import regex

from slender_tasks.corpora.rows import Row, Span
from slender_tasks.corpora.schema import Schema

_ESCAPES = {code: f"\\x{code:02x}" for code in [*range(0x20), 0x7F]}
_ESCAPES |= str.maketrans({"\n": r"\n", "\r": r"\r", "\t": r"\t", '"': r"\"", "\\": "\\\\"})
# xgrammar reads on after `\x0b` for as long as hexadecimal digits follow, so the literal ends there.
_AFTER_HEX_ESCAPE = regex.compile(r"(?<=[\x00-\x08\x0b\x0c\x0e-\x1f\x7f])(?=[0-9a-fA-F])")
# A name may also start or end where digits meet letters, once in a word, as `1940` does in "1940s".
_DIGIT_EDGE = regex.compile(r"(?<=\p{N})(?=\p{L})|(?<=\p{L})(?=\p{N})")
_MOST_NAMES_FROM_ONE_START = 3


def literal(text: str) -> str:
    parts = [text] if text.isprintable() else _AFTER_HEX_ESCAPE.split(text)
    return " ".join(f'"{part.translate(_ESCAPES)}"' for part in parts)


def either(options: Iterable[str]) -> str:
    return f"({' | '.join(options)})"


def rules(named: dict[str, str]) -> str:
    return "".join(f"{name} ::= {body}\n" for name, body in named.items())


def any_name(row: Row, schema: Schema, escape: Callable[[str], str]) -> dict[str, str]:
    """Rules for `name`: any piece of the text. A text without one has no such rule."""
    starting = _names_by_start(row, schema, escape)
    return starting | {"name": either(starting)} if starting else {}


def forward_names(
    row: Row, schema: Schema, *, escape: Callable[[str], str], item: str, separator: str
) -> dict[str, str]:
    """Rules for `names`: one or more pieces of the text, each starting after the one before it.

    `item` is the GBNF around a name, with `{}` in its place. Nested names may share a start. Without any
    piece of text there is no such rule.
    """
    starting = _names_by_start(row, schema, escape)
    named, later = dict(starting), None
    for name in starting:
        items = item.format(name)
        if schema.nested:
            items += f" ({separator} {items}){{0,{_MOST_NAMES_FROM_ONE_START - 1}}}"
        if later:
            items += f" ({separator} {later})? | {later}"
        later = f"from-{name}"
        named[later] = items
    return named | {"names": later} if later else {}


def _names_by_start(row: Row, schema: Schema, escape: Callable[[str], str]) -> dict[str, str]:
    """A rule for each place where a name may start, the last first. A name runs on within its line."""
    pieces = units(row, schema)
    named: dict[str, str] = {}
    for index in reversed(range(len(pieces))):
        start, end = pieces[index]
        name = literal(escape(row.text[start:end]))
        if named:
            gap = row.text[end : pieces[index + 1][0]]
            if "\n" not in gap and "\r" not in gap:
                name += f" ({literal(escape(gap)) if gap else ''} name-{index + 1})?"
        named[f"name-{index}"] = name
    return named


def units(row: Row, schema: Schema) -> list[Span]:
    """The stretches of the text that a name holds whole: words or, where names may be parts of words, characters."""
    if schema.subwords:
        return row.character_spans()
    pieces: list[Span] = []
    for start, end in row.token_spans():
        if row.text[start:end].isalpha():
            pieces.append((start, end))
        elif row.text[start:end].strip():
            inner = [start + edge.start() for edge in _DIGIT_EDGE.finditer(row.text[start:end], concurrent=False)]
            pieces += pairwise([start, *inner, end] if len(inner) == 1 else [start, end])
    return pieces
