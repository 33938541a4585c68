"""Records to rows, whether they come from JSON, a table or a Hugging Face dataset.

A record lists its entities, or has tokens with tags, or has what a model wrote.
"""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

from slender_tasks.corpora.readers import dialects, tagging
from slender_tasks.corpora.readers.json_entities import first_of, listed_entities, token_tags
from slender_tasks.corpora.readers.samples import Sample, gather
from slender_tasks.corpora.readers.source import DOCUMENT_NAMES, Contents, Source, column_index, fold, shown
from slender_tasks.corpora.rows import Row, are_characters
from slender_tasks.errors import SlenderError

Fields = dict[str, Any]

_TEXT_KEYS = ("text", "sentence", "data")
_TOKEN_KEYS = ("tokens", "words")
LABEL_KEYS = ("entities", "ner_tags", "spans", "ents", "labels", "label", "tags", "ner", "annotations")
_OWN_TAG_KEYS = ("tags", "label", "ner", "tag")


def read_records(records: Iterable[tuple[int, Any]], source: Source) -> Contents:
    return gather(_samples(records, source), source)


def _samples(records: Iterable[tuple[int, Any]], source: Source) -> Iterator[Sample]:
    chosen = [fold(name) for name in source.column_names if column_index(name) is None]
    for index, (line, record) in enumerate(records):
        if (fields := dialects.plain(_folded(record, source, line), source, line)) is None:
            continue
        fields = _renamed(fields, *chosen[:2], source=source, line=line) if len(chosen) > 1 else fields
        row, labels = _row(fields, source, line) or source.gold_row(index, line), first_of(fields, LABEL_KEYS)
        if source.predicted and isinstance(fields.get("answer"), str):
            if labels is not None:
                raise source.both_kinds_of_prediction(
                    line, next(key for key in LABEL_KEYS if fields.get(key) is labels)
                )
            yield Sample(line, row, answer=fields["answer"])
        elif (tags := _tags(fields, labels, row)) is not None:
            yield _tagged(row, tags, source, line)
        elif any(key in fields for key in LABEL_KEYS):
            yield Sample(line, row, listed_entities(labels, source, line))
        else:
            wanted = "`entities`, `tags` or a string as `answer`" if source.predicted else "`entities` or `tags`"
            raise _lacking(wanted, fields, source, line)


def _folded(record: Any, source: Source, line: int) -> Fields:
    match record:
        case [str(text), dict(annotations)]:  # spaCy's training pairs
            record = {"text": text, **annotations}
    if not isinstance(record, dict):
        raise source.error(line, f"a row must be an object with `text` and `entities`, not {shown(record)}.")
    fields = {fold(key): value for key, value in record.items()}
    if len(fields) < len(record):
        raise source.error(line, f"two of the keys {shown(list(record))} differ only in case or spacing.")
    return fields


def _renamed(fields: Fields, text: str, labels: str, *, source: Source, line: int) -> Fields:
    """With the keys that --columns chose under their usual names."""
    if labels in fields and (text in fields or source.predicted):
        renamed = {key: value for key, value in fields.items() if key not in (*LABEL_KEYS, "answer")}
        renamed["answer" if labels == "answer" else "entities"] = fields[labels]
        if text in fields:
            renamed["tokens" if isinstance(fields[text], list) else "text"] = fields[text]
        return renamed
    if not source.predicted:
        raise source.needs_option(line, f"--columns names a key that is not among {shown(list(fields))}.")
    source.remark_unused_columns()
    return fields


def _lacking(wanted: str, fields: Fields, source: Source, line: int) -> SlenderError:
    """The text is likely the longest string or the first list of strings, and the labels the last list."""
    strings = sorted((key for key in fields if isinstance(fields[key], str)), key=lambda key: -len(fields[key]))
    lists = [key for key in fields if isinstance(fields[key], list)]
    texts = [key for key in (*_TOKEN_KEYS, *_TEXT_KEYS) if key in fields] or lists[:-1] or strings
    labels = [key for key in (*LABEL_KEYS, *lists[::-1]) if key in fields and key not in texts[:1]]
    advice = f" If those are meant, add --columns {texts[0]},{labels[0]}." if texts and labels else ""
    return source.needs_option(line, f"this row has no {wanted}; its keys are {shown(list(fields))}.{advice}")


def _row(fields: Fields, source: Source, line: int) -> Row | None:
    """None for a prediction that leaves its text out."""
    text, tokens = first_of(fields, _TEXT_KEYS), _tokens(first_of(fields, _TOKEN_KEYS), source, line)
    if text is None and tokens is None:
        if source.predicted:
            return None
        raise _lacking("`text` or `tokens`", fields, source, line)
    if not isinstance(text, str | None):
        raise source.error(line, f"the text must be a string, not {shown(text)}.")
    labels = first_of(fields, LABEL_KEYS)
    is_tagged = isinstance(labels, list) and isinstance(next(iter(labels), None), str | int)
    joined = ("" if is_tagged and are_characters(tokens or ()) else " ").join(tokens or ())
    row = Row(joined if text is None else text, (), tokens, _document(fields, source, line))
    if tokens and row.text != joined:
        try:
            row.token_spans()
        except ValueError:
            raise source.error(line, "the tokens do not all stand in the text, in order.") from None
        if is_tagged and len("".join(row.text.split())) > len("".join(joined.split())):
            source.tally(line, "texts that hold more than their tokens, such as the labels, and are read by the tokens")
            return row._replace(text=joined)
    return row


def _tokens(tokens: Any, source: Source, line: int) -> tuple[str, ...] | None:
    if not isinstance(tokens, list):
        return None  # beside a model's answer, `tokens` may be a count
    words = [first_of(token, ("text", "token", "orth")) if isinstance(token, dict) else token for token in tokens]
    if words and all(isinstance(token, dict) and "start" in token for token in tokens) and not any(words):
        return None  # spaCy's `Doc.to_json` gives only their offsets
    for word in words:
        if not isinstance(word, str) or not word:
            raise source.error(line, f"a token must be a string that is not empty, not {shown(word)}.")
    return tuple(map(sys.intern, map(str, words)))


def _document(fields: Fields, source: Source, line: int) -> str | None:
    if (key := source.document) is None:
        document = first_of(fields, DOCUMENT_NAMES)
    else:
        meta = fields.get("meta")  # where Prodigy keeps what it was given
        document = fields.get(fold(key), meta.get(key) if isinstance(meta, dict) else None)
        if document in (None, ""):
            raise source.error(line, f"this row has no {shown(key)} for --document.")
    if isinstance(document, dict | list):
        raise source.error(line, f"a document's id must be a string or a number, not {shown(document)}.")
    return None if document in (None, "") else sys.intern(str(document))


def _tags(fields: Fields, labels: Any, row: Row) -> list[Any] | None:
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
        case str() if "|" not in labels and labels.strip() and all(map(tagging.is_tag, labels.split())):
            return list(labels.split())
    return None


def _tagged(row: Row, tags: list[Any], source: Source, line: int) -> Sample:
    """Without tokens, the tags are those of the text's words."""
    tokens = tuple(row.text.split()) if row.tokens is None else row.tokens
    if len(tags) != len(tokens):
        raise source.error(line, f"this row has {len(tokens)} tokens and {len(tags)} tags.")
    if row.tokens is None and not any(isinstance(tag, str) and tagging.is_tag(tag) for tag in tags):
        raise source.error(line, f"{shown(tags)} are no entities, and there are no `tokens` for them to tag.")
    cells = [(tag,) if isinstance(tag, str) else tuple(token_tags(tag, source, line)) for tag in tags]
    return Sample(line, row._replace(tokens=tokens), tags=cells)
