"""Inline, after TANL (Paolini and others, 2021): the text itself, as in `Flights from [ Accra | LOCATION ] resume.`"""

from itertools import accumulate
from typing import NamedTuple

import regex
from rapidfuzz.distance import Prefix

from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.formats import gbnf
from slender_tasks.formats.aligning import Alignment
from slender_tasks.formats.answers import Parser, Reading
from slender_tasks.formats.base import NameCollector, OnePassFormat, answer_labels, subtype_instructions, type_list
from slender_tasks.formats.budgets import cost, finite_budget, label_cost

_DEEPEST_NESTING = 4
_NEEDS_ESCAPE = regex.compile(r"[\[\]|\\]")
_ESCAPED = r"\\(?P<escaped>[\[\]|\\])"
_STRICT_MARK = regex.compile(rf"{_ESCAPED}|(?P<opens>\[ )| \| (?P<label>[^\[\]|\n]+) \]|(?P<stray>[\[\]|])")
_LENIENT_MARK = regex.compile(
    rf"{_ESCAPED}|(?P<opens>[\[［【] ?)| ?[|｜] *(?P<label>[^\[\]|｜\n］】]{{1,100}}?) *[\]］】]|(?P<stray>[\]］】])"
)


class _Marked(NamedTuple):
    """An answer taken apart: the copy, the names at their places in it, and whether every mark had its partner."""

    copy: str
    names: list[tuple[int, int, str]]
    balanced: bool


class Inline(OnePassFormat):
    marks_in_place = True
    examples = "covering"

    def unsupported_reason(self, schema: Schema) -> str | None:
        awkward = [label for label in answer_labels(schema) if _NEEDS_ESCAPE.search(label)]
        return f"the type {awkward[0]!r} holds a bracket, a bar or a backslash" if awkward else None

    def instructions(self, schema: Schema) -> str:
        nesting = " A name that stands inside another name is marked too." if schema.nested else ""
        return (
            f"{type_list(schema)}\n"
            "Copy the text word for word, and mark every named entity where it stands:\n"
            "[ entity | TYPE ]\n"
            f"Put a backslash before a [, ] or | of the text itself.{subtype_instructions(schema)}{nesting}"
            " Write nothing else."
        )

    def write(self, row: Row, schema: Schema) -> str:
        """A name that crosses the edge of another cannot be written, nor one inside another on flat data."""
        parts: list[str] = []
        opened: list[tuple[int, str]] = []
        position = 0

        def copy_to(place: int) -> None:
            nonlocal position
            while opened and opened[-1][0] <= place:
                end, label = opened.pop()
                parts.append(f"{_escape(row.text[position:end])} | {label} ]")
                position = end
            parts.append(_escape(row.text[position:place]))
            position = place

        for _, label, start, end in locate(row, row.entities, nested=schema.nested, inside_words=True):
            if start is not None and end is not None:
                copy_to(start)
                if not opened or (end <= opened[-1][0] and len(opened) < _depth(schema)):
                    parts.append("[ ")
                    opened.append((end, label))
        copy_to(len(row.text))
        return "".join(parts).strip()

    def copy_source(self, row: Row, schema: Schema) -> str:
        return _escape(row.text.strip())

    def token_budget(self, row: Row, schema: Schema, constrained: bool) -> float:
        marks = (label_cost(schema) + 2) * (2 if schema.nested else 1)
        return finite_budget(row, 16 + cost(_escape(row.text)), marks, constrained)

    def parse(self, answer: str, row: Row, schema: Schema, parser: Parser) -> Reading:
        """The strict parser reads as far as the copy is exact. The lenient one also follows a copy that drifted."""
        text, lead = row.text.strip(), len(row.text) - len(row.text.lstrip())
        marked, collector = _take_apart(answer.strip(), _STRICT_MARK), NameCollector(schema)
        exact = Prefix.similarity(marked.copy, text)
        for start, end, label in marked.names:
            if end <= exact:
                collector.add_placed(row, lead + start, lead + end, label)
        strict = collector.reading(marked.balanced and marked.copy == text)
        if parser == "strict" or strict.well_formed:
            return strict

        marked, collector = _take_apart(answer.strip(), _LENIENT_MARK), NameCollector(schema)
        alignment = Alignment(marked.copy, row.text)
        for start, end, written in marked.names:
            label = collector.respelled(written)
            if span := alignment.place_of(start, end):
                collector.add_placed(row, *span, label)
            else:
                collector.add(marked.copy[start:end], label)
        if tuple(collector.entities) != strict.entities and not collector.repairs:
            collector.repairs.append("other marks" if marked.copy == text else "a copy that drifted")
        return collector.reading(well_formed=False)

    def grammar(self, row: Row, schema: Schema, grounded: bool) -> str:
        """`before-N-D` and `after-N-D` are the answer from either side of unit N on, with D names open."""
        units, depths = gbnf.units(row, schema), range(_depth(schema) + 1)
        rules = {"close": f'" | " {gbnf.either(map(gbnf.literal, answer_labels(schema)))} " ]"'}
        for index, (start, end) in reversed(list(enumerate(units))):
            is_last = index + 1 == len(units)
            gap = "" if is_last else _escape(row.text[end : units[index + 1][0]])
            for depth in depths:
                onward = [] if is_last else [f"{gbnf.literal(gap) if gap else ''} before-{index + 1}-{depth}"]
                closing = [f"close after-{index}-{depth - 1}"] if depth else []
                rules[f"after-{index}-{depth}"] = " | ".join(onward + closing) or '""'
            unit = gbnf.literal(_escape(row.text[start:end]))
            for depth in reversed(depths):
                opening = f' | "[ " before-{index}-{depth + 1}' if depth < depths[-1] else ""
                rules[f"before-{index}-{depth}"] = f"{unit} after-{index}-{depth}{opening}"
        return gbnf.rules(rules | {"answer": "before-0-0" if units else '""'})


def _depth(schema: Schema) -> int:
    return _DEEPEST_NESTING if schema.nested else 1


def _escape(text: str) -> str:
    return _NEEDS_ESCAPE.sub(r"\\\g<0>", text)


def _take_apart(answer: str, marks: regex.Pattern[str]) -> _Marked:
    """A bracket is text until a type closes it, so the text's own brackets survive without their backslashes."""
    parts: list[str] = []
    opened: list[int] = []
    names: list[tuple[int, int, str]] = []
    position, balanced = 0, True
    for mark in marks.finditer(answer, concurrent=False):
        parts += [answer[position : mark.start()], mark["escaped"] or mark[0]]
        position = mark.end()
        if mark["opens"]:
            opened.append(len(parts) - 1)
        elif mark["label"] and opened:
            first = opened.pop()
            parts[first] = parts[-1] = ""
            names.append((first, len(parts), mark["label"]))
        elif not mark["escaped"]:
            balanced = False
            del opened[-1:]
    offsets = list(accumulate(map(len, parts), initial=0))
    placed = [(offsets[first], offsets[last], label) for first, last, label in sorted(names)]
    return _Marked("".join(parts) + answer[position:], placed, balanced and not opened)
