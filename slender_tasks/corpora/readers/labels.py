"""Holds type names to the schema. Gold must fit it; a prediction that does not is merely wrong."""

from collections.abc import Sequence

from slender_tasks.corpora.readers.source import Source, shown
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import unknown


def respelled(tag: str, source: Source, line: int) -> str:
    schema = source.schema
    if schema is None:
        return tag
    known = schema.respell(tag)
    if known is None:
        if source.predicted:
            return tag
        raise source.error(line, str(unknown("type", tag[:100], [*schema.types, *schema.parents])))
    if known != tag:
        source.remark(line, f"{shown(tag)} is read as {known}.")
    return known


def label_tags(label: str, source: Source, line: int) -> list[str]:
    """The tags in a label such as `ORG.GOV`, as the schema spells them."""
    schema = source.schema
    if schema is None:
        return [label]
    tags = [respelled(tag, source, line) for tag in (label.split(".") if schema.parents else [label])]
    if source.predicted or not any(tag in schema.residual_types for tag in tags):
        return tags
    source.remark(line, f"{tags[0]} is a residual type, so its entities are left out.")
    return []


def owners(tags: Sequence[str], source: Source, line: int) -> list[int]:
    """For each of a token's tags, the position of the type that it stands under. A type stands under itself."""
    schema = source.schema
    found = list(range(len(tags)))
    if schema is None or not schema.parents:
        return found
    holds = {position: {tag} for position, tag in enumerate(tags) if tag not in schema.parents}
    for position, tag in enumerate(tags):
        if tag in schema.parents:
            fitting = [owner for owner, parents in holds.items() if schema.parents[tag] in parents]
            if fitting:
                found[position] = max((owner for owner in fitting if owner < position), default=fitting[0])
                holds[found[position]].update(schema.joints.get(tag, ()))
            elif not source.predicted:
                raise source.error(line, _wrong_parent(tag, [tags[owner] for owner in holds], schema))
    return found


def _wrong_parent(subtype: str, types: list[str], schema: Schema) -> str:
    place = f"under {' and '.join(types)}" if types else "alone"
    return f"{subtype} is a subtype of {schema.parents[subtype]}, but stands {place}."
