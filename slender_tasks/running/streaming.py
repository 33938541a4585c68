"""Documents through a model in batches, and out again in their order."""

import threading
from collections import deque
from collections.abc import Iterator
from queue import Empty, Queue
from typing import Any

from slender_tasks.backends.tokenized import PromptTooLong
from slender_tasks.corpora.readers.documents import Document
from slender_tasks.running.extracted import Found, Output, describe, describe_fault
from slender_tasks.running.runner import Job, answer_rows
from slender_tasks.running.setups import Setup
from slender_tasks.scoring.matching import Unit

# Enough to keep the model's batches full. Memory does not grow beyond it.
_DOCUMENTS_AT_ONCE, _CHARACTERS_AT_ONCE = 512, 500_000
_PAUSE_SECONDS = 0.2


def batches(documents: Iterator[Document], may_wait: bool) -> Iterator[list[Document]]:
    """Where the next document may be long in coming, as from a pipe, a batch is what has come so far."""
    batch: list[Document] = []
    characters = 0
    try:
        for document in _with_pauses(documents) if may_wait else documents:
            batch += filter(None, [document])
            characters += len(document.row.text) if document else 0
            if batch and (not document or len(batch) == _DOCUMENTS_AT_ONCE or characters >= _CHARACTERS_AT_ONCE):
                full, batch, characters = batch, [], 0
                yield full
    except Exception:  # What was read before a fault in the file is still worth its answers.
        yield from filter(None, [batch])
        raise
    yield from filter(None, [batch])


def extract_batch(
    setup: Setup, batch: list[Document], unit: Unit, as_conll: bool, output: Output | None
) -> Iterator[Found]:
    schema, waiting = setup.prompter.schema, deque(document.line for document in batch)
    done = {one.line: describe_fault(one, one.error, schema, as_conll) for one in batch if one.error}
    done |= {one.line: saved for one in batch if output and not one.error and (saved := output.saved(one))}
    jobs = {Job(setup, document.row): document for document in batch if document.line not in done}

    def ready() -> Iterator[Found]:
        while waiting and waiting[0] in done:
            found = done.pop(waiting.popleft())
            if output:
                output.write(found)
            yield found

    try:
        yield from ready()
        while jobs:
            try:
                for job in answer_rows(list(jobs)):
                    document = jobs.pop(job)
                    done[document.line] = found = describe(document, job, unit, as_conll)
                    if output:
                        output.save(found)
                    yield from ready()
            except PromptTooLong as error:
                refused = set(map(id, error.requests))
                for document in [jobs.pop(job) for job in list(jobs) if refused & set(map(id, job.requests))]:
                    done[document.line] = describe_fault(document, str(error), schema, as_conll)
                yield from ready()
    except Exception, KeyboardInterrupt:
        # Each has its line, so a gap does no harm in JSON. In CoNLL it would shift every later sentence.
        yield from (done[line] for line in waiting if line in done and not as_conll)
        raise


def _with_pauses(documents: Iterator[Document]) -> Iterator[Document | None]:
    """None stands for a pause in the input."""
    queue: Queue[Any] = Queue(_DOCUMENTS_AT_ONCE)

    def read() -> None:
        try:
            for document in documents:
                queue.put(document)
            queue.put(None)
        except Exception as error:
            queue.put(error)

    threading.Thread(target=read, daemon=True).start()
    while True:
        try:
            item = queue.get(timeout=_PAUSE_SECONDS)
        except Empty:
            yield None
            item = queue.get()
        if isinstance(item, Exception):
            raise item
        if item is None:
            return
        yield item
