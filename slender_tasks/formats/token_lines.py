"""Lines of `token,tags`: giving each token its labels, finding each line's token in the input, and reading its tags."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise

import regex
from rapidfuzz.distance import LCSseq

from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.rows import Row, Span
from slender_tasks.corpora.schema import Schema
from slender_tasks.formats.base import NameCollector

# A model that has gone round the input this often has nothing more to say, and aligning it would be slow.
_MOST_LINES_A_TOKEN = 8
_IGNORED = regex.compile(r"[\p{M}\p{Cf}\s\N{ARABIC TATWEEL}]")
_VARIANTS = str.maketrans("‘’“”«»،؛؟–—ىیکة", '\'\'"""",;?--ييكه')
_TAGS_START = re.compile(r"(?<=.),(?=\s{0,9}(?:O\b|[BI]-))", re.IGNORECASE)
_TAG_GAP = re.compile(r"(?<=\S)\s+(?=[BI]-|O\b)", re.IGNORECASE)
_OTHER_SEPARATOR = regex.compile(
    r"(.{1,200}?) ?[\p{Term}\t| ] ?((?:O|[BI]-[\w.-]+)(?:[\p{Term}\s]+[BI]-[\w.-]+)*\p{Term}?)"
)
_OTHER_COMMA = regex.compile(r"(?!\.)\p{Term}|\t")


def token_labels(row: Row, schema: Schema) -> dict[Span, list[tuple[str, str]]]:
    """Each line's prefixes and labels, outer first. Only with `subwords` can a name be a part of a token."""
    located = locate(row, row.entities, nested=schema.nested, inside_words=schema.subwords)
    placed = [(start, end, label) for _, label, start, end in located if start is not None and end is not None]
    spans = row.token_spans()
    if schema.subwords:
        edges = sorted({*chain(*spans), *(edge for start, end, _ in placed for edge in (start, end))})
        spans = [(start, end) for start, end in pairwise(edges) if row.text[start:end].strip()]
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    labels: list[list[tuple[str, str]]] = [[] for _ in spans]
    for start, end, label in sorted(placed, key=lambda entity: (entity[0], -entity[1])):
        first, last = bisect_left(starts, start), bisect_left(ends, end)
        on_tokens = starts[first : first + 1] == [start] and ends[last : last + 1] == [end]
        if on_tokens and (schema.nested or not labels[first] or label in schema.parents):
            for index in range(first, last + 1):
                labels[index].append(("B-" if index == first else "I-", label))
    return dict(zip(spans, labels, strict=True))


def with_commas(line: str) -> str | None:
    """A line that has another script's comma, a tab or the like before its tags, as it should have been."""
    parts = None if _TAGS_START.search(line, 0, 400) else _OTHER_SEPARATOR.fullmatch(line)
    return f"{parts[1]},{_OTHER_COMMA.sub(',', parts[2])}" if parts else None


def split_line(line: str, tokens: set[str]) -> tuple[str, str] | None:
    """A line's token and what follows it. Tokens are not quoted, and may be or hold a comma."""
    commas = [comma.start() for comma in _TAGS_START.finditer(line, 0, 400)] or [line.rfind(",")]
    comma = next((comma for comma in reversed(commas) if line[:comma] in tokens), commas[0])
    return (line[:comma], line[comma + 1 :]) if 0 < comma < len(line) - 1 else None


def align(given: Sequence[str], wanted: Sequence[str]) -> dict[int, int]:
    """For each wanted token that has a line, that line's index: through drops, additions, repeats and variants."""
    if list(given[: len(wanted)]) == list(wanted):
        return {index: index for index in range(len(wanted))}
    letters = {key: chr(number) for number, key in enumerate(dict.fromkeys(map(_key, wanted)))}
    tokens = "".join(letters[_key(token)] for token in wanted)
    usable = [index for index, token in enumerate(given) if _key(token) in letters][: _MOST_LINES_A_TOKEN * len(wanted)]
    lines = "".join(letters[_key(given[index])] for index in usable)
    # The longest common subsequence that takes each line as early as it can, so a first try wins over its repeats.
    places: dict[int, int] = {}
    line, token, matches = 0, 0, LCSseq.similarity(lines, tokens)
    while len(places) < matches:
        if lines[line] == tokens[token]:
            places[token] = usable[line]
            line, token = line + 1, token + 1
        elif LCSseq.similarity(lines[line + 1 :], tokens[token:]) == matches - len(places):
            line += 1
        else:
            token += 1
    return places


@lru_cache(maxsize=1 << 16)
def _key(token: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", token)).translate(_VARIANTS).casefold()


def read_tags(written: str, columns: int, collector: NameCollector, lenient: bool) -> tuple[list[str], bool]:
    """The tags after a token, and whether they are well formed. A joint subtype is rebuilt from its pair of types."""
    schema = collector.schema
    cells = [[tag for tag in _TAG_GAP.split(cell.strip()) if tag] for cell in written.partition("|")[0].split(",")]
    if columns == 1 and cells[1:] == [[]]:
        cells.pop()
    shaped = "|" not in written and len(cells) == columns and _is_shaped(cells, schema)
    if not shaped and not lenient:
        return [], False

    unknown_before = len(collector.unknown_types)
    tags = [tag for cell in cells for written_tag in cell if (tag := _known(written_tag, collector, lenient))]
    types = [tag for tag in tags if tag[2:] in schema.types]
    subtypes = [tag for tag in tags if tag[2:] in schema.parents]
    joint = None if schema.nested else _joint_of(types[:2], schema)
    if not schema.nested:
        types = types[: 2 if joint else 1]
    subtypes = _under(types, subtypes, collector, shaped)
    if not shaped and types:
        collector.repairs.append(_shape_name(written, cells, joint is not None))
    if joint:
        parent = next(tag for tag in types if tag[2:] == schema.parents[joint])
        types = [parent, parent[:2] + joint]
    return types + subtypes, shaped and len(collector.unknown_types) == unknown_before


def _is_shaped(cells: list[list[str]], schema: Schema) -> bool:
    types, subtypes = cells[0], cells[1] if len(cells) > 1 else []
    if types == ["O"]:
        return not subtypes
    if not types or not all(tag.startswith(("B-", "I-")) for tag in types + subtypes):
        return False
    if any(tag[2:] in schema.parents for tag in types) or any(tag[2:] in schema.types for tag in subtypes):
        return False
    return schema.nested or len(types) == 1 or _joint_of(types, schema) is not None


def _known(tag: str, collector: NameCollector, lenient: bool) -> str | None:
    """The tag as the schema spells it. None for `O`, and for an unknown tag, which is counted."""
    schema = collector.schema
    if tag.upper() == "O":
        return None
    prefix, name = tag[:2].upper(), tag[2:]
    known = name in schema.types or name in schema.parents or name in schema.residual_types
    if not known and lenient and (respelled := schema.respell(name)):
        collector.repairs.append("type spelling")
        name, known = respelled, True
    if known and prefix in ("B-", "I-"):
        return prefix + name
    collector.unknown_types.append(name if prefix in ("B-", "I-") else tag)
    return None


def _joint_of(types: list[str], schema: Schema) -> str | None:
    names = sorted(tag[2:] for tag in types)
    return next((joint for joint, pair in schema.joints.items() if sorted(pair) == names), None)


def _under(types: list[str], subtypes: list[str], collector: NameCollector, count_strays: bool) -> list[str]:
    """The subtypes that have a parent on the line: on flat data, only the first and likeliest of each parent."""
    schema = collector.schema
    parents = {tag[2:] for tag in types}
    parents |= {schema.joints[tag[2:]][1] for tag in subtypes if tag[2:] in schema.joints}
    kept: dict[str, str] = {}
    for tag in subtypes:
        name = tag[2:]
        if schema.parents[name] in parents:
            kept.setdefault(name if schema.nested or name in schema.joints else schema.parents[name], tag)
        elif count_strays:
            collector.unknown_types.append(name)
    return list(kept.values())


def _shape_name(written: str, cells: list[list[str]], paired: bool) -> str:
    """The first six are the shapes that Hamdan and others (2024) mend."""
    if "|" in written:
        return "alternatives after a bar"
    shapes = {
        (3, True): "three columns with a pair",
        (3, False): "three columns",
        (4, True): "four columns with a pair",
        (2, True): "a pair with one comma",
        (1, True): "a pair with no comma",
    }
    return shapes.get((len(cells), paired), "other columns")
