"""Finds saved results at any depth: those of `slender run` and `slender score`, and lm-eval's logged samples."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from slender_tasks.corpora.rows import Row, rows_digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.scoring.results import ANSWERS_FILE, HEADER_FILE, Header, Result, folder_name, reading_saved
from slender_tasks.scoring.tallies import Tally, tally

Folders = str | PathLike[str] | Iterable[str | PathLike[str]]

_LM_EVAL_RESULTS = "results_*.json"


class Member:
    """A result as one member of a run, or as all of it. `digest` is that of the rows that it really holds."""

    def __init__(self, result: Result, digest: str, path: Path) -> None:
        self.result, self.digest, self.path = result, digest, path
        self.header, self.dataset = result.header, result.header.signature.dataset
        self.rows_key = f"{digest} by {result.unit}"
        # What was saved together with it: lm-eval's log, or the system's folder unless it was moved out of that.
        home = path.resolve().parent.parent
        is_at_home = home.name.startswith(folder_name(result.header.system))
        self.is_logged = path.name != HEADER_FILE
        self.origin = path if self.is_logged else home if is_at_home else None

    @cached_property
    def tally(self) -> Tally:
        return tally(self.result)


def find_results(folders: Folders, notes: list[str]) -> list[Member]:
    """The unfinished ones too, since they show that a group was run more than once."""
    roots = [Path(folder) for folder in ([folders] if isinstance(folders, str | PathLike) else folders)]
    members = []
    digests: list[tuple[list[Row], str]] = []
    for path in _files(roots, notes):
        for result in _saved(path.parent, notes) if path.name == HEADER_FILE else _logged(path, notes):
            # Comparing rows is much quicker than hashing them, and lets all systems share one copy.
            if not (known := next((pair for pair in digests if pair[0] == result.rows), None)):
                digests.append(known := (result.rows, rows_digest(result.rows)))
            result.rows = known[0]
            members.append(Member(result, known[1], path))
    if not any(member.result.complete for member in members):
        sources = "`slender run --out`, `slender score --out` or `lm_eval --log_samples --output_path`"
        raise SlenderError(" ".join([*notes, f"There is no complete result to report. Give the folder of {sources}."]))
    return members


def _files(roots: list[Path], notes: list[str]) -> Iterable[Path]:
    found: dict[Path, Path] = {}
    for root in roots:
        if not root.exists():
            raise SlenderError(f"There is no folder {root}.")
        candidates = sorted(root.rglob("result*.json")) if root.is_dir() else [root]
        files = [path for path in candidates if path.name == HEADER_FILE or path.match(_LM_EVAL_RESULTS)]
        if not files:
            notes.append(f"{root} holds no result.")
        for path in files:
            found.setdefault(path.resolve(), path)
    return found.values()


def _saved(folder: Path, notes: list[str]) -> Iterator[Result]:
    if not (folder / ANSWERS_FILE).exists():
        notes.append(f"Left out {folder}: it has no {ANSWERS_FILE}.")
        return
    if not (result := Result.load(folder)).complete:
        notes.append(f"Left out {folder}: only {result.answered:,} of its {len(result.rows):,} rows are answered.")
    yield result


def _logged(path: Path, notes: list[str]) -> Iterator[Result]:
    date = path.stem.removeprefix("results_")
    for task, header in _headers(path).items():
        samples = path.with_name(f"samples_{task}_{date}.jsonl")
        if not samples.exists():
            notes.append(f"Left out {task} in {path}: it has no samples. Run lm_eval with --log_samples.")
        elif (result := _from_samples(header, samples)).rows and result.complete:
            yield result
        else:
            notes.append(f"Left out {samples}: not all its rows are answered.")


def _headers(path: Path) -> dict[str, Header]:
    """This package's tasks in one of lm-eval's result files."""
    with reading_saved(path):
        headers = {}
        for task, config in _mapping(json.loads(path.read_bytes()), "configs").items():
            header = _mapping(config, "metadata").get("header")
            fields: Any = json.loads(header) if isinstance(header, str) and "label_schema" in header else header
            if _mapping(fields, "label_schema"):
                headers[task] = Header.from_json(fields, path)
        return headers


def _mapping(value: Any, key: str) -> dict[str, Any]:
    return value[key] if isinstance(value, dict) and isinstance(value.get(key), dict) else {}


def _from_samples(header: Header, path: Path) -> Result:
    """lm-eval logs each row once for each filter, and in no set order."""
    found: dict[int, tuple[Row, list[Answer]]] = {}
    examples: list[Any] = []
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                doc = json.loads(line)["doc"]
                examples = doc.get("examples", examples)
                if (index := int(doc["id"])) not in found:
                    found[index] = Row.from_json(doc), [Answer.from_json(one) for one in doc["answers"]]
            except (ValueError, LookupError, TypeError) as error:
                raise SlenderError(f"{path}, line {number}: this sample is damaged: {error!r}") from error
    in_order = [found[index] for index in sorted(found)]
    return Result(
        header, [row for row, _ in in_order], [answers for _, answers in in_order], map(Row.from_json, examples)
    )
