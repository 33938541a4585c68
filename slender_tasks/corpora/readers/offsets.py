"""The ways in which tools count offsets. This package counts characters from 0, and leaves the end out.

A name beside its offsets proves which way they count. Offsets alone can only make it likely, so then the user is asked.
"""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import regex

from slender_tasks.corpora.readers.per_file import advice
from slender_tasks.corpora.readers.source import Source, shown
from slender_tasks.corpora.rows import Row, Span, is_word_edge
from slender_tasks.errors import unknown

if TYPE_CHECKING:
    from slender_tasks.corpora.readers.listed import Listed

# From a file's offsets to those in characters. What it cannot convert comes out as `NO_SPAN`.
Convert = Callable[[Span], Span]

NO_SPAN = (0, 0)
DEFAULT = "characters"
# Of the spans that two conventions read differently: how many the other must make whole words, and how many more.
_LEAST_FIT, _LEAST_GAIN = 0.8, 0.5


def _shifted(start: int, end: int, row: Row) -> Convert:
    return lambda span: (span[0] + start, span[1] + end)


def _by_width(piece: str, width: Callable[[str], int], row: Row) -> Convert:
    """Where each `piece` of the text counts for its `width`."""
    places, counted = {0: 0}, 0
    for match in regex.finditer(piece, row.text, regex.DOTALL):
        places[counted := counted + width(match[0])] = match.end()
    return lambda span: (places[span[0]], places[span[1]]) if span[0] in places and span[1] in places else NO_SPAN


def _by_tokens(past_last: int, row: Row) -> Convert:
    spans = row.token_spans() if row.tokens else [match.span() for match in regex.finditer(r"\S+", row.text)]

    def convert(span: Span) -> Span:
        first, last = span[0], span[1] - past_last
        return (spans[first][0], spans[last][1]) if 0 <= first <= last < len(spans) else NO_SPAN

    return convert


CONVENTIONS: dict[str, tuple[str, Callable[[Row], Convert]]] = {
    DEFAULT: ("count characters", partial(_shifted, 0, 0)),
    "utf-16": ("count UTF-16 units", partial(_by_width, ".", lambda one: 1 + (one > "\uffff"))),
    "utf-8": ("count bytes", partial(_by_width, ".", lambda one: len(one.encode()))),
    "lf": ("count a line end as one character", partial(_by_width, "\r\n|.", lambda one: 1)),
    "crlf": ("count a line end as two characters", partial(_by_width, "\r\n|.", lambda one: 1 + one.endswith("\n"))),
    "composed": (
        "count an accent as part of its letter",
        partial(_by_width, r"\X", lambda one: len(unicodedata.normalize("NFC", one))),
    ),
    "inclusive": ("include the end", partial(_shifted, 0, 1)),
    "from-1": ("count from 1 and include the end", partial(_shifted, -1, 0)),
    "tokens": ("count tokens", partial(_by_tokens, 1)),
    "tokens-inclusive": ("count tokens and include the end", partial(_by_tokens, 0)),
}


def converter(row: Row, listed: Sequence[Listed], source: Source, line: int) -> Convert:
    """By the file's convention, unless the row's names prove another."""
    given = _given(source)
    named = [(entity.span, entity.text) for entity in listed if entity.span and entity.text]
    for name in dict.fromkeys([given, *CONVENTIONS]):
        convert = CONVENTIONS[name][1](row)
        if all(same_name(text, row.text[slice(*convert(span))]) for span, text in named):
            if name != given:
                source.tally(line, f"rows whose names show that their offsets {CONVENTIONS[name][0]}")
            return convert
    return CONVENTIONS[given][1](row)


def check_convention(listings: Iterable[tuple[int, Row, Sequence[Listed]]], source: Source) -> None:
    """Raise if offsets that come without names cut words, and would not by another convention."""
    if source.offsets:
        return
    rows = [(line, row, spans) for line, row, listed in listings if (spans := _bare_spans(listed))]
    if all(_is_whole(row.text, span, padded=True) for _, row, spans in rows for span in spans):
        return
    likely = []
    for name in list(CONVENTIONS)[1:]:
        differing = [(line, row.text, own, other) for line, row, own, other in _both(rows, name) if own != other]
        fits = [(_is_whole(text, own, padded=True), _is_whole(text, other)) for _, text, own, other in differing]
        before, after = (sum(pair[side] for pair in fits) for side in (0, 1))
        if fits and after >= _LEAST_FIT * len(fits) and after - before >= _LEAST_GAIN * len(fits):
            likely.append((after - before, name, differing[fits.index((False, True))]))
    if likely:
        _, name, (line, text, own, other) = max(likely, key=lambda one: one[0])
        raise source.needs_option(
            line,
            f"the offsets {own[0]} to {own[1]} cut out {shown(text[slice(*own)])}. They seem to {CONVENTIONS[name][0]},"
            f" which gives {shown(text[slice(*other)])}. If so, add {advice('offsets', source.name, name)}."
            f" If names are meant to cut words, give it `{DEFAULT}` instead.",
        )


def same_name(given: str, cut: str) -> bool:
    return given == cut or unicodedata.normalize("NFC", given).split() == unicodedata.normalize("NFC", cut).split()


def _given(source: Source) -> str:
    if (name := source.offsets or DEFAULT) not in CONVENTIONS:
        raise unknown("convention for --offsets", name, CONVENTIONS)
    return name


def _bare_spans(listed: Sequence[Listed]) -> list[Span]:
    return [] if any(entity.text for entity in listed) else [entity.span for entity in listed if entity.span]


def _both(rows: list[tuple[int, Row, list[Span]]], name: str) -> Iterator[tuple[int, Row, Span, Span]]:
    for line, row, spans in rows:
        convert = CONVENTIONS[name][1](row)
        yield from ((line, row, span, convert(span)) for span in spans)


def _is_whole(text: str, span: Span, *, padded: bool = False) -> bool:
    """Whether a span is whole words. One that is `padded` may hold spaces too, as a hasty selection does."""
    start, end = span
    if not 0 <= start < end <= len(text) or not (name := text[start:end].strip()):
        return False
    start += text[start:end].index(name)
    return (
        (padded or len(name) == end - span[0]) and is_word_edge(text, start) and is_word_edge(text, start + len(name))
    )
