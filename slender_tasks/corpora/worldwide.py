"""The Worldwide English newswire corpus.

Its test rows come as a table for each region, in prose, with the original labels and the refined ones. Its train
and dev rows come as a tokenised file for each article, and are made to read like the test rows.
"""

import csv
import random
import re
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from slender_tasks.corpora.prose import to_prose
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.corpora.tags import chunks
from slender_tasks.corpora.yaml_files import load_yaml
from slender_tasks.locations import TASK_CONFIGS

_FOLDER = TASK_CONFIGS / "worldwide"
_COLUMNS = {"refined": "new_entities", "original": "old_entities"}
_ADDRESS_OR_MARKUP = re.compile(r"[=\\{}]|://")


class Pool(BaseModel):
    """How each region's file names start, and the articles that share text with the test set."""

    prefixes: dict[str, tuple[str, ...]]
    leaking: frozenset[str]


@cache
def pool() -> Pool:
    return load_yaml(_FOLDER / "pool.yaml", Pool)


def read_test_table(path: Path, region: str, labels: str, schema: Schema) -> list[Row]:
    with path.open(encoding="utf-8") as file:
        records = list(csv.DictReader(file))
    return [
        Row(record["text"], _listed_entities(record["text"], record[_COLUMNS[labels]], schema), document=article)
        for record, article in zip(records, _article_of_each_row(region), strict=True)
    ]


def read_articles(files: list[Path], region: str, split: str, schema: Schema) -> list[Row]:
    """A region's train or dev paragraphs, from the articles that share nothing with the test set."""
    rows = []
    for path in files:
        name = article_name(path)
        if name.startswith(pool().prefixes[region]) and name not in pool().leaking and split_of(name) == split:
            rows += read_article(path, schema)
    # Dev keeps its scraps of web addresses, as the test set does, but they would make poor examples.
    return rows if split == "dev" else [row for row in rows if not _ADDRESS_OR_MARKUP.search(row.text)]


def read_article(path: Path, schema: Schema) -> list[Row]:
    _address, *blocks = path.read_text(encoding="utf-8").split("\n\n")
    return [_paragraph(block, article_name(path), schema) for block in blocks if block.strip()]


def article_name(path: Path) -> str:
    return path.name.partition(".")[0]


def split_of(article: str) -> str:
    """The split that Stanza gives an article, which the test set follows."""
    draw = random.Random(f"{article}.txt.4class.tsv").random()
    return "train" if draw < 0.7 else "dev" if draw < 0.8 else "test"


def _article_of_each_row(region: str) -> list[str]:
    with (_FOLDER / "test_articles.tsv").open(encoding="utf-8") as file:
        articles = [article for article in csv.DictReader(file, delimiter="\t") if article["region"] == region]
    return [article["article"] for article in articles for _ in range(int(article["rows"]))]


def _listed_entities(text: str, cell: str, schema: Schema) -> tuple[Entity, ...]:
    """Mends the tables' three slips: a type given twice, a type in lower case and a name in the wrong case."""
    entities = []
    for item in cell.split(";") if cell else ():
        name, type_, *_ = map(str.strip, item.split("|"))
        if name not in text and (written := re.search(re.escape(name), text, re.IGNORECASE)):
            name = written.group()
        entities.append(Entity(name, schema.respell(type_) or type_))
    return tuple(entities)


def _paragraph(block: str, article: str, schema: Schema) -> Row:
    # A token may hold a space, and three lines have spaces for their tab. Columns after the second nest.
    lines = [line.split("\t" if "\t" in line else None) for line in block.strip("\n").split("\n")]
    tokens = [line[0] for line in lines]
    text = to_prose(tokens)
    spans = chunks((index, line[1]) for index, line in enumerate(lines) if line[1] != "O")
    entities = (Entity(_as_written(tokens[first:last], text), schema.respell(tag) or tag) for first, last, tag in spans)
    return Row(text, tuple(dict.fromkeys(entities)), document=article)


def _as_written(tokens: list[str], text: str) -> str:
    """The name as it stands in the text, where the spaces at a quotation mark depend on what came before."""
    name = to_prose(tokens)
    if name in text:
        return name
    return re.findall(" ?".join(map(re.escape, name.replace(" ", ""))), text)[0]
