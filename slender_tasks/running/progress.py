"""The progress bar. It follows the share of the work where a backend tells it, and else the rows."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

_LOOK = "{desc}: {percentage:5.1f}%|{bar}| [{elapsed}<{remaining}{postfix}]"


class Progress:
    def __init__(self, bar: tqdm, rows: int) -> None:
        self._bar, self._rows = bar, rows
        self._answered, self._hears_shares = 0, False

    def share_done(self, share: float) -> None:
        if not self._hears_shares and not self._bar.disable:
            # Encoding and the self-check lie behind, and would swell the first estimates.
            self._bar.unpause()
        self._hears_shares = True
        self._move_to(min(share, 0.999))

    def row_done(self) -> None:
        self._answered += 1
        self._bar.set_postfix_str(f"{self._answered:,} of {self._rows:,} rows", refresh=False)
        if not self._hears_shares or self._answered == self._rows:
            self._move_to(self._answered / self._rows)

    def _move_to(self, share: float) -> None:
        self._bar.update(max(0.0, share - self._bar.n))


@contextmanager
def progress_bar(rows: int, quiet: bool) -> Iterator[Progress]:
    settings = {"bar_format": _LOOK, "smoothing": 0, "miniters": 0, "mininterval": 1, "postfix": f"0 of {rows:,} rows"}
    with tqdm(desc="Answering", total=1, disable=quiet or not rows, **settings) as bar:  # type: ignore[call-overload]
        yield Progress(bar, rows)
