"""Guesses at a reply's next tokens, which the model checks in the same pass. They never change the reply.

Three sources guess: the reply's sketch, read with a cursor; the reply's own past, for a model that repeats itself;
and what all replies have written after the same tokens. Each kind of guess is trusted as far as it has been right.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from slender_tasks.decoding.replies import Reply

LONGEST_DRAFT = 32
_REPEAT_ORDERS, _HABIT_ORDERS = (24, 8, 4, 2), (5, 2, 1)
_MOST_HABITS = 200_000


class _Place(NamedTuple):
    """Where a reply stands: its last tokens, its cursor in the sketch, and how many tokens in a row it has copied."""

    recent: tuple[int, ...]
    cursor: int = 0
    copied: int = 0

    def after(self, token: int, sketch: Sequence[int]) -> "_Place":
        recent = (*self.recent[1 - _REPEAT_ORDERS[0] :], token)
        try:
            found = sketch.index(token, self.cursor)
        except ValueError:
            return _Place(recent, self.cursor, 0)
        return _Place(recent, found + 1, self.copied + 1 if found == self.cursor else 1)


class Experience:
    """What the replies of one run have taught so far."""

    def __init__(self) -> None:
        self.habits: dict[tuple[int, ...], Counter[int]] = {}
        self.favourites: dict[tuple[int, ...], tuple[int, int, int]] = {}
        self.tries: defaultdict[Hashable, list[int]] = defaultdict(lambda: [1, 2])

    def trust(self, kind: Hashable) -> float:
        hits, tries = self.tries[kind]
        return hits / tries

    def note(self, context: tuple[int, ...], token: int) -> None:
        if context not in self.habits and len(self.habits) >= _MOST_HABITS:
            return
        counts = self.habits.setdefault(context, Counter())
        counts[token] += 1
        favourite, most, total = self.favourites.get(context, (token, 0, 0))
        self.favourites[context] = (
            (token, counts[token], total + 1) if counts[token] > most else (favourite, most, total + 1)
        )


class Drafter:
    def __init__(self, reply: Reply, experience: Experience) -> None:
        self.reply = reply
        self.experience = experience
        self.place = _Place((-1,))
        self.repeats: dict[tuple[int, ...], int] = {}

    def draft(self, most: int, least_chance: float) -> list[int]:
        """Tokens for as long as the chance that all of them are right stays above the least."""
        most = min(most, LONGEST_DRAFT, self.reply.cap - len(self.reply.tokens) - 1)
        guide = self.reply.guide
        forced = guide.forced() if guide else []
        tokens: list[int] = []
        place, chance = self.place, 1.0
        while len(tokens) < most:
            if len(tokens) < len(forced):
                trust, token = 1.0, forced[len(tokens)]
            else:
                guesses = ((self.experience.trust(kind), token) for kind, token in self._guesses(place))
                trust, token = max(guesses, default=(0.0, 0))
            chance *= trust
            if chance < least_chance or token in self.reply.vocabulary.end_tokens:
                break
            tokens.append(token)
            place = place.after(token, self.reply.sketch)
        return tokens[: guide.allowed_count(tokens)] if guide and tokens else tokens

    def learn(self, token: int) -> None:
        for kind, guess in self._guesses(self.place):
            record = self.experience.tries[kind]
            record[0] += guess == token
            record[1] += 1
        for order in _REPEAT_ORDERS:
            self.repeats[self.place.recent[-order:]] = token
        for order in _HABIT_ORDERS:
            self.experience.note(self.place.recent[-order:], token)
        self.place = self.place.after(token, self.reply.sketch)

    def _guesses(self, place: _Place) -> Iterator[tuple[Hashable, int]]:
        """Each source's guess, with its kind: the source, the strength of its evidence, and whether others agree."""
        guesses: list[tuple[Hashable, int]] = []
        if place.cursor < len(self.reply.sketch):
            guesses.append((("copy", min(place.copied, 4)), self.reply.sketch[place.cursor]))
        for order in _REPEAT_ORDERS:
            if (repeated := self.repeats.get(place.recent[-order:])) is not None:
                guesses.append((("repeat", order), repeated))
                break
        for order in _HABIT_ORDERS:
            token, most, total = self.experience.favourites.get(place.recent[-order:], (0, 0, 0))
            if total > 1:
                guesses.append((("habit", order, 16 * most // (total + 1)), token))
                break
        for kind, token in guesses:
            yield (kind, sum(other == token for _, other in guesses), len(guesses)), token
