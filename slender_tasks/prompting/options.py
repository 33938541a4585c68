"""The options that users pass through `--metadata` or `--option`."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from rapidfuzz.distance import OSA

from slender_tasks.errors import SlenderError, unknown


class Options(BaseModel):
    """`examples` is None for the dataset's own selector. `reasoning` is a budget of tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    labels: Literal["refined", "original"] = "refined"
    split: Literal["test", "dev"] = "test"
    examples: Literal["random", "dense", "similar"] | None = None
    residual_types: bool = True
    engine: Literal["llguidance", "lm-format-enforcer"] = "llguidance"
    chat_template: bool = True
    reasoning: int = Field(default=0, ge=0)

    @field_validator("reasoning", mode="before")
    @classmethod
    def _refuse_switch(cls, value: Any) -> Any:
        if value is True:
            raise ValueError("it is a number of tokens, such as 2048")
        return value

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Options":
        for key in given:
            if key not in cls.model_fields:
                raise unknown("option", str(key), cls.model_fields)
        try:
            return cls(**given)
        except ValidationError as error:
            fault = error.errors()[0]
            raise SlenderError(f"Bad value {fault['input']!r} for `{fault['loc'][0]}`. {fault['msg']}.") from None

    @classmethod
    def among(cls, metadata: Mapping[str, Any]) -> "Options":
        """The options in lm-eval's metadata, which also holds the model's arguments, API keys included."""
        return cls.parse({key: value for key, value in metadata.items() if _is_meant(str(key))})


def _is_meant(key: str) -> bool:
    """Whether a key is an option or a near miss of one."""
    key = key.lower()
    return any(
        OSA.distance(key, option) <= (1 if len(option) < 8 else 2) or (len(key) > 5 and option.startswith(key))
        for option in Options.model_fields
    )
