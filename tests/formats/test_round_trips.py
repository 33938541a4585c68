import pytest
from hypothesis import given
from hypothesis import strategies as st
from shortcuts import count, prompter_for
from small_models import tokenizer

from slender_tasks.corpora.datasets import find_dataset, find_schema
from slender_tasks.corpora.rows import Entity, Row, has_positions
from slender_tasks.formats import pieces
from slender_tasks.formats.answers import PARSERS, Answer
from slender_tasks.formats.reading import read_answers
from slender_tasks.formats.registry import FORMATS
from slender_tasks.scoring.counts import total

WORLDWIDE, WOJOOD = find_schema("worldwide"), find_schema("wojood_fine")
words = st.one_of(
    st.sampled_from(
        ["Steins;Gate", "A|B", "[", "]", "\\", ",", '"', "None", "O", "-", "DATE", "Ọ̀yọ́", "東京", "ڤيينا", "</text>"]
    ),
    st.text(st.characters(exclude_categories="CZ"), min_size=1, max_size=5),
)


@st.composite
def rows(draw, schema):
    groups = draw(
        st.lists(
            st.tuples(st.lists(words, min_size=1, max_size=3), st.sampled_from([None, *schema.labels])), max_size=5
        )
    )
    text, entities = "", []
    for tokens, label in groups:
        name = " ".join(tokens)
        entities += [Entity(name, label, len(text), len(text) + len(name))] if label else []
        text += name + " "
    return Row(text, tuple(entities), tuple(token for tokens, _ in groups for token in tokens))


def gold_answers(row, schema, format):
    """Each pass answered with the gold, for as long as the format asks."""
    answers, prompter = [], prompter_for(schema, format)
    while questions := prompter.questions(row, answers):
        answers += [Answer(prompter.passes[q.step].write(row, schema), step=q.step) for q in questions]
    return answers


@pytest.mark.parametrize("format", ["slender", "json", "csv", "inline"])
@pytest.mark.parametrize("schema", [WORLDWIDE, WOJOOD], ids=["worldwide", "wojood"])
@given(data=st.data())
def test_any_row_is_read_back_as_written(format, schema, data):
    row = data.draw(rows(schema))
    for parser in PARSERS:
        reading = read_answers(row, gold_answers(row, schema, format), schema, format, parser)
        assert reading.well_formed
        fields = 4 if format in ("csv", "inline") else 2
        assert {entity[:fields] for entity in reading.entities} == {entity[:fields] for entity in row.entities}


@pytest.mark.parametrize("format", FORMATS)
@given(
    st.lists(
        st.one_of(
            st.text(max_size=4),
            st.sampled_from([*'|;,\n\\"{}[]: ', "a", "B-GPE", "I-ORG", "GPE", "O", "<think>", "</think>", "\\ud800"]),
        )
    )
)
def test_no_answer_crashes_a_parser(format, parts):
    answers = [Answer("".join(parts), step=step) for step in FORMATS[format].passes(WOJOOD)]
    for parser in PARSERS:
        for entity in read_answers(Row("a , b"), answers, WOJOOD, format, parser).entities:
            assert entity.text.strip().encode()
            assert all(tag in WOJOOD.types or tag in WOJOOD.parents for tag in entity.type.split("."))


@pytest.mark.parametrize(
    ("name", "format", "least"),
    [
        *(
            ("worldwide", format, least)
            for format, least in [("slender", 1), ("json", 1), ("csv", 0.997), ("inline", 0.99)]
        ),
        *((name, "inline", 1) for name in ["demo", "wojood_sample", "wojood_sample_nested", "demo_arabic_nested"]),
        *((name, "csv", 1) for name in ["wojood_sample", "wojood_sample_nested", "demo_arabic_nested"]),
        *(("demo_arabic", format, 1) for format in FORMATS),
        ("wojood_sample_nested", "slender", 0.998),
    ],
)
def test_gold_is_read_back_and_fits_its_cap(name, format, least, request):
    if not name.startswith("demo"):
        request.getfixturevalue("data_dir")
    dataset = find_dataset(name)
    rows, schema = dataset.rows(), dataset.schema
    unit = "span" if has_positions(rows) else "set"
    answers = [gold_answers(row, schema, format) for row in rows]
    readings = [read_answers(row, own, schema, format, "strict") for row, own in zip(rows, answers, strict=True)]
    counts = (
        count(row, read.entities, schema, unit=unit, match="exact") for row, read in zip(rows, readings, strict=True)
    )
    assert total(counts).f1 >= least
    assert all(reading.well_formed for reading in readings)
    lengths = map(len, tokenizer()([own[0].text for own in answers]).input_ids)
    prompter = prompter_for(schema, format)
    assert all(length < prompter.questions(row)[0].cap() for row, length in zip(rows, lengths, strict=True))


def test_the_cap_holds_a_row_that_is_nothing_but_names():
    names = [f"Zq{letter}ian" for letter in "abcdefghijklmnopqrstuvwxyz"]
    row = Row(", ".join(names), tuple(Entity(name, "NATIONALITY_RELIGION_POLITICAL") for name in names))
    for format in ["slender", "json", "csv", "inline"]:
        written = tokenizer().encode(FORMATS[format].write(row, WORLDWIDE))
        assert len(written) < prompter_for(WORLDWIDE, format).questions(row)[0].cap()


@pytest.mark.parametrize("format", ["slender", "csv"])
def test_a_long_row_is_asked_by_sentences_and_merged(format):
    row = Row("Mr. Owusu flew on to Accra that day. " * 150)
    questions = prompter_for(WORLDWIDE, format).questions(row)
    assert "".join(question.row.text for question in questions) == row.text
    assert all(question.row.text.startswith("Mr. Owusu") for question in questions)
    assert len(questions) == 3
    found = (Entity("Accra", "LOCATION"),)
    answers = [
        Answer(FORMATS[format].write(q.row._replace(entities=found), WORLDWIDE), start=q.start, end=q.end)
        for q in questions
    ]
    entities = read_answers(row, answers, WORLDWIDE, format, "strict").entities
    assert len(entities) == (150 if format == "csv" else 1)
    assert all(row.text[start:end] == text for text, _, start, end in entities if start is not None)


@pytest.mark.parametrize("text", ["x" * 5000, "東" * 5000, "a b" * 2000, " " * 4001, "," * 2000])
def test_any_text_splits_within_the_limit(text):
    spans = pieces.split(Row(text))
    assert "".join(text[start:end] for start, end in spans) == text
    assert max(end - start for start, end in spans) <= pieces.LONGEST_PIECE
