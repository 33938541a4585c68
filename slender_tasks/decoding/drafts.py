"""Guesses at a reply's next tokens, which the model checks in the same pass. They never change the reply.

Three sources guess: the reply's sketch, read with a cursor; the reply's own past, for a model that repeats itself;
and what all replies have written after the same tokens. Each kind of guess is trusted as far as it has been right.

This runs for every token, so tokens are held as the characters of a string, which Python slices and searches fastest.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from slender_tasks.decoding.guides import Guide
from slender_tasks.decoding.replies import Reply

LONGEST_DRAFT = 32
_REPEAT_ORDERS, _HABIT_ORDERS = (2, 4, 8, 24), (5, 2, 1)
_MOST_HABITS = 200_000
# A habit that has held this often, and nearly always, is followed without asking the other sources.
_SETTLED_COUNT, _SETTLED_SHARE = 32, 0.98
_FIRST_PATIENCE, _PATIENCE_EARNED = 1000, 10
_START = "\U0010ffff"

# Where a reply stands: its tokens, its cursor in the sketch, and how many tokens in a row it has copied.
_Place = tuple[str, int, int]
# A token, and the hits and tries of its kind of guess.
_Guess = tuple[str, list[int]]


class _Habit:
    """What has followed some tokens."""

    __slots__ = ("counts", "favourite", "most", "total")

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self.favourite, self.most, self.total = "", 0, 0


class Experience:
    """What the replies of one run have taught so far."""

    def __init__(self) -> None:
        self.habits: dict[str, _Habit] = {}
        self.settled: dict[str, list[_Guess]] = {}
        self.records: defaultdict[Hashable, list[int]] = defaultdict(lambda: [1, 2])
        self._patience = _FIRST_PATIENCE

    def forced(self, guide: Guide, guess: int) -> Sequence[int]:
        """The grammar is slow to ask, so it is asked only as long as it often knows better than the guess."""
        if self._patience <= 0:
            return ()
        forced = guide.forced()
        self._patience += _PATIENCE_EARNED if forced and forced[0] != guess else -1
        return forced

    def note(self, written: str, token: str) -> None:
        longest = written[-_HABIT_ORDERS[0] :]
        if (settled := self.settled.get(longest)) and settled[0][0] == token:
            return
        for order in _HABIT_ORDERS[::-1]:
            if not (habit := self.habits.get(context := written[-order:])):
                if len(self.habits) >= _MOST_HABITS:
                    return
                habit = self.habits[context] = _Habit()
            count = habit.counts[token] = habit.counts.get(token, 0) + 1
            habit.total += 1
            if count > habit.most:
                habit.favourite, habit.most = token, count
        if habit and habit.most >= max(_SETTLED_COUNT, _SETTLED_SHARE * habit.total):
            self.settled[longest] = [(habit.favourite, self.records["settled"])]
        elif settled:
            del self.settled[longest]


class Drafter:
    def __init__(self, reply: Reply, experience: Experience) -> None:
        self.reply = reply
        self.experience = experience
        self.sketch = "".join(map(chr, reply.sketch))
        self.place: _Place = (_START, 0, 0)
        self._guessed: dict[str, list[_Guess]] = {}

    def draft(self, most: int, least_chance: float) -> list[int]:
        """Tokens for as long as the chance that all of them are right stays above the least."""
        most = min(most, LONGEST_DRAFT, self.reply.cap - len(self.reply.tokens) - 1)
        guide, ends = self.reply.guide, self.reply.vocabulary.end_tokens
        forced: Sequence[int] = ()
        tokens: list[int] = []
        place, chance = self.place, 1.0
        self._guessed.clear()
        while len(tokens) < most:
            trust, token = 0.0, 0
            guesses = self._guessed[place[0]] = self._guesses(place)
            for guess, (hits, tries) in guesses:
                if hits > trust * tries:
                    trust, token = hits / tries, ord(guess)
            if guide and not tokens and trust < _SETTLED_SHARE:
                forced = self.experience.forced(guide, token)
            if len(tokens) < len(forced):
                trust, token = 1.0, forced[len(tokens)]
            chance *= trust
            if chance < least_chance or token in ends:
                break
            tokens.append(token)
            place = self._after(place, chr(token))
        return tokens[: guide.allowed_count(tokens)] if guide and tokens else tokens

    def learn(self, tokens: Sequence[int]) -> None:
        for token in map(chr, tokens):
            for guess, record in self._guessed.get(self.place[0], ()):
                record[0] += guess == token
                record[1] += 1
            self.experience.note(self.place[0], token)
            self.place = self._after(self.place, token)

    def _after(self, place: _Place, token: str) -> _Place:
        written, cursor, copied = place
        if (found := self.sketch.find(token, cursor)) < 0:
            return written + token, cursor, 0
        return written + token, found + 1, copied + 1 if found == cursor else 1

    def _guesses(self, place: _Place) -> list[_Guess]:
        """Each source's guess. Its kind is the source, the strength of its evidence, and whether the others agree."""
        written, cursor, copied = place
        if settled := self.experience.settled.get(written[-_HABIT_ORDERS[0] :]):
            return settled
        tokens, kinds = "", []
        if cursor < len(self.sketch):
            tokens, kinds = self.sketch[cursor], [("copy", min(copied, 4))]
        repeated = None
        for order in _REPEAT_ORDERS:
            if (found := written.rfind(written[-order:], 0, -1)) < 0:
                break
            repeated = written[found + order], ("repeat", order)
        if repeated:
            tokens += repeated[0]
            kinds.append(repeated[1])
        for order in _HABIT_ORDERS:
            if (habit := self.experience.habits.get(written[-order:])) and habit.total > 1:
                tokens += habit.favourite
                kinds.append((f"habit {order}", 16 * habit.most // (habit.total + 1)))
                break
        records = self.experience.records
        return [(one, records[kind, tokens.count(one), len(tokens)]) for one, kind in zip(tokens, kinds, strict=True)]
