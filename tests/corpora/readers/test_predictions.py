import pytest

from slender_tasks import Entity, Row, SlenderError
from slender_tasks.corpora.datasets import find_schema
from slender_tasks.corpora.readers import read_gold_and_predictions, read_predictions

GOLD = [Row("to Da Nang .", tokens=("to", "Da", "Nang", ".")), Row("Yes", tokens=("Yes",))]
DA_NANG = Entity("Da Nang", "LOC", 3, 10)
FIRST = "to O\nDa B-LOC\nNang I-LOC\n. O\n\n"


@pytest.fixture
def predict(write):
    return lambda content, gold=GOLD, nested=False, **options: read_predictions(
        write(content), gold, nested=nested, **options
    )


@pytest.mark.parametrize(
    ("content", "first"),
    [
        (FIRST + "Yes O\n", (DA_NANG,)),
        ("O\nB-LOC\nI-LOC\nO\n\nO\n", (DA_NANG,)),
        ("to O O\nDa O B-LOC\nNang O I-LOC\n. O O\n\nYes B-X O\n", (DA_NANG,)),
        ("to O\nDa B-LOC B-X\nNang I-LOC\n. O\n\nYes O\n", (DA_NANG,)),
        ([{"tags": ["O", "B-LOC", "I-LOC", "O"]}, {"tags": ["O"]}], (DA_NANG,)),
        ([{"label": [[3, 10, "LOC"], [3, 5, "X"]]}, {"label": []}], (DA_NANG,)),
        ([{"text": "to  Da Nang.", "label": [[4, 11, "LOC"]]}, {"entities": []}], (DA_NANG,)),
        ("Entities\nHanoi | LOC\nNone\n", (Entity("Hanoi", "LOC"),)),
        ("text,entities\nto Da Nang.,Da Nang | LOC\nYes,\n", (Entity("Da Nang", "LOC"),)),
        ([{"answer": "Da Nang | LOC", "tokens": 5}, {"entities": []}], "Da Nang | LOC"),
    ],
)
def test_any_form_lines_up_with_the_gold(predict, content, first):
    predictions = predict(content)
    assert predictions.answers == [first, ()]
    assert not any("differ" in note for note in predictions.notes)


def test_a_table_of_answers(predict):
    assert predict('answer\n"a | X\nb | Y"\nNone\n').answers == ["a | X\nb | Y", "None"]


def test_tokens_spelled_otherwise_are_scored_by_position(predict):
    predictions = predict("tooo O\nĐà B-LOC\nNang I-LOC\n. O\n\nYes O\n")
    assert predictions.answers == [(DA_NANG,), ()]
    assert "scored by position: 2," in predictions.notes[0]


def test_tagged_tokens_line_up_with_untokenised_gold(predict):
    [entities] = predict("Ama B-PER\n's O\ndog O\n", [Row("Ama's dog")]).answers
    assert entities == (Entity("Ama", "PER", 0, 3),)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FIRST + "Yes O\n\nMore O\n", "line 8: row 3 is past the gold's end"),
        (FIRST, "row 2, 'Yes', has no prediction"),
        ("New O\n\n" + FIRST + "Yes O\n", "line 1: row 1 has 1 tokens.*3 rows of predictions and 2 of gold"),
        ("to O\nthe O\nDa O\nNang O\n. O\n\nYes O\n", "line 2: row 1 has 5 tokens.*'the' for the gold's 'Da'"),
        ("Yes O\n\n" + FIRST, "line 1: row 1 has the text of the gold's row 2"),
        ([{"entities": []}] * 3, "line 3: row 3 is past the gold's end"),
        ([{"tags": ["O"]}] * 2, "line 1: this row has 4 tokens and 1 tags"),
        ([{"entities": [{"text": "Da", "type": "X", "start": 0, "end": 2}]}] * 2, "line 1: .*cut out 'to'"),
        ([{"entities": [], "answer": "None"}] * 2, "line 1: .*--columns text,answer"),
    ],
)
def test_the_first_place_that_differs_is_named(predict, content, message):
    with pytest.raises(SlenderError, match=message):
        predict(content)


def test_columns_meant_for_the_gold_are_passed_over(predict):
    assert predict([{"entities": []}] * 2, columns="text,new_entities").answers == [(), ()]
    assert predict(FIRST + "Yes O\n", columns="2,4").answers == [(DA_NANG,), ()]


def test_gold_beside_predictions_is_not_taken_for_layers(predict):
    text = "to O O\nDa B-LOC B-LOC\nNang I-LOC O\n. O O\n\nYes O O\n"
    with pytest.raises(SlenderError, match="--columns 1,3"):
        predict(text, nested=True)
    assert predict(text, nested=True, columns="1,3").answers == [(Entity("Da", "LOC", 3, 5),), ()]


def test_a_schema_refuses_no_prediction(predict):
    text = "to B-ALIEN\nDa B-LOC B-Cluster\nNang O\n. O\n\nYes O\n"
    [entities, _] = predict(text, schema=find_schema("wojood_fine")).answers
    assert [entity.type for entity in entities] == ["ALIEN", "LOC.CLUSTER"]


def test_one_file_with_both_columns(write):
    gold, predictions = read_gold_and_predictions(write("a NN B-NP B-X B-X\nb NN I-NP I-X O\n"))
    assert gold.rows[0].entities == (Entity("a b", "X", 0, 3),)
    assert predictions.answers == [(Entity("a", "X", 0, 1),)]


@pytest.mark.parametrize("content", ["a B-X\n", "a O\nb O\nc B-X B-Y\n", [{"text": "a", "entities": []}]])
def test_one_file_without_both_columns_is_refused(write, content):
    with pytest.raises(SlenderError, match="give a file of predictions"):
        read_gold_and_predictions(write(content))
