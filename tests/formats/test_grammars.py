import random

import llguidance
import pytest
from shortcuts import prompter_for
from small_models import tokenizer

from slender_tasks.corpora.datasets import find_dataset, find_schema
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.decoding.engines import Engines
from slender_tasks.decoding.grammars import accepts
from slender_tasks.errors import SlenderError
from slender_tasks.formats.registry import FORMATS

WORLDWIDE, WOJOOD = find_schema("worldwide"), find_schema("wojood_fine")
NESTED = Schema(**WOJOOD.model_dump() | {"nested": True})
VARIANTS = [
    (format, constraint)
    for format in ("slender", "json", "csv", "inline")
    for constraint in ("constrained", "grounded")
]
AWKWARD = ["Ọ̀yọ́", "東京", "ڤيينا", '"Bibi"', "AC\\DC", "</text>", "Steins;Gate", "A|B Studio", "{0}", "[a-z]*"]


def grammar(row, format, constraint, schema=WORLDWIDE):
    return prompter_for(schema, format, constraint).questions(row)[0].grammar()


@pytest.fixture(scope="module")
def engines():
    return Engines(tokenizer(), [tokenizer().eos_token_id])


def follows(matcher, text):
    """Whether the matcher lets the tokenizer's own tokens through, and then the end."""
    return all(map(matcher.take, [*tokenizer().encode(text), tokenizer().eos_token_id]))


@pytest.mark.parametrize(("format", "constraint"), VARIANTS)
def test_awkward_names_can_be_written_whole_in_the_tokenizers_own_way(format, constraint, engines):
    row = Row(" and ".join(AWKWARD), tuple(Entity(name, "BRAND") for name in AWKWARD))
    rules, answer = grammar(row, format, constraint), FORMATS[format].write(row, WORLDWIDE)
    assert follows(engines.for_grammar(rules), answer)
    assert follows(engines.for_grammar(rules), f" {answer}\n")
    # vLLM hands GBNF to llguidance's own converter.
    assert not llguidance.LLMatcher.validate_grammar(llguidance.grammar_from("gbnf", rules))


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_names_can_be_written_whole_under_lm_format_enforcer(name, engines):
    answer = FORMATS["json"].write(Row(name, (Entity(name, "BRAND"),)), WORLDWIDE)
    assert follows(engines.for_json_schema(FORMATS["json"].json_schema(WORLDWIDE)), answer)


@pytest.mark.parametrize(
    ("format", "constraint", "answer", "allowed"),
    [
        ("slender", "constrained", "Paris | LOCATION; Paris | LOCATION", True),
        ("slender", "constrained", "Accra | CITY", False),
        ("slender", "constrained", "Accra" + " " * 9 + "City | LOCATION", False),
        ("slender", "constrained", "\n" * 9 + "None", False),
        ("slender", "grounded", "Bank of Ghana | FACILITY; Ghana | LOCATION; 1940 | DATE", True),
        ("slender", "grounded", "Paris | LOCATION", False),
        ("slender", "grounded", "Gha | LOCATION", False),
        ("slender", "grounded", "1940 | DATE; Ghana | LOCATION", True),
        ("slender", "grounded", "Bank Ghana | LOCATION", False),
        ("csv", "constrained", "Bank,B-BRAND\nof,I-BRAND\nGhana,B-BRAND\n1940s,O", True),
        ("csv", "constrained", "Bank,O\nof,I-BRAND\nGhana,O\n1940s,O", False),
        ("csv", "constrained", "Bank,B-DATE\nof,I-BRAND\nGhana,O\n1940s,O", False),
        ("csv", "constrained", "Bank,O\nGhana,O\n1940s,O", False),
    ],
)
def test_what_a_grammar_allows(format, constraint, answer, allowed):
    assert accepts(grammar(Row("Bank of Ghana 1940s"), format, constraint), answer) is allowed


def test_grounded_json_starts_over_at_each_key():
    rules = grammar(Row("Ama saw Accra"), "json", "grounded", Schema.of(["LOC", "PER"]))
    assert accepts(rules, '{"LOC": ["Accra"], "PER": ["Ama"]}')
    assert not accepts(rules, '{"LOC": ["Accra", "Ama"], "PER": []}')
    assert not accepts(rules, '{"LOC": [],' + " " * 30 + '"PER": []}')


@pytest.mark.parametrize("schema", [WOJOOD, NESTED], ids=["flat", "nested"])
def test_a_subtype_is_held_to_its_parent(schema):
    for format, answer in [("csv", "a,B-GPE,B-{}"), ("slender", "a | GPE.{}"), ("json", '{{"GPE.{}": ["a"]}}')]:
        rules = grammar(Row("a"), format, "constrained", schema)
        assert accepts(rules, answer.format("TOWN"))
        assert not accepts(rules, answer.format("GOV"))


@pytest.mark.parametrize(("format", "constraint"), VARIANTS[:5])
@pytest.mark.parametrize("name", ["worldwide", "demo_arabic", "demo_arabic_nested"])
def test_gold_answers_are_accepted(name, format, constraint, request):
    if name == "worldwide":
        request.getfixturevalue("data_dir")
    dataset = find_dataset(name)
    rows = dataset.rows()[:: 8 if format == "csv" else 1]
    prompter = prompter_for(dataset.schema, format, constraint)
    accepted = [
        accepts(prompter.questions(row)[0].grammar(), FORMATS[format].write(row, dataset.schema)) for row in rows
    ]
    assert sum(accepted) / len(rows) >= (0.995 if constraint == "grounded" else 1)


@pytest.mark.parametrize(("format", "constraint"), VARIANTS[:5])
@pytest.mark.parametrize("schema", [WORLDWIDE, WOJOOD, NESTED], ids=["worldwide", "flat", "nested"])
def test_whatever_a_grammar_allows_is_well_formed(format, constraint, schema, engines):
    row, generator, end = Row('Ama, "A|B" \\ 1940s'), random.Random(0), tokenizer().eos_token_id
    marks = {tokenizer().encode(mark)[0] for mark in ['"', " |", "]", "}"]} | {end}
    rules = grammar(row, format, constraint, schema)
    for _ in range(8):
        matcher, tokens = engines.for_grammar(rules), []
        while end not in tokens:
            allowed = matcher.allowed().nonzero()[0].tolist()
            tokens.append(generator.choice(generator.choice([allowed, sorted(marks.intersection(allowed)) or allowed])))
            matcher.take(tokens[-1])
        answer = tokenizer().decode(tokens[:-1])
        reading = FORMATS[format].parse(answer, row, schema, "strict")
        assert reading.well_formed, answer
        assert constraint != "grounded" or all(entity.text in row.text for entity in reading.entities)


@pytest.mark.parametrize(("format", "constraint"), VARIANTS[:5])
@pytest.mark.parametrize("text", ["", " ", "a1 " * 500], ids=["empty", "blank", "longest"])
def test_the_smallest_and_largest_rows_have_a_grammar(format, constraint, text):
    assert accepts(grammar(Row(text), format, constraint), FORMATS[format].write(Row(text), WORLDWIDE))


def test_a_grammar_that_does_not_compile_is_an_error(engines):
    with pytest.raises(SlenderError, match="grammar failed"):
        engines.for_grammar("root ::= missing\n")
