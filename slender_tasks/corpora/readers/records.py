"""Records to rows, whether they come from JSON or from a Hugging Face dataset.

A record lists its entities, under this package's keys or doccano's or Prodigy's, or has tokens with tags.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from slender_tasks.corpora.readers import tagging
from slender_tasks.corpora.readers.entities import Listed, checked_entities, listed_in_items
from slender_tasks.corpora.readers.limits import MAX_NESTING
from slender_tasks.corpora.readers.source import Source, column_index, fold, shown
from slender_tasks.corpora.readers.tagging import Cell
from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.tags import layered_chunks, to_entities

TEXT_KEYS = ("text", "sentence", "data")
DOCUMENT_KEYS = ("document", "document_id", "doc_id")
_TOKEN_KEYS = ("tokens", "words")
_LABEL_KEYS = ("entities", "spans", "ents", "ner_tags", "tags", "labels", "label", "ner", "annotations")
_TYPE_KEYS = ("type", "label", "entity_group", "entity_type", "tag")
_NAME_KEYS = ("text", "name", "entity", "word", "mention")
_OFFSET_KEYS = (("start", "end"), ("start_offset", "end_offset"), ("start_char", "end_char"), ("begin", "end"))
_PRODIGY_VERDICTS = ("accept", "reject", "ignore")

_fold = lru_cache(maxsize=1024)(fold)


class _Tagged(NamedTuple):
    """A row whose tags wait for the end of the file, which shows whether they have prefixes."""

    row: int
    cells: list[Cell]


def rows_of_records(records: Iterable[tuple[int, Any]], source: Source) -> list[Row]:
    reader = _Reader(source)
    for line, record in records:
        reader.read(record, line)
    return reader.finish()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.rows: list[Row] = []
        self.tagged: list[_Tagged] = []
        self.cells: dict[Cell, Cell] = {}
        self.cell_lines: list[int] = []
        names = source.column_names
        self.chosen = [] if any(column_index(name) is not None for name in names) else [fold(name) for name in names]

    def read(self, record: Any, line: int) -> None:
        source = self.source
        fields = self._fields(record, line)
        from_prodigy = fields.get("answer") in _PRODIGY_VERDICTS and "text" in fields
        if from_prodigy and fields["answer"] != "accept" and not source.predicted:
            source.tally(line, "rows left out because Prodigy marks them as rejected or ignored")
            return
        row = self._unlabelled_row(fields, line)
        labels = _first(fields, _LABEL_KEYS)
        if (cells := self._tags(fields, labels, row, line)) is not None:
            self.tagged.append(_Tagged(len(self.rows), cells))
        elif from_prodigy or "_input_hash" in fields or any(key in fields for key in _LABEL_KEYS):
            row = row._replace(entities=checked_entities(row.text, self._listed(labels, line), source, line))
        elif source.predicted and isinstance(fields.get("answer"), str):
            source.answers[len(self.rows)] = fields["answer"]
        else:
            wanted = "`entities`, `tags` or a string as `answer`" if source.predicted else "`entities` or `tags`"
            raise source.error(line, f"this row has no {wanted}; its keys are {shown(list(fields))}. See --columns.")
        self.rows.append(row)
        source.lines.append(line)

    def finish(self) -> list[Row]:
        source = self.source
        separated = [tagging.separate(cell) for cell in self.cells]
        bare = tagging.lacks_prefixes(separated)
        cleaned = {
            raw: tagging.clean(cell, source, line, bare=bare)
            for raw, cell, line in zip(self.cells, separated, self.cell_lines, strict=True)
        }
        may_lose = any(map(tagging.repeats_a_name, cleaned.values()))
        for index, raw_cells in self.tagged:
            row, cells = self.rows[index], [cleaned[cell] for cell in raw_cells]
            if any(cells):
                entities = to_entities(row.text, row.token_spans(), layered_chunks(cells), source.schema)
                self.rows[index] = row._replace(entities=tuple(entities))
                if may_lose:
                    tagging.tally_lost(cells, [source.lines[index]] * len(cells), source)
        source.has_tags = bool(self.tagged)
        return self.rows

    def _fields(self, record: Any, line: int) -> dict[str, Any]:
        match record:
            case [str(text), dict(annotations)]:  # spaCy's training pairs
                record = {"text": text, **annotations}
        if not isinstance(record, dict):
            raise self.source.error(line, f"a row must be an object with `text` and `entities`, not {shown(record)}.")
        fields = {_fold(key): value for key, value in record.items()}
        if not self.chosen:
            return fields
        text, labels = self.chosen[:2]
        if labels in fields and (text in fields or self.source.predicted):
            others = {key: value for key, value in fields.items() if key not in _LABEL_KEYS}
            text_key = "tokens" if isinstance(fields.get(text), list) else "text"
            return others | {"entities": fields[labels]} | ({text_key: fields[text]} if text in fields else {})
        if not self.source.predicted:
            raise self.source.error(line, f"--columns names a key that is not among {shown(list(record))}.")
        return fields

    def _unlabelled_row(self, fields: dict[str, Any], line: int) -> Row:
        source = self.source
        text, tokens = _first(fields, TEXT_KEYS), self._tokens(_first(fields, _TOKEN_KEYS), line)
        if text is None and tokens is None:
            if source.gold is None:
                raise source.error(
                    line, f"this row has no `text` or `tokens`, only {shown(list(fields))}. See --columns."
                )
            if len(self.rows) >= len(source.gold):
                raise source.error(line, f"the gold ends after {len(source.gold):,} rows, and this is one more.")
            return source.gold[len(self.rows)]._replace(entities=())
        if not isinstance(text, str | None):
            raise source.error(line, f"the text must be a string, not {shown(text)}.")
        row = Row(" ".join(tokens or ()) if text is None else text, (), tokens, self._document(fields, line))
        source.check_length(line, len(row.text))
        if text is not None and tokens is not None:
            try:
                row.token_spans()
            except ValueError:
                raise source.error(line, "the tokens do not all stand in the text, in order.") from None
        return row

    def _tokens(self, tokens: Any, line: int) -> tuple[str, ...] | None:
        if not isinstance(tokens, list):
            return None  # beside a model's answer, `tokens` may be a count
        words = tuple(_first(token, ("text", "token")) if isinstance(token, dict) else token for token in tokens)
        for word in words:
            if not isinstance(word, str) or not word:
                raise self.source.error(line, f"a token must be a string that is not empty, not {shown(word)}.")
        return words

    def _document(self, fields: dict[str, Any], line: int) -> str | None:
        key = self.source.document
        if key is None:
            document = _first(fields, DOCUMENT_KEYS)
        else:
            meta = fields.get("meta")  # where Prodigy keeps what it was given
            document = fields.get(fold(key), meta.get(key) if isinstance(meta, dict) else None)
            if document is None:
                raise self.source.error(line, f"this row has no {shown(key)} for --document.")
        if isinstance(document, dict | list):
            raise self.source.error(line, f"a document's id must be a string or a number, not {shown(document)}.")
        return None if document is None or document == "" else str(document)

    def _tags(self, fields: dict[str, Any], labels: Any, row: Row, line: int) -> list[Cell] | None:
        """Each token's tags, or None where the record lists its entities instead."""
        tokens = _first(fields, _TOKEN_KEYS)
        if labels is None and isinstance(tokens, list) and any(_has_own_tags(token) for token in tokens):
            labels = [
                _first(token, ("tags", "tag", "label", "ner")) if isinstance(token, dict) else None for token in tokens
            ]
        elif not (isinstance(labels, list) and labels and _are_tags(labels)):
            if labels == [] and row.tokens and _first(fields, ("ner_tags",)) == []:
                raise self.source.error(line, f"this row has {len(row.tokens)} tokens and no tags.")
            return None
        if row.tokens is None and _first(fields, TEXT_KEYS) is not None:
            raise self.source.error(
                line, f"{shown(labels)} are not entities with a name or offsets, and there are no `tokens`."
            )
        if len(labels) != (count := len(row.token_spans() if row.tokens is None else row.tokens)):
            raise self.source.error(line, f"this row has {count} tokens and {len(labels)} tags.")
        return [
            self._cell((tags,) if isinstance(tags, str) else tuple(self._tree(tags, line)), line) for tags in labels
        ]

    def _cell(self, cell: Cell, line: int) -> Cell:
        """One object for equal cells."""
        if cell not in self.cells:
            self.cells[cell] = cell
            self.cell_lines.append(line)
        return self.cells[cell]

    def _tree(self, tags: Any, line: int, depth: int = 0) -> Iterator[str]:
        """A token's tags, outer first. In Wojood's JSON each is `{"value": ..., "tags": [its subtypes]}`."""
        if depth > MAX_NESTING:
            raise self.source.error(line, f"tags are nested deeper than the limit of {MAX_NESTING}.")
        match tags:
            case str():
                yield tags
            case list():
                for tag in tags:
                    yield from self._tree(tag, line, depth + 1)
            case {"value": str(value)}:
                yield value
                yield from self._tree(tags.get("tags") or [], line, depth + 1)
            case int():
                raise self.source.error(
                    line,
                    f"the tag {tags} is a number. Write tags such as B-LOC, or give a dataset with ClassLabel tags.",
                )
            case _:
                raise self.source.error(line, f"{shown(tags)} is not a tag.")

    def _listed(self, labels: Any, line: int) -> list[Listed]:
        match labels:
            case None:
                return []
            case str():
                return listed_in_items(labels, self.source, line)
            case list():
                return [self._entity(entity, line) for entity in labels]
            case dict() if all(isinstance(names, list) for names in labels.values()):
                if any(key in labels for key in _TYPE_KEYS):  # how Arrow stores a list of objects
                    entities = [
                        dict(zip(labels, values, strict=False)) for values in zip(*labels.values(), strict=False)
                    ]
                    return self._listed(entities, line)
                return [self._entity([name, type_], line) for type_, names in labels.items() for name in names]
        raise self.source.error(line, f"the entities must be a list, not {shown(labels)}.")

    def _entity(self, entity: Any, line: int) -> Listed:
        match entity:
            case [str(name), str(type_)]:
                return Listed(type_, name)
            case [start, end, str(type_)]:
                return Listed(type_, None, (self._offset(start, line), self._offset(end, line)))
            case dict():
                fields = {_fold(key): value for key, value in entity.items()}
                label, text = _first(fields, _TYPE_KEYS), _first(fields, _NAME_KEYS)
                if isinstance(label, str) and isinstance(text, str | None):
                    for first, last in _OFFSET_KEYS:
                        if fields.get(first) is not None:
                            span = (self._offset(fields[first], line), self._offset(fields.get(last), line))
                            return Listed(label, text, span)
                    return Listed(label, text)
        raise self.source.error(line, f"{shown(entity)} is not an entity, which has strings as `type` and `text`.")

    def _offset(self, value: Any, line: int) -> int:
        if type(value) is int:
            return value
        if (isinstance(value, float) and value.is_integer()) or (
            isinstance(value, str) and value.isdecimal() and len(value) < 10
        ):
            return int(value)
        raise self.source.error(line, f"an offset must be a whole number, not {shown(value)}.")


def _first(fields: dict[str, Any], keys: Sequence[str]) -> Any:
    """The first of these keys' values that holds something, else an empty one, else None."""
    values = [fields[key] for key in keys if fields.get(key) is not None]
    return next((value for value in values if value or value == 0), values[0] if values else None)


def _has_own_tags(token: Any) -> bool:
    return isinstance(token, dict) and any(key in token for key in ("tags", "tag", "label", "ner"))


def _are_tags(labels: list[Any]) -> bool:
    first = labels[0]
    if isinstance(first, list):
        return all(isinstance(tag, str) and tagging.is_tag(tag) for tag in first)
    return isinstance(first, str | int)
