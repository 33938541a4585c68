"""JSON and JSON Lines: the records in a file, each with the line where it starts."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from slender_tasks.corpora.readers.file import File
from slender_tasks.corpora.readers.records import read_records
from slender_tasks.corpora.readers.source import Contents, Source, shown

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_START = re.compile(r"""\s*(\[\s*)?(\{\s*["'}]|\[\s*"[^"]*"\s*,\s*\{)|\s*\[\s*\]\s*\Z""")
_ARRAY_OF_RECORDS = re.compile(r"\[(?=\s*[{\[\]])")
_BETWEEN_RECORDS = re.compile(r"(?:[\s,]+|(?:#|//).*)*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_WRAPPER_KEYS = ("data", "rows", "examples", "records", "items", "sentences", "documents", "predictions")


def fits(file: File, source: Source) -> bool:
    return file.suffix in JSON_SUFFIXES or bool(_START.match(file.text))


def read(file: File, source: Source) -> Contents:
    """Records may stand one to a line, spread over lines, in one array, or in an array under a key such as `data`."""
    text = file.text
    if _ARRAY_OF_RECORDS.match(text, _skip(text, 0)) and "\n" not in text.strip():
        source = replace(source, unit="row")
    values = _values(text, source)
    first = list(islice(values, 1))
    if first and _wrapped(first[0][1]) is not None:
        records = (record for _, value in chain(first, values) for record in _records_in(value))
        # Some tools leave a null for each text that was skipped.
        return read_records(
            (pair for pair in enumerate(records, 1) if pair[1] is not None), replace(source, unit="row")
        )
    return read_records(chain(first, values), source)


def _records_in(value: Any) -> list[Any]:
    return [value] if (records := _wrapped(value)) is None else records


def _wrapped(value: Any) -> list[Any] | None:
    if not isinstance(value, dict) or {"text", "tokens"} & value.keys() or isinstance(value.get("data"), dict | str):
        return None
    lists = [value[key] for key in _WRAPPER_KEYS if isinstance(value.get(key), list)]
    pairs = value.get("annotations")
    is_spacys = isinstance(pairs, list) and any(
        isinstance(pair, list) and len(pair) == 2 and isinstance(pair[1], dict) for pair in pairs
    )
    return pairs if is_spacys else lists[0] if len(lists) == 1 else None


def _values(text: str, source: Source) -> Iterator[tuple[int, Any]]:
    array = _ARRAY_OF_RECORDS.match(text, _skip(text, 0))
    position, line, counted = array.end() if array else 0, 1, 0
    decode = json.JSONDecoder(object_pairs_hook=_without_repeats).raw_decode
    number = 0
    while (position := _skip(text, position)) < len(text):
        if array and text[position] == "]":
            position, array = position + 1, None
            continue
        line, counted, number = line + text.count("\n", counted, position), position, number + 1
        place = number if source.unit == "row" else line
        try:
            value, position = decode(text, position)
            if _SURROGATE.search(text, counted, position):
                json.dumps(value, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            # In JSON Lines, a line that stops short is only noticed on the next.
            spread = text.startswith("\n", counted + 1)
            place = error.lineno if spread else place
            raise source.error(place, f"this is not valid JSON: {error.msg.removesuffix(' at')}.") from None
        except RecursionError:
            raise source.error(place, "the JSON is nested too deeply.") from None
        except UnicodeError:
            raise source.error(place, r"a \u escape holds half of a character, such as a cut emoji.") from None
        except ValueError as error:
            raise source.error(place, f"{error}.") from None
        yield place, value
    if array:
        raise source.error(None, "the JSON array never closes. Is the file cut short?")


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN_RECORDS.match(text, position)
    return gap.end() if gap else position


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` would keep the last of two equal keys, and drop the first without a word."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {shown(key)} stands twice in one object")
    return fields
