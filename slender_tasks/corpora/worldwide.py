"""The Worldwide test set: a table for each region, with the original labels and the refined ones."""

import csv
import re
from pathlib import Path

from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.locations import TASK_CONFIGS

_COLUMNS = {"refined": "new_entities", "original": "old_entities"}


def read_worldwide(path: Path, region: str, split: str, labels: str, schema: Schema) -> list[Row]:
    with path.open(encoding="utf-8") as file:
        records = list(csv.DictReader(file))
    return [
        Row(record["text"], _entities(record["text"], record[_COLUMNS[labels]], schema), document=article)
        for record, article in zip(records, _article_of_each_row(region), strict=True)
    ]


def _article_of_each_row(region: str) -> list[str]:
    with (TASK_CONFIGS / "worldwide" / "test_articles.tsv").open(encoding="utf-8") as file:
        articles = [article for article in csv.DictReader(file, delimiter="\t") if article["region"] == region]
    return [article["article"] for article in articles for _ in range(int(article["rows"]))]


def _entities(text: str, cell: str, schema: Schema) -> tuple[Entity, ...]:
    """Mends the table's three slips: a type given twice, a type in lower case and a name in the wrong case."""
    entities = []
    for item in cell.split(";") if "|" in cell else ():
        name, type_, *_ = map(str.strip, item.split("|"))
        if name not in text and (written := re.search(re.escape(name), text, re.IGNORECASE)):
            name = written.group()
        entities.append(Entity(name, schema.respell(type_) or type_))
    return tuple(dict.fromkeys(entities))
