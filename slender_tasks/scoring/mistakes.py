"""Sort what the exact match leaves over into kinds. No gold name and no prediction is blamed twice."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from slender_tasks.corpora.locating import occurrences
from slender_tasks.corpora.rows import Row, Span
from slender_tasks.scoring.matching import NOWHERE, Mention, Pairing

Kind = Literal["missed", "wrong_type", "wrong_boundary", "spurious", "not_in_input"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Mistake(NamedTuple):
    kind: Kind
    gold: Mention | None
    predicted: Mention | None


def find_mistakes(row: Row, pairing: Pairing) -> Sequence[Mistake]:
    if not pairing.missed and not pairing.extra:
        return ()
    mistakes = []
    missed, extra = dict.fromkeys(pairing.missed), dict.fromkeys(pairing.extra)
    if missed and extra:
        for gold, predicted in sorted(_rivals(row, pairing), key=_closeness):
            if gold in missed and predicted in extra:
                del missed[gold], extra[predicted]
                mistakes.append(
                    Mistake("wrong_type" if _same_name(gold, predicted) else "wrong_boundary", gold, predicted)
                )
    mistakes += [Mistake("missed", gold, None) for gold in missed]
    for predicted in extra:
        in_input = predicted[2] != NOWHERE or occurrences(row, predicted[0])
        mistakes.append(Mistake("spurious" if in_input else "not_in_input", None, predicted))
    return mistakes


def places(row: Row, mention: Mention) -> list[Span]:
    """Where a mention stands: at its offsets, as whole words or, failing both, inside a word."""
    name, _, start, end = mention
    if start != NOWHERE:
        return [(start, end)]
    if spans := occurrences(row, name):
        return spans
    start = row.text.find(name)
    return [(start, start + len(name))] if start >= 0 else []


def _rivals(row: Row, pairing: Pairing) -> set[tuple[Mention, Mention]]:
    """Each missed name with each extra one of its level that overlaps it, found in one sweep along the text."""
    sides = (pairing.missed, pairing.extra)
    stretches = [
        (*span, side, mention)
        for side in (0, 1)
        for mention in sides[side]
        for span in places(row, mention) or [(-2, -1)]
    ]
    rivals = set()
    open_stretches: list[tuple[int, int, Mention]] = []
    for start, end, side, mention in sorted(stretches):
        open_stretches = [stretch for stretch in open_stretches if stretch[0] > start]
        for _, other_side, other in open_stretches:
            # Names that stand nowhere share a place before the text, where only equal ones are rivals.
            if side != other_side and (start >= 0 or mention[0] == other[0]):
                gold, predicted = (other, mention) if side else (mention, other)
                if pairing.gold[gold] == pairing.predicted[predicted]:
                    rivals.add((gold, predicted))
        open_stretches.append((end, side, mention))
    return rivals


def _same_name(gold: Mention, predicted: Mention) -> bool:
    return gold[0] == predicted[0] and gold[2] == predicted[2]


def _closeness(rivals: tuple[Mention, Mention]) -> tuple[bool, bool, int, Mention, Mention]:
    gold, predicted = rivals
    return not _same_name(gold, predicted), gold[1] != predicted[1], abs(len(gold[0]) - len(predicted[0])), *rivals
