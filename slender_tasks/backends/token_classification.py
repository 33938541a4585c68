"""Any Hugging Face token classifier, such as dslim/bert-base-NER. A word has the label of its first piece."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from slender_tasks.backends.encoders import Encoder
from slender_tasks.backends.labels import check_labels, type_of
from slender_tasks.corpora.rows import Entity, Row, Span
from slender_tasks.corpora.schema import Schema
from slender_tasks.corpora.tags import PREFIXES, chunks, to_entities
from slender_tasks.decoding import kernels, weights
from slender_tasks.decoding.linears import bound_onednn_caches, fastest_linears
from slender_tasks.decoding.precision import dtype_name, fastest_dtype
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError

# Rows are sorted by length so many at a time, and saved before the next.
_ROWS_AT_ONCE = 1024
# Tokens in a batch. The float32 kernel is fastest while a layer's inputs fit the processor's cache.
_FLOAT32_BATCH, _CPU_BATCH, _GPU_BATCH = 256, 1024, 32_768
_PREFIXED = re.compile(rf"([{PREFIXES}])[-_](.+)")


class TokenClassification(Encoder):
    name = "token-classification"

    def __init__(
        self,
        pretrained: str = "",
        device: str | None = None,
        dtype: str | None = None,
        revision: str | None = None,
        **_: Any,
    ) -> None:
        super().__init__(pretrained, device)
        bound_onednn_caches()
        chosen = dtype or (fastest_dtype() if self.device.type == "cpu" else "auto")
        model, report = AutoModelForTokenClassification.from_pretrained(
            pretrained, revision=revision, dtype=chosen, output_loading_info=True
        )
        if report["missing_keys"]:
            raise SlenderError(f"{pretrained} was not trained to tag tokens, so its labels would be random.")
        self.model = model.to(self.device).eval()
        self.tokenizer = AutoTokenizer.from_pretrained(pretrained, revision=revision)
        # RoBERTa's first two positions are for padding.
        self.window = min(self.tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 514) - 2)

    @property
    def pinned_arguments(self) -> dict[str, Any]:
        return {"dtype": dtype_name(self.model.dtype)}

    def identify(self) -> dict[str, Any]:
        labels = digest(sorted(self.model.config.id2label.items()))
        return {
            "name": self.pretrained,
            **self.pinned_arguments,
            "weights": weights.fingerprint(self.model),
            "labels": labels,
        }

    def tag(self, rows: Sequence[Row], schema: Schema) -> Iterator[tuple[Entity, ...]]:
        labels = {number: _prefix_and_name(label) for number, label in self.model.config.id2label.items()}
        check_labels({name for _, name in labels.values()} - {"O"}, schema, "the model")
        tags = {
            number: f"{prefix}-{type_}"
            for number, (prefix, name) in labels.items()
            if name != "O" and (type_ := type_of(name, schema))
        }
        operations = 2 * self.model.num_parameters(exclude_embeddings=True) * sum(len(row.text.split()) for row in rows)
        with fastest_linears(self.model, kernels.repay(operations)) if self.device.type == "cpu" else nullcontext():
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                some = rows[start : start + _ROWS_AT_ONCE]
                for row, pieces in zip(some, self._labelled_pieces([row.text for row in some]), strict=True):
                    yield _entities(row, pieces, tags, schema)

    @torch.inference_mode()
    def _labelled_pieces(self, texts: list[str]) -> list[dict[Span, int]]:
        """A long text is read in windows that overlap, and each piece goes by the one in which it has most context."""
        windows = self.tokenizer(
            texts,
            truncation=True,
            max_length=self.window,
            stride=self.window // 4,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        labels: dict[int, list[int]] = {}
        for batch in self._batches(windows.input_ids):
            inputs = self.tokenizer.pad(
                {"input_ids": [windows.input_ids[one] for one in batch]},
                return_tensors="pt",
                padding_side="right",
                verbose=False,
            )
            labels.update(zip(batch, self.model(**inputs.to(self.device)).logits.argmax(-1).tolist(), strict=True))
        found: list[dict[Span, tuple[int, int]]] = [{} for _ in texts]
        for window, (text, spans) in enumerate(
            zip(windows.overflow_to_sample_mapping, windows.offset_mapping, strict=True)
        ):
            # The pieces of one character share its span, and the first of them counts.
            places = {span: place for place, span in reversed(list(enumerate(spans))) if span[0] < span[1]}
            for span, place in places.items():
                found[text][span] = max(
                    found[text].get(span, (-1, 0)), (min(place, len(spans) - place), labels[window][place])
                )
        return [{span: own[span][1] for span in sorted(own)} for own in found]

    def _batches(self, windows: list[list[int]]) -> Iterator[list[int]]:
        """Of like length, so that little is padding."""
        waiting = sorted(range(len(windows)), key=lambda window: -len(windows[window]))
        on_cpu = _FLOAT32_BATCH if self.model.dtype == torch.float32 else _CPU_BATCH
        tokens = on_cpu if self.device.type == "cpu" else _GPU_BATCH
        while waiting:
            size = max(1, tokens // max(1, len(windows[waiting[0]])))
            yield waiting[:size]
            del waiting[:size]


def _prefix_and_name(label: str) -> tuple[str, str]:
    return (parts[1], parts[2]) if (parts := _PREFIXED.fullmatch(label)) else ("I", label)


def _entities(row: Row, pieces: dict[Span, int], tags: dict[int, str], schema: Schema) -> tuple[Entity, ...]:
    """Where names may be parts of words, each piece is a word. One piece may also hold several words, as in Chinese."""
    pieces = {span: label for span, label in pieces.items() if row.text[slice(*span)].strip()}
    spans, labels = list(pieces), list(pieces.values())
    ends, words = [end for _, end in spans], row.character_spans() if schema.subwords else row.token_spans()
    tagged, previous = [], None
    for number, (start, end) in enumerate(words):
        piece = bisect_left(ends, start + 1)
        if piece < len(spans) and spans[piece][0] < end and (tag := tags.get(labels[piece])):
            tagged.append((number, f"I{tag[1:]}" if piece == previous else tag))
        previous = piece
    return tuple(to_entities(row.text, words, chunks(tagged), None))
