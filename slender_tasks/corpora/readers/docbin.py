"""spaCy's DocBin, the `.spacy` files that `spacy convert` writes and `spacy train` reads."""

import zlib
from dataclasses import replace
from typing import Any

from slender_tasks.corpora.readers import limits
from slender_tasks.corpora.readers.file import File
from slender_tasks.corpora.readers.listed import Listed
from slender_tasks.corpora.readers.samples import Sample, gather
from slender_tasks.corpora.readers.source import Contents, Source, shown
from slender_tasks.corpora.rows import Row

_ZLIB = b"\x78\x9c"
# Where spaCy's span categorizer keeps entities that overlap.
_SPAN_GROUP = "sc"


def fits(file: File, source: Source) -> bool:
    return file.start.startswith(_ZLIB)


def read(file: File, source: Source) -> Contents:
    try:
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab
    except ImportError:
        raise source.error(None, "reading a DocBin needs spaCy. Install the `spacy` extra.") from None
    data, source = file.read_bytes(), replace(source, unit="document")
    try:
        limits.check_size(file.path, len(zlib.decompressobj().decompress(data, limits.MAX_FILE_BYTES + 1)))
        documents = DocBin().from_bytes(data).get_docs(Vocab())
    except (zlib.error, LookupError, TypeError, ValueError) as error:
        raise source.error(None, f"this is not a DocBin that can be read: {shown(str(error))}.") from error
    return gather((_sample(number, document) for number, document in enumerate(documents, 1)), source)


def _sample(number: int, document: Any) -> Sample:
    spans = document.ents or document.spans.get(_SPAN_GROUP, ())
    row = Row(document.text.rstrip(), tokens=tuple(token.text for token in document if token.text.strip()))
    return Sample(number, row, [Listed(span.label_, span.text, (span.start_char, span.end_char)) for span in spans])
