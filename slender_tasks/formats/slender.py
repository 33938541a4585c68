"""SLENDER (Ren and Teo, 2025): `Accra | LOCATION; Ama Owusu | PERSON_NAME`, or `None`."""

import re
from collections.abc import Iterator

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
    respell_label,
    type_list,
)
from slender_tasks.formats.budgets import budget_for_names

NO_ENTITY = "None"

# What `str.strip` removes beyond ASCII. A name of these alone would be empty.
_OTHER_SPACES = "\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_LINE_BREAK = re.compile(r"[\r\n]+")
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+")
_MARKUP = re.compile(r"</?(?:answer|entities|entity|output)>|```")
_DECORATION = "*`\"'“”‘’[] \t"
_OTHER_SEPARATOR = re.compile(r": | - | \(")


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

    def token_budget(self, row: Row, schema: Schema, constrained: bool) -> float:
        return budget_for_names(row, schema)

    def parse(self, answer: str, row: Row, schema: Schema, parser: Parser) -> Reading:
        strict = _parse_strictly(answer.strip(), schema)
        if parser == "strict":
            return strict
        return _parse_leniently(answer.strip(), row.text, schema)._replace(well_formed=strict.well_formed)

    def grammar(self, row: Row, schema: Schema, grounded: bool) -> str:
        return self._rules(row, schema, grounded, f'{gbnf.literal(NO_ENTITY)} | item ("; " item)*')

    def opening_grammar(self, row: Row, schema: Schema, *, may_be_empty: bool) -> str:
        return self._rules(row, schema, True, f"{gbnf.literal(NO_ENTITY)} | " * may_be_empty + r'item (";" [^\x00]*)?')

    def _rules(self, row: Row, schema: Schema, grounded: bool, answer: str) -> str:
        rules = {"type": gbnf.either(gbnf.literal(escape(label)) for label in answer_labels(schema))}
        if grounded:
            rules |= gbnf.any_name(row, escape)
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


def _parse_leniently(answer: str, text: str, schema: Schema) -> Reading:
    collector = NameCollector(schema)
    lines = _LINE_BREAK.split(_MARKUP.sub(lambda tag: tag[0] if tag[0] in text else "\n", answer))
    for line in lines:
        for fields in split_items(line):
            for written, label in _pairs([field for field in fields if field], text, collector):
                name = _bare_name(written, text)
                if name != written:
                    collector.repairs.append("marks around a name")
                collector.add_respelled(name, label)
    if len(lines) > 1 and collector.entities:
        collector.repairs.append("several lines")
    return collector.reading(well_formed=False)


def _pairs(fields: list[str], text: str, collector: NameCollector) -> Iterator[tuple[str, str]]:
    """The names and types in one item's fields, which may be several items run together."""
    schema = collector.schema
    if len(fields) == 1:
        fields = _OTHER_SEPARATOR.split(_LIST_MARK.sub("", fields[0]), maxsplit=1)
        names = [field for field in fields if not _type_in(field, schema)]
        # Without the bar, only a name from the text beside a known type is surely an entity.
        if len(fields) != 2 or len(names) != 1 or _bare_name(names[0], text) not in text:
            return
        collector.repairs.append("another separator")
    if len(fields) == 2 and _type_comes_first(fields[0], fields[1], text, schema):
        collector.repairs.append("type before name")
        fields = [fields[1], _LIST_MARK.sub("", fields[0])]
    name = None
    for field in fields:
        head, _, rest = field.partition(", ")
        label = _type_in(field, schema)
        if name is None:
            name = None if label and field not in text and len(fields) > 2 else field
        elif label or len(fields) == 2:
            yield name, label or field
            name = None
        elif _type_in(head, schema):
            collector.repairs.append("another separator")
            yield name, head
            name = rest
        elif name.isdigit():
            name = field  # the first field numbered a table's row
        else:
            return  # two fields before a type: either could be the name


def _type_comes_first(first: str, second: str, text: str, schema: Schema) -> bool:
    in_order = _type_in(second, schema) or first in text
    return not in_order and bool(_type_in(_LIST_MARK.sub("", first), schema)) and _bare_name(second, text) in text


def _type_in(field: str, schema: Schema) -> str | None:
    """The field as a type, without the punctuation or remark after it."""
    for written in (field, field.partition(" (")[0].strip(_DECORATION + ".,)")):
        if respell_label(written, schema):
            return written
    return None


def _bare_name(written: str, text: str) -> str:
    """The name without list marks, quotes or a lead-in, unless the text has them too."""
    if written in text:
        return written
    name = _LIST_MARK.sub("", written)
    if name not in text and (after_lead_in := name.rpartition(": ")[2]).strip(_DECORATION) in text:
        name = after_lead_in
    return name if name in text else name.strip(_DECORATION)
