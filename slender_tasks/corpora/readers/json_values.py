"""JSON and JSON Lines: the records in a file, each with the line where it starts."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from slender_tasks.corpora.readers.source import Source, shown

looks_like_json = re.compile(r"""\s*(\[\s*)?(\{\s*["'}]|\[\s*")|\s*\[\s*\]\s*\Z""").match
_ARRAY_OF_RECORDS = re.compile(r"\[(?=\s*[{\[\]])")
_BETWEEN_RECORDS = re.compile(r"(?:[\s,]+|(?:#|//).*)*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_WRAPPER_KEYS = ("data", "rows", "examples", "records", "items", "sentences", "documents", "predictions")


def json_records(text: str, source: Source) -> Iterator[tuple[int, Any]]:
    """Records may stand one to a line, spread over lines, in one array, or in an array under a key such as `data`."""
    for line, value in _values(text, source):
        wrapped = [value[key] for key in _WRAPPER_KEYS if key in value] if isinstance(value, dict) else []
        if len(wrapped) == 1 and isinstance(wrapped[0], list) and not {"text", "tokens"} & value.keys():
            source.unit = "row"
            yield from enumerate(wrapped[0], 1)
        else:
            yield line, value


def _values(text: str, source: Source) -> Iterator[tuple[int, Any]]:
    array = _ARRAY_OF_RECORDS.match(text, _skip(text, 0))
    position, line, counted = array.end() if array else 0, 1, 0
    if array and "\n" not in text.strip():
        source.unit = "row"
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
