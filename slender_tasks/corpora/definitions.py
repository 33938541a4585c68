"""What a dataset's YAML file may hold. Built-in and added datasets are defined alike."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, Field, NonNegativeInt, Tag, model_validator

from slender_tasks.corpora.schema import Schema

Split = Literal["test", "dev", "train"]
Selector = Literal["random", "dense", "covering", "similar"]
SPLITS: tuple[Split, ...] = ("test", "dev", "train")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Download(_Strict):
    """A file of a GitHub repository at one commit or, with `*` in its name, several files of one folder."""

    repository: str = Field(pattern=r"^[\w-]+/[\w-][\w.-]*$")
    commit: str = Field(pattern=r"^[0-9a-f]{40}$")
    path: str = Field(pattern=r"^([^./\\*:][^/\\*]*/)*[^./\\][^/\\]*$")
    sha256: str = Field(pattern=r"^[0-9a-f]{32,64}$")


class OwnCopy(_Strict):
    """A file that its owners give out on request, kept under `folder` in the data folder by any of its `names`."""

    request: str
    folder: str
    names: tuple[str, ...] = Field(min_length=1)


def _kind_of_source(value: Any) -> str:
    if isinstance(value, dict):
        return "OwnCopy" if "request" in value or "names" in value else "Download"
    return type(value).__name__ if isinstance(value, Download | OwnCopy) else "str"


# A string is a path, relative to the YAML file.
FileLocation = Annotated[
    Annotated[str, Tag("str")] | Annotated[Download, Tag("Download")] | Annotated[OwnCopy, Tag("OwnCopy")],
    Discriminator(_kind_of_source),
]
# A string names a built-in schema.
SchemaOrName = Annotated[
    Annotated[str, Tag("str")] | Annotated[Schema, Tag("Schema")],
    Discriminator(lambda value: "str" if isinstance(value, str) else "Schema"),
]


class Files(_Strict):
    test: FileLocation
    dev: FileLocation | None = None
    train: FileLocation | None = None


class DatasetDefinition(_Strict):
    """A dataset has `files` and a `schema`, or takes them from the dataset that it `extends`; a group has `members`.

    `nested` overrides the schema's, and `subtypes: false` leaves its subtypes out. `columns`, `encoding`,
    `offsets` and `document` settle an ambiguous file, as the options of `slender add` do. `format`, `shots` and
    `examples` are the defaults of the dataset's tasks.
    """

    description: str = ""
    extends: str | None = None
    members: tuple[str, ...] = ()

    schema_: SchemaOrName | None = Field(None, alias="schema")
    nested: bool | None = None
    subtypes: bool = True

    files: Files | None = None
    reader: Literal["any", "worldwide"] = "any"
    columns: str | None = None
    encoding: str | tuple[str, ...] | None = None
    offsets: str | tuple[str, ...] | None = None
    document: str | None = None

    format: Literal["slender", "json", "csv", "inline"] = "slender"
    shots: NonNegativeInt = 0
    examples: Selector = "random"

    @model_validator(mode="before")
    @classmethod
    def _skip_empty_keys(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        known = {field.alias or name for name, field in cls.model_fields.items()}
        return {key: value for key, value in fields.items() if value is not None or key not in known}

    @model_validator(mode="after")
    def _check_kind(self) -> DatasetDefinition:
        if self.members:
            if others := self.model_fields_set - {"description", "members"}:
                raise ValueError(f"a group takes `{min(others).rstrip('_')}` from its members; remove that key")
        elif not self.extends and not (self.files and self.schema_):
            raise ValueError("a dataset needs `files` and `schema`, and a group needs `members`")
        return self


class Family(_Strict):
    """A group whose members differ only in a folder of one repository, such as the languages of one corpus.

    `path` has `{member}` and `{split}` in it. Each member has a description, and a checksum for each split.
    """

    description: str
    schema_: str = Field(alias="schema")
    repository: str
    commit: str
    path: str
    members: dict[str, tuple[str, str, str, str]]

    def definition(self, member: str) -> DatasetDefinition:
        description, *checksums = self.members[member]
        files = {
            split: Download(
                repository=self.repository,
                commit=self.commit,
                path=self.path.format(member=member, split=split),
                sha256=sha256,
            )
            for split, sha256 in zip(SPLITS, checksums, strict=True)
        }
        return DatasetDefinition.model_validate({"description": description, "schema": self.schema_, "files": files})
