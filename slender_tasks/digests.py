"""The short digests that tell saved things apart. Folders and caches go by them, so they must not change."""

import hashlib
import json
from pathlib import Path
from typing import Any


def digest(value: Any) -> str:
    return text_digest(json.dumps(value, sort_keys=True, default=str))


def files_digest(name: str) -> str | None:
    """Of a model's file, or of the files in its folder. None where the name is no path."""
    import xxhash

    if not Path(name).exists():
        return None
    checksum = xxhash.xxh3_64()
    for path in filter(Path.is_file, [Path(name), *sorted(Path(name).glob("*"))]):
        with path.open("rb") as file:
            while chunk := file.read(2**20):
                checksum.update(chunk)
    return checksum.hexdigest()[:12]


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
