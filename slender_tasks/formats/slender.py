"""SLENDER (Ren and Teo, 2025): `Accra | LOCATION; Ama Owusu | PERSON_NAME`, or `None`."""

import re

from slender_tasks.corpora.items import escape, split_items
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.formats import gbnf
from slender_tasks.formats.answers import Parser, Reading
from slender_tasks.formats.base import (
    LIST_THE_NAMES,
    NameCollector,
    OnePassFormat,
    answer_labels,
    in_text_order,
    is_label,
    label_instructions,
    type_list,
)
from slender_tasks.formats.loose_lists import loose_items

NO_ENTITY = "None"

# What `str.strip` removes beyond ASCII. A name of these alone would be empty.
_OTHER_SPACES = "\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_LINE_BREAK = re.compile(r"[\r\n]+")


class Slender(OnePassFormat):
    reminder = LIST_THE_NAMES
    ends_by_grammar = False
    separator = ";"

    def instructions(self, schema: Schema) -> str:
        return (
            f"{type_list(schema)}\n"
            "Answer on one line, with the entities in the order of the text, each once:\n"
            "entity | TYPE; entity | TYPE\n"
            f"Put a backslash before a ; or | inside a name.{label_instructions(schema)}"
            f" If the text has no entity, answer {NO_ENTITY}. Write nothing else."
        )

    def write(self, row: Row, schema: Schema) -> str:
        return _join(in_text_order(row, schema))

    def parse(self, answer: str, row: Row, schema: Schema, parser: Parser) -> Reading:
        strict = _parse_strictly(answer.strip(), schema)
        if parser == "strict":
            return strict
        return _parse_leniently(answer.strip(), row.text, schema, strict)

    def grammar(self, row: Row, schema: Schema, grounded: bool) -> str:
        return self._rules(row, schema, grounded, f'{gbnf.literal(NO_ENTITY)} | item ("; " item)*')

    def opening_grammar(self, row: Row, schema: Schema, *, may_be_empty: bool) -> str:
        return self._rules(row, schema, True, f"{gbnf.literal(NO_ENTITY)} | " * may_be_empty + r'item (";" [^\x00]*)?')

    def _rules(self, row: Row, schema: Schema, grounded: bool, answer: str) -> str:
        rules = {"type": gbnf.either(gbnf.literal(escape(label)) for label in answer_labels(schema))}
        if grounded:
            rules |= gbnf.any_name(row, schema, escape)
        else:
            rules |= {
                "word": r"([^\x00-\x20;|\\" + _OTHER_SPACES + r'] | "\\" [;|\\])+',
                "name": f"word ([ \\t{_OTHER_SPACES}]{{1,4}} word)*",
            }
        if "name" not in rules:
            return gbnf.rules({"answer": gbnf.literal(NO_ENTITY)})
        return gbnf.rules(rules | {"item": 'name " | " type', "answer": answer})

    def items(self, unfinished: str) -> list[list[str]]:
        return split_items(unfinished)

    def close(self, unfinished: str, schema: Schema) -> str:
        items = [item for item in split_items(unfinished) if len(item) == 2 and is_label(item[1], schema)]
        return _join(list(dict.fromkeys(Entity(name, label) for name, label in items)))


def _join(entities: list[Entity]) -> str:
    items = (f"{escape(_LINE_BREAK.sub(' ', entity.text))} | {escape(entity.type)}" for entity in entities)
    return "; ".join(items) or NO_ENTITY


def _parse_strictly(answer: str, schema: Schema) -> Reading:
    collector = NameCollector(schema)
    if answer == NO_ENTITY:
        return collector.reading(well_formed=True)
    items = split_items(answer)
    whole = [item for item in items if len(item) == 2 and all(item) and not _LINE_BREAK.search("".join(item))]
    for name, label in whole:
        collector.add(name, label)
    return collector.reading(len(whole) == len(items) and not _LINE_BREAK.search(answer))


def _parse_leniently(answer: str, text: str, schema: Schema, strict: Reading) -> Reading:
    collector = NameCollector(schema)
    for name, label in loose_items(answer, text, collector):
        collector.add_leniently(name, label, text)
    if tuple(collector.entities) != strict.entities and not collector.repairs:
        collector.repairs.append("marks around a type")
    return collector.reading(well_formed=False)._replace(well_formed=strict.well_formed)
