"""A spaCy pipeline in place of a language model. It is shown the text alone, and its entities keep their offsets."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from typing import Any

from slender_tasks.corpora.rows import Entity
from slender_tasks.corpora.schema import Schema
from slender_tasks.decoding.progress import OnProgress
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.harness.backends.base import Backend, Request
from slender_tasks.prompting.options import Options
from slender_tasks.prompting.protocol import Question

logger = logging.getLogger("lm_eval.slender_tasks")


class Spacy(Backend):
    name = "spacy"
    prompted = False

    def chat_template(self, options: Options) -> None:
        return None

    def prompt(self, question: Question) -> str:
        return question.row.text

    def answer(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Answer]]:
        schemas = {id(request.question.protocol): request.question.protocol.label_schema for request in requests}
        mappings = {key: self._mapping(schema) for key, schema in schemas.items()}
        documents = self.lm.pipeline.pipe((request.prompt for request in requests), batch_size=self.lm.batch_size)
        for place, (request, document) in enumerate(zip(requests, documents, strict=True)):
            mapping = mappings[id(request.question.protocol)]
            entities = tuple(
                Entity(span.text, type_, span.start_char, span.end_char)
                for span in document.ents
                if (
                    type_ := mapping.get(span.label_) or _same_type(span.label_, request.question.protocol.label_schema)
                )
            )
            yield place, Answer(cut_off=False, entities=entities)

    def _mapping(self, schema: Schema) -> dict[str, str]:
        """The schema's own `spacy` lists. A label that no type takes is dropped, as in the SLENDER paper."""
        mapping = {label: name for name, type_ in schema.types.items() for label in type_.spacy}
        pipeline = self.lm.pipeline
        finders = (name for name in pipeline.pipe_names if "doc.ents" in pipeline.get_pipe_meta(name).assigns)
        labels = {label for name in finders for label in pipeline.pipe_labels.get(name, ())}
        dropped = sorted(label for label in labels if label not in mapping and not _same_type(label, schema))
        if labels and len(dropped) == len(labels):
            raise SlenderError(
                f"None of the pipeline's labels ({', '.join(dropped)}) is a type of this dataset."
                " List them under each type's `spacy` key in the dataset's YAML file."
            )
        if dropped:
            logger.warning("spaCy's labels %s match no type of the dataset, and are dropped.", ", ".join(dropped))
        return mapping

    def _identify(self) -> dict[str, Any]:
        pipeline = self.lm.pipeline
        state = hashlib.sha256(pipeline.to_bytes(exclude=["vocab"])).hexdigest()[:12]
        return {"name": self.lm.pretrained, "revision": pipeline.meta.get("version"), "weights": state}


def _same_type(label: str, schema: Schema) -> str | None:
    type_ = schema.respell(label)
    return type_ if type_ in schema.types else None
