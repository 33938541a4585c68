"""`slender extract`: a set-up at work on unlabelled text, with the benchmark's own prompts and parsers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from slender_tasks.backends.loading import ModelSpec
from slender_tasks.corpora.datasets import Dataset, existing_schema, find_dataset, unlabelled
from slender_tasks.corpora.readers.documents import read_documents
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError, unknown
from slender_tasks.prompting.settings import Options
from slender_tasks.reporting.choosing import choose
from slender_tasks.reporting.leaderboard import load_boards
from slender_tasks.running.extracted import Found, Output
from slender_tasks.running.restoring import restore_first
from slender_tasks.running.setups import Setup, scoring_unit
from slender_tasks.running.streaming import batches, extract_batch

# It has Worldwide's types, and needs no download.
_DEFAULT_DATASET = "demo"


def extract(
    source: str | PathLike[str] | Iterable[str | Mapping[str, Any]],
    *,
    model: str | None = None,
    dataset: str | None = None,
    types: str | Sequence[str] | None = None,
    schema: str | PathLike[str] | None = None,
    format: str | None = None,
    constraint: str | None = None,
    shots: int | None = None,
    system_instruction: str | None = None,
    backend: str | None = None,
    model_args: Mapping[str, Any] | str | None = None,
    options: Mapping[str, Any] | None = None,
    from_run: str | PathLike[str] | None = None,
    system: str | None = None,
    input: str | None = None,
    to: str | None = None,
    out: str | PathLike[str] | None = None,
    encoding: str | None = None,
) -> Iterator[Found]:
    """Yield each document's entities, or its `error`, as soon as those before it are done.

    `source` is a file, `-`, or the documents themselves. The types come from `dataset`, `types` or `schema`, or with
    the rest of the set-up from the run `from_run`. Under `to="conll"`, the default for tokens, each has a `conll` too.
    With `out`, they are saved there, and the same call carries on. If it is stopped, all that are done come first.
    """
    if sum(one is not None for one in (dataset, types, schema)) > 1:
        raise SlenderError("Give only one of --dataset, --types and --schema.")
    if to not in (None, "conll", "jsonl"):
        raise unknown("layout", to, ("conll", "jsonl"))
    layout, documents = read_documents(source, input, encoding)
    if from_run is not None:
        if format or constraint or shots is not None or options or system_instruction or types or schema:
            raise SlenderError(
                "--from runs a set-up as it was measured. Leave out its types, format, constraint, shots and options."
            )
        runs = choose(load_boards(from_run, []), system)
        setup, unit = restore_first(runs, dataset, model=model, backend=backend, args=model_args)
    elif model and not system:
        data, chosen = _dataset(dataset, types, schema), Options.parse(options or {})
        if shots and not data.sources and not chosen.examples_file:
            raise SlenderError("--types and --schema have no rows to show. Give examples with --option examples=FILE.")
        loaded = ModelSpec(model=model).overridden(None, backend, model_args).load()
        given = {"format": format, "constraint": constraint, "shots": shots, "system_instruction": system_instruction}
        setup = Setup.on(data, loaded, options=chosen, **given)
        unit = scoring_unit(data, chosen) if data.sources else "span"
    else:
        raise SlenderError("Give --model, or --from a run's folder, with --system to choose among its set-ups.")
    as_conll = to == "conll" or (to is None and layout == "tokens")
    output = None if out is None else Output(Path(out), setup, as_conll, source)

    def stream() -> Iterator[Found]:
        with output or nullcontext():
            for batch in batches(documents, may_wait=source == "-"):
                yield from extract_batch(setup, batch, unit, as_conll, output)

    return stream()


def _dataset(name: str | None, types: str | Sequence[str] | None, schema: str | PathLike[str] | None) -> Dataset:
    if schema is not None:
        return unlabelled(existing_schema(str(schema)))
    if types is None:
        # A group's members have examples of their own, so the first stands for it.
        return find_dataset(name or _DEFAULT_DATASET).parts[0]
    names = [name.strip() for name in (types.split(",") if isinstance(types, str) else types) if name.strip()]
    if not names:
        raise SlenderError("--types takes the names of the types, as in --types PERSON,PLACE.")
    try:
        return unlabelled(Schema.of(names))
    except ValidationError as error:
        raise SlenderError(f"In --types, {error.errors()[0]['ctx']['error']}.") from None
