"""A YAML file that people edit, read into a validated model. Each mistake is reported with its line."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from slender_tasks.errors import SlenderError, unknown

# What a line at fault may look like, and the way out.
_HINTS = {
    re.compile("```"): " Take out the lines of ```, which are Markdown's.",
    re.compile(r" *\t"): " Indent with spaces, not tabs.",
    re.compile(r"( *|.*:)\xa0"): " It has no-break spaces, as text copied from a page does. Type plain ones.",
    re.compile(r"[^:]*: [^'\"\[{].*: "): " Put text that holds a colon in quotes.",
}


class Unquoted(str):
    """A scalar without quotes, which may stand for a number where the model does not say what it wants."""


class _Loader(yaml.SafeLoader):
    """Leaves scalars as text for the model to convert, since YAML would read a type named NO as false."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        tag = super().resolve(kind, value, implicit)
        return "!unquoted" if kind is yaml.ScalarNode and implicit[0] and not tag.endswith(":null") else tag

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = {}
        for key, value in node.value:
            name = self.construct_scalar(key)
            if name in mapping:
                raise yaml.MarkedYAMLError(problem=f"{name!r} is given twice", problem_mark=key.start_mark)
            mapping[name] = self.construct_object(value, deep)
        return mapping


_Loader.add_constructor("!unquoted", lambda loader, node: Unquoted(node.value))


def load_yaml[Model: BaseModel](path: Path, model: type[Model]) -> Model:
    source = path.read_bytes()
    try:
        return model.model_validate(yaml.load(source, _Loader) or {})
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        written = source.decode(errors="replace").split("\n")[: line + 1]
        hint = next((hint for sign, hint in _HINTS.items() if any(map(sign.match, written[-3:]))), "")
        raise SlenderError(f"{path}, line {line}: {error.problem}.{hint}") from None
    except yaml.YAMLError:
        raise SlenderError(f"{path} is not Unicode text. Save it as UTF-8.") from None
    except RecursionError:
        raise SlenderError(f"{path} is nested too deeply.") from None
    except ValidationError as error:
        # A mistyped key also makes the right one missing; the first is the one to show.
        problem = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
        line, keys = _follow(yaml.compose(source, _Loader), problem["loc"])
        raise SlenderError(f"{path}, line {line}: {_explain(problem, keys, model)}") from None


def _follow(node: yaml.Node | None, location: Sequence[int | str]) -> tuple[int, list[str]]:
    """The line and the keys that a location leads to. Its other steps name the branches of unions."""
    line, keys = 1, []
    for step in location:
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
            if key.value == step:
                line, node = key.start_mark.line + 1, value
                keys.append(key.value)
    return line, keys


def _explain(problem: ErrorDetails, keys: list[str], model: type[BaseModel]) -> str:
    if problem["type"] == "extra_forbidden":
        return str(unknown("key", str(problem["loc"][-1]), _keys_beside(problem["loc"], model)))
    if problem["type"] == "missing":
        cause = f"the key {problem['loc'][-1]!r} is missing"
    elif problem["type"] in ("model_type", "dict_type"):
        cause = "expected lines of `key: value`"
    elif problem["type"] == "tuple_type":
        cause = "expected a list, such as [a, b]"
    else:
        cause = problem["msg"].removeprefix("Value error, ")
    return f"in `{'.'.join(keys)}`, {cause}." if keys else f"{cause}."


def _keys_beside(location: Sequence[int | str], model: type[BaseModel]) -> list[str]:
    """The keys allowed in the mapping that holds an unknown one."""
    root = here = model.model_json_schema()
    for step in location[:-1]:
        branches = here.get("oneOf") or here.get("anyOf") or []
        named = [branch for branch in branches if branch.get("$ref", "").endswith(f"/{step}")]
        here = named[0] if named else here.get("properties", {}).get(step) or here.get("additionalProperties") or here
        options = [option for option in here.get("anyOf", [here]) if option.get("type") != "null"]
        here = options[0] if len(options) == 1 else here
        here = root["$defs"][here["$ref"].rpartition("/")[2]] if "$ref" in here else here
    return list(here.get("properties", ()))
