"""One system's answers on one dataset, and the folder that keeps them.

`result.json` is the header, `rows.jsonl` the gold, `examples.jsonl` the rows that prompts show, and `answers.jsonl` a
line for each answered row, in any order. A folder needs no corpus to be scored again, or to be run again.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.prompting.settings import Settings
from slender_tasks.scoring.matching import Unit, headline_unit
from slender_tasks.scoring.migrations import from_format_1
from slender_tasks.scoring.signature import Signature

FORMAT_VERSION = 2
HEADER_FILE, ROWS_FILE, EXAMPLES_FILE, ANSWERS_FILE = "result.json", "rows.jsonl", "examples.jsonl", "answers.jsonl"


class Header(BaseModel):
    """All of a result but its rows. It holds no secret and no corpus text. docs/running.md describes the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    format_version: int = FORMAT_VERSION
    system: str
    signature: Signature
    label_schema: Schema
    unit: Unit | None = None
    settings: Settings | None = None
    prompt: dict[str, str] = {}
    priors: Mapping[str, float] = {}
    group: str | None = None
    members: tuple[str, ...] = ()
    run: str | None = None
    backend: str | None = None
    model: dict[str, Any] = {}
    loading: dict[str, Any] | None = None
    hardware: str | None = None
    versions: dict[str, str] = {}

    @classmethod
    def from_json(cls, fields: dict[str, Any], source: Path) -> Header:
        if fields["format_version"] > FORMAT_VERSION:
            raise SlenderError(f"{source} was saved by a later release of slender-tasks. Upgrade to read it.")
        return cls.model_validate(from_format_1(fields) if fields["format_version"] == 1 else fields)

    @property
    def identity(self) -> dict[str, Any]:
        """The model, less where it came from if every weight is known: on another machine it may lie elsewhere."""
        origin = ("name", "revision") if self.model.get("weights") and self.format_version > 1 else ()
        return {key: value for key, value in self.model.items() if key not in origin}

    @property
    def answers_key(self) -> str:
        """A digest of all that shapes the answers. Spellings do only where one pass follows from another."""
        signature = self.signature.model_dump(exclude={"revision", *["spellings"] * (len(self.prompt) < 2)})
        return digest([self.system, self.backend, self.identity, signature])


@dataclass
class Result:
    """`answers[i]` belongs to `rows[i]`, and is empty until all that row's answers have come.

    A loaded result reads its `examples` only when they are asked for, once.
    """

    header: Header
    rows: list[Row]
    answers: list[list[Answer]]
    examples: Iterable[Row] = ()
    folder: Path = Path()

    @property
    def answered(self) -> int:
        return sum(map(bool, self.answers))

    @property
    def complete(self) -> bool:
        return all(self.answers)

    @cached_property
    def unit(self) -> Unit:
        return self.header.unit or headline_unit(self.rows)

    def save(self, folder: Path) -> None:
        """The header is written last, so a folder that has one is whole."""
        folder.mkdir(parents=True, exist_ok=True)
        _write(folder / ROWS_FILE, (_line(row.to_json()) for row in self.rows))
        if examples := list(self.examples):
            _write(folder / EXAMPLES_FILE, (_line(row.to_json()) for row in examples))
        _write(folder / ANSWERS_FILE, (_answers_line(*row) for row in enumerate(self.answers) if row[1]))
        _write(folder / HEADER_FILE, [self.header.model_dump_json(indent=2), "\n"])

    def append(self, row: int, answers: list[Answer]) -> None:
        """Take a row's answers, and add them to the saved ones."""
        with (self.folder / ANSWERS_FILE).open("a", encoding="utf-8") as file:
            file.write(_answers_line(row, answers))
        self.answers[row] = answers

    @classmethod
    def load(cls, folder: Path) -> Result:
        with reading_saved(folder):
            header = Header.from_json(json.loads((folder / HEADER_FILE).read_bytes()), folder)
            rows = list(_rows(folder / ROWS_FILE))
            answers: list[list[Answer]] = [[] for _ in rows]
            for line in _whole_lines(folder / ANSWERS_FILE):
                answers[line["row"]] = [Answer.from_json(answer) for answer in line["answers"]]
        examples = _rows(folder / EXAMPLES_FILE) if (folder / EXAMPLES_FILE).exists() else ()
        return cls(header, rows, answers, examples, folder)


@contextmanager
def reading_saved(source: object) -> Iterator[None]:
    try:
        yield
    except SlenderError:
        raise
    except (OSError, LookupError, TypeError, ValueError) as error:
        raise SlenderError(f"{source} holds a damaged result: {error}") from error


def folder_name(name: str) -> str:
    """A model's path differs most at its end, so that is the part kept."""
    return re.sub(r"[^\w.-]+", "_", name).strip("._")[-80:] or "unnamed"


def _rows(path: Path) -> Iterator[Row]:
    with reading_saved(path.parent):
        yield from map(Row.from_json, _whole_lines(path))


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
