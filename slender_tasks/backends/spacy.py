"""A spaCy pipeline in place of a language model. It is shown the text alone, and its entities keep their offsets."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from slender_tasks.backends.base import Tagger
from slender_tasks.backends.labels import check_labels, type_of
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError

_BATCH_SIZE = 32


class Spacy(Tagger):
    name, uses_hub = "spacy", False

    def __init__(self, pretrained: str = "", batch_size: int | str = 1, device: str | None = None, **_: Any) -> None:
        try:
            import spacy
        except ImportError:
            raise SlenderError("spaCy is not installed. Install the `spacy` extra.") from None
        if device and device.startswith("cuda"):
            spacy.prefer_gpu()
        try:
            self.pretrained, self.pipeline = pretrained, spacy.load(pretrained)
        except OSError as error:
            raise SlenderError(f"spaCy cannot load pretrained={pretrained!r}: {error}") from None
        # lm-eval's default of 1 is meant for language models.
        self.batch_size = max(int(batch_size), _BATCH_SIZE) if str(batch_size).isdigit() else _BATCH_SIZE

    def tag(self, rows: Sequence[Row], schema: Schema) -> Iterator[tuple[Entity, ...]]:
        pipeline = self.pipeline
        finders = (name for name in pipeline.pipe_names if "doc.ents" in pipeline.get_pipe_meta(name).assigns)
        check_labels(
            {label for name in finders for label in pipeline.pipe_labels.get(name, ())}, schema, "the pipeline"
        )
        for document in pipeline.pipe((row.text for row in rows), batch_size=self.batch_size):
            typed = ((span, type_of(span.label_, schema)) for span in document.ents)
            yield tuple(Entity(span.text, type_, span.start_char, span.end_char) for span, type_ in typed if type_)

    def identify(self) -> dict[str, Any]:
        pipeline = self.pipeline
        state = hashlib.sha256(pipeline.to_bytes(exclude=["vocab"])).hexdigest()[:12]
        return {"name": self.pretrained, "revision": pipeline.meta.get("version"), "weights": state}
