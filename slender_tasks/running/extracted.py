"""What `slender extract` says of a document, and the file that keeps it, so that no answer is paid for twice."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypedDict

from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.readers.documents import Document
from slender_tasks.corpora.rows import Entity, Row, entities_to_json
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError
from slender_tasks.formats import conll
from slender_tasks.formats.reading import read_answers
from slender_tasks.running.runner import Job
from slender_tasks.running.setups import Setup
from slender_tasks.scoring.matching import Unit


class Found(TypedDict, total=False):
    """One document. It has an `error`, or else the keys from `text` on."""

    line: int
    id: Any
    document: Any
    conll: str
    error: str
    text: str
    entities: list[dict[str, Any]]
    not_in_text: list[dict[str, Any]]
    well_formed: bool
    cut_off: bool | None


def describe(document: Document, job: Job, unit: Unit, as_conll: bool) -> Found:
    row, schema = document.row, job.setup.prompter.schema
    if reason := next((answer.text for answer in job.answers if answer.refused), None):
        return describe_fault(document, f"the service refused it: {reason}", schema, as_conll)
    reading = read_answers(row, job.answers, schema, job.setup.settings.format, "lenient")
    placed = _placed(row, reading.entities, schema, sets=unit == "set")
    return _named(document, placed, schema, as_conll) | {
        "text": row.text,
        "entities": entities_to_json(entity for entity in placed if entity.start is not None),
        "not_in_text": entities_to_json(entity for entity in placed if entity.start is None),
        "well_formed": reading.well_formed,
        "cut_off": reading.cut_off,
    }


def describe_fault(document: Document, error: str, schema: Schema, as_conll: bool) -> Found:
    """In CoNLL its tokens are all outside any entity, so that the sentences still line up."""
    return _named(document, [], schema, as_conll) | {"error": error}


def as_line(found: Found) -> bytes:
    return (json.dumps(found, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


class Output:
    """Each document is a line of JSON as soon as it is done, and they are put in order at the end.

    For CoNLL those lines are in a second file, with `.jsonl` after the name.
    """

    def __init__(self, path: Path, setup: Setup, as_conll: bool, source: object) -> None:
        self._path, self._as_conll, self._key = path, as_conll, setup.key
        self._journal = path.with_name(f"{path.name}.jsonl") if as_conll else path
        if isinstance(source, str | Path) and path.exists() and Path(source).exists() and path.samefile(source):
            raise SlenderError(f"{path} is the input. Give --out another file.")
        if as_conll and path.exists() and path.stat().st_size and not self._journal.exists():
            raise SlenderError(f"{path} is there already, and is no unfinished output. Move it, or give another --out.")
        self._places: dict[int, int] = {}
        self._end = 0
        if self._journal.exists():
            self._find_saved()

    def __enter__(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._opened = ExitStack()
        self._lines = self._opened.enter_context(self._journal.open("a+b"))
        self._lines.truncate(self._end)  # A kill may have left a line without its end.
        self._sentences = self._opened.enter_context(self._path.open("wb")) if self._as_conll else None

    def __exit__(self, *_: object) -> None:
        draft = self._journal.with_name(f"{self._journal.name}.part")
        with self._opened:
            if list(self._places) == sorted(self._places):
                return
            with draft.open("wb") as file:
                file.writelines(self._line_at(self._places[line]) for line in sorted(self._places))
        draft.replace(self._journal)

    def saved(self, document: Document) -> Found | None:
        if document.line not in self._places:
            return None
        found = json.loads(self._line_at(self._places[document.line]))
        if found["text"] != document.row.text:
            raise SlenderError(f"{self._journal} has another text for line {document.line}. Give another --out.")
        del found["setup"]
        return found

    def save(self, found: Found) -> None:
        if "error" not in found:
            self._places[found["line"]] = self._end
            self._end += self._lines.write(as_line({**found, "setup": self._key}))  # type: ignore[typeddict-unknown-key]
            self._lines.flush()

    def write(self, found: Found) -> None:
        """Take the next document in order."""
        if self._sentences:
            self._sentences.write(found["conll"].encode(errors="backslashreplace"))
            self._sentences.flush()

    def _line_at(self, place: int) -> bytes:
        self._lines.seek(place)
        return self._lines.readline()

    def _find_saved(self) -> None:
        with self._journal.open("rb") as file:
            for line in file:
                if not line.endswith(b"\n") and line.startswith(b'{"line"'[: len(line)]):
                    return
                try:
                    fields = json.loads(line)
                    is_ours, self._places[fields["line"]] = fields["setup"] == self._key, self._end
                except ValueError, LookupError, TypeError:
                    is_ours = False
                if not is_ours:
                    raise SlenderError(
                        f"{self._journal} was not written with this set-up. Move it, or give another --out."
                    )
                self._end += len(line)


def _named(document: Document, entities: list[Entity], schema: Schema, as_conll: bool) -> Found:
    found: Any = {"line": document.line, **document.labels}
    if as_conll:
        found["conll"] = conll.sentence(conll.tagged(document.row, entities, schema)[0], schema)
    return found


def _placed(row: Row, entities: tuple[Entity, ...], schema: Schema, sets: bool) -> list[Entity]:
    """As the scorer places them. In sets, a name that a longer one covers counts too, as does a second type.

    With no gold to go by, a name in a script without capitals may be a part of a word, as in Korean or Arabic.
    """
    inside = schema.subwords or any(name.isalpha() and name.lower() == name.upper() for name, *_ in entities)
    placed = locate(row, entities, nested=schema.nested, inside_words=inside)
    if sets:
        kept = {entity[:2] for entity in placed}
        others = (entity for entity in entities if entity[:2] not in kept)
        placed += (other for entity in others for other in locate(row, [entity], nested=True, inside_words=inside))
    return sorted(dict.fromkeys(placed), key=lambda entity: (entity.start or 0, -(entity.end or 0)))
