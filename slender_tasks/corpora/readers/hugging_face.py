"""Hugging Face datasets, by name or folder, or as one Parquet file. `SOURCE#SPLIT` and `SOURCE#CONFIG/SPLIT` pick."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from slender_tasks.corpora.readers.file import File
from slender_tasks.corpora.readers.limits import check_size
from slender_tasks.corpora.readers.records import read_records
from slender_tasks.corpora.readers.source import Contents, Source, shown
from slender_tasks.errors import unknown

_HUB_NAME = re.compile(r"[\w-]+/[\w.-]+")
_FILE_SUFFIX = re.compile(r"\.[A-Za-z]\w{1,8}$")
_USUAL_SPLITS = ("train", "validation", "dev", "test")
_BATCH_ROWS = 1000


def fits(file: File, source: Source) -> bool:
    """A path that is mistyped should not go to the Hub, so `data/test` is no name where `data` is a folder."""
    if file.path.exists():
        return file.path.is_dir() or file.start.startswith(b"PAR1")
    return bool(_HUB_NAME.fullmatch(file.name)) and not file.path.parent.exists() and not _FILE_SUFFIX.search(file.name)


def split_sources(file: File, source: Source) -> dict[str, str]:
    """What to read for each of the dataset's splits. Empty where the file's `part` has picked one already."""
    config, split = _config_and_split(file.name, file.part)
    prefix = f"{file.name}#{config}/" if config else f"{file.name}#"
    return {} if split else {split: prefix + split for split in _splits(file.name, config, source)}


def read(file: File, source: Source) -> Contents:
    """The split that the file's `part` names, else the only one, else `test`."""
    config, split = _config_and_split(file.name, file.part)
    splits = _splits(file.name, config, source)
    split = split or (next(iter(splits)) if len(splits) == 1 else "test")
    if split not in splits:
        example = f"{file.name}#{config + '/' if config else ''}{next(iter(splits))}"
        raise source.error(None, f"{unknown('split', split, splits)} Name it after a #, as in {example}.")
    dataset = splits[split]
    check_size(file.path, dataset.data.nbytes)
    batches = dataset.with_format("arrow").iter(_BATCH_ROWS)
    records = (_with_names(record, dataset.features) for batch in batches for record in batch.to_pylist())
    return read_records(enumerate(records, 1), replace(source, unit="row"))


def _config_and_split(name: str, part: str) -> tuple[str, str]:
    config, slash, split = part.rpartition("/")
    return (config, split) if slash or part in _USUAL_SPLITS or _was_saved(name) else (part, "")


def _was_saved(name: str) -> bool:
    return any(Path(name, file).is_file() for file in ("state.json", "dataset_dict.json"))


def _splits(name: str, config: str, source: Source) -> dict[str, Any]:
    import datasets

    try:
        if _was_saved(name):
            loaded = datasets.load_from_disk(name)
        elif Path(name).is_file():
            loaded = datasets.Dataset.from_parquet(name)
        else:
            loaded = datasets.load_dataset(name, config or None)
    except Exception as error:  # of the network, Arrow or a builder, with no common base
        kind = "a Hugging Face dataset" if Path(name).exists() else "a file, or as a dataset on the Hugging Face Hub"
        cause = " ".join(str(error).split())[:400] or shown(error)
        raise source.error(None, f"this cannot be read as {kind}: {cause}") from error
    return {str(split): rows for split, rows in loaded.items()} if isinstance(loaded, dict) else {"test": loaded}


def _with_names(value: Any, feature: Any) -> Any:
    """The value with each ClassLabel's number replaced by its name. -1, which marks a hidden label, has none."""
    if isinstance(value, dict) and isinstance(feature, dict):
        return {key: _with_names(item, feature.get(key)) for key, item in value.items()}
    if isinstance(value, list):
        inner = feature[0] if isinstance(feature, list) else getattr(feature, "feature", None)
        return value if getattr(inner, "dtype", None) == "string" else [_with_names(item, inner) for item in value]
    names = getattr(feature, "names", None)
    return names[value] if names and isinstance(value, int) and 0 <= value < len(names) else value
