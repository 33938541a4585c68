import re
from collections import Counter
from functools import cache

import pytest

from slender_tasks.corpora.datasets import find_dataset, find_schema
from slender_tasks.corpora.rows import Entity
from slender_tasks.corpora.worldwide import article_name, pool, read_article, split_of

pytestmark = pytest.mark.usefixtures("data_dir")
REGIONS = ["africa", "asia", "indigenous", "latam", "middle_east"]


@cache
def dataset(name="worldwide"):
    return find_dataset(name)


@cache
def articles():
    files = dataset("worldwide_asia").files("train")
    return {article_name(path): read_article(path, find_schema("worldwide")) for path in files}


def bare(text):
    return "".join(text.split())


def passages(rows):
    """Whole paragraphs, and each ten running words, with and without punctuation as words."""
    found = {bare(row.text) for row in rows}
    for word in (r"\w+", r"\w+|\S"):
        words = re.findall(word, " ".join(row.text for row in rows).lower())
        found.update(zip(*(words[start:] for start in range(10)), strict=False))
    return found


@cache
def scored_passages():
    return passages(dataset().rows())


@pytest.mark.parametrize(
    ("region", "rows", "entities", "empty"),
    [
        ("africa", 835, 2373, 156),
        ("asia", 960, 3014, 116),
        ("indigenous", 343, 630, 84),
        ("latam", 603, 1774, 66),
        ("middle_east", 478, 1377, 69),
    ],
)
def test_test_rows_have_the_published_counts(region, rows, entities, empty):
    found = dataset(f"worldwide_{region}").rows()
    assert len(found) == rows
    assert sum(len(row.entities) for row in found) == entities
    assert sum(not row.entities for row in found) == empty


@pytest.mark.parametrize(
    ("region", "line", "entity"),
    [
        ("asia", 11, Entity("mid-2010s", "DATE")),
        ("middle_east", 115, Entity("Wednesday", "DATE")),
        ("africa", 11, Entity("Victoria market", "FACILITY")),
    ],
)
def test_slips_are_mended(region, line, entity):
    assert entity in dataset(f"worldwide_{region}").rows()[line - 2].entities


def test_original_labels_differ_on_the_same_text():
    refined, original = dataset().rows(), dataset().rows(labels="original")
    assert [row.text for row in refined] == [row.text for row in original]
    assert sum(len(row.entities) for row in original) == 9213


@pytest.mark.parametrize("split", ["test", "dev", "train"])
def test_gold_is_a_set_of_names_that_stand_in_the_text(split):
    for row in dataset().rows(split):
        assert len(set(row.entities)) == len(row.entities)
        for entity in row.entities:
            assert entity.text in row.text and entity.type in dataset().schema.types and entity.start is None


def test_each_test_row_stands_in_the_article_that_it_names():
    rows = [row for part in dataset().parts for row in part.rows()]
    assert {row.document for row in rows} == {name for name in articles() if split_of(name) == "test"}
    texts = {name: bare("".join(row.text for row in paragraphs)) for name, paragraphs in articles().items()}
    strays = [row for row in rows if bare(row.text) not in texts[row.document]]
    assert len(strays) <= 17  # pieces of the web address that heads an article


def test_articles_read_like_the_test_rows():
    scored = {bare(row.text): row for row in dataset().rows(labels="original")}
    rows = [row for name in articles() if split_of(name) == "test" for row in articles()[name]]
    pairs = [(row, scored[bare(row.text)]) for row in rows if bare(row.text) in scored]
    assert len(pairs) > 3190
    assert sum(ours.text == theirs.text for ours, theirs in pairs) > 0.85 * len(pairs)
    assert sum(ours.entities == theirs.entities for ours, theirs in pairs) > 0.95 * len(pairs)


def test_every_article_has_one_split_and_one_region():
    assert Counter(map(split_of, articles())) == {"train": 745, "dev": 100, "test": 230}
    for name in articles():
        assert sum(name.startswith(prefixes) for prefixes in pool().prefixes.values()) == 1


def test_the_list_of_leaking_articles_is_fresh():
    others = {name: rows for name, rows in articles().items() if split_of(name) != "test"}
    assert {name for name, rows in others.items() if passages(rows) & scored_passages()} == pool().leaking


@pytest.mark.parametrize("split", ["train", "dev"])
@pytest.mark.parametrize("region", REGIONS)
def test_no_row_shares_a_paragraph_or_ten_words_with_the_test_set(region, split):
    rows = dataset(f"worldwide_{region}").rows(split)
    assert any(not row.entities for row in rows)
    assert not any(passages([row]) & scored_passages() for row in rows)


def test_test_rows_need_no_articles(data_dir, tmp_path, monkeypatch):
    (tmp_path / "slender-worldwide-dataset").symlink_to(data_dir / "slender-worldwide-dataset")
    monkeypatch.setenv("SLENDER_DATA_DIR", str(tmp_path))
    worldwide = find_dataset("worldwide")
    assert len(worldwide.rows()) == 3219 and worldwide.revision == "cdf8f2a902ad"
    assert len(list(tmp_path.iterdir())) == 1
