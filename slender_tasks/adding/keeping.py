"""What `slender add --force` keeps of the definition that it replaces: all that a user may have written into it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from slender_tasks.corpora.datasets import DEFINITION_FILE
from slender_tasks.corpora.definitions import DatasetDefinition
from slender_tasks.corpora.schema import Schema
from slender_tasks.corpora.yaml_files import load_yaml
from slender_tasks.errors import SlenderError

ADDED_FROM = "Added from "
_DEFAULTS = {"format", "shots", "examples"}


def earlier_definition(folder: Path) -> DatasetDefinition | None:
    """None also where it cannot be read. It is then kept as a backup, like any other."""
    with suppress(OSError, SlenderError):
        return load_yaml(folder / DEFINITION_FILE, DatasetDefinition)
    return None


def kept_keys(earlier: DatasetDefinition) -> dict[str, Any]:
    is_own = earlier.description and not earlier.description.startswith(ADDED_FROM) and not earlier.members
    return earlier.model_dump(include=_DEFAULTS | ({"description"} if is_own else set()), exclude_unset=True)


def is_covered(label: str, schema: Schema) -> bool:
    """Whether the user has made this label another spelling of a type, or a residual type."""
    tags = label.split(".") if schema.parents else [label]
    spellings = {spelling for tag in schema.definitions.values() for spelling in tag.spellings}
    return any(tag in schema.residual_types or (tag in spellings and tag not in schema.definitions) for tag in tags)


def merged(inferred: dict[str, Any], earlier: Schema) -> dict[str, Any]:
    """The inferred schema with the earlier one's words. A type that is gone stays only if something was said of it."""
    kept = earlier.model_dump(mode="json", exclude_defaults=True, exclude={"nested"})
    return kept | {"types": _merged_tags(inferred["types"], kept["types"])}


def _merged_tags(inferred: dict[str, Any], earlier: dict[str, Any]) -> dict[str, Any]:
    tags = {}
    for name in {**earlier, **inferred}:
        old, new = earlier.get(name, {}), inferred.get(name, {})
        subtypes = _merged_tags(new.get("subtypes", {}), old.pop("subtypes", {}))
        if name in inferred or old or subtypes:
            tags[name] = new | old | ({"subtypes": subtypes} if subtypes else {})
    return tags
