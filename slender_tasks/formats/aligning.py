"""Where a stretch of a model's copy stands in the text, though the copy left things out, added some or changed them."""

from bisect import bisect_right

from rapidfuzz.distance import Levenshtein

from slender_tasks.corpora.locating import occurrences
from slender_tasks.corpora.rows import Row, Span

# A model that has gone round the text this often has nothing more to say, and aligning it would be slow.
_MOST_ROUNDS, _ROOM_FOR_REMARKS = 3, 500


class Alignment:
    def __init__(self, copy: str, text: str) -> None:
        self.copy, self.row = copy, Row(text)
        self._reach = _MOST_ROUNDS * len(text) + _ROOM_FOR_REMARKS
        self._blocks = Levenshtein.opcodes(copy[: self._reach], text).as_matching_blocks()
        self._starts = [block.a for block in self._blocks]

    def place_of(self, start: int, end: int) -> Span | None:
        """The occurrence of this name that is nearest to where the copy has it. None if the text lacks the name."""
        name = self.copy[start : min(end, start + self._reach)]
        block = self._blocks[max(0, bisect_right(self._starts, start) - 1)]
        expected = block.b + start - block.a
        if block.a <= start and end <= block.a + block.size and self._is_anchored(block.a, block.size, start, end):
            return expected, expected + len(name)
        spans = occurrences(self.row, name) or occurrences(self.row, name, inside_words=True)
        return min(spans, key=lambda span: abs(span[0] - expected), default=None)

    def _is_anchored(self, first: int, size: int, start: int, end: int) -> bool:
        """A name's letters may match by chance inside another word, but not with its neighbours too."""
        return (first < start or start == 0) and (end < first + size or end == len(self.copy))
