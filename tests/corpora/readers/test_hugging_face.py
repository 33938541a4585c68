import datasets
import pytest

from slender_tasks import Entity, SlenderError, add_dataset
from slender_tasks.corpora.readers import read_rows

LIMA = (Entity("Lima", "LOC", 3, 7),)


def dataset(*cities, names=("O", "B-LOC"), tag=1):
    features = datasets.Features(
        tokens=datasets.Sequence(datasets.Value("string")),
        ner_tags=datasets.Sequence(datasets.ClassLabel(names=list(names))),
    )
    columns = {"tokens": [["in", city] for city in cities], "ner_tags": [[0, tag] for _ in cities]}
    return datasets.Dataset.from_dict(columns, features)


@pytest.fixture
def splits():
    return datasets.DatasetDict(train=dataset("Oslo", "Rome"), validation=dataset("Kyiv"), test=dataset("Lima"))


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)


@pytest.mark.parametrize("names", [("O", "B-LOC"), ("O", "LOC")])
def test_class_labels_become_tags(tmp_path, names):
    dataset("Lima", names=names).save_to_disk(tmp_path / "saved")
    assert read_rows(tmp_path / "saved").rows[0].entities == LIMA


def test_parquet_as_a_file_and_in_a_folder(tmp_path):
    (tmp_path / "repository").mkdir()
    dataset("Lima").to_parquet(tmp_path / "repository" / "test.parquet")
    assert read_rows(tmp_path / "repository").rows[0].entities == LIMA
    assert read_rows(tmp_path / "repository" / "test.parquet").rows[0].entities == LIMA


def test_the_test_split_is_read_unless_another_is_named(tmp_path, splits):
    splits.save_to_disk(tmp_path / "saved")
    assert read_rows(tmp_path / "saved").rows[0].entities == LIMA
    assert len(read_rows(f"{tmp_path}/saved#train").rows) == 2
    with pytest.raises(SlenderError, match="Did you mean 'train'"):
        read_rows(f"{tmp_path}/saved#trian")


def test_a_name_brings_its_own_splits(monkeypatch, splits):
    monkeypatch.setattr(datasets, "load_dataset", lambda *names: {("owner/cities", "yo"): splits}[names])
    findings = add_dataset("cities", "owner/cities#yo")
    assert {name: split.rows for name, split in findings.splits.items()} == {"train": 2, "dev": 1, "test": 1}


def test_hidden_labels_are_refused(tmp_path):
    dataset("Lima", tag=-1).save_to_disk(tmp_path / "saved")
    with pytest.raises(SlenderError, match="row 1: the tag -1 has no name"):
        read_rows(tmp_path / "saved")


def test_a_folder_that_is_no_dataset_is_refused(tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(SlenderError, match="cannot be read as a Hugging Face dataset"):
        read_rows(tmp_path / "empty")
