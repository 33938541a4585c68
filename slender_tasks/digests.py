"""The short digests that tell saved things apart. Folders and caches go by them, so they must not change."""

import hashlib
import json
from typing import Any


def digest(value: Any) -> str:
    return text_digest(json.dumps(value, sort_keys=True, default=str))


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
