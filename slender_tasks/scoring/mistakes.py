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


def find_mistakes(row: Row, pairing: Pairing, subwords: bool = False) -> Sequence[Mistake]:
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
        in_input = predicted[2] != NOWHERE or (places(row, predicted) if subwords else occurrences(row, predicted[0]))
        mistakes.append(Mistake("spurious" if in_input else "not_in_input", None, predicted))
    return mistakes


def places(row: Row, mention: Mention) -> list[Span]:
    """Where a mention stands: at its offsets, as whole words or, failing both, inside a word."""
    name, _, start, end = mention
    if start != NOWHERE:
        return [(start, end)]
    return occurrences(row, name) or occurrences(row, name, inside_words=True)[:1]


def _rivals(row: Row, pairing: Pairing) -> set[tuple[Mention, Mention]]:
    """Each missed name with each extra one of its level that overlaps it, found in one sweep along the text."""
    stretches = []
    # A name that stands nowhere gets a place of its own past the text's end, where it meets only itself.
    nowhere: dict[str, int] = {}
    for is_gold, side in (True, pairing.missed), (False, pairing.extra):
        for mention in side:
            if not (spans := places(row, mention)):
                start = nowhere.setdefault(mention[0], len(row.text) + len(nowhere))
                spans = [(start, start + 1)]
            stretches += [(start, end, is_gold, mention) for start, end in spans]
    rivals = set()
    still_open: list[tuple[int, bool, Mention]] = []
    for start, end, is_gold, mention in sorted(stretches):
        still_open = [stretch for stretch in still_open if stretch[0] > start]
        for _, other_is_gold, other in still_open:
            gold, predicted = (mention, other) if is_gold else (other, mention)
            if is_gold != other_is_gold and pairing.gold[gold] == pairing.predicted[predicted]:
                rivals.add((gold, predicted))
        still_open.append((end, is_gold, mention))
    return rivals


def _same_name(gold: Mention, predicted: Mention) -> bool:
    return gold[0] == predicted[0] and gold[2] == predicted[2]


def _closeness(rivals: tuple[Mention, Mention]) -> tuple[bool, bool, int, Mention, Mention]:
    gold, predicted = rivals
    return not _same_name(gold, predicted), gold[1] != predicted[1], abs(len(gold[0]) - len(predicted[0])), *rivals
