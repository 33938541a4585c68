"""The one place where bytes become text."""

import io
import json
import sys
import unicodedata
from os import PathLike
from pathlib import Path
from typing import TextIO

from slender_tasks.corpora.readers.limits import MAX_FILE_BYTES, check_size
from slender_tasks.errors import SlenderError


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """A file in UTF-8, UTF-16, UTF-32 or else `encoding`, without its byte order mark and with `\\n` for line ends."""
    data = _read_bytes(Path(path))
    try:
        text = data.decode(encoding or json.detect_encoding(data))
    except LookupError:
        raise _unknown_encoding(encoding) from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SlenderError(
            f"{path}, line {line}: this is not {encoding or error.encoding} text. "
            "Name the file's encoding, as in --encoding cp1252, or save it as UTF-8."
        ) from None
    if "\0" in text:
        raise SlenderError(f"{path} holds NUL bytes, so it is not text, or needs --encoding, such as utf-16-le.")
    # Files that were joined with `cat` have a byte order mark at each seam.
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")


def stream_text(path: str | PathLike[str], encoding: str | None = None) -> TextIO:
    """As `read_text`, for a file of any size or `-`. Bytes that are not text come through as lone surrogates."""
    data = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False) if path == "-" else io.FileIO(path))
    try:
        return io.TextIOWrapper(data, encoding or json.detect_encoding(data.peek(4)), errors="surrogateescape")
    except LookupError:
        raise _unknown_encoding(encoding) from None


def squeezed(text: str) -> str:
    """What two copies of a text share, however they were tokenised or composed."""
    return "".join(unicodedata.normalize("NFC", text).split())


def _unknown_encoding(encoding: str | None) -> SlenderError:
    return SlenderError(f"Unknown encoding {encoding!r}. Give --encoding a name such as cp1252.")


def _read_bytes(path: Path) -> bytes:
    try:
        check_size(path, path.stat().st_size)
        with path.open("rb") as file:
            # A pipe has no size until it is read.
            data = file.read() if path.is_file() else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SlenderError(f"Cannot read {path}: {error.strerror}.") from error
    check_size(path, len(data))
    return data
