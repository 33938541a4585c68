"""CSV (Hamdan and others, 2024): a line for each token, `Accra,B-LOCATION`, with subtypes in a third column."""

import json
from bisect import bisect_left
from collections.abc import Sequence

from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.corpora.tags import layered_chunks, to_entities
from slender_tasks.formats import gbnf
from slender_tasks.formats.answers import Parser, Reading
from slender_tasks.formats.base import NameCollector, OnePassFormat, answer_labels, define
from slender_tasks.formats.budgets import cost, label_cost, name_chances, words
from slender_tasks.formats.token_lines import align, read_tags, split_line

_DEEPEST_NESTING = 4
# A constrained answer is finite, so it gets room for a tag on every token, up to this much.
_AMPLE_ROOM = 2048


class Csv(OnePassFormat):
    def tag_columns(self, schema: Schema) -> int:
        return 2 if schema.parents or schema.subtype_column else 1

    def unsupported_reason(self, schema: Schema) -> str | None:
        awkward = [label for label in answer_labels(schema) if "," in label or "|" in label]
        return f"the type {awkward[0]!r} holds a comma or a bar" if awkward else None

    def definitions(self, schema: Schema) -> list[str]:
        lines = []
        for name, type_ in schema.types.items():
            lines.append(define(name, type_.definition))
            if self.tag_columns(schema) == 2:
                subtypes = type_.subtypes if schema.nested else schema.plain_subtypes(name)
                lines += [define(f"  subtype {tag}", type_.subtypes[tag].definition) for tag in subtypes]
        return lines

    def instructions(self, schema: Schema) -> str:
        third_column = self.tag_columns(schema) == 2
        steps = [
            "Take the tokens one by one, in order, and copy each exactly, repeats and punctuation too.",
            "Give the first token of an entity the tag B-TYPE, each further token I-TYPE, and any other token O.",
        ]
        if schema.nested:
            steps.append("A token inside several entities gets a tag for each, outer first, with spaces between.")
        elif schema.joints:
            pairs = " or ".join(" with ".join(pair) for pair in schema.joints.values())
            steps.append(f"Two tags, with a space between, are allowed only for a name that is both: {pairs}.")
        if third_column and schema.parents:
            steps.append("For each type that has subtypes, add the one that fits, with the same B- or I-.")
        line = "token,tags,subtypes (an outside token is token,O,)" if third_column else "token,tag"
        steps.append(f"Write one line for each token, as {line}. Write no header and nothing else.")
        return "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))

    def show(self, row: Row) -> dict[str, str]:
        return {"tokens": json.dumps(words(row), ensure_ascii=False)}

    def copy_source(self, row: Row, schema: Schema) -> str:
        return self.write(row._replace(entities=()), schema)

    def write(self, row: Row, schema: Schema) -> str:
        lines = zip(words(row), _token_labels(row, schema), strict=True)
        return "\n".join(token + self._tail(labels, schema) for token, labels in lines)

    def token_budget(self, row: Row, schema: Schema, constrained: bool) -> float:
        tags = label_cost(schema) * (2 if schema.nested or schema.joints else 1)
        chances = name_chances(row)
        lines = 16 + sum(cost(word) + 4 for word, _ in chances)
        likely = lines + tags * sum(chance for _, chance in chances)
        return max(likely, min(lines + tags * len(chances), _AMPLE_ROOM)) if constrained else likely

    def parse(self, answer: str, row: Row, schema: Schema, parser: Parser) -> Reading:
        spans, columns, outside = row.token_spans(), self.tag_columns(schema), self._tail([], schema)
        tokens = [row.text[start:end] for start, end in spans]
        known = set(tokens)
        written = [line.rstrip("\r ") for line in answer.strip(" \t\r\n").split("\n")] if answer.strip() else []
        # Most lines are a token outside any entity, and need no search for where the tags begin.
        split = (
            (token, "") if (token := line.removesuffix(outside)) != line and token in known else split_line(line, known)
            for line in written
        )
        lines = list(filter(None, split))
        given = [token if parser == "strict" or token in known else _unquoted(token) for token, _ in lines]
        places = align(given, tokens)
        collector = NameCollector(schema)
        well_formed = len(written) == len(places) == len(tokens)
        tags: list[Sequence[str]] = [()] * len(tokens)
        for place, line in places.items():
            if lines[line][1]:
                tags[place], shaped = read_tags(lines[line][1], columns, collector, parser == "lenient")
                well_formed &= shaped
            if given[line] != lines[line][0]:
                collector.repairs.append("quotes around a token")
        entities = to_entities(row.text, spans, layered_chunks(tags), schema)
        collector.entities = {entity: None for entity in entities if entity.type not in schema.residual_types}
        return collector.reading(well_formed and not collector.repairs)

    def grammar(self, row: Row, schema: Schema, grounded: bool) -> str:
        """`line-N` is the answer from token N on. `after-N-L` is the same where token N may continue label L."""
        rules = {"outside": gbnf.literal(self._tail([], schema))}
        labels = [*schema.types, *schema.residual_types] if schema.nested else answer_labels(schema)
        for number, label in enumerate(labels):
            for rule, prefix in (("begin", "B-"), ("inside", "I-")):
                if schema.nested:
                    tail = f"{gbnf.literal(f',{prefix}{label}')} {self._inner_rule(rules, schema, {label}, prefix)}"
                else:
                    tail = gbnf.literal(self._tail([(prefix, label)], schema))
                rules[f"{rule}-{number}"] = tail
        tokens = words(row)
        for index in reversed(range(len(tokens))):
            last = index + 1 == len(tokens)
            token = gbnf.literal(("\n" if index else "") + tokens[index])
            rest = ["" if last else f" after-{index + 1}-{number}" for number in range(len(labels))]
            begins = [f"begin-{number}{after}" for number, after in enumerate(rest)]
            rules[f"tags-{index}"] = " | ".join(["outside" if last else f"outside line-{index + 1}", *begins])
            rules[f"line-{index}"] = f"{token} tags-{index}"
            for number, after in enumerate(rest if index else []):
                rules[f"after-{index}-{number}"] = f"{token} (inside-{number}{after} | tags-{index})"
        return gbnf.rules(rules | {"answer": "line-0" if tokens else '""'})

    def _tail(self, labels: list[tuple[str, str]], schema: Schema) -> str:
        """What follows a token that has these prefixed labels. Flat data writes a joint subtype as its two types."""
        types: list[str] = []
        subtypes: list[str] = []
        for prefix, label in labels:
            for tag, level in schema.tags(label):
                if tag in schema.joints and not schema.nested:
                    types.append(prefix + schema.joints[tag][1])
                else:
                    (types if level == 1 else subtypes).append(prefix + tag)
        return "," + ",".join([" ".join(types) or "O", " ".join(subtypes)][: self.tag_columns(schema)])

    def _inner_rule(self, rules: dict[str, str], schema: Schema, types: set[str], prefix: str, depth: int = 1) -> str:
        """Add the rule for the rest of a nested line that holds these types so far, and return its name.

        Under an outer `B-` nothing can continue. Which inner types an outer `I-` may continue is left open:
        tracking every stack of types would take a rule for each stack and token.
        """
        parents = [name for name, type_ in schema.types.items() if name in types and type_.subtypes]
        numbers = "".join(f"-{list(schema.types).index(parent)}" for parent in parents)
        name = f"inner-{prefix.lower()}{depth}{numbers}"
        if name not in rules:
            marks = '"B-"' if prefix == "B-" else '("B-" | "I-")'
            options = [_subtype_cell(schema, parents, marks) if self.tag_columns(schema) == 2 else '""']
            for inner in schema.types if depth < _DEEPEST_NESTING else ():
                rest = self._inner_rule(rules, schema, {*parents, inner}, prefix, depth + 1)
                options.append(f'" " {marks} {gbnf.literal(inner)} {rest}')
            rules[name] = " | ".join(options)
        return name


def _subtype_cell(schema: Schema, parents: list[str], marks: str) -> str:
    """The third column of a nested line: subtypes of these parents, a joint one followed by its third level."""

    def any_of(names: list[str]) -> str:
        return f"{marks} {gbnf.either(map(gbnf.literal, names))}"

    options = [any_of(list(schema.types[parent].subtypes)) for parent in parents]
    for joint, pair in schema.joints.items():
        if pair[0] in parents and (third := [tag for parent in pair for tag in schema.plain_subtypes(parent)]):
            options.append(f'{any_of([joint])} (" " {any_of(third)}){{1,2}}')
    subtype = gbnf.either(options)
    return f'"," ({subtype} (" " {subtype}){{0,{_DEEPEST_NESTING - 1}}})?' if options else '","'


def _token_labels(row: Row, schema: Schema) -> list[list[tuple[str, str]]]:
    """Each token's prefixes and labels, outer first. A name that is part of a token cannot be written."""
    spans = row.token_spans()
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    labels: list[list[tuple[str, str]]] = [[] for _ in spans]
    located = locate(row, row.entities, nested=schema.nested)
    placed = [(start, end, label) for _, label, start, end in located if start is not None and end is not None]
    for start, end, label in sorted(placed, key=lambda entity: (entity[0], -entity[1])):
        first, last = bisect_left(starts, start), bisect_left(ends, end)
        on_tokens = starts[first : first + 1] == [start] and ends[last : last + 1] == [end]
        if on_tokens and (schema.nested or not labels[first] or label in schema.parents):
            for index in range(first, last + 1):
                labels[index].append(("B-" if index == first else "I-", label))
    return labels


def _unquoted(token: str) -> str:
    """A token without the quotes that real CSV would put around it."""
    return token[1:-1].replace('""', '"') if len(token) > 2 and token[0] == token[-1] == '"' else token
