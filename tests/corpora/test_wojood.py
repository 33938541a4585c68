import json

import pytest

from slender_tasks.corpora.datasets import find_dataset, find_schema
from slender_tasks.errors import SlenderError

SENTENCE = [
    ("جامعة", "B-ORG B-ORG_FAC B-EDU B-BUILDING-OR-GROUNDS"),
    ("غزة", "I-ORG I-ORG_FAC I-EDU I-BUILDING-OR-GROUNDS B-GPE B-TOWN"),
    (",", "O"),
]
CONLL = "".join(f"{token} {tags}\n" for token, tags in SENTENCE)
FLAT = [("جامعة غزة", "ORG.ORG_FAC.EDU.BUILDING-OR-GROUNDS")]
NESTED = [*FLAT, ("غزة", "GPE.TOWN")]


def as_json(sentence):
    def tagged(tags):
        return [{"value": tags[0], "tags": [{"value": tag} for tag in tags[1:4]]}, *tagged(tags[4:])] if tags else []

    tokens = [{"token": token, "tags": tagged(tags.split())} for token, tags in sentence]
    return json.dumps([{"global_sentence_id": 1, "tokens": tokens}], indent=1)


@pytest.fixture
def copy(tmp_path, monkeypatch):
    monkeypatch.setenv("SLENDER_DATA_DIR", str(tmp_path))

    def put(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")

    return put


def names(dataset, split="test"):
    return [(entity.text, entity.type) for row in find_dataset(dataset).rows(split) for entity in row.entities]


def test_the_tag_set():
    schema, coarse = find_schema("wojood_fine"), find_dataset("wojood_sample").schema
    assert (len(schema.types), len(schema.parents)) == (21, 31)
    assert schema.joints == {"GPE_ORG": ("GPE", "ORG"), "ORG_FAC": ("ORG", "FAC")}
    assert coarse.labels == tuple(schema.types) and coarse.guidance == schema.guidance and coarse.subtype_column


@pytest.mark.usefixtures("data_dir")
@pytest.mark.parametrize(
    ("split", "sentences", "tokens", "flat", "nested"), [("test", 357, 5344, 711, 865), ("dev", 158, 2743, 385, 465)]
)
def test_the_sample_has_the_known_counts(split, sentences, tokens, flat, nested):
    rows = find_dataset("wojood_sample").rows(split)
    assert (len(rows), sum(len(row.tokens) for row in rows)) == (sentences, tokens)
    assert (len(names("wojood_sample", split)), len(names("wojood_sample_nested", split))) == (flat, nested)


@pytest.mark.usefixtures("data_dir")
def test_the_samples_examples_are_never_scored():
    sample = find_dataset("wojood_sample")
    pool = {row.text for row in sample.rows("train")}
    assert len(pool) > 1000 and not pool & {row.text for row in sample.rows("test") + sample.rows("dev")}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("Wojood-Fine/split20.conll", CONLL),
        ("Wojood-Fine/nested/test.txt", CONLL),
        ("wojood_fine/Wojood-Fine-Nested/SPLIT20.CONLL", CONLL.replace(" ", "\t")),
        ("Wojood-Fine/split20.json", as_json(SENTENCE)),
    ],
)
def test_a_copy_is_read_flat_and_nested_under_its_own_names(copy, file, text):
    copy(file, text)
    assert (names("wojood_fine"), names("wojood_fine_nested")) == (FLAT, NESTED)


def test_each_twin_takes_its_own_edition(copy):
    copy("Wojood-Fine/flat/test.txt", "مصر B-GPE B-COUNTRY\n")
    with pytest.raises(SlenderError, match="the nested edition"):
        names("wojood_fine_nested")
    copy("Wojood-Fine/nested/test.txt", CONLL)
    assert (names("wojood_fine"), names("wojood_fine_nested")) == ([("مصر", "GPE.COUNTRY")], NESTED)


def test_two_candidates_are_not_chosen_between(copy):
    copy("Wojood-Fine/old/split20.conll", CONLL)
    copy("Wojood-Fine/new/split20.conll", CONLL)
    with pytest.raises(SlenderError, match="Move one"):
        names("wojood_fine")


def test_gaza_scores_its_dev_split_and_keeps_it_out_of_the_examples(copy):
    copy("WojoodGaza/val.txt", CONLL)
    copy("WojoodGaza/test.txt", "رفح B-GPE B-TOWN\n")
    copy("WojoodGaza/train.txt", CONLL + "\nمصر B-GPE B-COUNTRY\n")
    assert names("wojood_gaza") == names("wojood_gaza", "dev") == FLAT
    assert names("wojood_gaza", "train") == [("مصر", "GPE.COUNTRY")]


def test_a_missing_copy_says_where_to_ask_and_where_to_put_it(copy, tmp_path):
    with pytest.raises(SlenderError, match=r"sina\.birzeit\.edu/wojood") as error:
        names("wojood_fine")
    assert str(tmp_path / "Wojood-Fine" / "split20.conll") in str(error.value)


def test_a_copy_without_its_dev_split_is_described(copy, slender):
    copy("Wojood-Fine/split20.conll", CONLL)
    copy("Wojood-Fine/split70.conll", "مصر B-GPE B-COUNTRY\n")
    described = json.loads(slender("datasets", "wojood_fine", "--json").output)
    assert list(described["counts"]) == ["test", "train"] and "Your copy has no dev split." in described["notes"]


def test_known_spellings_are_mended(copy):
    copy("Wojood-Fine/test.txt", "a B-LOC B-Cluster\nb B-FAC B-Path\nc B-LOC B-LAND\nd B-ORG\n")
    assert [label for _, label in names("wojood_fine")] == ["LOC.CLUSTER", "FAC.PATH", "LOC.LAND-REGION-NATURAL", "ORG"]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("test.txt", CONLL + "مصر B-GPE B-KINGDOM\n", r"test\.txt, line 4: .*KINGDOM"),
        ("test.txt", CONLL + "مصر B-ORG B-COUNTRY\n", r"test\.txt, line 4: COUNTRY is a subtype of GPE"),
        ("test.txt", "مصر B-GPE\nهنا O\n", r"test\.txt: .*subtypes"),
        ("test.json", as_json([("مصر", "B-ORG B-COUNTRY")]), r"test\.json, line 2: COUNTRY is a subtype of GPE"),
        ("test.json", as_json([("مصر", "B-GPE")]), r"test\.json: .*subtypes"),
    ],
)
def test_bad_gold_is_refused(copy, file, text, message):
    copy(f"Wojood-Fine/{file}", text)
    with pytest.raises(SlenderError, match=message):
        names("wojood_fine")
