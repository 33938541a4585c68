import pytest

from slender_tasks import SlenderError
from slender_tasks.corpora.readers import read_gold_and_predictions, read_predictions, read_rows


def sizes(rows):
    return len(rows), sum(len(row.tokens) for row in rows), sum(len(row.entities) for row in rows)


def counts(rows, answers):
    correct = sum(len(set(row.entities) & set(answer)) for row, answer in zip(rows, answers, strict=True))
    return correct, sum(map(len, answers)), sum(len(row.entities) for row in rows)


@pytest.mark.parametrize(
    ("gold", "predictions", "expected"),
    [
        ("wnut17/emerging.test.annotated", "wnut17/submissions/uh_ritual", (355, 617, 1079)),
        ("wnut17/emerging.test.annotated", "wnut17/submissions/spinningbytes.txt", (388, 824, 1079)),
        ("wnut17/emerging.test.annotated", "wnut17/submissions/sjtu_adapt.txt", (365, 727, 1079)),
        ("wnut17/emerging.test.annotated", "wnut17/submissions/arcada", (373, 787, 1079)),
        ("seqscore/reference.bio", "seqscore/predicted.bio", (2, 4, 3)),
        ("seqscore/reference.bio", "seqscore/invalid.bio", (3, 3, 3)),
        ("seqscore/reference.bioes", "seqscore/minimal_fields.iob", (3, 3, 3)),
    ],
)
def test_counts_agree_with_conlleval(reference_dir, gold, predictions, expected):
    rows = read_rows(reference_dir / gold).rows
    assert counts(rows, read_predictions(reference_dir / predictions, rows, nested=False).answers) == expected


def test_conllevals_own_file(reference_dir):
    gold, predictions = read_gold_and_predictions(reference_dir / "conlleval/output.txt")
    assert counts(gold.rows, predictions.answers) == (371, 539, 459)


def test_hashtags_and_comments(reference_dir):
    assert sizes(read_rows(reference_dir / "wnut17/emerging.test.annotated").rows) == (1287, 23394, 1079)
    assert sizes(read_rows(reference_dir / "seqscore/minimal_comments.bio").rows) == (4, 26, 0)


@pytest.mark.parametrize(("number", "line"), [(1, 2), (2, 4), (3, 1)])
def test_bad_labels(reference_dir, number, line):
    with pytest.raises(SlenderError, match=f"line {line}:"):
        read_rows(reference_dir / f"seqscore/bad_label{number}.bio")


def test_the_wojood_sample(data_dir):
    path = data_dir / "ArabicNER/data/test.txt"
    assert sizes(read_rows(path, nested=False).rows) == (357, 5344, 711)
    corpus = read_rows(path)
    assert sizes(corpus.rows) == (357, 5344, 865)
    assert "one layer: 5," in corpus.notes[0]


def test_a_worldwide_table_and_spacys_output(data_dir, reference_dir):
    rows = read_rows(data_dir / "slender-worldwide-dataset/data/asia.csv", columns="text,new_entities").rows
    predictions = read_predictions(reference_dir / "spacy/asia.jsonl", rows, nested=False)
    assert counts(rows, predictions.answers) == (2335, 3246, 3014)
