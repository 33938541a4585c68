"""The one place where bytes become text."""

import codecs
import io
import json
import re
import sys
import unicodedata
from os import PathLike
from typing import TextIO

from slender_tasks.corpora.readers.per_file import advice
from slender_tasks.errors import NeedsOption, SlenderError

# Files that were joined with `cat` have a byte order mark at each seam. Before a blank, one is a token of CoNLL.
_SEAM = re.compile(r"\n\ufeff(?![ \t])")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def decode(data: bytes, file: object, encoding: str | None = None) -> str:
    """Bytes in UTF-8, UTF-16, UTF-32 or else `encoding`, without a byte order mark and with `\\n` for line ends."""
    try:
        text = _as_text(io.BufferedReader(io.BytesIO(data)), encoding).read()
    except UnicodeError:
        raise cut_short(file) from None
    if encoding and _would_garble(encoding, data):
        raise NeedsOption(f"{file} is UTF-8, which {encoding} would garble. Add {advice('encoding', file, 'utf-8')}.")
    if fault := _NOT_TEXT.search(text):
        line = text.count("\n", 0, fault.start()) + 1
        raise NeedsOption(f"{file}, line {line}: {not_text(file, chr(0) in text)}.")
    return _SEAM.sub("\n", text.removeprefix("\ufeff"))


def stream_text(path: str | PathLike[str], encoding: str | None = None) -> TextIO:
    """A file of any size, or `-`. Bytes that are not text come through as lone surrogates."""
    file = io.FileIO(sys.stdin.fileno(), closefd=False) if path == "-" else io.FileIO(path)
    return _as_text(io.BufferedReader(file), encoding)


def not_text(file: object, has_nul: bool) -> str:
    cause, likely = ("holds NUL bytes", "utf-16-le") if has_nul else ("is in another encoding", "cp1252")
    return f"this {cause}. Save it as UTF-8, or name its encoding, as in {advice('encoding', file, likely)}"


def cut_short(file: object) -> SlenderError:
    return SlenderError(f"{file} has half of a character, so it is cut short or in another encoding. Save it anew.")


def squeezed(text: str) -> str:
    """What two copies of a text share, however they were tokenised or composed."""
    return "".join(unicodedata.normalize("NFC", text).split())


def _as_text(data: io.BufferedReader, encoding: str | None) -> TextIO:
    try:
        return io.TextIOWrapper(data, encoding or json.detect_encoding(data.peek(4)), errors="surrogateescape")
    except LookupError:
        raise NeedsOption(f"Unknown encoding {encoding!r}. Give --encoding a name such as cp1252.") from None


def _would_garble(encoding: str, data: bytes) -> bool:
    """A code page reads any bytes without a fault, so one that was meant for another file would give `JosÃ©`."""
    is_code_page = not codecs.lookup(encoding).name.startswith("utf")
    return is_code_page and not data.isascii() and data.decode(errors="ignore").encode() == data
