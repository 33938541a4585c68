"""Pair one row's predictions with its gold."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from slender_tasks.corpora import names
from slender_tasks.corpora.locating import locate, occurrences
from slender_tasks.corpora.rows import Entity, Row, has_positions
from slender_tasks.corpora.schema import Schema

Unit = Literal["span", "set"]
Match = Literal["exact", "normalized"]
MATCHES: tuple[Match, ...] = ("exact", "normalized")

# What is counted: a name, one of its tags, its start and its end. Plain tuples, as there are millions.
Mention = tuple[str, str, int, int]
NOWHERE = -1

_start_of = attrgetter("start")


class Pairing(NamedTuple):
    """A row's mentions, each with its tag's level, and those that the exact match leaves over, sorted.

    `forgiven` holds the pairs of a missed and an extra mention that the normalized match adds.
    """

    gold: dict[Mention, int]
    predicted: dict[Mention, int]
    missed: Sequence[Mention]
    extra: Sequence[Mention]
    forgiven: Sequence[tuple[Mention, Mention]]


_NOTHING = Pairing({}, {}, (), (), ())


def headline_unit(rows: Sequence[Row]) -> Unit:
    return "span" if has_positions(rows) and any(row.entities or row.tokens for row in rows) else "set"


def pair(row: Row, entities: Sequence[Entity], schema: Schema, unit: Unit) -> Pairing:
    if not entities and not row.entities:
        return _NOTHING
    gold = mentions(row, row.entities, schema, unit)
    if entities == row.entities:
        return Pairing(gold, gold, (), (), ())
    by_name = None in map(_start_of, entities)
    if by_name and unit == "span":
        entities = locate(row, entities, nested=schema.nested)
    elif by_name and row.tokens is not None:
        entities = [_as_tokenised(row, entity) for entity in entities]
    predicted = mentions(row, entities, schema, unit)
    missed, extra = sorted(gold.keys() - predicted), sorted(predicted.keys() - gold)
    return Pairing(gold, predicted, missed, extra, _forgive(missed, extra, by_name) if missed and extra else ())


def mentions(row: Row, entities: Iterable[Entity], schema: Schema, unit: Unit) -> dict[Mention, int]:
    """Each tag of each entity, once, with its level."""
    found: dict[Mention, int] = {}
    subtypes = schema.parents
    for written, label, start, end in entities:
        if unit == "set" or start is None or end is None:
            name, start, end = names.exact(written), NOWHERE, NOWHERE
        elif (name := names.exact(written := row.text[start:end])) != written:
            start += len(written) - len(written.lstrip())
            end = start + len(written.strip())
        if not subtypes:
            found[name, label, start, end] = 1
        else:
            for tag, level in schema.tags(label):
                found[name, tag, start, end] = level
    return found


def _as_tokenised(row: Row, entity: Entity) -> Entity:
    """`27/9/1948` is the same name as the tokens `27 / 9 / 1948`."""
    spellings = [row.text[start:end] for start, end in occurrences(row, entity.text)]
    return entity._replace(text=spellings[0]) if spellings and entity.text not in spellings else entity


def _forgive(missed: list[Mention], extra: list[Mention], by_name: bool) -> list[tuple[Mention, Mention]]:
    """Pair one to one what is left, whole names before those that lack the gold's clitic."""
    if {mention[1] for mention in missed}.isdisjoint([mention[1] for mention in extra]):
        return []
    waiting: dict[tuple[str, str], dict[str, list[Mention]]] = {}
    for mention in extra:
        waiting.setdefault((names.normalized(mention[0]), mention[1]), {}).setdefault(mention[0], []).append(mention)
    whole = [(gold, names.normalized(gold[0])) for gold in missed]
    stems = [(gold, stem) for gold, name in whole for stem in names.without_clitics(name)]
    pairs: dict[Mention, Mention] = {}
    for gold, name in whole + stems:
        for alike in waiting.get((name, gold[1]), {}).values():
            if alike and gold not in pairs and (index := _stand_in(alike, gold, by_name)) is not None:
                pairs[gold] = alike.pop(index)
    return list(pairs.items())


def _stand_in(alike: list[Mention], gold: Mention, by_name: bool) -> int | None:
    """Which of these sorted mentions of one spelling may stand for the gold.

    One that overlaps it may. A name that came without a position may also be located at any other spelling of it.
    """
    name, tag, start, _ = alike[0]
    last_before_end = bisect_left(alike, (name, tag, gold[3])) - 1
    if last_before_end >= 0 and alike[last_before_end][3] > gold[2]:
        return last_before_end
    return 0 if start == NOWHERE or (by_name and name != gold[0]) else None
