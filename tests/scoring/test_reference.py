"""Other people's figures and another scorer, against ours."""

import json
import random

import pytest
from seqeval.metrics.sequence_labeling import get_entities

from slender_tasks import Entity, score
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.corpora.readers import read_rows
from slender_tasks.scoring.summary import entry_of

WNUT = "wnut17/emerging.test.annotated"
SPACY = {
    "africa": (1846, 2569, 2373, 74.71, 73.94),
    "asia": (2335, 3246, 3014, 74.60, 75.16),
    "indigenous": (433, 670, 630, 66.62, 65.63),
    "latam": (1320, 1982, 1774, 70.29, 69.57),
    "middle_east": (1000, 1472, 1377, 70.20, 70.44),
}


def counts(entry):
    return entry["correct"], entry["predicted"], entry["gold"]


def headline(result):
    entry = entry_of(json.loads(result.stdout))
    return *counts(entry), round(100 * entry["f1"], 2)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([WNUT, "wnut17/submissions/uh_ritual"], (355, 617, 1079, 41.86)),
        ([WNUT, "wnut17/submissions/spinningbytes.txt"], (388, 824, 1079, 40.78)),
        ([WNUT, "wnut17/submissions/sjtu_adapt.txt"], (365, 727, 1079, 40.42)),
        ([WNUT, "wnut17/submissions/arcada"], (373, 787, 1079, 39.98)),
        (["conlleval/output.txt"], (371, 539, 459, 74.35)),
        (["seqscore/reference.bio", "seqscore/predicted.bio"], (2, 4, 3, 57.14)),
        (["seqscore/reference.bio", "seqscore/invalid.bio"], (3, 3, 3, 100)),
    ],
)
def test_spans_agree_with_conlleval(slender, reference_dir, files, expected):
    assert headline(slender("score", *(reference_dir / file for file in files), "--json")) == expected


@pytest.mark.parametrize("region", [*SPACY, "pooled"])
def test_spacy_on_worldwide(slender, data_dir, reference_dir, tmp_path, region):
    regions, name = (list(SPACY), "worldwide") if region == "pooled" else ([region], f"worldwide_{region}")
    predictions = tmp_path / "spacy.jsonl"
    predictions.write_bytes(b"".join((reference_dir / "spacy" / f"{own}.jsonl").read_bytes() for own in regions))
    refined = headline(slender("score", name, predictions, "--json"))
    original = headline(slender("score", name, predictions, "--labels", "original", "--json"))
    assert (*refined, original[-1]) == SPACY.get(region, (6934, 9939, 9168, 72.58, 72.40))


@pytest.mark.parametrize(("name", "ceiling"), [("wnut", 0.996), ("wojood_sample", 1), ("wojood_sample_nested", 0.998)])
def test_locating_loses_little(data_dir, reference_dir, name, ceiling):
    rows = read_rows(reference_dir / WNUT).rows if name == "wnut" else find_dataset(name).rows()
    names = [[Entity(entity.text, entity.type) for entity in row.entities] for row in rows]
    assert entry_of(score(rows if name == "wnut" else name, names))["f1"] >= ceiling


def corrupted(tags, names, rng):
    if rng.random() > 0.2:
        return tags
    other = f"{rng.choice('BI')}-{rng.choice(names)}"
    return rng.choice([["O"], [other], [other, *tags[1:]], [*(tag for tag in tags if tag != "O"), other], tags[::-1]])


def layer(sentences, name):
    return [[next((tag for tag in tags if tag[2:] == name), "O") for tags in sentence] for sentence in sentences]


@pytest.mark.parametrize(("dataset", "depth"), [("wojood_sample", 1), ("wojood_sample_nested", None)])
@pytest.mark.parametrize("seed", range(3))
def test_counts_equal_seqevals_layer_by_layer(data_dir, tmp_path, dataset, depth, seed):
    blocks = (data_dir / "ArabicNER/data/test.txt").read_text(encoding="utf-8").strip().split("\n\n")
    lines = [[line.split() for line in block.splitlines()] for block in blocks]
    names, rng = list(find_dataset(dataset).schema.types), random.Random(seed)
    gold = [[tags for _, *tags in sentence] for sentence in lines]
    predicted = [[corrupted(tags, names, rng) for tags in sentence] for sentence in gold]
    with (tmp_path / "predicted.txt").open("w", encoding="utf-8") as file:
        for sentence, answers in zip(lines, predicted, strict=True):
            print(
                *(" ".join([line[0], *tags]) for line, tags in zip(sentence, answers, strict=True)),
                "",
                sep="\n",
                file=file,
            )

    types = entry_of(score(dataset, tmp_path / "predicted.txt"))["types"]
    gold, predicted = ([[tags[:depth] for tags in sentence] for sentence in side] for side in (gold, predicted))
    for name in names:
        right, answered = set(get_entities(layer(gold, name))), set(get_entities(layer(predicted, name)))
        assert counts(types[name]) == (len(right & answered), len(answered), len(right))
