"""CoNLL-U with its tags in the MISC column: bare, as in `B-LOC|SpaceAfter=No`, or under any key, as in `NE=B-LOC`."""

import re
from collections.abc import Iterator
from typing import Any

from slender_tasks.corpora.readers.file import File
from slender_tasks.corpora.readers.samples import Sample, gather
from slender_tasks.corpora.readers.source import Contents, Source, fold, shown
from slender_tasks.corpora.readers.tagging import is_tag
from slender_tasks.corpora.rows import Row

_WORD_LINE = r"\d[\d.-]*(?:\t[^\t\n]*){8}\t"
_is_word_line = re.compile(rf"{_WORD_LINE}[^\t]*").fullmatch
_TAG_IN_MISC = re.compile(rf"^{_WORD_LINE}(?:[^\t\n]*\|)?(?:([^\t\n|=]+)=)?[BISU][-_][^\s|]", re.MULTILINE)
_SENTENCE = re.compile(r"^[^\S\n]*\S.*(?:\n[^\S\n]*\S.*)*", re.MULTILINE)
_USUAL_KEYS = ("ne", "ner", "name", "entity")


def fits(file: File, source: Source) -> bool:
    first = next((line for line in file.opening if line.strip() and not line.startswith("#")), "")
    is_elsewhere = (
        len(source.column_names) > 1 and source.column_names[1].isdecimal() and source.column_names[1] != "10"
    )
    return bool(_is_word_line(first.rstrip()) and not is_elsewhere and _TAG_IN_MISC.search(file.text))


def read(file: File, source: Source) -> Contents:
    return gather(_samples(file.text, _key_of_tags(file.text, source), source), source)


def _key_of_tags(text: str, source: Source) -> str:
    """Empty where the tags are bare."""
    keys = sorted({key for line in _TAG_IN_MISC.finditer(text) for key in _keys_of_tags(text, line.start())})
    asked = [fold(name) for name in source.column_names[1:]]
    likely = [key for key in keys if fold(key) in asked] or [key for key in keys if fold(key) in _USUAL_KEYS] or keys
    if len(likely) > 1:
        message = f"MISC has tags under {shown(likely)}. Choose one, as in --columns form,{likely[-1]}."
        raise source.needs_option(None, message)
    return likely[0]


def _keys_of_tags(text: str, start: int) -> list[str]:
    end = text.find("\n", start)
    pairs = (item.rpartition("=") for item in text[start : end if end >= 0 else None].split("\t")[9].split("|"))
    return [key for key, _, value in pairs if is_tag(value)] or [""]


def _samples(text: str, key: str, source: Source) -> Iterator[Sample]:
    import conllu

    line, counted, document = 1, 0, None
    for number, block in enumerate(_SENTENCE.finditer(text), 1):
        line, counted = line + text.count("\n", counted, block.start()), block.start()
        try:
            [sentence] = conllu.parse(block[0], field_parsers=_UNPARSED)
        except conllu.exceptions.ParseException as error:
            raise source.error(line, f"this sentence is not CoNLL-U: {shown(str(error))}.") from None
        metadata = sentence.metadata
        if source.document or any(name.startswith("newdoc") for name in metadata):
            document = metadata.get(source.document or "newdoc id") or (document if source.document else str(number))
        if words := list(_words(sentence, key, source, line)):
            tokens, tags = zip(*words, strict=True)
            is_whole = "".join(metadata.get("text", "").split()) == "".join("".join(tokens).split())
            row = Row(
                metadata["text"] if is_whole and " " not in "".join(tokens) else " ".join(tokens), (), tokens, document
            )
            yield Sample(line, row, tags=[(tag,) for tag in tags])


def _words(sentence: Any, key: str, source: Source, line: int) -> Iterator[tuple[str, str]]:
    """Words that share a token, as `de` and `le` share "du", take its tag where they have none."""
    shared, until = "O", 0
    for word in sentence:
        if "misc" not in word or not word["form"]:
            raise source.error(
                line, f"the word {shown(word.get('form'))} in this sentence lacks some of the ten columns."
            )
        items = word["misc"].strip().split("|")
        own = (
            [item.partition("=")[2] for item in items if item.startswith(f"{key}=")]
            if key
            else [item for item in items if "=" not in item and item != "_"]
        )
        if isinstance(word["id"], int):
            yield word["form"], "|".join(own) or (shared if word["id"] <= until else "O")
            shared = shared.replace("B-", "I-")
        elif word["id"] and word["id"][1] == "-":
            shared, until = "|".join(own) or "O", word["id"][2]


# The library would spend most of its time on the syntax, and refuse a file for a slip in it.
_UNPARSED = dict.fromkeys(("xpos", "feats", "head", "deps", "misc"), lambda fields, column: fields[column])
