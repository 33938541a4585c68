"""All that two systems may differ in, and the words for it in their names."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from slender_tasks.digests import digest
from slender_tasks.scoring.results import Header
from slender_tasks.scoring.signature import spellings_digest

# A name shows these wherever they differ on its board. It shows any other only as far as needed, in order.
MAIN_SETTINGS = ("format", "constraint", "shots")
_OTHER_SETTINGS = (
    "template",
    "engine",
    "examples",
    "backend",
    "reasoning",
    "residual_types",
    "chat_template",
    "sampling",
    "dtype",
)
_SHOWN_BARE = ("template", "format", "constraint", "engine", "examples", "dtype")
_SHOWN_WHOLE = ("backend", "reasoning", "residual_types", "cap", "name", "address")
# These differ from one dataset to the next by nature. Those that cause a change of the prompt come before it.
_BY_DATASET: dict[str, Callable[[Header], Any]] = {
    "guidance": lambda header: header.label_schema.guidance,
    "definitions": lambda header: {name: tag.definition for name, tag in header.label_schema.definitions.items()},
    "prompt": lambda header: header.signature.prompt,
    "pool": lambda header: header.signature.pool,
    "priors": lambda header: header.signature.priors,
    "selectors": lambda header: header.signature.examples,
    "spellings": lambda header: spellings_digest(header.label_schema),
    "schema": lambda header: header.label_schema.model_dump(exclude={"subwords"}),
}


def setting_of(header: Header) -> dict[str, Any]:
    fields = dict(header.signature) | {"backend": header.backend, "dtype": header.model.get("dtype")}
    return {key: fields[key] for key in MAIN_SETTINGS + _OTHER_SETTINGS if fields[key] is not None}


def traits_of(headers: Sequence[Header], *, by_dataset: bool = True) -> dict[str, Any]:
    """Of one run's members. Two runs with equal traits differ in nothing but their seed."""
    header = headers[0]
    traits = dict.fromkeys(MAIN_SETTINGS + _OTHER_SETTINGS) | setting_of(header) | {"cap": header.signature.cap}
    if header.settings and header.signature.format:
        traits["sampling"] = header.signature.sampling or {}
        traits["system_instruction"] = _digest([header.settings.system_instruction])
    for key, read in _BY_DATASET.items() if by_dataset else ():
        traits[key] = _digest([read(one) for one in headers])
    # The two formats tell models apart by different means.
    traits |= {"format_version": header.format_version, **header.identity} if header.model else {}
    return {key: value for key, value in traits.items() if value is not None}


def shared_traits(header: Header) -> str:
    """Those that all members of a run have in common, with the model's label, as a key."""
    return json.dumps([header.system, traits_of([header], by_dataset=False)], sort_keys=True)


def word_for(key: str, value: Any) -> str:
    if key == "shots":
        return f"{value}-shot"
    if key == "sampling":
        return "+".join(f"{name}={item}" for name, item in sorted(value.items())) or "greedy"
    if key in _SHOWN_BARE:
        return value
    word = str(value).lower().replace("by input", "auto") if key != "name" else value
    return f"{key}={word if key in _SHOWN_WHOLE else word[:6]}"


def _digest(values: list[Any]) -> str:
    return digest(values) if any(values) else "none"
