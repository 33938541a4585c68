"""Pair one row's predictions with its gold."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from slender_tasks.corpora import names
from slender_tasks.corpora.locating import locate, occurrences
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema

Unit = Literal["span", "set"]
Match = Literal["exact", "normalized"]
MATCHES: tuple[Match, ...] = ("exact", "normalized")

# What is counted: a name, one of its tags, its start and its end. Plain tuples, as there are millions.
Mention = tuple[str, str, int, int]
NOWHERE = -1


class Pairing(NamedTuple):
    """A row's mentions, each with its tag's level, and those that the exact match leaves over, sorted.

    `forgiven` is the part of `missed` that the normalized match pairs with one of `extra`.
    """

    gold: dict[Mention, int]
    predicted: dict[Mention, int]
    missed: list[Mention]
    extra: list[Mention]
    forgiven: list[tuple[Mention, Mention]]


def pair(row: Row, entities: Sequence[Entity], schema: Schema, unit: Unit) -> Pairing:
    unplaced = [entity for entity in entities if entity.start is None]
    if unplaced and unit == "span":
        entities = locate(row, entities, nested=schema.nested)
    elif unplaced and row.tokens is not None:
        entities = [_as_tokenised(row, entity) for entity in entities]
    gold, predicted = mentions(row, row.entities, schema, unit), mentions(row, entities, schema, unit)
    missed, extra = sorted(gold.keys() - predicted), sorted(predicted.keys() - gold)
    forgiven = _forgive(missed, extra, by_name=bool(unplaced)) if missed and extra else []
    return Pairing(gold, predicted, missed, extra, forgiven)


def mentions(row: Row, entities: Iterable[Entity], schema: Schema, unit: Unit) -> dict[Mention, int]:
    """Each tag of each entity, once, with its level."""
    found: dict[Mention, int] = {}
    for name, label, start, end in entities:
        if unit == "set" or start is None or end is None:
            start = end = NOWHERE
        else:
            name = row.text[start:end]
            start += len(name) - len(name.lstrip())
            end = start + len(name.strip())
        name = names.exact(name)
        for tag, level in schema.tags(label):
            found.setdefault((name, tag, start, end), level)
    return found


def _as_tokenised(row: Row, entity: Entity) -> Entity:
    """`27/9/1948` is the same name as the tokens `27 / 9 / 1948`."""
    if entity.text not in row.text:
        for start, end in occurrences(row, entity.text):
            return entity._replace(text=row.text[start:end])
    return entity


def _forgive(missed: list[Mention], extra: list[Mention], *, by_name: bool) -> list[tuple[Mention, Mention]]:
    """Pair one to one what is left, whole names before those that lack the gold's clitic."""
    waiting: dict[tuple[str, str], list[Mention]] = {}
    for mention in extra:
        waiting.setdefault((names.normalized(mention[0]), mention[1]), []).append(mention)
    whole = [(gold, names.normalized(gold[0])) for gold in missed]
    stems = [(gold, stem) for gold, name in whole for stem in names.without_clitics(name)]
    pairs: dict[Mention, Mention] = {}
    for gold, name in whole + stems:
        for predicted in waiting.get((name, gold[1]), ()):
            if gold not in pairs and _may_stand_for(predicted, gold, by_name):
                pairs[gold] = predicted
                waiting[name, gold[1]].remove(predicted)
                break
    return list(pairs.items())


def _may_stand_for(predicted: Mention, gold: Mention, by_name: bool) -> bool:
    """A name given without a position may be located at any other spelling of it; a given position must overlap."""
    if predicted[2] == NOWHERE or (by_name and predicted[0] != gold[0]):
        return True
    return predicted[2] < gold[3] and gold[2] < predicted[3]
