"""brat: each document is a `.txt` file, with its entities in the `.ann` file of the same name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from slender_tasks.corpora.readers.file import File
from slender_tasks.corpora.readers.limits import check_size
from slender_tasks.corpora.readers.listed import Listed
from slender_tasks.corpora.readers.samples import Sample, gather
from slender_tasks.corpora.readers.source import Contents, Source, shown
from slender_tasks.corpora.rows import Row

_ENTITY = re.compile(r"T\S*\s+(\S+) (\d{1,9}) ((?:\d+;\d+ )*)(\d{1,9})(?:\s(.*))?")
_OTHER_ANNOTATION = re.compile(r"[REAMN*#]\S*\s.*|\s*")


def fits(file: File, source: Source) -> bool:
    if file.path.is_dir():
        return any(file.path.rglob("*.ann"))
    return file.suffix in (".ann", ".txt") and file.path.with_suffix(".ann").is_file()


def read(file: File, source: Source) -> Contents:
    """A row for each document, in the order of their names."""
    paths = sorted(file.path.rglob("[!.]*.ann")) if file.path.is_dir() else [file.path.with_suffix(".ann")]
    texts = set(file.path.rglob("[!.]*.txt")) if file.path.is_dir() else set()
    check_size(file.path, sum(path.stat().st_size for path in [*paths, *texts]))
    if unlabelled := sorted(texts - {path.with_suffix(".txt") for path in paths}):
        source.remark(
            None, f"texts left out for lack of an .ann file: {len(unlabelled):,}, such as {unlabelled[0].name}."
        )
    source = replace(source, unit="document")
    return gather((_sample(number, path, file, source) for number, path in enumerate(paths, 1)), source)


def _sample(number: int, path: Path, file: File, source: Source) -> Sample:
    text, annotations = (File(path.with_suffix(suffix), file.encoding).text for suffix in (".txt", ".ann"))
    name = path.relative_to(file.path if file.path.is_dir() else path.parent).with_suffix("").as_posix()
    own = replace(source, name=str(path), unit="line")
    return Sample(number, Row(text.rstrip(), document=name), list(_entities(annotations, text, own)))


def _entities(annotations: str, text: str, source: Source) -> Iterator[Listed]:
    for line, written in enumerate(annotations.split("\n"), 1):
        if entity := _ENTITY.fullmatch(written):
            type_, start, gaps, end, name = entity.groups()
            # brat breaks an entity at the end of a line, and that gap holds nothing else.
            if gaps and " ".join((name or "\0").split()) not in " ".join(text.split()):
                source.tally(line, "entities left out because other words stand between their parts")
            else:
                yield Listed(type_, name or None, (int(start), int(end)))
        elif not _OTHER_ANNOTATION.fullmatch(written):
            raise source.error(line, f"{shown(written)} is not an annotation, such as `T1<tab>PER 0 3<tab>Ama`.")
