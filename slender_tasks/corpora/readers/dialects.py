"""The records of labelling and training tools, each rewritten as a plain one. None stands for a row to leave out."""

from collections.abc import Callable
from typing import Any

from slender_tasks.corpora.readers.source import Source, shown
from slender_tasks.corpora.rows import Row

Record = dict[str, Any]

_PRODIGY_VERDICTS = ("accept", "reject", "ignore")


def plain(record: Record, source: Source, line: int) -> Record | None:
    for fits, rewrite in _DIALECTS:
        if fits(record):
            return rewrite(record, source, line)
    return record


def _prodigy(record: Record, source: Source, line: int) -> Record | None:
    if record.get("answer") not in _PRODIGY_VERDICTS:
        return record if "answer" in record else {"spans": [], **record}
    if record["answer"] != "accept" and not source.predicted:
        source.tally(line, "rows left out because Prodigy marks them as rejected or ignored")
        return None
    return {"spans": []} | {key: value for key, value in record.items() if key != "answer"}


def _label_studio(task: Record, source: Source, line: int) -> Record | None:
    """Predictions are read only as such, since they are no one's gold."""
    key = "predictions" if source.predicted and not task.get("annotations") else "annotations"
    attempts = [one for one in _objects(task.get(key)) if not one.get("was_cancelled")]
    if not attempts and not source.predicted:
        source.tally(line, "tasks left out because they were skipped or never labelled")
        return None
    attempts = [one for one in attempts if one.get("ground_truth")] or attempts or [{}]
    results = [[one for one in _objects(attempt.get("result")) if _is_region(one.get("value"))] for attempt in attempts]
    opinions = [sorted((one.get("value") for one in result), key=repr) for result in results]
    if any(opinion != opinions[0] for opinion in opinions):
        raise source.error(line, 'this task\'s annotations differ. Keep one, or give one `"ground_truth": true`.')
    data, names = task["data"], [one.get("to_name") for one in results[0]]
    texts = [data[name] for name in (*names, "text") if isinstance(name, str) and name in data]
    texts = texts or [value for value in data.values() if isinstance(value, str)]
    return {**data, **({"text": texts[0]} if texts else {}), "entities": _regions(opinions[0])}


def _label_studio_min(record: Record, source: Source, line: int) -> Record:
    """A task with no entity has no key for them."""
    lists = (value for value in record.values() if any("labels" in one for one in _objects(value)))
    return record | {"entities": _regions(next(lists, []))}


def _is_region(value: Any) -> bool:
    """Other results are relations, comments, or choices about the whole task."""
    return isinstance(value, dict) and any(key.endswith("labels") for key in value)


def _regions(values: list[Any]) -> list[Any]:
    """A region may have several labels, and its text has its line breaks escaped."""
    return [
        value
        | {"labels": label, "text": text.replace("\\n", "\n") if isinstance(text := value.get("text"), str) else text}
        for value in _objects(values)
        for label in (value["labels"] if isinstance(value.get("labels"), list) else [value.get("labels")])
    ]


def _gliner(record: Record, source: Source, line: int) -> Record:
    """Its offsets count tokens, and include the last."""
    tokens = record["tokenized_text"]
    spans = Row(" ".join(map(str, tokens)), tokens=tuple(map(str, tokens))).token_spans()
    entities = []
    for entity in record.get("ner") or ():
        match entity:
            case [int(first), int(last), str(type_)] if 0 <= first <= last < len(spans):
                entities.append([spans[first][0], spans[last][1], type_])
            case _:
                raise source.error(
                    line, f"{shown(entity)} is not a first token, a last one and a type, in {len(spans)} tokens."
                )
    return {key: value for key, value in record.items() if key != "text"} | {"tokens": tokens, "entities": entities}


def _objects(value: Any) -> list[Record]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


_DIALECTS: tuple[tuple[Callable[[Record], bool], Callable[[Record, Source, int], Record | None]], ...] = (
    (lambda one: "text" in one and ("_input_hash" in one or one.get("answer") in _PRODIGY_VERDICTS), _prodigy),
    (lambda one: isinstance(one.get("data"), dict) and ("annotations" in one or "predictions" in one), _label_studio),
    (lambda one: "annotation_id" in one and "annotator" in one, _label_studio_min),
    (lambda one: isinstance(one.get("tokenized_text"), list), _gliner),
)
