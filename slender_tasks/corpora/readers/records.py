"""Records to rows, whether they come from JSON or from a Hugging Face dataset.

A record lists its entities, under this package's keys or doccano's or Prodigy's, or has tokens with tags.
"""

from collections.abc import Iterable
from typing import Any

from slender_tasks.corpora.readers import tagging
from slender_tasks.corpora.readers.entities import with_entities
from slender_tasks.corpora.readers.json_entities import first_of, listed_entities, token_tags
from slender_tasks.corpora.readers.source import DOCUMENT_NAMES, Source, column_index, fold, shown
from slender_tasks.corpora.readers.tagging import TokenTags
from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.tags import layered_chunks, to_entities

_TEXT_KEYS = ("text", "sentence", "data")
_TOKEN_KEYS = ("tokens", "words")
_LABEL_KEYS = ("entities", "ner_tags", "spans", "ents", "labels", "label", "tags", "ner", "annotations")
_OWN_TAG_KEYS = ("tags", "label", "ner", "tag")
_PRODIGY_VERDICTS = ("accept", "reject", "ignore")


def rows_of_records(records: Iterable[tuple[int, Any]], source: Source) -> list[Row]:
    reader = _Reader(source)
    for line, record in records:
        reader.read(record, line)
    return reader.finish()


class _Reader:
    """Tags wait for the last record, since only the whole file shows whether they are meant to have prefixes."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.rows: list[Row] = []
        self.tags_by_row: dict[int, list[TokenTags]] = {}
        self.cell_lines: dict[TokenTags, int] = {}
        self.chosen = [fold(name) for name in source.column_names if column_index(name) is None]

    def read(self, record: Any, line: int) -> None:
        source, fields = self.source, self._fields(record, line)
        verdict = fields.pop("answer") if fields.get("answer") in _PRODIGY_VERDICTS and "text" in fields else None
        if verdict not in (None, "accept") and not source.predicted:
            source.tally(line, "rows left out because Prodigy marks them as rejected or ignored")
            return
        row, labels = self._unlabelled_row(fields, line), first_of(fields, _LABEL_KEYS)
        if source.predicted and isinstance(fields.get("answer"), str):
            if labels is not None:
                raise source.both_kinds_of_prediction(line)
            source.answers[len(self.rows)] = fields["answer"]
        elif (tags := _tags(fields, labels, row)) is not None:
            self.tags_by_row[len(self.rows)] = self._cells(tags, row, line)
        elif verdict or "_input_hash" in fields or any(key in fields for key in _LABEL_KEYS):
            row = with_entities(row, listed_entities(labels, source, line), source, line)
        else:
            wanted = "`entities`, `tags` or a string as `answer`" if source.predicted else "`entities` or `tags`"
            raise source.error(line, f"this row has no {wanted}; its keys are {shown(list(fields))}. See --columns.")
        self.rows.append(row)
        source.lines.append(line)

    def finish(self) -> list[Row]:
        source = self.source
        separated = {written: tagging.separate(written) for written in self.cell_lines}
        bare = tagging.lacks_prefixes(separated.values())
        cleaned = {
            written: tagging.clean(separated[written], source, line, bare=bare)
            for written, line in self.cell_lines.items()
        }
        may_lose = any(map(tagging.repeats_a_name, cleaned.values()))
        for index, written_cells in self.tags_by_row.items():
            row, cells = self.rows[index], [cleaned[written] for written in written_cells]
            if any(cells):
                entities = to_entities(row.text, row.token_spans(), layered_chunks(cells), source.schema)
                self.rows[index] = row._replace(entities=tuple(entities))
                if may_lose:
                    tagging.tally_lost(cells, [source.lines[index]] * len(cells), source)
        source.has_tags = bool(self.tags_by_row)
        return self.rows

    def _fields(self, record: Any, line: int) -> dict[str, Any]:
        """The record under folded keys, with those that --columns chose renamed to the usual ones."""
        match record:
            case [str(text), dict(annotations)]:  # spaCy's training pairs
                record = {"text": text, **annotations}
        if not isinstance(record, dict):
            raise self.source.error(line, f"a row must be an object with `text` and `entities`, not {shown(record)}.")
        fields = {fold(key): value for key, value in record.items()}
        if len(fields) < len(record):
            raise self.source.error(line, f"two of the keys {shown(list(record))} differ only in case or spacing.")
        if len(self.chosen) < 2:
            return fields
        text, labels = self.chosen[:2]
        if labels in fields and (text in fields or self.source.predicted):
            renamed = {key: value for key, value in fields.items() if key not in (*_LABEL_KEYS, "answer")}
            renamed["answer" if labels == "answer" else "entities"] = fields[labels]
            if text in fields:
                renamed["tokens" if isinstance(fields[text], list) else "text"] = fields[text]
            return renamed
        if not self.source.predicted:
            raise self.source.error(line, f"--columns names a key that is not among {shown(list(record))}.")
        self.source.remark_unused_columns()
        return fields

    def _unlabelled_row(self, fields: dict[str, Any], line: int) -> Row:
        source = self.source
        text, tokens = first_of(fields, _TEXT_KEYS), self._tokens(first_of(fields, _TOKEN_KEYS), line)
        if text is None and tokens is None:
            if source.predicted:
                return source.next_gold_row(line)
            raise source.error(line, f"this row has no `text` or `tokens`, only {shown(list(fields))}. See --columns.")
        if not isinstance(text, str | None):
            raise source.error(line, f"the text must be a string, not {shown(text)}.")
        row = Row(" ".join(tokens or ()) if text is None else text, (), tokens, self._document(fields, line))
        source.check_length(line, len(row.text))
        if text is not None and tokens and text != " ".join(tokens):
            try:
                row.token_spans()
            except ValueError:
                raise source.error(line, "the tokens do not all stand in the text, in order.") from None
        return row

    def _tokens(self, tokens: Any, line: int) -> tuple[str, ...] | None:
        if not isinstance(tokens, list):
            return None  # beside a model's answer, `tokens` may be a count
        words = tuple(first_of(token, ("text", "token")) if isinstance(token, dict) else token for token in tokens)
        for word in words:
            if not isinstance(word, str) or not word:
                raise self.source.error(line, f"a token must be a string that is not empty, not {shown(word)}.")
        return words

    def _document(self, fields: dict[str, Any], line: int) -> str | None:
        key = self.source.document
        if key is None:
            document = first_of(fields, DOCUMENT_NAMES)
        else:
            meta = fields.get("meta")  # where Prodigy keeps what it was given
            document = fields.get(fold(key), meta.get(key) if isinstance(meta, dict) else None)
            if document in (None, ""):
                raise self.source.error(line, f"this row has no {shown(key)} for --document.")
        if isinstance(document, dict | list):
            raise self.source.error(line, f"a document's id must be a string or a number, not {shown(document)}.")
        return None if document in (None, "") else str(document)

    def _cells(self, tags: list[Any], row: Row, line: int) -> list[TokenTags]:
        if row.tokens is None:
            raise self.source.error(line, f"{shown(tags)} are no entities, and there are no `tokens` for them to tag.")
        if len(tags) != len(row.tokens):
            raise self.source.error(line, f"this row has {len(row.tokens)} tokens and {len(tags)} tags.")
        cells = [(tag,) if isinstance(tag, str) else tuple(token_tags(tag, self.source, line)) for tag in tags]
        shared: dict[TokenTags, TokenTags] = {}
        for cell in dict.fromkeys(cells):
            shared[cell] = cell
            self.cell_lines.setdefault(cell, line)
        return [shared[cell] for cell in cells]


def _tags(fields: dict[str, Any], labels: Any, row: Row) -> list[Any] | None:
    """What each token is tagged with, or None where the record lists its entities instead."""
    match labels:
        case None if row.tokens and isinstance(tokens := first_of(fields, _TOKEN_KEYS), list):
            own = [first_of(token, _OWN_TAG_KEYS) if isinstance(token, dict) else None for token in tokens]
            return own if any(tags is not None for tags in own) else None
        case [str() | int(), *_]:
            return list(labels)
        case [list(first), *_] if all(isinstance(tag, str) and tagging.is_tag(tag) for tag in first):
            return list(labels)
        case [] if row.tokens and labels is first_of(fields, ("ner_tags", "tags")):
            return []
    return None
