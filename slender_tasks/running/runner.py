"""From rows to all their answers. lm-eval's tasks, `slender run` and `slender extract` all ask through here."""

import time
from collections.abc import Iterator, Sequence
from itertools import groupby

from slender_tasks.backends.base import Generator, Request, Tagger
from slender_tasks.corpora.rows import Row
from slender_tasks.decoding.progress import OnProgress, part_of
from slender_tasks.formats.answers import Answer
from slender_tasks.running.progress import progress_bar
from slender_tasks.running.setups import Setup

# A format of several passes finishes no row before its last pass, so this is what a kill can lose of it.
_ROWS_BETWEEN_PASSES = 128


class Job:
    """One row on its way through its passes. `requests` are those of the pass at hand, and empty once it is done."""

    def __init__(self, setup: Setup, row: Row) -> None:
        self.setup, self.row = setup, row
        self.requests = setup.requests(row)
        self.answers: list[Answer] = []


def answer_rows(jobs: Sequence[Job], *, quiet: bool = True) -> Iterator[Job]:
    """Yield each job as it is done. They share one backend, and so its batches, though their set-ups may differ."""
    several_passes = any(len(job.setup.prompter.passes) > 1 for job in jobs)
    size = _ROWS_BETWEEN_PASSES if several_passes else max(1, len(jobs))
    with progress_bar(len(jobs), quiet) as progress:
        for start in range(0, len(jobs), size):
            going = jobs[start : start + size]
            done, end = start / len(jobs), (start + len(going)) / len(jobs)
            while going := [job for job in going if job.requests]:
                # How many passes will follow is not known, so each counts for half of what is left.
                share = (end - done) / (2 if several_passes else 1)
                for job in _ask_once(going, part_of(progress.share_done, done, share)):
                    progress.row_done()
                    yield job
                done += share


def _ask_once(jobs: Sequence[Job], on_progress: OnProgress) -> Iterator[Job]:
    """One pass of each job. Unless the backend tells, an answer's seconds are the wall time since the one before."""
    asked = [(job, request) for job in jobs for request in job.requests]
    awaited = {job: len(job.requests) for job in jobs}
    clock = time.perf_counter()
    for index, answer in _answers(asked, on_progress):
        job, request = asked[index]
        seconds, clock, question = time.perf_counter() - clock, time.perf_counter(), request.question
        place = {"step": question.step, "start": question.start, "end": question.end}
        job.answers.append(answer._replace(seconds=round(answer.seconds or seconds, 5), **place))  # type: ignore[arg-type]
        awaited[job] -= 1
        if not awaited[job]:
            job.answers.sort(key=lambda answer: (answer.start, answer.step))
            job.requests = job.setup.requests(job.row, job.answers)
            if not job.requests:
                yield job


def _answers(asked: list[tuple[Job, Request]], on_progress: OnProgress) -> Iterator[tuple[int, Answer]]:
    backend = asked[0][0].setup.backend
    if isinstance(backend, Generator):
        for index, completion in backend.generate([request for _, request in asked], on_progress):
            job, request = asked[index]
            job.setup.check(request, completion)
            yield index, Answer(**{name: value for name, value in completion._asdict().items() if name != "matcher"})
    elif isinstance(backend, Tagger):
        by_setup = groupby(asked, key=lambda pair: pair[0].setup)
        found = (backend.tag([one.question.row for _, one in same], setup.prompter.schema) for setup, same in by_setup)
        yield from enumerate(Answer(cut_off=False, entities=entities) for rows in found for entities in rows)
