"""Splitting a long row into pieces that are asked one by one, and the same for every model."""

import re
from bisect import bisect_left

from slender_tasks.corpora.rows import Row, Span

LONGEST_PIECE = 2500
# A grammar is as deep as its row has tokens, and llguidance compiles it on the stack.
_MOST_TOKENS = 500

# Best first: a paragraph or a sentence that does not end in an initial or a short title, then any space.
_BREAKS = (
    re.compile(r"\n\s*|(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)[.!?؟।]['\"’”)]?\s+|[。！？]"),
    re.compile(r"\s+"),
)


def split(row: Row, subwords: bool = False) -> list[Span]:
    """With `subwords`, a grammar goes by characters, so a piece has as few of those as it else has tokens."""
    longest = _MOST_TOKENS if subwords else LONGEST_PIECE
    if len(row.text) <= _MOST_TOKENS:
        return [(0, len(row.text))]
    starts = [start for start, _ in row.token_spans()]
    spans: list[Span] = []
    start = 0
    while True:
        first = bisect_left(starts, start)
        within = starts[first : first + _MOST_TOKENS + 1]
        limit = min(start + longest, within[-1] if len(within) > _MOST_TOKENS else len(row.text))
        if limit == len(row.text):
            return [*spans, (start, limit)]
        edges = {edge for edge in within if start < edge <= limit}
        breaks = (edges.intersection(m.end() for m in pattern.finditer(row.text, start, limit)) for pattern in _BREAKS)
        end = max(next(filter(None, breaks), edges), default=limit)
        spans.append((start, end))
        start = end


def pieces(row: Row, spans: list[Span]) -> list[Row]:
    """The input of each span, without the gold."""
    if spans == [(0, len(row.text))]:
        return [row._replace(entities=())]
    tokens: list[list[str]] = [[] for _ in spans]
    piece = 0
    for start, end in row.token_spans() if row.tokens is not None else ():
        while start >= spans[piece][1]:
            piece += 1
        tokens[piece].append(row.text[start : min(end, spans[piece][1])])
    return [
        Row(row.text[start:end], (), None if row.tokens is None else tuple(own), row.document)
        for (start, end), own in zip(spans, tokens, strict=True)
    ]
