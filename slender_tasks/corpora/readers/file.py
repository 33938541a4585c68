"""What a user named, as each form's reader looks at it. Nothing is read until it is asked for, and then once."""

import re
from functools import cached_property
from pathlib import Path

from slender_tasks.corpora.readers import limits
from slender_tasks.corpora.readers.text import decode
from slender_tasks.errors import SlenderError

_CODE_FENCE = re.compile(r"\s*```\w*\n")
_OPENING_LINES, _OPENING_CHARACTERS = 100, 2**16


class File:
    """After a `#` comes the `part`, a workbook's sheet or a dataset's split, unless a file has that whole name."""

    def __init__(self, given: str | Path, encoding: str | None = None) -> None:
        name, mark, part = str(given).rpartition("#")
        self.name, self.part = (name, part) if mark and name and not Path(given).exists() else (str(given), "")
        self.path, self.encoding = Path(self.name), encoding
        self.suffix = self.path.suffix.lower()

    @cached_property
    def start(self) -> bytes:
        """The first bytes, which tell a binary form. Empty for a pipe, which can be read only once."""
        if not self.path.is_file():
            return b""
        with self.path.open("rb") as file:
            return file.read(8)

    @cached_property
    def text(self) -> str:
        """What is pasted from a chat comes in a Markdown fence. Its line stays, blank, so that line numbers hold."""
        text = decode(self.read_bytes(), self.name, self.encoding)
        if not (fence := _CODE_FENCE.match(text)) or not text.rstrip().endswith("\n```"):
            return text
        return "\n" * fence[0].count("\n") + text.rstrip()[fence.end() :].removesuffix("```")

    @cached_property
    def opening(self) -> list[str]:
        return self.text[:_OPENING_CHARACTERS].split("\n")[:_OPENING_LINES]

    def read_bytes(self) -> bytes:
        try:
            limits.check_size(self.path, self.path.stat().st_size)
            with self.path.open("rb") as file:
                # A pipe has no size until it is read.
                data = file.read() if self.path.is_file() else file.read(limits.MAX_FILE_BYTES + 1)
        except OSError as error:
            raise SlenderError(f"Cannot read {self.path}: {error.strerror}.") from error
        limits.check_size(self.path, len(data))
        return data
