"""Splitting a long row into pieces that are asked one by one, and the same for every model."""

import re

from slender_tasks.corpora.rows import Row, Span

LONGEST_PIECE = 2000

# Best first: a paragraph or a sentence that does not end in an initial or a short title, then any space.
_BREAKS = (
    re.compile(r"\n\s*|(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)[.!?؟।]['\"’”)]?\s+|[。！？]"),
    re.compile(r"\s+"),
)


def split(row: Row) -> list[Span]:
    spans, start = [], 0
    token_starts = {start for start, _ in row.token_spans()} if len(row.text) > LONGEST_PIECE else set()
    while len(row.text) - start > LONGEST_PIECE:
        limit = start + LONGEST_PIECE
        ends = ([match.end() for match in pattern.finditer(row.text, start, limit)] for pattern in _BREAKS)
        choices = (*ends, range(start + 1, limit + 1))
        end = next((end for choice in choices for end in reversed(choice) if end in token_starts), limit)
        spans.append((start, end))
        start = end
    return [*spans, (start, len(row.text))]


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
