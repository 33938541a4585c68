"""CSV (Hamdan and others, 2024): a line for each token, `Accra,B-LOCATION`, with subtypes in a third column."""

import json
from collections.abc import Sequence

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.corpora.tags import layered_chunks, to_entities
from slender_tasks.formats import gbnf
from slender_tasks.formats.answers import Parser, Reading
from slender_tasks.formats.base import NameCollector, OnePassFormat, answer_labels, define
from slender_tasks.formats.budgets import cost, finite_budget, label_cost, words
from slender_tasks.formats.token_lines import align, read_tags, split_line, token_labels, with_commas

_DEEPEST_NESTING = 4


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
        if schema.subwords:
            steps.append("Where an entity is only a part of a token, give each part a line of its own.")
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
        lines = token_labels(row, schema).items()
        return "\n".join(row.text[start:end] + self._tail(labels, schema) for (start, end), labels in lines)

    def token_budget(self, row: Row, schema: Schema, constrained: bool) -> float:
        tags = label_cost(schema) * (2 if schema.nested or schema.joints else 1)
        return finite_budget(row, 16 + sum(cost(word) + 4 for word in words(row)), tags, constrained)

    def parse(self, answer: str, row: Row, schema: Schema, parser: Parser) -> Reading:
        spans, columns, outside = row.token_spans(), self.tag_columns(schema), self._tail([], schema)
        collector, known = NameCollector(schema), {row.text[start:end] for start, end in spans}
        written = [line.rstrip("\r ") for line in answer.strip(" \t\r\n").split("\n")] if answer.strip() else []
        lines = []
        for line in written:
            # Most lines are a token outside any entity, and need no search for where the tags begin.
            if (token := line.removesuffix(outside)) != line and token in known:
                lines.append((token, ""))
                continue
            if parser == "lenient" and (mended := with_commas(line)):
                line = mended
                collector.repairs.append("another separator")
            lines += filter(None, [split_line(line, known)])
        well_formed = len(written) == len(lines)
        if parser == "lenient":
            collector.repairs += [
                "quotes around a token" for token, _ in lines if token not in known and _unquoted(token) != token
            ]
            lines = [(token if token in known else _unquoted(token), tags) for token, tags in lines]
        # Where a line may be a part of a token, it is found in the text character by character.
        spans = row.character_spans() if schema.subwords else spans
        given = [
            (part, number)
            for number, (token, _) in enumerate(lines)
            for part in ([token[slice(*span)] for span in Row(token).character_spans()] if schema.subwords else [token])
        ]
        places = align([part for part, _ in given], [row.text[start:end] for start, end in spans])
        well_formed &= len(given) == len(places) == len(spans)
        tags: list[Sequence[str]] = [()] * len(spans)
        last_line = None
        for place, part in places.items():
            if (number := given[part][1]) == last_line:
                tags[place] = [f"I-{tag[2:]}" for tag in tags[place - 1]]
            elif lines[number][1]:
                tags[place], shaped = read_tags(lines[number][1], columns, collector, parser == "lenient")
                well_formed &= shaped
            last_line = number
        entities = to_entities(row.text, spans, layered_chunks(enumerate(tags)), schema)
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
        spans, firsts = row.token_spans(), {start for start, _ in row.token_spans()}
        spans = row.character_spans() if schema.subwords else spans
        for index, (start, end) in reversed(list(enumerate(spans))):
            last = index + 1 == len(spans)
            token = gbnf.literal(("\n" if index else "") + row.text[start:end])
            rest = ["" if last else f" after-{index + 1}-{number}" for number in range(len(labels))]
            begins = [f"begin-{number}{after}" for number, after in enumerate(rest)]
            rules[f"tags-{index}"] = " | ".join(["outside" if last else f"outside line-{index + 1}", *begins])
            endings = {f"-{number}": f"(inside-{number}{after} | tags-{index})" for number, after in enumerate(rest)}
            for state, ending in ({"": f"tags-{index}"} | (endings if index else {})).items():
                if not last and spans[index + 1][0] not in firsts:
                    ending = f"({ending} | same-line-{index + 1}{state})"
                if start not in firsts:
                    rules[f"same-line-{index}{state}"] = f"{gbnf.literal(row.text[start:end])} {ending}"
                rules[f"after-{index}{state}" if state else f"line-{index}"] = f"{token} {ending}"
        return gbnf.rules(rules | {"answer": "line-0" if spans else '""'})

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


def _unquoted(token: str) -> str:
    """A token without the quotes that real CSV would put around it."""
    return token[1:-1].replace('""', '"') if len(token) > 2 and token[0] == token[-1] == '"' else token
