"""The three decisions of a grounded inline answer: whether a name opens here, whether it closes, and its type.

The allowed tokens are grouped by the decision that they make. The group with the best odds wins, the model's own and
the train rows' together, and gives its likeliest token.
"""

import math
import re
from collections.abc import Sequence

from slender_tasks.constraints.priors import Priors, context, odds_of_mark, odds_of_types
from slender_tasks.decoding.choosers import Candidate, Chooser

_MARK = re.compile(rb"\\.|([\[|\]])", re.DOTALL)
_NOT_TEXT = re.compile(rb"\\(.)|\[|\|[^\]]*\]?|\s", re.DOTALL)
_LONGEST_CHARACTER = 4

# What tells a decision from the others at its place, and the odds to add to it.
_Decision = tuple[object, float]


class Marker(Chooser):
    def __init__(self, text: str, labels: Sequence[str], priors: Priors) -> None:
        self._text = b"".join(text.encode().split())
        self._endings = {label: f" {label} ]".encode() for label in labels}
        self._priors = priors
        self._written = b""

    def choose(self, candidates: Sequence[Candidate]) -> Candidate:
        marks = [mark for mark in _MARK.finditer(self._written) if mark[1]]
        typed = self._written[marks[-1].end() :] if marks and marks[-1][1] == b"|" else None
        groups: dict[_Decision, list[Candidate]] = {}
        for one in candidates:
            decision = self._mark_in(one.piece) if typed is None else self._type_in(typed + one.piece)
            groups.setdefault(decision, []).append(one)
        winner = max(groups, key=lambda decision: _log_sum(groups[decision]) + decision[1])
        chosen = max(groups[winner], key=lambda candidate: candidate.logit)
        self._written += chosen.piece
        return chosen

    def _type_in(self, typed: bytes) -> _Decision:
        labels = tuple(label for label, ending in self._endings.items() if ending.startswith(typed[: len(ending)]))
        return labels, odds_of_types(self._priors, labels)

    def _mark_in(self, piece: bytes) -> _Decision:
        found = _MARK.finditer(self._written + piece) if b"[" in piece or b"|" in piece else ()
        marks = [mark for mark in found if mark[1]]
        earlier = [mark[1] for mark in marks if mark.start() < len(self._written)]
        if len(earlier) == len(marks):
            return None, 0.0
        mark = marks[len(earlier)]
        so_far, opens = mark.string[: mark.start()], mark[1] == b"["
        place = len(_NOT_TEXT.sub(rb"\1", so_far))
        where = context(
            "open" if opens else "close",
            is_inner=earlier.count(b"[") - earlier.count(b"]") > (not opens),
            is_repeat=earlier[-1:] == [b"[" if opens else b"]"]
            and marks[len(earlier) - 1].end() == len(so_far.rstrip()),
            behind=self._text[max(0, place - _LONGEST_CHARACTER) : place].decode(errors="ignore")[-1:],
            ahead=self._text[place : place + _LONGEST_CHARACTER].decode(errors="ignore")[:1],
        )
        return where, odds_of_mark(self._priors, where)


def _log_sum(candidates: Sequence[Candidate]) -> float:
    top = max(candidate.logit for candidate in candidates)
    return top + math.log(sum(math.exp(candidate.logit - top) for candidate in candidates))
