"""The types that a dataset is labelled with.

A *tag* is the name of one type or subtype, and is unique in its schema. A *label* is what `Entity.type` holds:
all the tags of one name, outer first, joined by dots. `GPE.GPE_ORG.COUNTRY.GOV` has three levels: a type,
a *joint* subtype that stands for two types at once, and a subtype of each of the two.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import product
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator


class Definition(BaseModel):
    """One tag. In YAML a bare string stands for `{definition: ...}`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    definition: str = ""
    spellings: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_bare_definition(cls, value: Any) -> Any:
        return {"definition": value or ""} if value is None or isinstance(value, str) else value


class Subtype(Definition):
    joint_with: str | None = None


class Type(Definition):
    subtypes: dict[str, Subtype] = {}
    spacy: tuple[str, ...] = ()


class Schema(BaseModel):
    """`residual_types` are offered to the model and dropped from its answer; `guidance` is added to the prompt.

    `subtype_column` gives CSV answers their third column even where there are no subtypes to put in it.
    `subwords` says that a name may be a part of a word, as where it takes a prefix or a particle.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    types: dict[str, Type]
    residual_types: dict[str, str] = {}
    guidance: tuple[str, ...] = ()
    nested: bool = False
    subtype_column: bool = False
    subwords: bool = False

    @classmethod
    def of(cls, types: Iterable[str], *, nested: bool = False) -> Schema:
        """A schema that knows only the names of its types."""
        return cls(types={name: Type() for name in types}, nested=nested)

    @model_validator(mode="after")
    def _check_names(self) -> Schema:
        tags = [*self.types, *(name for type_ in self.types.values() for name in type_.subtypes)]
        for name, times in Counter([*tags, *self.residual_types]).items():
            if times > 1:
                raise ValueError(f"{name} is defined twice; types, subtypes and residual types need names of their own")
            if not name.isprintable() or not name or name != name.strip():
                raise ValueError(f"the type name {name!r} is empty, or has outer spaces or control characters")
            if self.parents and "." in name:
                raise ValueError(f"{name} has a dot, which in a schema with subtypes parts a type from its subtype")
        for joint, (_, other) in self.joints.items():
            if other not in self.types:
                raise ValueError(f"{joint} is joint with {other}, which is not a type")
        return self

    @cached_property
    def parents(self) -> dict[str, str]:
        """Each subtype's type. Empty in a schema of one level."""
        return {subtype: name for name, type_ in self.types.items() for subtype in type_.subtypes}

    @cached_property
    def joints(self) -> dict[str, tuple[str, str]]:
        """The two types that each joint subtype stands for, its parent first."""
        return {
            name: (parent, subtype.joint_with)
            for parent, type_ in self.types.items()
            for name, subtype in type_.subtypes.items()
            if subtype.joint_with
        }

    def plain_subtypes(self, parent: str) -> list[str]:
        return [name for name in self.types[parent].subtypes if name not in self.joints]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Every label that an answer may use, residual types aside."""
        labels = []
        for name, type_ in self.types.items():
            labels.append(name)
            for subtype in type_.subtypes:
                third_level = [["", *self.plain_subtypes(parent)] for parent in self.joints.get(subtype, ())]
                labels += [".".join([name, subtype, *filter(None, tags)]) for tags in product(*third_level)]
        return tuple(labels)

    def tags(self, label: str) -> list[tuple[str, int]]:
        """The tags in a label, each with its level. Each is scored as an entity of its own."""
        if not self.parents:
            return [(label, 1)]
        names = label.split(".")
        below = 3 if any(name in self.joints for name in names) else 2
        return [(name, 1 if name not in self.parents else 2 if name in self.joints else below) for name in names]

    def join(self, tags: Iterable[str]) -> list[str]:
        """Gather the tags of one span into labels. A subtype whose parent is missing is a label by itself."""
        tags = list(dict.fromkeys(tags))
        labels = {tag: [tag] for tag in tags if tag not in self.parents}
        homes = {tag: tag for tag in labels}
        for tag in tags:
            if tag in self.joints and self.parents[tag] in labels:
                parent, other = self.joints[tag]
                homes.setdefault(other, parent)
        subtypes = [tag for tag in tags if tag in self.parents]
        for tag in sorted(subtypes, key=lambda tag: (tag not in self.joints, self.parents[tag] not in labels)):
            labels.setdefault(homes.get(self.parents[tag], tag), []).append(tag)
        return [".".join(label) for label in labels.values()]

    def respell(self, tag: str) -> str | None:
        """The tag that another spelling, letter case or choice of `_`, `-` and space stands for."""
        return tag if tag in self.types or tag in self.parents else self._spellings.get(_fold(tag))

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """Of every type and subtype."""
        subtypes = {name: subtype for type_ in self.types.values() for name, subtype in type_.subtypes.items()}
        return {**self.types, **subtypes}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        spellings = {_fold(other): name for name, tag in self.definitions.items() for other in tag.spellings}
        return spellings | {_fold(name): name for name in [*self.residual_types, *self.definitions]}


def notes_on_alike(labels: Iterable[str]) -> list[str]:
    """Types that are likely one, typed in two ways."""
    groups = defaultdict(list)
    for label in labels:
        groups["".join(filter(str.isalnum, unicodedata.normalize("NFKC", label).casefold()))].append(label)
    return [
        f"The types {' and '.join(alike)} differ only in letter case or punctuation, and are kept apart."
        for alike in groups.values()
        if len(alike) > 1
    ]


def _fold(tag: str) -> str:
    return "_".join(tag.upper().replace("-", " ").replace("_", " ").split())
