"""A row of text with its entities: what every reader makes and every later step takes."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import regex

Span = tuple[int, int]

# Scripts written without spaces have no word edges to go by, so each of their characters stands alone.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD_CHARACTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]"
_TOKEN = regex.compile(rf"{WORD_CHARACTER}+|[{_UNSPACED}]\p{{M}}*|\S", regex.V1)
_CHARACTER = regex.compile(r"\S[\p{M}\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}]*")
_INSIDE_WORD = regex.compile(rf"(?<={WORD_CHARACTER}){WORD_CHARACTER}|\p{{M}}", regex.V1)


class Entity(NamedTuple):
    """A name and its type. Offsets count characters of the row's text, and are None where they are not known.

    With subtypes, `type` joins every tag of the name with dots, as in `ORG.GOV`: see `Schema.tags`.
    """

    text: str
    type: str
    start: int | None = None
    end: int | None = None


class Row(NamedTuple):
    """One unit of scoring. `tokens` is set where the source was tokenised; each stands in `text`, in order."""

    text: str
    entities: tuple[Entity, ...] = ()
    tokens: tuple[str, ...] | None = None
    document: str | None = None

    def token_spans(self) -> list[Span]:
        """The source's tokens or, without them, runs of letters, digits and marks, and single other characters."""
        if self.tokens is None:
            # `regex` would give up Python's lock at each match, and beside other threads wait long to get it back.
            return [match.span() for match in _TOKEN.finditer(self.text, concurrent=False)]
        spans, end = [], 0
        for token in self.tokens:
            start = self.text.index(token, end)
            end = start + len(token)
            spans.append((start, end))
        return spans

    def character_spans(self) -> list[Span]:
        """Each character but the spaces, with its accents."""
        return [match.span() for match in _CHARACTER.finditer(self.text, concurrent=False)]

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict() | {"entities": entities_to_json(self.entities)}
        return _without_none(fields)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Row:
        """The inverse of `to_json`, for what this package wrote. Users' files go through the readers."""
        tokens = fields.get("tokens")
        entities = tuple(Entity(**entity) for entity in fields["entities"])
        return cls(fields["text"], entities, None if tokens is None else tuple(tokens), fields.get("document"))


def is_word_edge(text: str, place: int) -> bool:
    return not _INSIDE_WORD.match(text, place, concurrent=False)


def are_characters(tokens: Iterable[str]) -> bool:
    """Whether this is text cut into its characters, as corpora of Chinese and Korean are, and not into words."""
    is_uncased = False
    for token in tokens:
        if len(token) > 1:
            return False
        is_uncased |= token.isalpha() and token.lower() == token.upper()
    return is_uncased


def entities_to_json(entities: Iterable[Entity]) -> list[dict[str, Any]]:
    return [_without_none(entity._asdict()) for entity in entities]


def has_positions(rows: Iterable[Row]) -> bool:
    """Whether these rows can be scored by the unit `span`."""
    return all(entity.start is not None for row in rows for entity in row.entities)


def rows_digest(rows: Sequence[Row]) -> str:
    """Changes with any text, label, token or document of the rows, and with their order."""
    digest = hashlib.sha256()
    # In blocks, and with the tokens as one string, since the encoder's cost is per call and per item.
    for start in range(0, len(rows), 1000):
        block = [(*row[:2], row.tokens and "\n".join(row.tokens), row.document) for row in rows[start : start + 1000]]
        digest.update(json.dumps(block, check_circular=False).encode())
    return digest.hexdigest()[:12]


def _without_none(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
