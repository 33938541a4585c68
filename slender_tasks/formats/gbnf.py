"""Pieces of GBNF that the formats build their grammars from.

Every grammar is regular: a rule uses only rules above it. llguidance can then run it as one lazy automaton.
"""

from collections.abc import Callable, Iterable
from itertools import pairwise

import regex

from slender_tasks.corpora.rows import Row, Span

_ESCAPES = {code: f"\\x{code:02x}" for code in [*range(0x20), 0x7F]} | {ord('"'): '\\"', ord("\\"): "\\\\"}
# A name may also start or end where digits meet letters, once in a word, as `1940` does in "1940s".
_DIGIT_EDGE = regex.compile(r"(?<=\p{N})(?=\p{L})|(?<=\p{L})(?=\p{N})")
_MOST_NAMES_FROM_ONE_START = 3


def literal(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def either(options: Iterable[str]) -> str:
    return f"({' | '.join(options)})"


def rules(named: dict[str, str]) -> str:
    return "".join(f"{name} ::= {body}\n" for name, body in named.items())


def forward_names(row: Row, *, nested: bool, escape: Callable[[str], str], item: str, separator: str) -> dict[str, str]:
    """Rules for `names`: one or more pieces of the text, each starting after the one before it.

    `item` is the GBNF around a name, with `{}` in its place. Nested names may share a start. Without any
    piece of text there is no such rule.
    """
    pieces = _pieces(row)
    named: dict[str, str] = {}
    for index in reversed(range(len(pieces))):
        start, end = pieces[index]
        name, later = f"name-{index}", f"from-{index + 1}"
        named[name] = literal(escape(row.text[start:end]))
        items = item.format(name)
        if nested:
            items += f" ({separator} {items}){{0,{_MOST_NAMES_FROM_ONE_START - 1}}}"
        if later in named:
            gap = row.text[end : pieces[index + 1][0]]
            if "\n" not in gap and "\r" not in gap:
                named[name] += f" ({literal(escape(gap)) if gap else ''} name-{index + 1})?"
            items += f" ({separator} {later})? | {later}"
        named[f"from-{index}"] = items
    return named | {"names": "from-0"} if pieces else {}


def _pieces(row: Row) -> list[Span]:
    pieces: list[Span] = []
    for start, end in row.token_spans():
        if row.text[start:end].strip():
            inner = [start + edge.start() for edge in _DIGIT_EDGE.finditer(row.text[start:end])]
            pieces += pairwise([start, *inner, end] if len(inner) == 1 else [start, end])
    return pieces
