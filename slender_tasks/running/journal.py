"""The folders of one run, open for its answers. Each row is on disk as soon as it is answered."""

import uuid
from collections.abc import Sequence
from pathlib import Path

from slender_tasks.digests import digest
from slender_tasks.scoring.results import HEADER_FILE, Result, folder_name

# Where and when it ran, which is no reason to run it again.
_CIRCUMSTANCES = {"run", "hardware", "versions", "loading"}


def open_journal(out: Path, results: Sequence[Result]) -> None:
    """Give each member of a run its folder, and fill in the answers that are saved already.

    Two runs of a group never share a folder. A member that is the same in both has its answers copied.
    """
    group, keys = results[0].header.group, [result.header.answers_key for result in results]
    saved = []
    for result, key in zip(results, keys, strict=True):
        signature, home = result.header.signature, out / folder_name(result.header.system)
        words = [
            signature.dataset,
            signature.format,
            signature.constraint,
            signature.shots and f"{signature.shots}shot",
        ]
        stem = "-".join([*map(str, filter(None, words)), key])
        result.folder = home / (f"{stem}-{digest([group, keys])}" if group else stem)
        own = [result.folder / HEADER_FILE] if (result.folder / HEADER_FILE).exists() else []
        found = [Result.load(path.parent) for path in own or sorted(home.glob(f"{stem}*/{HEADER_FILE}"))]
        if earlier := max(found, key=lambda other: other.answered, default=None):
            _take_over(earlier, result)
        saved.append(earlier if own else None)
    if all(map(_is_up_to_date, saved, results, strict=True)) and len({one.header.run for one in saved if one}) == 1:
        return
    # A copy that is finished elsewhere may get other answers, so it becomes another run.
    run = uuid.uuid4().hex[:12] if group else None
    for result in results:
        result.header = result.header.model_copy(update={"run": run})
        # Writing it anew also drops a last line that was left without its end.
        result.save(result.folder)


def _take_over(earlier: Result, result: Result) -> None:
    result.answers = earlier.answers
    if earlier.complete:
        result.header = result.header.model_copy(update=earlier.header.model_dump(include={"hardware", "versions"}))
    elif earlier.header.hardware != result.header.hardware:
        # Times from other hardware cannot be averaged with the new ones.
        result.answers = [[answer._replace(seconds=None) for answer in row] for row in earlier.answers]


def _is_up_to_date(saved: Result | None, result: Result) -> bool:
    old, new = (one and one.header.model_dump(mode="json", exclude=_CIRCUMSTANCES) for one in (saved, result))
    return result.complete and old == new
