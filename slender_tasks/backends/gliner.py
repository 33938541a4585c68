"""GLiNER, an encoder that is asked for the dataset's types by name."""

from collections.abc import Iterator, Sequence
from typing import Any

from slender_tasks.backends.encoders import Encoder
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.decoding import weights
from slender_tasks.errors import SlenderError

_ROWS_AT_ONCE, _BATCH_SIZE = 256, 8


class Gliner(Encoder):
    name = "gliner"

    def __init__(self, pretrained: str = "", device: str | None = None, threshold: float = 0.5, **_: Any) -> None:
        super().__init__(pretrained, device)
        try:
            from gliner import GLiNER
        except ImportError:
            raise SlenderError("GLiNER is not installed. Install the `gliner` extra.") from None
        self.model, self.threshold = GLiNER.from_pretrained(pretrained).to(self.device).eval(), float(threshold)

    def identify(self) -> dict[str, Any]:
        return {"name": self.pretrained, "threshold": self.threshold, "weights": weights.fingerprint(self.model)}

    def tag(self, rows: Sequence[Row], schema: Schema) -> Iterator[tuple[Entity, ...]]:
        types = _types_in_words(schema)
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[first : first + _ROWS_AT_ONCE]
            windows = [(number, *window) for number, row in enumerate(some) for window in self._windows(row.text)]
            windows.sort(key=lambda window: len(window[2]))
            options = {"flat_ner": not schema.nested, "threshold": self.threshold, "batch_size": _BATCH_SIZE}
            answers = self.model.inference([text for *_, text in windows], list(types), **options) if windows else []
            found: list[list[Entity]] = [[] for _ in some]
            for (number, offset, _), spans in zip(windows, answers, strict=True):
                found[number] += (
                    Entity(span["text"], types[span["label"]], offset + span["start"], offset + span["end"])
                    for span in spans
                )
            yield from (tuple(sorted(own, key=lambda entity: entity.start or 0)) for own in found)

    def _windows(self, text: str) -> Iterator[tuple[int, str]]:
        """The library drops the words past its limit."""
        spans, size = Row(text).token_spans(), self.model.config.max_len
        for first in range(0, len(spans), size):
            start, end = spans[first][0], spans[min(first + size, len(spans)) - 1][1]
            yield start, text[start:end]


def _types_in_words(schema: Schema) -> dict[str, str]:
    """GLiNER was trained on words such as `person`, so a type goes by its first spelling where that is longer."""
    types: dict[str, str] = {}
    for name, type_ in schema.types.items():
        words = max([name, *type_.spellings[:1]], key=len).replace("_", " ").lower()
        types[name if words in types else words] = name
    return types
