"""A format, a constraint and a backend each take a class and a line in a table, as docs/development.md says."""

import re

from lm_eval.api.registry import get_model
from small_models import evaluate, on, tiny_model

import slender_tasks
from slender_tasks.backends import registry, spacy
from slender_tasks.backends.base import Tagger
from slender_tasks.constraints.base import Constraint
from slender_tasks.constraints.registry import CONSTRAINTS
from slender_tasks.formats.base import NameCollector, OnePassFormat, in_text_order
from slender_tasks.formats.registry import FORMATS


class Lines(OnePassFormat):
    has_grammar = False

    def instructions(self, schema):
        return "Write TYPE=name on each line."

    def write(self, row, schema):
        return "\n".join(f"{entity.type}={entity.text}" for entity in in_text_order(row, schema))

    def parse(self, answer, row, schema, parser):
        collector = NameCollector(schema)
        for label, name in re.findall("(.+)=(.+)", answer):
            collector.add(name, label)
        return collector.reading(well_formed=True)

    def token_budget(self, row, schema, constrained):
        return 8


class Lima(Constraint):
    def grammar(self, pass_, row, schema):
        return 'answer ::= "Lima | LOCATION"\n'


class FirstWord(Tagger):
    name, uses_hub = "first-word", False

    def __init__(self, **arguments):
        pass

    def identify(self):
        return {"name": "first"}

    def tag(self, rows, schema):
        return ((slender_tasks.Entity(row.text.split()[0], "LOCATION"),) for row in rows)


def test_a_new_format_and_constraint_are_tasks_of_a_dataset_that_was_added_before(add, monkeypatch):
    add("towns", ["Lima is far"])
    monkeypatch.setitem(FORMATS, "lines", Lines())
    monkeypatch.setitem(CONSTRAINTS, "lima", Lima())
    results = evaluate(on("slender", tiny_model()), "slender_towns_lines", "slender_towns_lima")
    assert results["samples"]["slender_towns_lines"][0]["target"] == "LOCATION=Lima"
    assert results["results"]["slender_towns_lima"]["f1,strict"] == 1


def test_a_new_tagger_runs_under_both_commands(add, monkeypatch, tmp_path):
    add("towns", ["Lima is far"])
    monkeypatch.setattr(spacy, "FirstWord", FirstWord, raising=False)
    monkeypatch.setitem(registry.BACKENDS, "first-word", ("spacy:FirstWord", None))
    slender_tasks.register()
    assert evaluate(get_model("first-word")(), "slender_towns")["results"]["slender_towns"]["f1,strict"] == 1
    assert slender_tasks.run(tmp_path / "out", models="m", backend="first-word", datasets="towns")[0]["f1"] == 1
