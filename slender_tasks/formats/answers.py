"""What a system returned for a row, and what a parser made of it."""

from typing import Any, Literal, NamedTuple

from slender_tasks.corpora.rows import Entity, entities_to_json

Parser = Literal["strict", "lenient"]
PARSERS: tuple[Parser, ...] = ("strict", "lenient")


class Answer(NamedTuple):
    """One reply. A row has several where it was split (`start`, `end`) or asked in several passes (`step`).

    A system that names entities itself, with nothing to parse, sets `entities`. None means unknown.
    Where a service `refused` to answer, `text` is its reason.
    """

    text: str = ""
    cut_off: bool | None = None
    tokens: int | None = None
    seconds: float | None = None
    start: int = 0
    end: int | None = None
    step: str = ""
    entities: tuple[Entity, ...] | None = None
    prompt_tokens: int | None = None
    refused: bool = False

    def to_json(self) -> dict[str, Any]:
        fields = {key: value for key, value in self._asdict().items() if value != self._field_defaults[key]}
        return fields if self.entities is None else fields | {"entities": entities_to_json(self.entities)}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Answer:
        if "entities" in fields:
            fields = fields | {"entities": tuple(Entity(**entity) for entity in fields["entities"])}
        return cls(**fields)


class Reading(NamedTuple):
    """The entities in an answer, with offsets where the format gives them.

    `well_formed` is the strict parser's verdict under both parsers. `unknown_types` has an item for each use of
    a type outside the schema, and `repairs` one for each thing that the lenient parser mended.
    """

    entities: tuple[Entity, ...]
    well_formed: bool
    unknown_types: tuple[str, ...] = ()
    repairs: tuple[str, ...] = ()
    cut_off: bool | None = None
    refused: bool = False
