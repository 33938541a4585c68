import pytest

from slender_tasks import SlenderError
from slender_tasks.corpora.datasets import find_schema


@pytest.fixture
def fine():
    return find_schema("wojood_fine")


@pytest.mark.parametrize(
    ("tags", "flat", "nested"),
    [
        ("B-ORG B-GOV", ["ORG.GOV"], ["ORG.GOV"]),
        ("B-ORG.GOV", ["ORG.GOV"], ["ORG.GOV"]),
        ("B-LOC B-Cluster", ["LOC.CLUSTER"], ["LOC.CLUSTER"]),
        ("B-LOC B-LAND O", ["LOC.LAND-REGION-NATURAL"], ["LOC.LAND-REGION-NATURAL"]),
        ("B-GPE B-GPE_ORG B-COUNTRY B-GOV", ["GPE.GPE_ORG.COUNTRY.GOV"], ["GPE.GPE_ORG.COUNTRY.GOV"]),
        ("B-ORG B-GOV B-GPE B-TOWN", ["ORG.GOV"], ["ORG.GOV", "GPE.TOWN"]),
        ("B-ORG B-GPE B-GOV B-TOWN", ["ORG.GOV"], ["ORG.GOV", "GPE.TOWN"]),
    ],
)
def test_levels_are_told_by_name(read, fine, tags, flat, nested):
    for option, labels in ((False, flat), (True, nested)):
        [row] = read(f"a {tags}\nb O\n", schema=fine, nested=option).rows
        assert [entity.type for entity in row.entities] == labels


def test_an_inner_entity_keeps_its_subtype_from_the_outer_one(named, fine):
    text = "a B-ORG\nb I-ORG B-ORG B-EDU\nc B-GPE B-TOWN\n"
    assert named(text, schema=fine, nested=False) == [("a b c", ["a b/ORG", "c/GPE.TOWN"])]


def test_subtypes_alone_do_not_make_a_file_nested(read, fine):
    assert not read("a B-ORG B-GOV\nb O\n", schema=fine).nested


def test_wojood_json_hangs_subtypes_inside_tags(named, fine):
    town = {"value": "B-GPE", "tags": [{"value": "B-TOWN"}]}
    tokens = [{"token": "في", "tags": [{"value": "O"}]}, {"token": "غزة", "tags": [town]}]
    assert named([[{"global_sentence_id": 1, "tokens": tokens}]], schema=fine) == [("في غزة", ["غزة/GPE.TOWN"])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a O\nb B-ORG B-TOWN\n", "corpus, line 2: TOWN is a subtype of GPE, but stands under ORG"),
        ("a O\nb B-GOV\n", "line 2: GOV is a subtype of ORG, but stands alone"),
        ("a O\nb B-ORG B-GOVT\n", "line 2: Unknown type 'GOVT'. Did you mean 'GOV'"),
        ("a O\nb B-ORG\n", "has subtypes, but this file has none"),
        ([{"tokens": [{"token": "a", "tags": [{"value": "B-ORG"}]}]}], "this file has none"),
        ("text,entities\na,a | ORG.TOWN\n", "line 2: TOWN is a subtype of GPE"),
        ("text,entities\na,a | ORG.GPE\n", "line 2: 'ORG.GPE' names two types"),
    ],
)
def test_gold_must_fit_the_schema(read, fine, content, message):
    with pytest.raises(SlenderError, match=message):
        read(content, schema=fine)


def test_spellings_and_residual_types_are_reported(read):
    corpus = read("a B-Person\nb B-JOB_TITLE\n", schema=find_schema("worldwide"))
    assert [entity.type for entity in corpus.rows[0].entities] == ["PERSON_NAME"]
    assert "line 1: 'Person' is read as PERSON_NAME" in corpus.notes[0]
    assert "line 2: JOB_TITLE is a residual type" in corpus.notes[1]
