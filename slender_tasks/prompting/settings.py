"""All that a user chooses about how a model is asked. A result saves it whole."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_serializer, field_validator
from rapidfuzz.distance import OSA

from slender_tasks.corpora.datasets import Dataset
from slender_tasks.corpora.definitions import Selector
from slender_tasks.corpora.readers.file import File
from slender_tasks.credentials import without_secrets
from slender_tasks.errors import SlenderError, unknown
from slender_tasks.formats.marks import THINK
from slender_tasks.formats.registry import find_format

DEFAULT_SEED = 1234
# Tokens of reasoning, for a model that reasons though it is asked not to.
_DEFAULT_BUDGET = 2048
_CHAIN_OF_THOUGHT = 512
BUILTIN_PROMPT = "default"
_JINJA_COMMENT = re.compile(r"\{#.*?#\}", re.DOTALL)
_CAP_NAMES = ("max_gen_toks", "max_new_tokens", "max_tokens", "max_completion_tokens")


class Options(BaseModel):
    """`--option` and `--metadata`. `examples` is a selector or a file, and `reasoning` a budget of tokens.

    `prompt` names the user's own template. Its text is kept in `template`, so that a result needs no other file.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    labels: Literal["refined", "original"] = "refined"
    split: Literal["test", "dev"] = "test"
    examples: str | None = None
    prompt: str | None = None
    template: str | None = None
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
    def parse(cls, given: Mapping[str, Any]) -> Options:
        for key in given:
            if key not in OPTION_NAMES:
                raise unknown("option", str(key), OPTION_NAMES)
        try:
            options = cls.model_validate(
                {key: str(one) if isinstance(one, Path) else one for key, one in given.items()}
            )
        except ValidationError as error:
            fault = error.errors()[0]
            raise SlenderError(f"Bad value {fault['input']!r} for `{fault['loc'][0]}`. {fault['msg']}.") from None
        if options.examples_file and not Path(options.examples_file).exists():
            raise unknown("selector or file of examples", options.examples_file, get_args(Selector))
        if options.prompt in (None, BUILTIN_PROMPT):
            return options.model_copy(update={"prompt": None})
        file = File(str(options.prompt))
        if not file.text.strip():
            raise SlenderError(f"{file.name} is empty. `slender prompt DATASET --template` prints one to start from.")
        return options.model_copy(update={"prompt": file.path.name, "template": file.text})

    @property
    def examples_file(self) -> str | None:
        return None if self.examples in get_args(Selector) else self.examples

    @property
    def thinks_aloud(self) -> bool:
        """Whether the user's template asks for a chain of thought, which any model can then give."""
        return THINK.opens in _JINJA_COMMENT.sub("", self.template or "")

    @property
    def room_for_thought(self) -> int:
        return self.reasoning or _CHAIN_OF_THOUGHT * self.thinks_aloud

    @property
    def given(self) -> dict[str, Any]:
        return self.model_dump(include=set(OPTION_NAMES))

    @classmethod
    def among(cls, metadata: Mapping[str, Any]) -> Options:
        """The options in lm-eval's metadata, which also holds the model's arguments, API keys included."""
        return cls.parse({key: value for key, value in metadata.items() if _is_meant(str(key))})


OPTION_NAMES = [name for name in Options.model_fields if name != "template"]


class Generation(BaseModel):
    """`--gen_kwargs`. `cap` replaces the caps that follow from each input; `sampling` is empty for greedy decoding."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    cap: int | None = None
    until: tuple[str, ...] = ()
    sampling: dict[str, Any] = {}

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Generation:
        rest = dict(given)
        caps = [rest.pop(name) for name in _CAP_NAMES if name in rest]
        if caps and not (isinstance(caps[0], int) and caps[0] > 0):
            raise SlenderError(f"The cap in --gen_kwargs is {caps[0]!r}; it must be a number of tokens above 0.")
        until = rest.pop("until", None) or []
        if rest.pop("do_sample", rest.get("temperature", 0) > 0):
            rest = {"do_sample": True, "temperature": 1.0} | rest
        else:
            rest = {key: value for key, value in rest.items() if key not in ("temperature", "top_k", "top_p", "min_p")}
        neutral = {"num_beams": 1, "repetition_penalty": 1}
        return cls(
            cap=caps[0] if caps else None,
            until=tuple(map(str, filter(None, until if isinstance(until, list | tuple) else [until]))),
            sampling={key: value for key, value in rest.items() if neutral.get(key) != value},
        )

    @field_serializer("sampling")
    def _saved(self, sampling: dict[str, Any]) -> dict[str, Any]:
        return without_secrets(sampling)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    dataset: str = ""
    format: str = "slender"
    constraint: str = "free"
    shots: int = 0
    seed: int = DEFAULT_SEED
    options: Options = Options()
    generation: Generation = Generation()
    system_instruction: str | None = None

    @classmethod
    def of(cls, dataset: Dataset, /, **given: Any) -> Settings:
        """The dataset's defaults stand in for what is not given, or is None."""
        chosen = {name: value for name, value in given.items() if value is not None}
        options = chosen.get("options", Options())
        format = chosen.get("format", dataset.format)
        own = (
            None
            if format == dataset.format and "examples" in dataset.definition.model_fields_set
            else find_format(format).examples
        )
        options = options.model_copy(update={"examples": options.examples or own or dataset.examples})
        defaults = {"format": dataset.format, "shots": dataset.shots}
        return cls.model_validate(defaults | chosen | {"dataset": dataset.name, "options": options})

    def with_changes(self, reasoning: int, sampling: dict[str, Any]) -> Settings:
        options = self.options.model_copy(update={"reasoning": reasoning})
        return self.model_copy(
            update={"options": options, "generation": self.generation.model_copy(update={"sampling": sampling})}
        )

    def with_default_budget(self) -> Settings:
        return self.with_changes(_DEFAULT_BUDGET, self.generation.sampling)

    @property
    def is_seeded(self) -> bool:
        """Whether another seed could give other answers."""
        return bool(
            self.generation.sampling.get("do_sample")
            or (self.shots and self.options.examples in ("random", "covering"))
        )


def _is_meant(key: str) -> bool:
    """Whether a key is an option or a near miss of one."""
    key = key.lower()
    return any(
        OSA.distance(key, option) <= (1 if len(option) < 8 else 2) or (len(key) > 5 and option.startswith(key))
        for option in OPTION_NAMES
    )
