"""`slender extract`: a measured set-up at work on unlabelled text, with the benchmark's own prompts and parsers."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from os import PathLike
from typing import Any

from slender_tasks.corpora.datasets import Dataset, find_dataset
from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.readers.documents import Document, read_documents
from slender_tasks.corpora.rows import Entity, Row, entities_to_json, has_positions
from slender_tasks.errors import SlenderError
from slender_tasks.formats.reading import read_answers
from slender_tasks.harness.backends.choice import backend_of
from slender_tasks.harness.backends.tokenized import PromptTooLong
from slender_tasks.harness.loading import Model
from slender_tasks.harness.setups import DEFAULT_SEED, Conversation, Setup, converse
from slender_tasks.prompting.options import Options
from slender_tasks.reporting.leaderboard import choose
from slender_tasks.scoring.results import Header

Found = dict[str, Any]

# Enough to keep the model's batches full. Memory does not grow beyond it.
_DOCUMENTS_AT_ONCE, _CHARACTERS_AT_ONCE = 512, 500_000
# It has Worldwide's types, and needs no download.
_DEFAULT_DATASET = "demo"


def extract(
    source: str | PathLike[str] | Iterable[str | Mapping[str, Any]],
    *,
    model: str | None = None,
    dataset: str | None = None,
    format: str | None = None,
    constraint: str | None = None,
    shots: int | None = None,
    backend: str | None = None,
    model_args: Mapping[str, Any] | str | None = None,
    options: Mapping[str, Any] | None = None,
    from_run: str | PathLike[str] | None = None,
    system: str | None = None,
    encoding: str | None = None,
) -> Iterator[Found]:
    """Yield each document's entities, in order, or its `error`. `source` is a file, `-`, or the documents themselves.

    `dataset` gives the types and the examples. With `from_run`, the set-up is that of the run's winner, or of `system`.
    """
    documents = read_documents(source, encoding)
    extra = Model.model_validate({"model": "", "args": model_args}).args
    if from_run is not None:
        if format or constraint or shots is not None or options:
            raise SlenderError(
                "--from runs a set-up as it was measured. Leave out its format, constraint, shots and options."
            )
        setup = _setup_of(choose([from_run], system).header, model, dataset, backend, extra)
    elif model and not system:
        data = _dataset(dataset or _DEFAULT_DATASET)
        chosen = Options.parse(options or {})
        lm = Model(model=model, backend=backend or "slender", args=extra).load()
        shots = data.shots if shots is None else shots
        setup = Setup(backend_of(lm), data, format or data.format, constraint or "free", chosen, shots=shots)
    else:
        raise SlenderError("Give --model, or --from a run's folder, with --system to choose among its set-ups.")
    sets = not has_positions(setup.dataset.rows())
    return (found for batch in _batches(documents) for found in _extract_batch(setup, batch, sets))


def _setup_of(
    header: Header, model: str | None, dataset: str | None, backend: str | None, args: dict[str, Any]
) -> Setup:
    """The saved set-up. Whatever the caller has not replaced must still be as it was measured."""
    saved = header.signature
    if not header.backend:
        raise SlenderError(
            f"{header.system} is a file of predictions, which cannot be run. Choose another with --system."
        )
    data = _dataset(dataset or saved.dataset)
    loading = Model(**header.loading or {"model": header.model["name"], "backend": header.backend})
    backend_now = backend or loading.backend
    # The default precision goes by the machine, and the run's is meant.
    is_local = backend_now in (loading.backend, "slender", "hf") and "mixed_precision_dtype" not in loading.args
    dtype = {"dtype": header.model["dtype"]} if "dtype" in header.model and is_local else {}
    changes = {"model": model or loading.model, "backend": backend_now, "args": dtype | loading.args | args}
    options = saved.model_dump(
        include={"labels", "split", "examples", "residual_types", "reasoning"}, exclude_none=True
    )
    options["chat_template"] = saved.chat_template != "none"
    options["engine"] = "lm-format-enforcer" if saved.engine == "lm-format-enforcer" else "llguidance"
    cap = {"max_gen_toks": int(saved.cap)} if saved.cap and saved.cap.isdigit() else {}
    setup = Setup(
        backend_of(loading.model_copy(update=changes).load()),
        data,
        saved.format or data.format,
        saved.constraint or "free",
        Options.parse(options),
        shots=saved.shots or 0,
        seed=DEFAULT_SEED if saved.seed is None else saved.seed,
        generation=cap | (saved.sampling or {}),
    )
    now = setup.signature([])
    changed = [
        name for name in ("prompt", "pool") if data.name == saved.dataset and getattr(now, name) != getattr(saved, name)
    ]
    # A config's digest also moves with the version of transformers.
    same_model = setup.backend.identity | {"config": None} == header.model | {"config": None}
    if not (same_model or model or backend or args.keys() & {"dtype", "base_url"}):
        changed.append("model")
    if changed:
        raise SlenderError(
            f"The {' and the '.join(changed)} of {header.system} changed since it was measured."
            " Run it again with `slender run`, or give the set-up yourself with --model."
        )
    return setup


def _dataset(name: str) -> Dataset:
    """A pool's members have examples of their own, so the first stands for it."""
    return find_dataset(name).parts[0]


def _batches(documents: Iterator[Document]) -> Iterator[list[Document]]:
    while True:
        batch, characters = [], 0
        for document in islice(documents, _DOCUMENTS_AT_ONCE):
            batch.append(document)
            if (characters := characters + len(document.row.text)) >= _CHARACTERS_AT_ONCE:
                break
        if not batch:
            return
        yield batch


def _extract_batch(setup: Setup, batch: list[Document], sets: bool) -> Iterator[Found]:
    readable = (document for document in batch if not document.error)
    talks = {document.line: Conversation(setup, document.row, setup.requests(document.row)) for document in readable}
    errors = {document.line: document.error for document in batch if document.error}
    while waiting := [talk for line, talk in talks.items() if talk.requests and line not in errors]:
        try:
            list(converse(setup.backend, waiting))
        except PromptTooLong as error:
            refused = set(map(id, error.requests))
            errors |= {line: str(error) for line, talk in talks.items() if refused & set(map(id, talk.requests))}
    for document in batch:
        found = (
            {"error": errors[document.line]} if document.line in errors else _found(setup, talks[document.line], sets)
        )
        yield {"line": document.line, **document.labels, **found}


def _found(setup: Setup, conversation: Conversation, sets: bool) -> Found:
    row, protocol = conversation.row, setup.protocol
    reading = read_answers(row, conversation.answers, protocol.schema, protocol.format, "lenient")
    placed = _placed(row, reading.entities, protocol.schema.nested, sets)
    return {
        "text": row.text,
        "entities": entities_to_json(entity for entity in placed if entity.start is not None),
        "not_in_text": entities_to_json(entity for entity in placed if entity.start is None),
        "well_formed": reading.well_formed,
        "cut_off": reading.cut_off,
    }


def _placed(row: Row, entities: tuple[Entity, ...], nested: bool, sets: bool) -> list[Entity]:
    """As the scorer places them. In sets, a name that a longer one covers counts too, as does a second type."""
    placed = locate(row, entities, nested=nested)
    if sets:
        kept = {entity[:2] for entity in placed}
        placed += (
            other for entity in entities if entity[:2] not in kept for other in locate(row, [entity], nested=True)
        )
    return sorted(dict.fromkeys(placed), key=lambda entity: (entity.start or 0, -(entity.end or 0)))
