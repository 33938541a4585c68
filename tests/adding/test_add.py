import json
import shutil

import pytest
import yaml

from slender_tasks import SlenderError, add_dataset
from slender_tasks.adding import adder
from slender_tasks.corpora.datasets import dataset_names, find_dataset
from slender_tasks.corpora.readers import read_rows

TEST = "Ama\tB-PER\nin\tO\nLima\tB-LOC\n\nYes\tO\n\nYes\tO\n"
TRAIN = "Kofi\tB-PER\n\nYes\tO\n"


@pytest.fixture
def file(tmp_path):
    def file(text=TEST, name="test.conll"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return file


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def labels(name):
    return [entity.type for row in find_dataset(name).rows() for entity in row.entities]


def test_the_command_reports_what_it_found(slender, file, home):
    found = json.loads(slender("add", "mine", file(), "--train", file(TRAIN, "train"), "--json").stdout)
    test = {"rows": 3, "documents": 0, "entities": 2, "repeats": 1, "overlap": None, "types": {"LOC": 1, "PER": 1}}
    assert found["splits"]["test"] == test
    assert found["splits"]["train"]["overlap"] == 1
    assert {f"{task}.yaml" for task in found["tasks"]} == {path.name for path in (home / "mine/tasks").iterdir()}
    assert [row.text for row in find_dataset("mine").rows("train")] == ["Kofi"]
    assert "rows also in test" in slender("add", "other", file()).stdout


@pytest.mark.parametrize(
    "text",
    [
        TEST,
        "-DOCSTART- O\na B-ORG B-LOC\nb I-ORG\n-DOCSTART- O\nc O\n",
        "\xa0\tB-NO\n\u2028x\tI-NO\n\xa0\tB-007\n",
        'text,entities\n"a\nb; c",b\\; c | null\n',
    ],
)
def test_rows_are_kept_as_they_were_read(file, text):
    add_dataset("mine", file(text))
    corpus = read_rows(file(text))
    assert (find_dataset("mine").rows(), find_dataset("mine").schema.nested) == (corpus.rows, corpus.nested)


def test_one_file_is_split(file):
    add_dataset("mine", file("".join(f"name{n} B-PER\n\n" for n in range(20))), split="10/30/60")
    assert [len(find_dataset("mine").rows(split)) for split in ("train", "dev", "test")] == [2, 6, 12]


def test_a_schema_is_reused(file):
    add_dataset("mine", file(), schema="worldwide")
    add_dataset("copy", file(), schema="mine")
    assert labels("mine") == labels("copy") == ["PERSON_NAME", "LOCATION"]
    assert find_dataset("copy").schema == find_dataset("worldwide_asia").schema


def test_dots_make_subtypes_where_they_can(file):
    findings = add_dataset("fine", file("a B-ORG.GOV\nb B-ORG\n"))
    assert find_dataset("fine").schema.parents == {"GOV": "ORG"}
    assert "slender_fine_multilevel" in findings.tasks
    findings = add_dataset("whole", file("a B-ORG.NAM\nb B-PER.NAM\n"))
    assert list(find_dataset("whole").schema.types) == labels("whole") == ["ORG.NAM", "PER.NAM"]
    assert "whole types" in findings.notes[0]


def test_edits_take_effect_at_once(file, home):
    add_dataset("mine", file())
    path = home / "mine/dataset.yaml"
    schema = {"types": {"PERSON": {"definition": "A name.", "spellings": ["PER"]}}, "residual_types": {"LOC": "Places"}}
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | {"schema": schema}))
    assert labels("mine") == ["PERSON"]


def test_a_group_pools_its_members_and_moves_with_them(file, home, tmp_path, monkeypatch):
    add_dataset("one", file())
    add_dataset("two", file(TRAIN))
    assert add_dataset("both", members=["one", "two"]).splits["test"].rows == 5
    assert not any(str(tmp_path.parent).encode() in content for content in contents(home).values())
    monkeypatch.setenv("SLENDER_HOME", str(shutil.move(home, tmp_path / "moved")))
    file().unlink()
    assert labels("both") == ["PER", "LOC", "PER"]


def test_the_card_shows_users_text_as_text(file, home):
    add_dataset("mine", file("a\tB-<b>*X*\nb\tB-A B-B\nc\tO\n"), nested=False)
    card = (home / "mine/card.md").read_text()
    assert r"| \<b\>\*X\* | 1 |" in card
    assert "- test.conll, line 2: entities nest" in card


def test_only_force_replaces_and_it_keeps_what_the_user_wrote(file, home):
    add_dataset("mine", file(), train=file(TRAIN, "train"))
    (home / "mine/card.md").write_text("My card")
    (home / "mine/LICENSE").write_text("Mine")
    revision = find_dataset("mine").revision
    with pytest.raises(SlenderError, match="--force"):
        add_dataset("mine", file(TRAIN))
    add_dataset("mine", file(TRAIN), force=True)
    assert find_dataset("mine").revision != revision
    assert not (home / "mine/train.jsonl").exists()
    assert [(home / "mine" / name).read_text() for name in ("card.md.bak", "LICENSE")] == ["My card", "Mine"]


def test_a_failure_leaves_everything_as_it_was(file, home, monkeypatch):
    def fill_the_disk(*_):
        raise OSError("No space left on device")

    add_dataset("mine", file())
    before = contents(home)
    monkeypatch.setattr(adder, "card_text", fill_the_disk)
    for name in ("mine", "new"):
        with pytest.raises(OSError, match="No space"):
            add_dataset(name, file(TRAIN), force=True)
    assert contents(home) == before
    assert [path.name for path in home.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("../up", "cannot name"),
        ("a b", "cannot name"),
        ("", "cannot name"),
        ("NUL", "Windows"),
        ("worldwide", "built-in"),
        ("demo_json", "slender_demo_json would belong to both"),
        ("mine", "slender_mine_csv would belong to both"),
        ("Mine_CSV", "would belong to both"),
    ],
)
def test_bad_names(slender, file, name, message):
    add_dataset("mine_csv", file())
    result = slender("add", name, file(), "--force")
    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TEST, {"split": "10/30/60", "train": "x"}, "cannot go with"),
        (TEST, {"schema": "worldwid"}, "Did you mean 'worldwide'"),
        (TEST, {"members": ["demo"]}, "nothing else"),
        ("a B-ALIEN\n", {"schema": "worldwide"}, "line 1: Unknown type 'ALIEN'"),
        ("a O\n", {}, "No row has an entity"),
        ("a B-\x1b[31m\n", {}, "control characters"),
        (None, {}, "Give the file"),
        (None, {"members": ["demo", "dem"]}, "Did you mean 'demo'"),
        (None, {"members": ["demo", "demo"]}, "each member once"),
    ],
)
def test_mistakes_add_nothing(file, text, options, message):
    with pytest.raises(SlenderError, match=message):
        add_dataset("mine", text and file(text), **options)
    assert "mine" not in dataset_names()


def test_force_keeps_what_the_user_wrote_in_the_definition(tmp_path, home):
    (first := tmp_path / "first").write_text("Ama B-PER\nAccra B-Loc\nLima B-LOC\nx B-OLD\ny B-GONE\n")
    (second := tmp_path / "second").write_text("Kofi B-PER\nOslo B-Loc\nApex B-ORG\n")
    add_dataset("mine", first)
    path = home / "mine" / "dataset.yaml"
    fields = yaml.safe_load(path.read_text())
    types = {"PER": "A person.", "LOC": {"spellings": ["Loc"]}, "OLD": "Still wanted.", "GONE": None}
    path.write_text(
        yaml.safe_dump(
            fields | {"description": "Ours", "shots": 2, "schema": {"types": types, "guidance": ["Be brief."]}}
        )
    )
    add_dataset("mine", second, force=True)
    dataset = find_dataset("mine")
    definitions = {name: type_.definition for name, type_ in dataset.schema.types.items()}
    assert definitions == {"PER": "A person.", "LOC": "", "OLD": "Still wanted.", "ORG": ""}
    assert (dataset.definition.description, dataset.shots, dataset.schema.guidance) == ("Ours", 2, ("Be brief.",))
    assert [entity.type for entity in dataset.rows()[0].entities] == ["PER", "LOC", "ORG"]
