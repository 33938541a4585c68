"""Entities that a file lists, rather than tags: checked against their row, and flattened where the data is flat."""

import heapq
import sys
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from slender_tasks.corpora.items import split_items
from slender_tasks.corpora.readers import offsets
from slender_tasks.corpora.readers.labels import label_tags, owners
from slender_tasks.corpora.readers.limits import MAX_NESTING
from slender_tasks.corpora.readers.source import Source, shown
from slender_tasks.corpora.rows import Entity, Row, Span


class Listed(NamedTuple):
    """An entity as a file gives it: with a name, a span, or both."""

    type: str
    text: str | None = None
    span: Span | None = None


def lists_nothing(cell: str) -> bool:
    return cell.strip().casefold() in ("", "none")


def listed_in_items(cell: str, source: Source, line: int) -> list[Listed]:
    """The entities in `Accra | LOCATION; Ama | PERSON`."""
    if lists_nothing(cell):
        return []
    source.check_length(line, len(cell))
    listed = []
    for fields in split_items(cell):
        if fields == [""]:
            continue
        if len(fields) > 2 and len(set(fields[1:])) == 1:
            source.tally(line, "entities whose type is written twice, read once")
        elif len(fields) != 2 or not all(fields):
            raise source.error(
                line,
                f"{shown(' | '.join(fields))} is not of the form `name | TYPE`. "
                r"Put `;` between entities, and write `\;` or `\|` inside a name.",
            )
        listed.append(Listed(fields[1], fields[0]))
    return listed


def with_entities(row: Row, listed: Sequence[Listed], source: Source, line: int) -> tuple[Row, bool]:
    """The row, and whether any entities overlap. Those with offsets come first, in the text's order and outer first."""
    labelled = [entity._replace(type=label) for entity in listed if (label := _label(entity.type, source, line))]
    distinct = list(dict.fromkeys(labelled))
    convert = offsets.converter(row, distinct, source, line)
    placed = [(convert(entity.span), entity) for entity in distinct if entity.span]
    if len(placed) < sum(1 for entity in labelled if entity.span):
        source.tally(line, "rows that list one span twice, read once")
    placed.sort(key=lambda pair: (pair[0][0], -pair[0][1]))
    _check_depth([span for span, _ in placed], source, line)
    entities = list(dict.fromkeys(_cut(row, span, entity, source, line) for span, entity in placed))
    named = [_named(entity, source, line) for entity in distinct if not entity.span]
    if not source.predicted:
        _tally_absent(row.text, named, source, line)
    outer = _outermost(entities, keep_ties=source.predicted)
    if (inner := len(entities) - len(outer)) and source.nested is False:
        source.tally(line, "entities left out of flat data because they overlap another (--nested keeps them)", inner)
        entities = outer
    return row._replace(entities=(*entities, *dict.fromkeys(named))), bool(inner)


def _label(label: str, source: Source, line: int) -> str:
    """Empty for a residual type."""
    if not label.strip():
        raise source.error(line, "an entity has an empty type.")
    tags = label_tags(label.strip(), source, line)
    # Reading by layers can leave a subtype without its parent, so one tag alone is let through.
    if len(tags) > 1 and len(set(owners(tags, source, line))) > 1 and not source.predicted:
        raise source.error(line, f"{shown(label)} names two types. After a dot comes a subtype.")
    return ".".join(tags)


def _named(entity: Listed, source: Source, line: int) -> Entity:
    name = (entity.text or "").strip()
    if not name:
        raise source.error(line, f"an entity of the type {shown(entity.type)} has neither a name nor offsets.")
    return Entity(name, entity.type)


def _tally_absent(text: str, named: Sequence[Entity], source: Source, line: int) -> None:
    text, position = _composed(text) if named else "", 0
    for name in (_composed(entity.text) for entity in named):
        # Names mostly come in order, so searching on from the last one keeps this linear.
        if (found := text.find(name, position)) >= 0:
            position = found
        elif name not in text:
            source.tally(line, "names that are kept though their row's text does not hold them")


def _cut(row: Row, span: Span, entity: Listed, source: Source, line: int) -> Entity:
    text, (start, end), given = row.text, span, "the offsets {} to {}".format(*entity.span or span)
    if not 0 <= start < end <= len(text):
        raise source.error(line, f"{given} are no span of the row's {len(text)} characters.")
    cut = text[start:end]
    # A token may be a no-break space, so spans of tokens keep their edges.
    name = cut if row.tokens and entity.text == cut else cut.strip()
    if not name or (entity.text is not None and not offsets.same_name(entity.text, name)):
        wanted = shown(entity.text) if entity.text else "a name"
        raise source.error(
            line,
            f"{given} cut out {shown(cut)}, not {wanted}. "
            "Offsets count characters from 0, and the end is the first one left out.",
        )
    if name != cut:
        source.tally(line, "spans trimmed of outer spaces")
        start += cut.index(name)
    return Entity(name, sys.intern(entity.type), start, start + len(name))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _check_depth(spans: Sequence[Span], source: Source, line: int) -> None:
    open_ends: list[int] = []
    for start, end in spans:
        while open_ends and open_ends[0] <= start:
            heapq.heappop(open_ends)
        heapq.heappush(open_ends, end)
        if len(open_ends) > MAX_NESTING:
            raise source.error(line, f"more than the limit of {MAX_NESTING} entities overlap at character {start}.")


def _outermost(entities: list[Entity], *, keep_ties: bool) -> list[Entity]:
    """A system that gives one span two types is scored on both, so that their order cannot matter."""
    outer: list[Entity] = []
    reach = 0
    for entity in entities:
        if (entity.start or 0) >= reach or (keep_ties and (entity.start, entity.end) == (outer[-1].start, reach)):
            outer.append(entity)
            reach = entity.end or 0
    return outer
