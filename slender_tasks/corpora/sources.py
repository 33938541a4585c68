"""Where a split's file is: beside the YAML file, downloaded, or in the user's own copy of a corpus."""

import hashlib
from pathlib import Path

from slender_tasks.corpora.definitions import Download
from slender_tasks.locations import data_folder


def checksum(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def obtain(source, dataset) -> Path:
    if isinstance(source, Download):
        return data_folder() / source.repository.partition("/")[2] / source.path
    return dataset.path.parent / source


def is_at_hand(source, dataset) -> bool:
    return obtain(source, dataset).parent.exists()
