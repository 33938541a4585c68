"""Datasets by name. Finding one reads only its YAML file; its rows are fetched and read on first use.

A built-in dataset is `task_configs/datasets/NAME.yaml`, and an added one is `$SLENDER_HOME/NAME/dataset.yaml`.
`task_configs/families/NAME.yaml` is a group together with its members, which are called `NAME_MEMBER`.
"""

from collections import Counter
from functools import cache, cached_property
from pathlib import Path

from slender_tasks.corpora.definitions import SPLITS, DatasetDefinition, Download, Family, FileLocation, OwnCopy
from slender_tasks.corpora.downloads import checksum, fetch, present_files
from slender_tasks.corpora.locating import cuts_words
from slender_tasks.corpora.own_copies import find_copy, present_copies
from slender_tasks.corpora.readers.text import squeezed
from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.corpora.worldwide import read_articles, read_test_table
from slender_tasks.corpora.yaml_files import load_yaml
from slender_tasks.digests import text_digest
from slender_tasks.errors import NeedsOption, SlenderError, unknown
from slender_tasks.locations import DATA_CARDS, TASK_CONFIGS, home_folder

DEFINITION_FILE = "dataset.yaml"
LABELS = ("refined", "original")
_BUILTIN, _FAMILIES = TASK_CONFIGS / "datasets", TASK_CONFIGS / "families"


class Dataset:
    """Rows in up to three splits, with their schema and the defaults of their tasks."""

    members: tuple[str, ...] = ()

    def __init__(self, path: Path, definition: DatasetDefinition, schema: Schema, name: str = "") -> None:
        self.path = path
        self.definition = definition
        self.schema = schema
        self.name = name or (path.parent.name if path.name == DEFINITION_FILE else path.stem)
        self.builtin = path.parent in (_BUILTIN, _FAMILIES)
        self.card = DATA_CARDS / f"{path.stem}.md" if self.builtin else path.with_name("card.md")
        self.format: str = definition.format
        self.shots = definition.shots
        self.examples: str = definition.examples
        self.notes: list[str] = []  # what was mended or left out in the splits read so far
        self._rows: dict[tuple[str, str], list[Row]] = {}

    @property
    def parts(self) -> list[Dataset]:
        """The datasets that hold the rows: a group's members, or else this one."""
        return [self]

    @cached_property
    def answer_schema(self) -> Schema:
        """The schema, with what only the rows tell about answers: whether names may be parts of words."""
        if self.builtin or self.schema.subwords or not self.sources or not cuts_words(self.rows("test")):
            return self.schema
        return self.schema.model_copy(update={"subwords": True})

    @property
    def sources(self) -> dict[str, FileLocation]:
        files = self.definition.files or ()
        return {split: source for split, source in files if source}

    @property
    def splits(self) -> list[str]:
        return [split for split in SPLITS if all(split in part.sources for part in self.parts)]

    def is_at_hand(self, split: str) -> bool:
        """Whether a split's files are on this machine."""
        source = self.sources[split]
        if isinstance(source, Download):
            return bool(present_files(source))
        if isinstance(source, OwnCopy):
            return bool(present_copies(source, nested=self.schema.nested))
        return (self.path.parent / source).exists()

    def lacks_copy_of(self, split: str) -> bool:
        """A corpus given out on request may come without one of its splits, and is of use all the same."""
        return any(isinstance(part.sources[split], OwnCopy) and not part.is_at_hand(split) for part in self.parts)

    def files(self, split: str) -> list[Path]:
        """A split's files, downloaded and checked where they are pinned."""
        if split not in self.sources:
            instead = "Run it with no examples" if split == "train" else "Use its test split"
            raise SlenderError(f"{self.name} has no {split} rows. {instead}, or add `files.{split}` to {self.path}.")
        source = self.sources[split]
        if isinstance(source, Download):
            return fetch(source)
        if isinstance(source, OwnCopy):
            return [find_copy(source, nested=self.schema.nested)]
        if not self.is_at_hand(split):
            raise SlenderError(f"{self.path}: `files.{split}` is {source}, and {self.path.parent / source} is missing.")
        return [(self.path.parent / source).resolve()]

    @cached_property
    def revision(self) -> str:
        """The pinned commit of downloaded test rows, or else a digest of the files at hand."""
        if isinstance(test := self.sources["test"], Download):
            return test.commit[:12]
        paths = [path for split in self.splits if self.is_at_hand(split) for path in self.files(split)]
        files = [file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
        return checksum(files, line_end=b"\n")[:12]

    def rows(self, split: str = "test", labels: str = "refined") -> list[Row]:
        """The rows of a split. `train` is the pool of examples, so it leaves out any text that may be scored."""
        if split not in SPLITS:
            raise unknown("split", split, SPLITS)
        if labels not in LABELS:
            raise unknown("labels", labels, LABELS)
        if (split, labels) not in self._rows:
            rows = self._read(split, labels)
            self._rows[split, labels] = self._unseen(rows) if split == "train" else rows
        return list(self._rows[split, labels])

    def _unseen(self, pool: list[Row]) -> list[Row]:
        has_dev = "dev" in self.splits and not self.lacks_copy_of("dev")
        scored = {squeezed(row.text) for row in self.rows("test") + (self.rows("dev") if has_dev else [])}
        unseen = [row for row in pool if squeezed(row.text) not in scored]
        if repeated := len(pool) - len(unseen):
            self.notes.append(f"{self.name}: train rows left out because test or dev has them too: {repeated:,}.")
        return unseen

    def _read(self, split: str, labels: str) -> list[Row]:
        definition = self.definition
        if labels != "refined" and definition.reader != "worldwide":
            raise SlenderError(f"{self.name} has one set of labels, not {labels} ones. Leave the option `labels` out.")
        files = self.files(split)
        if definition.reader != "worldwide":
            return [row for path in files for row in self._read_file(path)]
        test = self.sources["test"]
        region = Path(test.path if isinstance(test, Download) else str(test)).stem
        if split == "test":
            return read_test_table(files[0], region, labels, self.schema)
        return read_articles(files, region, split, self.schema)

    def _read_file(self, path: Path) -> list[Row]:
        from slender_tasks.corpora.readers import read_rows  # imports numpy, which a mere look-up can do without

        options = self.definition.model_dump(include={"columns", "encoding", "offsets", "document"})
        try:
            corpus = read_rows(path, schema=self.schema, nested=self.schema.nested, **options)
        except NeedsOption as error:
            raise SlenderError(f"{error} For a dataset, the option is a key of that name in {self.path}.") from None
        self.notes += [note.replace("--nested", "`nested: true`") for note in corpus.notes]
        return corpus.rows


class Group(Dataset):
    """Datasets that are scored as one, by pooling their counts. It has the defaults of its first member."""

    def __init__(self, path: Path, definition: DatasetDefinition, parts: list[Dataset]) -> None:
        defaults = parts[0].definition.model_dump(include={"format", "shots", "examples"})
        super().__init__(path, definition.model_copy(update=defaults), _pooled_schema(path, parts))
        self._parts = parts
        self.members = tuple(part.name for part in parts)
        for name, times in Counter(self.members).items():
            if times > 1:
                raise SlenderError(f"{path}: {name} is a member twice, so its rows would count twice.")

    @property
    def parts(self) -> list[Dataset]:
        return self._parts

    @cached_property
    def revision(self) -> str:
        revisions = [part.revision for part in self.parts]
        return revisions[0] if len(set(revisions)) == 1 else text_digest(" ".join(revisions))

    def _read(self, split: str, labels: str) -> list[Row]:
        return [
            row if row.document is None else row._replace(document=f"{part.name}/{row.document}")
            for part in self.parts
            for row in part.rows(split, labels)
        ]


def builtin_names() -> list[str]:
    return list(_builtin_paths())


def dataset_names() -> list[str]:
    """The built-in datasets, then the added ones."""
    return list(_paths())


def find_dataset(name: str) -> Dataset:
    return _load(_find(name), (), name)


def load_dataset_file(path: str | Path) -> Dataset:
    return _load(Path(path).absolute(), ())


def schema_names() -> list[str]:
    return sorted(path.stem for path in (TASK_CONFIGS / "schemas").glob("*.yaml"))


@cache
def find_schema(name: str) -> Schema:
    if name not in schema_names():
        raise unknown("schema", name, schema_names())
    return load_yaml(TASK_CONFIGS / "schemas" / f"{name}.yaml", Schema)


def existing_schema(name: str) -> Schema:
    """A built-in schema, a dataset's, or one in a YAML file."""
    if name in schema_names():
        return find_schema(name)
    if name in dataset_names():
        return find_dataset(name).schema
    if Path(name).is_file():
        return load_yaml(Path(name), Schema)
    raise unknown("schema", name, {*schema_names(), *dataset_names()})


def unlabelled(schema: Schema) -> Dataset:
    """A dataset of types alone, with no rows."""
    return Dataset(Path(DEFINITION_FILE), DatasetDefinition.model_construct(), schema, "unlabelled")


@cache
def _family(path: Path) -> Family:
    return load_yaml(path, Family)


def _builtin_paths() -> dict[str, Path]:
    paths = {path.stem: path for folder in (_BUILTIN, _FAMILIES) for path in folder.glob("*.yaml")}
    paths |= {f"{path.stem}_{member}": path for path in _FAMILIES.glob("*.yaml") for member in _family(path).members}
    return dict(sorted(paths.items()))


def _paths() -> dict[str, Path]:
    paths = _builtin_paths()
    for path in sorted(home_folder().glob(f"[!.]*/{DEFINITION_FILE}")):
        paths.setdefault(path.parent.name, path)
    return paths


def _find(name: str, beside: Path | None = None) -> Path:
    """A group's members may lie beside it, so that a folder of datasets can be moved as a whole."""
    paths = _paths()
    if beside and name not in builtin_names() and (path := beside.parent.parent / name / DEFINITION_FILE).is_file():
        return path
    if name not in paths:
        error = unknown("dataset", name, paths)
        raise SlenderError(f"{beside}: {error}") if beside else error
    return paths[name]


def _load(path: Path, within: tuple[Path, ...], name: str = "") -> Dataset:
    if path.parent == _FAMILIES:
        return _of_family(path, name)
    if path in within:
        raise SlenderError(f"{path} refers back to itself through `members` or `extends`.")
    definition = load_yaml(path, DatasetDefinition)
    if definition.members:
        members = [_load(_find(member, path), (*within, path), member) for member in definition.members]
        return Group(path, definition, [part for member in members for part in member.parts])
    if definition.extends:
        base = _load(_find(definition.extends, path), (*within, path), definition.extends)
        definition = _extended(path, definition, base)
    return Dataset(path, definition, _schema(path, definition))


def _of_family(path: Path, name: str) -> Dataset:
    family = _family(path)
    if name != path.stem:
        definition = family.definition(name.removeprefix(f"{path.stem}_"))
        return Dataset(path, definition, _schema(path, definition), name)
    names = tuple(f"{name}_{member}" for member in family.members)
    whole = DatasetDefinition.model_validate({"description": family.description, "members": names})
    return Group(path, whole, [_of_family(path, member) for member in names])


def _extended(path: Path, definition: DatasetDefinition, base: Dataset) -> DatasetDefinition:
    if base.members:
        raise SlenderError(f"{path}: {base.name} is a group, and only a dataset can be extended.")
    anchored = {split: str(base.path.parent / file) for split, file in base.sources.items() if isinstance(file, str)}
    files = base.definition.files and base.definition.files.model_copy(update=anchored)
    own = {key: getattr(definition, key) for key in definition.model_fields_set}
    return base.definition.model_copy(update={"files": files, **own})


def _schema(path: Path, definition: DatasetDefinition) -> Schema:
    try:
        schema = definition.schema_ if isinstance(definition.schema_, Schema) else find_schema(str(definition.schema_))
    except SlenderError as error:
        raise SlenderError(f"{path}: {error}") from None
    fields = schema.model_dump(exclude=None if definition.subtypes else {"types": {"__all__": {"subtypes"}}})
    return Schema.model_validate(fields | {"nested": schema.nested if definition.nested is None else definition.nested})


def _pooled_schema(path: Path, parts: list[Dataset]) -> Schema:
    """Every type of every member, as the first member that has it defines it."""
    if len({part.schema.nested for part in parts}) > 1:
        raise SlenderError(f"{path}: some members are nested and some are flat, so their counts cannot be pooled.")
    fields = parts[0].schema.model_dump()
    for part in parts[1:]:
        for name, type_ in part.schema.types.items():
            fields["types"].setdefault(name, type_)
            fields["residual_types"].pop(name, None)
    try:
        return Schema(**fields)
    except ValueError:
        raise SlenderError(f"{path}: the members' schemas clash; a type of one is a subtype in another.") from None
