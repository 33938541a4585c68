import pytest
from shortcuts import prompter_for

from slender_tasks.constraints.marking import Marker
from slender_tasks.constraints.priors import fit_priors
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.decoding.choosers import Candidate
from slender_tasks.decoding.grammars import accepts
from slender_tasks.formats.registry import FORMATS

INLINE, FLAT, NESTED = FORMATS["inline"], Schema.of(["LOC", "ORG"]), Schema.of(["LOC", "ORG"], nested=True)
ROW = Row(" Lima FC [sic] left Lima | Peru.")
FIRST, SECOND = Entity("Lima", "LOC", 1, 5), Entity("Lima", "LOC", 20, 24)


def test_nested_names_and_the_texts_own_marks_are_written_and_read_back():
    row = ROW._replace(entities=(Entity("Lima FC [sic]", "ORG", 1, 14), FIRST, SECOND))
    answer = INLINE.write(row, NESTED)
    assert answer == r"[ [ Lima | LOC ] FC \[sic\] | ORG ] left [ Lima | LOC ] \| Peru."
    assert INLINE.parse(answer, ROW, NESTED, "strict")[:2] == (row.entities, True)
    grammars = [prompter_for(schema, "inline", "constrained").questions(ROW)[0].grammar() for schema in (NESTED, FLAT)]
    assert [accepts(grammar, answer) for grammar in grammars] == [True, False]


@pytest.mark.parametrize(
    ("answer", "strict", "lenient"),
    [
        ("Lima FC [sic] left [ Lima | LOC ] | Peru.", [SECOND], [SECOND]),
        ("Sure! Lima FC went from [ Lima | LOC ], Peru", [], [SECOND]),
        ("[Lima|loc] FC [sic] left Lima", [], [FIRST]),
        ("[ Lima | LOC ] FC left [ Lim", [FIRST], [FIRST]),
        ("Lima FC left [ Cusco | LOC ]", [], [Entity("Cusco", "LOC")]),
        ("[ Lima | CITY ] FC", [], []),
        ("[ Lima | LOC ] FC [sic] left Lima | Peru. " * 50, [FIRST], None),
    ],
)
def test_the_lenient_parser_follows_a_copy_that_drifted(answer, strict, lenient):
    readings = [INLINE.parse(answer, ROW, FLAT, parser) for parser in ("strict", "lenient")]
    assert list(readings[0].entities) == strict
    assert (
        list(readings[1].entities) == lenient if lenient is not None else set(readings[1].entities) <= {FIRST, SECOND}
    )
    assert not any(reading.well_formed for reading in readings)


@pytest.mark.parametrize(
    "answer", ["Lima", "[ Lima | LOC ] left", "[ Li | LOC ]ma left.", "[ Lima | PER ] left.", "[ Lima left."]
)
def test_the_grammar_forces_the_whole_copy(answer):
    grammar = prompter_for(FLAT, "inline", "constrained").questions(Row("Lima left."))[0].grammar()
    assert accepts(grammar, "[ Lima left. | ORG ]") and not accepts(grammar, answer)


def test_priors_go_by_the_shapes_of_letters_and_never_by_words():
    train = [Row("we saw Oslo and left", (Entity("Oslo", "LOC"),))] * 20
    priors = fit_priors(train, FLAT)
    assert priors["open between Ll Lu"] > 2 > -2 > priors["open between Ll Ll"]
    assert priors["type LOC"] > priors["type ORG"]
    assert priors == fit_priors([Row("да был Київ там сам", (Entity("Київ", "LOC"),))] * 20, FLAT)
    assert fit_priors([], FLAT) == {}

    def opens(word):
        marker = Marker(f"to {word}", ["LOC", "ORG"], priors)
        marker.choose([Candidate(0, b"to", 0)])
        return marker.choose([Candidate(1, b" [", -1), Candidate(2, f" {word}".encode(), 0)]).token == 1

    assert (opens("Ọ̀yọ́"), opens("town")) == (True, False)


def test_covering_examples_show_every_common_type():
    dataset = find_dataset("demo")
    chosen = prompter_for(dataset.schema, "inline", shots=5, pool=dataset.rows("train"), examples="covering").examples
    at_random = prompter_for(dataset.schema, "inline", shots=5, pool=dataset.rows("train"), examples="random").examples
    covered, by_chance = ({entity.type for row in rows for entity in row.entities} for rows in (chosen, at_random))
    assert len(chosen) == 5 and len(covered) > len(by_chance)
