import json

import pytest

from slender_tasks import Entity, SlenderError

TEXT = "in Da Nang"
SPAN = {"start": 3, "end": 10}
ROW = {"text": TEXT, "entities": [{"text": "Da Nang", "type": "LOC", **SPAN}]}
PRODIGY_TOKENS = [{"text": token, "id": number} for number, token in enumerate(TEXT.split())]


@pytest.mark.parametrize(
    "record",
    [
        ROW,
        {"Text": TEXT, "Entities": [{"Type": "LOC", "start": "3", "end": 10.0}]},
        {"id": 1, "text": TEXT, "label": [[3, 10, "LOC"]], "Comments": []},
        {"data": TEXT, "labels": [[2, 10, "LOC"]]},
        {"text": TEXT, "entities": [{"id": 7, "label": "LOC", "start_offset": 3, "end_offset": 10}], "relations": []},
        {"text": TEXT, "tokens": PRODIGY_TOKENS, "spans": [{"label": "LOC", **SPAN}], "answer": "accept"},
        {"tokens": TEXT.split(), "ner_tags": ["O", "B-LOC", "I-LOC"], "spans": ["LOC: Da Nang"]},
        {"tokens": TEXT.split(), "tags": [["O"], ["B-LOC"], ["I-LOC"]]},
        {"words": TEXT.split(), "labels": ["O", "LOC", "LOC"]},
        {"text": TEXT, "entities": {"type": ["LOC"], "start": [3], "end": [10]}},
        [TEXT, {"entities": [[3, 10, "LOC"]]}],
    ],
)
def test_records_with_positions(read, record):
    [row] = read([record]).rows
    assert (row.text, row.entities) == (TEXT, (Entity("Da Nang", "LOC", 3, 10),))


@pytest.mark.parametrize(
    "entities", [[{"text": "Da Nang", "type": "LOC"}], [["Da Nang", "LOC"]], {"LOC": ["Da Nang"]}, "Da Nang | LOC"]
)
def test_records_without_positions(read, entities):
    assert read([{"text": TEXT, "entities": entities}]).rows[0].entities == (Entity("Da Nang", "LOC"),)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([ROW, ROW]),
        json.dumps([ROW, ROW], indent=2),
        json.dumps({"data": [ROW, ROW]}),
        f"\n{json.dumps(ROW)}\n\n// a comment\n{json.dumps(ROW, indent=2)}",
    ],
)
def test_containers(read, text):
    assert read(text).rows == read([ROW, ROW]).rows


def test_prodigy_rows_that_were_not_accepted_are_left_out(read):
    corpus = read([{"text": "a", "answer": "accept"}, {"text": "b", "answer": "reject", "spans": []}])
    assert [row.text for row in corpus.rows] == ["a"]
    assert "rejected or ignored: 1, the first at line 2" in corpus.notes[0]


def test_overlapping_entities_nest_unless_the_data_is_flat(read, named):
    records = [{"text": "Lima FC", "label": [[0, 4, "LOC"], [0, 7, "ORG"]]}]
    assert read(records).nested
    assert named(records) == [("Lima FC", ["Lima FC/ORG", "Lima/LOC"])]
    assert named(records, nested=False) == [("Lima FC", ["Lima FC/ORG"])]
    assert "overlap" in read(records, nested=False).notes[0]


def test_offsets_taken_before_the_text_was_decomposed(named):
    record = {"text": "Sa\u0303o Paulo", "entities": [{"text": "Paulo", "type": "X", "start": 4, "end": 9}]}
    assert named([record]) == [(record["text"], ["Paulo/X"])]


def test_a_row_without_offsets_among_others_is_reported(read):
    assert "line 2: an entity has no offsets" in read([ROW, {"text": "a", "entities": "a | X"}]).notes[0]


def test_keys_can_be_chosen(read):
    record = {"body": "a", "gold": "a | X", "entities": [], "meta": {"url": 7}}
    [row] = read([record], columns="body,gold", document="url").rows
    assert (row.text, row.entities, row.document) == ("a", (Entity("a", "X"),), "7")


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"text": TEXT, "entities": [{"text": "Hanoi", "type": "LOC", **SPAN}]}, "cut out 'Da Nang', not 'Hanoi'"),
        ({"text": "a", "label": [[0, 5, "X"]]}, "no span"),
        ({"text": "a", "label": [[-1, 1, "X"]]}, "no span"),
        ({"text": "a", "label": [[False, True, "X"]]}, "whole number"),
        ({"text": "a", "label": [[0, 1, " "]]}, "empty type"),
        ({"text": "a", "entities": [{"text": "a"}]}, "not an entity"),
        ({"text": "a" * 99, "label": [[0, end, "X"] for end in range(1, 99)]}, "limit of 32"),
        ({"text": "a" * 1_000_001, "entities": []}, "limit of 1,000,000"),
        ({"text": "a"}, "no `entities`"),
        ({"entities": []}, "no `text`"),
        ({"text": 7, "entities": []}, "must be a string"),
        ({"text": "\ud83d", "entities": []}, "half of a character"),
        ({"tokens": ["a", "b"], "tags": ["O"]}, "2 tokens and 1 tags"),
        ({"tokens": ["a"], "tags": []}, "1 tokens and 0 tags"),
        ({"tokens": ["a"], "ner_tags": [3]}, "ClassLabel"),
        ({"tokens": ["a", "b"], "tags": ["B-X", "ORG"]}, "'ORG' is not a tag"),
        ({"text": "a", "tokens": ["b"], "tags": ["O"]}, "do not all stand in the text"),
        ('{"text": "a", "entities": [', "not valid JSON"),
        ('{"text": "a", "entities": "a | X", "entities": []}', "stands twice"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_mistakes_name_their_line(read, second, message):
    with pytest.raises(SlenderError, match=f"corpus, line 2: .*{message}"):
        read(f"{json.dumps(ROW)}\n{second if isinstance(second, str) else json.dumps(second)}\n")


def test_an_array_that_is_cut_short_is_refused(read):
    with pytest.raises(SlenderError, match="never closes"):
        read(json.dumps([ROW, ROW])[:-1])
