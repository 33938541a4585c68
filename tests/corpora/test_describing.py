import json
import re

import pytest

from slender_tasks import describe_datasets
from slender_tasks.corpora.datasets import builtin_names, find_dataset

ON_REQUEST = ("wojood_fine", "wojood_gaza")


def test_the_list_reads_no_corpus_and_survives_broken_datasets(slender, home, tmp_path, monkeypatch):
    monkeypatch.setenv("SLENDER_DATA_DIR", str(tmp_path))
    for name, definition in {"typo": "shema: x", "empty": "schema: worldwide\nfiles: {test: gone.csv}"}.items():
        (home / name).mkdir()
        (home / name / "dataset.yaml").write_text(definition)
    listed = {dataset["name"]: dataset for dataset in json.loads(slender("datasets", "--json").output)}
    statuses = [listed[name]["status"] for name in ("demo", "worldwide", "wojood_gaza", "typo", "empty")]
    assert statuses == ["ready", "not downloaded", "on request", "broken", "broken"]
    assert "gone.csv is missing" in listed["empty"]["problem"] and not list(tmp_path.iterdir())
    assert "Did you mean 'schema'?" in slender("datasets").output
    assert [slender("datasets", name).exit_code for name in ("demo", "typo", "empty", "nope")] == [0, 2, 2, 2]


def test_a_description_stays_text(slender, home):
    (home / "odd").mkdir()
    (home / "odd/dataset.yaml").write_text('extends: demo\ndescription: "[red]a\\e[2J"')
    assert r"[red]a\x1b[2J" in slender("datasets").output
    assert r"[red]a\x1b[2J" in slender("datasets", "odd").output


def test_one_dataset_is_counted_by_split_and_tag(slender):
    printed = slender("datasets", "demo_arabic").output
    assert re.search(r"^rows +51 +27$", printed, re.MULTILINE)
    assert re.search(r"^    GPE_ORG +4 +3$", printed, re.MULTILINE)


@pytest.mark.parametrize("name", builtin_names())
def test_every_dataset_has_a_card(name):
    card = find_dataset(name).card.read_text(encoding="utf-8")
    for part in (
        "| Source",
        "| Revision",
        "| Licence",
        "## Counts and types",
        "## Known slips",
        "## Citation",
        "```bibtex",
    ):
        assert part in card
    assert ("model-labelled" in card and "no benchmark" in card) == name.startswith("demo")


@pytest.mark.parametrize(
    "name", [name for name in builtin_names() if not name.startswith((*ON_REQUEST, "masakhaner_"))]
)
def test_a_cards_counts_are_fresh(name, request):
    if not name.startswith("demo"):
        request.getfixturevalue("data_dir")
    [dataset] = describe_datasets(name)
    card = find_dataset(name).card.read_text(encoding="utf-8")
    splits = dataset.counts.values()
    lines = {"rows": [split.rows for split in splits], "entities": [split.entities for split in splits]}
    lines |= {f"`{type_}`": [split.tags.get(type_, 0) for split in splits] for type_ in dataset.types}
    for heading, counts in lines.items():
        assert f"| {heading} | {' | '.join(f'{count:,}' for count in counts)} |" in card
    assert name.startswith("demo") or dataset.revision in card
