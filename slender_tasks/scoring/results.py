"""One system's answers on one dataset, and the folder that keeps them.

`result.json` is the header, `rows.jsonl` the gold, and `answers.jsonl` a line for each answered row, in any order.
A folder needs neither the model nor the corpus to be scored again.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.scoring.signature import Signature

FORMAT_VERSION = 1
HEADER_FILE, ROWS_FILE, ANSWERS_FILE = "result.json", "rows.jsonl", "answers.jsonl"


class Header(BaseModel):
    """`system` is the user's label for the model. `model` tells weights, precision and settings apart, and holds no
    secret. `group` is the pooled dataset that this one was run as a part of. `loading` is how to load the
    model again, less any secret.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    format_version: int = FORMAT_VERSION
    system: str
    signature: Signature
    label_schema: Schema
    group: str | None = None
    backend: str | None = None
    model: dict[str, Any] = {}
    loading: dict[str, Any] | None = None
    hardware: str | None = None
    versions: dict[str, str] = {}


@dataclass
class Result:
    """`answers[i]` belongs to `rows[i]`, and is empty until all that row's answers have come."""

    header: Header
    rows: list[Row]
    answers: list[list[Answer]]

    @property
    def complete(self) -> bool:
        return all(self.answers)

    def save(self, folder: Path) -> None:
        """The header is written last, so a folder that has one is whole."""
        folder.mkdir(parents=True, exist_ok=True)
        _write(folder / ROWS_FILE, (_line(row.to_json()) for row in self.rows))
        _write(folder / ANSWERS_FILE, (_answers_line(*row) for row in enumerate(self.answers) if row[1]))
        _write(folder / HEADER_FILE, [self.header.model_dump_json(indent=2), "\n"])

    @classmethod
    def load(cls, folder: Path) -> "Result":
        try:
            fields = json.loads((folder / HEADER_FILE).read_bytes())
            if fields["format_version"] > FORMAT_VERSION:
                raise SlenderError(f"{folder} was saved by a later release of slender-tasks. Upgrade to read it.")
            rows = [Row.from_json(line) for line in _whole_lines(folder / ROWS_FILE)]
            answers: list[list[Answer]] = [[] for _ in rows]
            for line in _whole_lines(folder / ANSWERS_FILE):
                answers[line["row"]] = [Answer.from_json(answer) for answer in line["answers"]]
            return cls(Header.model_validate(fields), rows, answers)
        except (OSError, LookupError, TypeError, UnicodeError, json.JSONDecodeError, ValidationError) as error:
            raise SlenderError(f"{folder} holds a damaged result: {error}") from error


class Journal:
    """A result's folder, open for more answers. Each row is on disk as soon as it is appended."""

    def __init__(self, folder: Path, header: Header, rows: list[Row]) -> None:
        self.folder = folder
        result = Result(header, rows, [[] for _ in rows])
        saved = Result.load(folder) if (folder / HEADER_FILE).exists() else None
        if saved and saved.header.hardware == header.hardware:
            result.answers = saved.answers
        elif saved:
            # Times from other hardware cannot be averaged with the new ones.
            result.answers = [[answer._replace(seconds=None) for answer in row] for row in saved.answers]
        self.answers = saved.answers if saved and saved.complete else result.answers
        self.reused = sum(map(bool, self.answers))
        if not (saved and saved.complete):
            # Writing it anew also drops a last line that was left without its end.
            result.save(folder)

    def append(self, row: int, answers: list[Answer]) -> None:
        with (self.folder / ANSWERS_FILE).open("a", encoding="utf-8") as file:
            file.write(_answers_line(row, answers))


def folder_name(name: str) -> str:
    """A model's path differs most at its end, so that is the part kept."""
    return re.sub(r"[^\w.-]+", "_", name).strip("._")[-80:] or "unnamed"


def _answers_line(row: int, answers: list[Answer]) -> str:
    return _line({"row": row, "answers": [answer.to_json() for answer in answers]})


def _line(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False) + "\n"


def _whole_lines(path: Path) -> Iterator[dict[str, Any]]:
    """A kill or a full disk can leave a last line without its end; that row counts as not answered."""
    with path.open("rb") as file:
        yield from (json.loads(line) for line in file if line.endswith(b"\n"))


def _write(path: Path, lines: Iterable[str]) -> None:
    draft = path.with_name(path.name + ".part")
    with draft.open("w", encoding="utf-8") as file:
        file.writelines(lines)
    draft.replace(path)
