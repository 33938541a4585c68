"""A dataset's folder, which appears whole or not at all."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from slender_tasks.corpora.datasets import DEFINITION_FILE
from slender_tasks.corpora.definitions import SPLITS
from slender_tasks.corpora.rows import Row
from slender_tasks.errors import SlenderError

CARD_FILE, TASKS_FOLDER = "card.md", "tasks"
_PREAMBLE = """\
# Edits take effect at the next run. The model reads each `definition`; `spellings` are other names for a type.
# Types listed under `residual_types`, beside `types`, are offered to the model and never scored.
"""


def check_free(folder: Path, force: bool) -> None:
    if folder.exists() and not (folder / DEFINITION_FILE).is_file():
        raise SlenderError(f"{folder} is in the way, and is not a dataset. Move it, or choose another name.")
    if folder.exists() and not force:
        raise SlenderError(f"{folder.name} already exists, in {folder}. Use --force to replace it.")


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """An empty folder of the same name, which takes `folder`'s place if all goes well."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Datasets and tasks are not looked for this deep, so even a draft that a kill leaves behind is never found.
    with tempfile.TemporaryDirectory(prefix=".adding-", dir=folder.parent) as scratch:
        draft, old = Path(scratch, folder.name), Path(scratch, ".old")
        draft.mkdir()
        yield draft
        try:
            if folder.exists():
                _carry_over(folder, draft)
                folder.rename(old)
            draft.rename(folder)
        finally:
            if not folder.exists() and (old.is_symlink() or old.exists()):
                old.rename(folder)


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(row.to_json(), ensure_ascii=False) + "\n" for row in rows)


def write_definition(folder: Path, fields: dict[str, Any]) -> None:
    text = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=120)
    preamble = _PREAMBLE if isinstance(fields.get("schema"), dict) else ""
    (folder / DEFINITION_FILE).write_text(preamble + text, encoding="utf-8", newline="\n")


def _carry_over(old: Path, draft: Path) -> None:
    """Keep what the user put in the folder, and keep as `.bak` the two files that they may have edited."""
    replaced = {TASKS_FOLDER, *(f"{split}.jsonl" for split in SPLITS), *(path.name for path in draft.iterdir())}
    shutil.copytree(
        old, draft, symlinks=True, dirs_exist_ok=True, ignore=lambda here, _: replaced if here == str(old) else ()
    )
    for name in (DEFINITION_FILE, CARD_FILE):
        if (old / name).is_file() and (old / name).read_bytes() != (draft / name).read_bytes():
            backup = draft / f"{name}.bak"
            while backup.is_symlink() or backup.exists():
                backup = backup.with_name(f"{backup.name}.bak")
            shutil.copyfile(old / name, backup)
