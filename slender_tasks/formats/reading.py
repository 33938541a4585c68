"""From all that a system returned for a row to the row's entities."""

from collections.abc import Sequence
from itertools import chain

from slender_tasks.corpora.rows import Entity, Row, Span
from slender_tasks.corpora.schema import Schema
from slender_tasks.formats.answers import Answer, Parser, Reading
from slender_tasks.formats.marks import after_reasoning
from slender_tasks.formats.pieces import pieces
from slender_tasks.formats.registry import find_format

# The prompt puts this invisible character inside anything in the input that looks like markup.
MARKUP_GUARD = "\N{WORD JOINER}"


def read_answers(row: Row, answers: Sequence[Answer], schema: Schema, format: str | None, parser: Parser) -> Reading:
    """Parse and merge a row's answers. Names are not located: only CSV gives offsets."""
    by_piece: dict[Span, list[Answer]] = {}
    for answer in answers:
        by_piece.setdefault((answer.start, len(row.text) if answer.end is None else answer.end), []).append(answer)
    spans = sorted(by_piece)
    readings = [
        _read_piece(piece, by_piece[span], schema, format, parser)
        for span, piece in zip(spans, pieces(row, spans), strict=True)
    ]
    entities = (_shifted(entity, start) for (start, _), read in zip(spans, readings, strict=True) for entity in read[0])
    cut_off, refused = _cut_off(answers, row.text), any(answer.refused for answer in answers)
    return Reading(
        tuple(dict.fromkeys(entities)),
        not cut_off and not refused and all(reading.well_formed for reading in readings),
        tuple(chain.from_iterable(reading.unknown_types for reading in readings)),
        tuple(chain.from_iterable(reading.repairs for reading in readings)),
        cut_off,
        refused,
    )


def plain_answers(piece: Row, answers: Sequence[Answer]) -> dict[str, str]:
    """What the format's parser is given, by step."""
    texts = {one.step: "" if one.refused else after_reasoning(one.text, piece.text) or "" for one in answers}
    return texts if MARKUP_GUARD in piece.text else {key: text.replace(MARKUP_GUARD, "") for key, text in texts.items()}


def _read_piece(piece: Row, answers: list[Answer], schema: Schema, format: str | None, parser: Parser) -> Reading:
    if answers[0].entities is not None:
        return Reading(answers[0].entities, well_formed=True)
    return find_format(format or "slender").read(piece, plain_answers(piece, answers), schema, parser)


def _cut_off(answers: Sequence[Answer], text: str) -> bool | None:
    flags = [after_reasoning(answer.text, text) is None or answer.cut_off for answer in answers]
    return any(flags) or (None if None in flags else False)


def _shifted(entity: Entity, offset: int) -> Entity:
    if not offset or entity.start is None or entity.end is None:
        return entity
    return entity._replace(start=entity.start + offset, end=entity.end + offset)
