import json
import shutil

import pytest

from slender_tasks.corpora.datasets import builtin_names, dataset_names, find_dataset, load_dataset_file
from slender_tasks.corpora.rows import Entity
from slender_tasks.errors import SlenderError

FILES = "files: {test: test.jsonl}\n"
PLAIN = "schema: {types: {LOC: A place.}}\n" + FILES


def rows(*texts):
    records = [
        {"text": text, "entities": [{"text": text.split()[0], "type": "LOC"}], "document": "1"} for text in texts
    ]
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def add(home):
    def add(name, definition=PLAIN, **files):
        (home / name).mkdir(exist_ok=True)
        (home / name / "dataset.yaml").write_text(definition, encoding="utf-8")
        for split, text in {"test": rows("Suva is wet"), **files}.items():
            (home / name / f"{split}.jsonl").write_text(text, encoding="utf-8")
        return name

    return add


def test_a_yaml_file_is_all_that_a_dataset_needs(add):
    fiji = find_dataset(add("fiji"))
    assert dataset_names() == [*builtin_names(), "fiji"]
    assert (fiji.format, fiji.shots, fiji.examples, fiji.members) == ("slender", 0, "random", ())
    assert fiji.rows()[0].entities == (Entity("Suva", "LOC"),)


def test_a_built_in_schema_is_reused_by_name(add):
    fiji = find_dataset(add("fiji", "schema: worldwide\nnested: yes\n" + FILES))
    assert fiji.schema.nested and not find_dataset("demo").schema.nested
    assert fiji.rows()[0].entities == (Entity("Suva", "LOCATION"),)


def test_a_key_left_empty_has_its_default(add):
    fiji = find_dataset(add("fiji", PLAIN + "description:\nshots:"))
    assert (fiji.definition.description, fiji.shots) == ("", 0)


def test_names_that_yaml_would_convert_stay_text(add):
    schema = find_dataset(add("odd", "schema: {types: {NO: 007, NULL: , 1: on}}\n" + FILES)).schema
    assert {name: type_.definition for name, type_ in schema.types.items()} == {"NO": "007", "NULL": "", "1": "on"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_definition_saved_on_windows_reads_the_same(add, home, encoding):
    clean = find_dataset(add("fiji", "description: Ōtaki\n" + PLAIN))
    clean.path.write_text("description: Ōtaki\n" + PLAIN, encoding=encoding, newline="\r\n")
    assert find_dataset("fiji").definition == clean.definition


def test_the_pool_leaves_out_what_may_be_scored(add):
    definition = "schema: worldwide\nfiles: {test: test.jsonl, dev: dev.jsonl, train: train.jsonl}"
    add("fiji", definition, dev=rows("Nadi is dry"), train=rows("Suva  is wet", "Nadi is dry", "Ba is hot"))
    assert [row.text for row in find_dataset("fiji").rows("train")] == ["Ba is hot"]


def test_the_revision_follows_the_data_and_not_its_place(add, home, tmp_path):
    revision = find_dataset(add("fiji")).revision
    shutil.move(home / "fiji", tmp_path)
    assert load_dataset_file(tmp_path / "fiji/dataset.yaml").revision == revision
    assert find_dataset(add("fiji", test=rows("Ba is hot"))).revision != revision


def test_extending_keeps_the_files_of_the_base(add):
    twin = find_dataset(add("twin", f"extends: {add('fiji', test=rows('Ba is hot'))}\nnested: true"))
    assert twin.schema.nested and twin.rows()[0].text == "Ba is hot"


def test_a_group_pools_rows_and_types_and_moves_with_its_members(add, home, tmp_path, monkeypatch):
    add("fiji")
    add("tonga", "schema: {types: {LOC: , PER: }}\n" + FILES, test=rows("Neiafu is calm"))
    add("pacific", "members: [fiji, tonga]")
    monkeypatch.setenv("SLENDER_HOME", str(tmp_path))
    group = load_dataset_file(home / "pacific/dataset.yaml")
    assert group.members == ("fiji", "tonga") and list(group.schema.types) == ["LOC", "PER"]
    assert [row.document for row in group.rows()] == ["fiji/1", "tonga/1"]


def test_a_group_among_members_stands_for_its_own(add):
    group = find_dataset(add("all", "members: [worldwide, demo]"))
    assert group.members == (*find_dataset("worldwide").members, "demo")


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        (PLAIN + "shot: 3", "line 3: Unknown key 'shot'. Did you mean 'shots'?"),
        ("schema: worldwide\nfiles:\n  tests: a", "line 3: Unknown key 'tests'. Did you mean 'test'?"),
        (
            FILES + "schema:\n  types:\n    A:\n      speling: [a]",
            "line 5: Unknown key 'speling'. Did you mean 'spellings'?",
        ),
        ("schema: worldwide\nfiles:\n  test: {repo: a/b}", "line 3: Unknown key 'repo'. Choose from: commit, path"),
        ("schema: worldwide\nfiles:\n  train: a", "line 2: in `files`, the key 'test' is missing"),
        (PLAIN + "shots: many", "line 3: in `shots`, Input should be a valid integer"),
        (PLAIN + "format: xml", "line 3: in `format`, Input should be 'slender', 'json', 'csv' or 'inline'"),
        (FILES + "schema:\n  types:\n    A: x\n    A: y", "line 5: 'A' is given twice"),
        (FILES + "schema:\n  types:\n    A: Such as: this", "line 4: mapping values are not allowed here. Put text"),
        (FILES + "schema:\n  types: [A, B]", "line 3: in `schema.types`, expected lines of `key: value`"),
        (FILES + "schema: {types: {A: }, residual_types: {A: x}}", "line 2: in `schema`, A is defined twice"),
        (FILES + "schema: worldwid", "Unknown schema 'worldwid'. Did you mean 'worldwide'?"),
        ("files:\n\ttest: a", "Indent with spaces"),
        (PLAIN + "shot:", "Unknown key 'shot'"),
        ("", "needs `files` and `schema`"),
        ("- a", "expected lines of `key: value`"),
        ("[" * 5000, "nested too deeply"),
        ("members: demo", "line 1: in `members`, expected a list"),
        ("members: [demo]\nshots: 3", "a group takes `shots` from its members"),
        ("members: [demmo]", "Unknown dataset 'demmo'. Did you mean 'demo'?"),
        ("members: [worldwide, worldwide_asia]", "worldwide_asia is a member twice"),
        ("members: [demo_arabic, demo_arabic_nested]", "some members are nested"),
        ("members: [fiji]", "refers back to itself"),
        ("extends: fiji", "refers back to itself"),
        ("extends: worldwide", "is a group"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mistake_in_a_definition_is_named(add, definition, message):
    with pytest.raises(SlenderError, match=r"dataset\.yaml") as error:
        find_dataset(add("fiji", definition))
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split": "train"}, "Run it with no examples, or add `files.train`"),
        ({"split": "dev"}, "has no dev rows"),
        ({"split": "tset"}, "Did you mean 'test'"),
        ({"labels": "original"}, "one set of labels"),
    ],
)
def test_what_a_dataset_lacks_is_an_error(add, options, message):
    with pytest.raises(SlenderError, match=message):
        find_dataset(add("fiji")).rows(**options)


def test_a_file_in_a_code_page_points_to_the_key_that_reads_it(add, home):
    add("peru")
    (home / "peru/test.jsonl").write_bytes('{"text": "Perú", "entities": []}'.encode("cp1252"))
    with pytest.raises(SlenderError, match=r"encoding.*key of that name"):
        find_dataset("peru").rows()
    (home / "peru/dataset.yaml").write_text(PLAIN + "encoding: cp1252")
    assert find_dataset("peru").rows()[0].text == "Perú"


@pytest.mark.parametrize("name", ["demo", "demo_arabic", "demo_arabic_nested"])
@pytest.mark.parametrize("split", ["test", "train"])
def test_a_demo_shows_every_tag_and_rows_without_any(name, split):
    demo = find_dataset(name)
    labels = {entity.type for row in demo.rows(split) for entity in row.entities}
    assert labels <= set(demo.schema.labels)
    assert {tag for label in labels for tag, _ in demo.schema.tags(label)} == {*demo.schema.types, *demo.schema.parents}
    assert sum(not row.entities for row in demo.rows(split)) >= 2
    assert len(demo.rows("train")) >= demo.shots and not any("lost" in note for note in demo.notes)
