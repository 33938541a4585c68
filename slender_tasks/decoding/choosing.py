"""From a step's logits to each reply's next tokens. The device is asked about all replies at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from slender_tasks.decoding.choosers import Candidate
from slender_tasks.decoding.replies import Reply

# More than the tokens that a grounded reply passes over: every way to begin "None".
_RUNNERS_UP = 48


class Turn(NamedTuple):
    """A reply's rows of the logits start at `place`: one for its next token, and one after each token of its draft."""

    reply: Reply
    place: int
    draft: Sequence[int] = ()


class Scores:
    """All the arithmetic on a step's logits."""

    def __init__(self, logits: torch.Tensor) -> None:
        self.logits = logits

    def best(self, with_chances: bool) -> tuple[list[int], list[float]]:
        # `max` is several times faster than `argmax` on a CPU, and also takes the first of equals.
        best = self.logits.max(-1).indices
        if not with_chances:
            return best.tolist(), [1.0] * len(best)
        chances = self.logits.softmax(-1, dtype=torch.float32).gather(1, best[:, None])
        return best.tolist(), chances.flatten().tolist()

    def ranked(self, places: list[int], masks: list[np.ndarray]) -> list[list[int]]:
        """The best few of the allowed tokens at each place, the lowest first among equals."""
        width = self.logits.shape[1]
        refused = np.ones((len(places), width), dtype=bool)
        for row, mask in zip(refused, masks, strict=True):
            row[: len(mask)] = ~mask[:width]
        # An allowed token outranks a refused one even where the model rules it out.
        logits = self.logits[places].clamp_(min=torch.finfo(self.logits.dtype).min)
        top = logits.masked_fill_(torch.from_numpy(refused).to(logits.device), -torch.inf).topk(min(_RUNNERS_UP, width))
        return [
            [token for loss, token in sorted(zip(losses, tokens, strict=True)) if loss != torch.inf]
            for losses, tokens in zip((-top.values).tolist(), top.indices.tolist(), strict=True)
        ]

    def candidates(self, places: list[int], allowed: list[dict[int, bytes]]) -> list[list[Candidate]]:
        """The few allowed tokens at each place, with their logits."""
        rows = [place for place, pieces in zip(places, allowed, strict=True) for _ in pieces]
        tokens = [token for pieces in allowed for token in pieces]
        logits = iter(self.logits[rows, tokens].clamp_(min=torch.finfo(self.logits.dtype).min).tolist())
        return [[Candidate(token, piece, next(logits)) for token, piece in pieces.items()] for pieces in allowed]


def advance(turns: Sequence[Turn], scores: Scores) -> None:
    """Each reply takes its tokens for as long as its draft agrees with them, and one more."""
    best, chances = scores.best(any(turn.reply.needs_chances for turn in turns))
    while turns:
        # The model's own best token needs no mask, and is nearly always allowed.
        refused = [stuck for turn in turns if (stuck := _follow(turn, best, chances))]
        rankings, turns = _rank(refused, scores), []
        for reply, place, draft in refused:
            reply.steer(rankings[reply])
            if draft and not reply.done and draft[0] == reply.tokens[-1]:
                turns.append(Turn(reply, place + 1, draft[1:]))


def _rank(turns: Sequence[Turn], scores: Scores) -> dict[Reply, list[int]]:
    """For each reply, the tokens to take instead of the model's own, the best first."""
    places = {reply: place for reply, place, _ in turns}
    choosers = {reply: (reply.chooser, reply.matcher) for reply in places if reply.chooser and reply.matcher}
    rankings: dict[Reply, list[int]] = {}
    if masked := [reply for reply in places if reply not in choosers]:
        ranked = scores.ranked([places[reply] for reply in masked], [reply.allowed() for reply in masked])
        rankings |= zip(masked, ranked, strict=True)
    if choosers:
        allowed = [matcher.allowed_pieces() for _, matcher in choosers.values()]
        candidates = scores.candidates([places[reply] for reply in choosers], allowed)
        for (reply, (chooser, _)), own in zip(choosers.items(), candidates, strict=True):
            rankings[reply] = [chooser.choose(own).token]
    return rankings


def _follow(turn: Turn, best: list[int], chances: list[float]) -> Turn | None:
    """Take the model's own tokens. Returns what is left of the turn where the grammar refuses one."""
    reply, first, draft = turn
    for taken, place in enumerate(range(first, first + len(draft) + 1)):
        if not reply.offer(best[place], chances[place]):
            return Turn(reply, place, draft[taken:])
        if reply.done or taken == len(draft) or draft[taken] != best[place]:
            break
    return None
