"""What the readers refuse. Below these limits their time and memory are linear."""

from pathlib import Path

from slender_tasks.errors import SlenderError

# Rows take up to 25 times their bytes while they are scored, so this fits a machine of 8 GB.
MAX_FILE_BYTES = 2**27
MAX_ROW_CHARACTERS = 1_000_000
MAX_NESTING = 32


def check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise SlenderError(f"{path} holds more than the limit of {MAX_FILE_BYTES:,} bytes. Split it into parts.")
