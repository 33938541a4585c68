"""`--model spacy`: any spaCy pipeline, on this package's tasks."""

from typing import Any, NoReturn

from lm_eval.api.model import LM

from slender_tasks.errors import SlenderError

_BATCH_SIZE = 32


class SpacyLM(LM):
    def __init__(self, pretrained: str = "", batch_size: int | str = 1, device: str | None = None, **_: Any) -> None:
        super().__init__()
        try:
            import spacy
        except ImportError:
            raise SlenderError("spaCy is not installed. Install the `spacy` extra.") from None
        if device and device.startswith("cuda"):
            spacy.prefer_gpu()
        try:
            self.pipeline = spacy.load(pretrained)
        except OSError as error:
            raise SlenderError(f"spaCy cannot load pretrained={pretrained!r}: {error}") from None
        self.pretrained = pretrained
        # lm-eval's default of 1 is meant for language models.
        self.batch_size = max(int(batch_size), _BATCH_SIZE) if str(batch_size).isdigit() else _BATCH_SIZE

    @property
    def tokenizer_name(self) -> str:
        return self.pretrained

    def generate_until(self, requests: list[Any]) -> NoReturn:
        raise SlenderError("--model spacy finds entities, so it runs only the slender_* tasks.")

    loglikelihood = loglikelihood_rolling = generate_until
