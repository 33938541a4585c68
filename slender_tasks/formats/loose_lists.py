"""The names and types in a list that strays from `name | TYPE; ...`, as a careful reader takes them.

Three rules do most of it. A type ends at any script's punctuation. Without a bar, only a name from the text beside a
known type is an entity. And a type that comes first holds for the names after it, until something else is said.
"""

from collections.abc import Iterator

import regex

from slender_tasks.corpora.items import split_items
from slender_tasks.corpora.schema import Schema
from slender_tasks.formats.base import NameCollector, respell_label

Item = tuple[str, str]

_LINE_BREAK = regex.compile(r"[\r\n]+")
_LIST_MARK = regex.compile(r"^(?:[-*•+]|#{1,6}|\d{1,3}[.)])\s+")
_MARKUP = regex.compile(r"</?(?:answer|entities|entity|output|s|eos|end_of_turn)>|<[|｜][^\s<>]{1,40}[|｜]>|```")
_OTHER_BAR = regex.compile("[｜│┃¦∣ǀ]")
_DECORATION = "*`\"'“”‘’«»„「」[] \t"
# A full stop, a comma and a colon of ASCII also stand inside types and numbers, so a space must follow them.
_PUNCTUATION = r"[.,:!?](?![^\s*`\"'”’\]])|(?![.,:!?])\p{Term}|[(（)）]|\s[-–—=→]\s"
_PAUSE = regex.compile(rf"({_PUNCTUATION})")
_AFTER_TYPE = regex.compile(rf"^(?:[(（][^()（）]*[)）]|{_PUNCTUATION}|\s)+")


def loose_items(answer: str, text: str, collector: NameCollector) -> Iterator[Item]:
    """What is mended on the way is noted in the `collector`."""
    mended = _MARKUP.sub(lambda tag: tag[0] if tag[0] in text else "\n", answer)
    barred = _OTHER_BAR.sub(lambda bar: bar[0] if bar[0] in text else "|", mended)
    lines, heading, found = _LINE_BREAK.split(barred), None, False
    for fields in (list(filter(None, fields)) for line in lines for fields in split_items(line)):
        if len(fields) == 1:
            items, heading = _without_bars(fields[0], heading, text, collector.schema)
            collector.repairs += ["another separator"] * len(items)
        else:
            items, heading = list(_between_bars(fields, text, collector)), None if fields else heading
        for written, label in items:
            if (name := _bare_name(written, text)) != written:
                collector.repairs.append("marks around a name")
            found = True
            yield name, label
    collector.repairs += ["another separator"] * (found and barred != mended)
    collector.repairs += ["several lines"] * (found and len(lines) > 1)


def _between_bars(fields: list[str], text: str, collector: NameCollector) -> Iterator[Item]:
    """The names and types in one item's fields, which may be several items run together."""
    schema = collector.schema
    if len(fields) == 2 and _type_comes_first(fields[0], fields[1], text, schema):
        collector.repairs.append("type before name")
        fields = [fields[1], _LIST_MARK.sub("", fields[0])]
    name = ""
    for number, field in enumerate(fields, 1):
        label, rest = _opening_type(field, schema) if name or len(fields) > 2 else (field, "")
        is_known, is_last = bool(respell_label(label, schema)), number == len(fields)
        if not name:
            # A table's first column may hold the types.
            name = "" if is_known and not rest and field not in text and len(fields) > 2 else field
        elif is_known or len(fields) == 2 or (label not in text and (rest or is_last) and not name.isdigit()):
            yield name, label
            name = rest
            collector.repairs += ["another separator"] * bool(rest and not is_last)
        elif name.isdigit():
            name = field  # the first field numbered a table's row
        else:
            return  # two fields before a type: either could be the name


def _opening_type(field: str, schema: Schema) -> tuple[str, str]:
    """What stands where a type should, and what follows its punctuation: a remark, or the next name."""
    if respell_label(field, schema):
        return field, ""
    end = pause.start() if (pause := _PAUSE.search(field, 1)) else len(field)
    return field[:end].strip(_DECORATION + "()") or field, _AFTER_TYPE.sub("", field[end:])


def _type_comes_first(first: str, second: str, text: str, schema: Schema) -> bool:
    def is_type(field: str) -> bool:
        return bool(respell_label(_opening_type(field, schema)[0], schema))

    in_order = is_type(second) or first in text
    return not in_order and is_type(_LIST_MARK.sub("", first)) and _bare_name(second, text) in text


def _without_bars(field: str, heading: str | None, text: str, schema: Schema) -> tuple[list[Item], str | None]:
    """The items in a stretch with no bar, and the type that holds for the next."""
    parts = _PAUSE.split(_LIST_MARK.sub("", field))
    labels = {
        place: label
        for place in range(0, len(parts), 2)
        if respell_label(label := parts[place].strip(_DECORATION), schema)
    }
    if not labels:
        names = _names("".join(parts), text) if heading else []
        is_listed = bool(names or _LIST_MARK.match(field)) and not field.rstrip(_DECORATION).endswith((":", "："))
        return [(name, heading) for name in names if heading and is_listed], heading if is_listed else None
    places = list(labels)
    if places[0] == 0 and not (labels[0] in text and 2 in labels):
        stretches = zip(places, [*places[1:], len(parts) + 1], strict=True)
        after = [(name, labels[at]) for at, end in stretches for name in _names("".join(parts[at + 2 : end - 1]), text)]
        return after, labels[places[-1]]
    places = [place for place in places if place]
    before = (
        ("".join(parts[start + 2 : at - 1]), labels[at]) for start, at in zip([-2, *places], places, strict=False)
    )
    items = ((_AFTER_TYPE.sub("", name).strip(), label) for name, label in before)
    return [(name, label) for name, label in items if _stands_in(name, text)], None


def _names(stretch: str, text: str) -> list[str]:
    """One name, or a list of them. With anything else in it, it is a remark."""
    if _stands_in(whole := stretch.strip(), text) and ": " not in whole:
        return [whole]
    parts = _PAUSE.split(whole)
    if any(mark in ":：" for mark in parts[1::2]):
        return []
    listed = (
        part.strip()
        for mark, part in zip(["", *parts[1::2]], parts[::2], strict=True)
        if mark.strip() not in ("(", "（", "-", "–", "—")
    )
    return [name for name in listed if _stands_in(name, text)]


def _stands_in(written: str, text: str) -> bool:
    return any(map(str.isalnum, written)) and _bare_name(written, text) in text


def _bare_name(written: str, text: str) -> str:
    """The name without list marks, quotes or a lead-in, unless the text has them too."""
    if written in text:
        return written
    name = _LIST_MARK.sub("", written)
    if name not in text and (after_lead_in := name.rpartition(": ")[2]).strip(_DECORATION) in text:
        name = after_lead_in
    return name if name in text else name.strip(_DECORATION)
