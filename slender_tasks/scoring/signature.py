"""What shaped a score. Two scores may be ranked together only where `rows` is the same."""

from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator

from slender_tasks.corpora.schema import Schema
from slender_tasks.credentials import without_secrets
from slender_tasks.digests import digest, text_digest


class Signature(BaseModel):
    """Fields that do not apply, such as the prompt's for a file of predictions, are None.

    `rows` is the digest of the scored rows with their gold; `prompt` is the template's version and a digest of its
    instructions; `pool` is the digest of the rows that examples were drawn from, and `priors` that of the odds
    that were fitted on those.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    dataset: str
    rows: str
    revision: str | None = None
    split: str | None = None
    labels: str | None = None
    format: str | None = None
    prompt: str | None = None
    template: str | None = None
    residual_types: bool | None = None
    constraint: str | None = None
    engine: str | None = None
    shots: int | None = None
    examples: str | None = None
    pool: str | None = None
    priors: str | None = None
    seed: int | None = None
    chat_template: str | None = None
    reasoning: int | None = None
    cap: str | None = None
    sampling: dict[str, Any] | None = None
    spellings: str | None = None

    @field_validator("sampling")
    @classmethod
    def _public(cls, sampling: dict[str, Any] | None) -> dict[str, Any] | None:
        return without_secrets(sampling) or None

    def __str__(self) -> str:
        return "|".join(f"{key}:{value}" for key, value in self.model_dump(exclude_none=True).items())

    @property
    def digest(self) -> str:
        return text_digest(str(self))


def spellings_digest(schema: Schema) -> str | None:
    """Other spellings of the types are in no prompt, and change what the lenient parser finds."""
    spellings = {name: tag.spellings for name, tag in schema.definitions.items() if tag.spellings}
    return digest(spellings) if spellings else None
