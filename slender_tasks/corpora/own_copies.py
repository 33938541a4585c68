"""Finding a split in the user's own copy of a corpus, under the names and folders that it comes with."""

import re
from pathlib import Path

from slender_tasks.corpora.definitions import OwnCopy
from slender_tasks.errors import SlenderError
from slender_tasks.locations import data_folder

_SUFFIXES = (".conll", ".txt", ".json")  # where a split comes in several forms, the first is read


def present_copies(copy: OwnCopy, *, nested: bool) -> list[Path]:
    """The files that may be the split. A nested file can be read flat, but a flat one cannot be read nested."""
    files = [path for path in _files_under(copy.folder) if _words(path.stem) & set(copy.names)]
    if nested:
        files = [path for path in files if _layout(path) != "flat"]
    for layout in ("nested", None) if nested else ("flat", None, "nested"):
        for suffix in _SUFFIXES:
            if found := [path for path in files if _layout(path) == layout and path.suffix.lower() == suffix]:
                return found
    return []


def find_copy(copy: OwnCopy, *, nested: bool) -> Path:
    files = present_copies(copy, nested=nested)
    if len(files) > 1:
        raise SlenderError(f"Both {files[0]} and {files[1]} could be the same split. Move one of them elsewhere.")
    if not files:
        place = data_folder() / copy.folder / f"{copy.names[0]}{_SUFFIXES[0]}"
        raise SlenderError(
            f"{copy.folder} is given out on request. Ask at {copy.request} and put "
            f"{'the nested edition' if nested else 'your copy'} at {place} "
            f"(a subfolder is fine; names: {', '.join(copy.names)}; endings: {', '.join(_SUFFIXES)})."
        )
    return files[0]


def _files_under(folder: str) -> list[Path]:
    """Folders such as `wojood_fine` and `Wojood-Fine-Flat` count as `Wojood-Fine`."""
    folders = [path for path in data_folder().glob("*") if _letters(path.name).startswith(_letters(folder))]
    return sorted(path for folder in folders for path in folder.rglob("[!.]*") if path.is_file())


def _layout(path: Path) -> str | None:
    """`flat` or `nested`, where the file's name or its nearest folder says one of them."""
    for part in reversed(path.relative_to(data_folder()).parts):
        if len(named := _words(part) & {"flat", "nested"}) == 1:
            return named.pop()
    return None


def _words(name: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", name.lower()))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
