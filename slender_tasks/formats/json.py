"""JSON: an object from each type to a list of names."""

import json
from typing import Any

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
    label_instructions,
)
from slender_tasks.formats.budgets import budget_for_names, cost
from slender_tasks.formats.loose_json import loose_items, printable

# Above this many types, empty keys would cost more tokens than the names do.
MOST_KEYS = 12


class Json(OnePassFormat):
    reminder = LIST_THE_NAMES
    ends_by_grammar = False

    def instructions(self, schema: Schema) -> str:
        if _fixed_keys(schema):
            shape = f"Every type is a key, with an empty list where the text has none:\n{_dump([], schema)}\n"
        else:
            shape = 'Only the types found are keys, in the order given above:\n{"TYPE": ["entity", "entity"]}\n'
        return (
            f"Answer with one JSON object from type to a list of names. {shape}"
            f"List the names in the order of the text, each once.{label_instructions(schema)} Write nothing else."
        )

    def write(self, row: Row, schema: Schema) -> str:
        return _dump(in_text_order(row, schema), schema)

    def token_budget(self, row: Row, schema: Schema, constrained: bool) -> float:
        keys = answer_labels(schema) if _fixed_keys(schema) else []
        return budget_for_names(row, schema) + sum(cost(key) + 4 for key in keys)

    def parse(self, answer: str, row: Row, schema: Schema, parser: Parser) -> Reading:
        collector = NameCollector(schema)
        lists = _whole_object(answer)
        for label, names in lists or ():
            for name in names or [""]:
                collector.add(printable(name), label)
        strict = collector.reading(well_formed=lists is not None)
        if parser == "strict":
            return strict
        if lists is None or not strict.well_formed:
            collector = _read_leniently(answer, row.text, schema)
            collector.repairs += ["broken or wrapped JSON"] * bool(lists is None and collector.entities)
        else:
            collector = NameCollector(schema)
            for entity in strict.entities:
                collector.add_leniently(entity.text, entity.type, row.text)
        return collector.reading(strict.well_formed)

    def grammar(self, row: Row, schema: Schema, grounded: bool) -> str:
        rules = {"gap": r"[ \t\n]{0,20}", "comma": 'gap "," gap'}
        if grounded:
            item = r'"\"" {} "\""'
            rules |= gbnf.forward_names(row, schema, escape=_escape, item=item, separator="comma")
        else:
            rules |= {
                "word": r'([^\x00-\x20"\\] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))+',
                "name": r'"\"" " "{0,4} word (" "{1,4} word)* " "{0,4} "\""',
                "names": "name (comma name)*",
            }
        rules["list"] = f'gap ":" gap "[" gap {"(names gap)?" if "names" in rules else ""} "]"'
        keys = [gbnf.literal(f'"{_escape(label)}"') for label in answer_labels(schema)]
        if fixed := len(_fixed_keys(schema)):
            entries = " comma ".join(f"{key} list" for key in keys[:fixed])
            entries += "".join(f" (comma {key} list)?" for key in keys[fixed:]) + " gap"
        elif grounded:
            # Keys keep the schema's order, so that none can come back for ever.
            for index in reversed(range(len(keys))):
                later = f" (comma keys-{index + 1})? | keys-{index + 1}" if index + 1 < len(keys) else ""
                rules[f"keys-{index}"] = f"{keys[index]} list{later}"
            entries = "(keys-0 gap)?"
        else:
            rules["entry"] = f"{gbnf.either(keys)} list"
            entries = "(entry (comma entry)* gap)?"
        return gbnf.rules(rules | {"answer": f'"{{" gap {entries} "}}"'})

    def json_schema(self, schema: Schema) -> dict[str, Any]:
        names = {"type": "array", "items": {"type": "string"}}
        properties = dict.fromkeys(answer_labels(schema), names)
        required = list(_fixed_keys(schema))
        return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}

    def close(self, unfinished: str, schema: Schema) -> str:
        return _dump(list(_read_leniently(unfinished, unfinished, schema).entities), schema)


def _fixed_keys(schema: Schema) -> tuple[str, ...]:
    return schema.labels if len(schema.labels) <= MOST_KEYS else ()


def _dump(entities: list[Entity], schema: Schema) -> str:
    lists: dict[str, list[str]] = {label: [] for label in schema.labels}
    for entity in entities:
        lists.setdefault(entity.type, []).append(entity.text)
    return json.dumps({key: names for key, names in lists.items() if names or _fixed_keys(schema)}, ensure_ascii=False)


def _escape(text: str) -> str:
    return json.encoder.encode_basestring(text)[1:-1]


def _whole_object(answer: str) -> tuple[tuple[str, list[str]], ...] | None:
    """The keys and lists, a repeated key included, if the answer is such an object and nothing else."""
    try:
        pairs = json.loads(answer, object_pairs_hook=tuple)
    except ValueError, RecursionError:
        return None
    if not isinstance(pairs, tuple):
        return None
    whole = all(isinstance(names, list) and all(isinstance(name, str) for name in names) for _, names in pairs)
    return pairs if whole else None


def _read_leniently(answer: str, text: str, schema: Schema) -> NameCollector:
    collector = NameCollector(schema)
    for name, label in loose_items(answer, text, schema):
        collector.add_leniently(name, label, text)
    return collector
