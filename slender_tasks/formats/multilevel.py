"""The multi-level method of Hamdan and others (2024): two passes for the types, then one for each type's subtypes."""

import json
from collections.abc import Mapping
from itertools import chain

from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.formats.answers import Parser, Reading
from slender_tasks.formats.base import Format, NameCollector, Pass, define
from slender_tasks.formats.budgets import cost, label_cost
from slender_tasks.formats.csv import Csv
from slender_tasks.formats.token_lines import align

_TYPE_STEPS = ("types 1", "types 2")


class _TypePass(Csv):
    """CSV without subtypes, for half of the types."""

    def __init__(self, types: list[str]) -> None:
        self.types = types

    def tag_columns(self, schema: Schema) -> int:
        return 1

    def _own(self, schema: Schema) -> Schema:
        return Schema(types={name: schema.types[name] for name in self.types}, residual_types=schema.residual_types)

    def definitions(self, schema: Schema) -> list[str]:
        return super().definitions(self._own(schema))

    def instructions(self, schema: Schema) -> str:
        return super().instructions(self._own(schema))

    def write(self, row: Row, schema: Schema) -> str:
        own = tuple(entity for entity in row.entities if entity.type.partition(".")[0] in self.types)
        return super().write(row._replace(entities=own), schema)

    def parse(self, answer: str, row: Row, schema: Schema, parser: Parser) -> Reading:
        return super().parse(answer, row, self._own(schema), parser)


class _SubtypePass(Pass):
    """Shown a row's entities of one type, answers `name,SUBTYPE` for each."""

    def __init__(self, parent: str, schema: Schema) -> None:
        self.parent = parent
        self.subtypes = schema.plain_subtypes(parent)
        self._joints = {joint for joint, pair in schema.joints.items() if parent in pair}

    def entities(self, row: Row) -> list[Entity]:
        return [entity for entity in row.entities if {self.parent, *self._joints} & set(entity.type.split("."))]

    def definitions(self, schema: Schema) -> list[str]:
        return [define(name, schema.types[self.parent].subtypes[name].definition) for name in self.subtypes]

    def instructions(self, schema: Schema) -> str:
        return (
            f"1. The entities of the type {self.parent} are already found, and listed after the text.\n"
            "2. Take them one by one, in order, and choose the type above that fits each best, or O if none does.\n"
            "3. Write one line for each, as entity,TYPE. Write no header and nothing else."
        )

    def show(self, row: Row) -> dict[str, str]:
        names = [entity.text for entity in self.entities(row)]
        return {"text": row.text, "entities": json.dumps(names, ensure_ascii=False)}

    def write(self, row: Row, schema: Schema) -> str:
        return "\n".join(
            f"{entity.text},{next((tag for tag in entity.type.split('.') if tag in self.subtypes), 'O')}"
            for entity in self.entities(row)
        )

    def token_budget(self, row: Row, schema: Schema, constrained: bool) -> float:
        return 16 + sum(cost(entity.text) + label_cost(schema) for entity in self.entities(row))

    def parse(self, answer: str, row: Row, schema: Schema, parser: Parser) -> Reading:
        """An entity for each subtype given, with that subtype alone as its type."""
        asked = self.entities(row)
        lines = [line.strip().rpartition(",") for line in answer.strip().split("\n")]
        places = align([name for name, _, _ in lines], [entity.text for entity in asked])
        collector = NameCollector(schema)
        for index, line in places.items():
            written = lines[line][2].strip()
            subtype = schema.respell(written.removeprefix("B-")) if parser == "lenient" else written
            if subtype in self.subtypes:
                collector.entities[asked[index]._replace(type=subtype)] = None
                collector.repairs += ["type spelling"] * (subtype != written)
            elif written != "O":
                collector.unknown_types.append(written)
        return collector.reading(len(lines) == len(places) == len(asked) and not collector.repairs)


class Multilevel(Format):
    has_grammar = False

    def unsupported_reason(self, schema: Schema) -> str | None:
        if schema.nested or not schema.parents:
            return "it needs flat data with subtypes"
        return Csv().unsupported_reason(schema)

    def passes(self, schema: Schema) -> Mapping[str, Pass]:
        return {**_type_passes(schema), **_subtype_passes(schema)}

    def next_passes(self, row: Row, answers: Mapping[str, str], schema: Schema) -> dict[str, Row]:
        if not answers:
            return dict.fromkeys(_type_passes(schema), row)
        found = _found(row, answers, schema)
        passes = _subtype_passes(schema).items()
        return {step: found for step, pass_ in passes if step not in answers and pass_.entities(found)}

    def read(self, row: Row, answers: Mapping[str, str], schema: Schema, parser: Parser) -> Reading:
        types = [pass_.parse(answers[step], row, schema, parser) for step, pass_ in _type_passes(schema).items()]
        asked = _found(row, answers, schema)
        passes = _subtype_passes(schema).items()
        subtypes = [pass_.parse(answers[step], asked, schema, parser) for step, pass_ in passes if step in answers]
        entities = []
        for entity in _flat(types):
            below = [other.type for reading in subtypes for other in reading.entities if other[2:] == entity[2:]]
            entities.append(entity._replace(type=schema.join([*entity.type.split("."), *below])[0]))
        readings = types + subtypes
        return Reading(
            tuple(entities),
            all(reading.well_formed for reading in readings),
            tuple(chain.from_iterable(reading.unknown_types for reading in readings)),
            tuple(chain.from_iterable(reading.repairs for reading in readings)),
        )


def _type_passes(schema: Schema) -> dict[str, _TypePass]:
    """Types with subtypes go in the first half, so that the two of a joint subtype are asked together."""
    paired = {name for pair in schema.joints.values() for name in pair}
    types = sorted(schema.types, key=lambda name: (name not in paired, not schema.types[name].subtypes))
    half = max(len(paired), (len(types) + 1) // 2)
    return {step: _TypePass(own) for step, own in zip(_TYPE_STEPS, (types[:half], types[half:]), strict=True) if own}


def _subtype_passes(schema: Schema) -> dict[str, _SubtypePass]:
    return {f"subtypes of {name}": _SubtypePass(name, schema) for name in schema.types if schema.plain_subtypes(name)}


def _found(row: Row, answers: Mapping[str, str], schema: Schema) -> Row:
    """The row with the entities to ask subtypes for. One set of questions serves both parsers."""
    readings = [pass_.parse(answers[step], row, schema, "lenient") for step, pass_ in _type_passes(schema).items()]
    return row._replace(entities=tuple(_flat(readings)))


def _flat(readings: list[Reading]) -> list[Entity]:
    """The passes' entities in text order. Where two overlap, the earlier pass wins."""
    kept: list[Entity] = []
    taken: set[int] = set()
    for entity in chain.from_iterable(reading.entities for reading in readings):
        characters = range(entity.start or 0, entity.end or 0)
        if taken.isdisjoint(characters):
            kept.append(entity)
            taken.update(characters)
    return sorted(kept, key=lambda entity: entity.start or 0)
