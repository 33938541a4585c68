"""Guesses at a reply's next tokens, which the model checks in the same pass. They never change the reply.

Three sources guess: the reply's copy source, read with a cursor; its own past, for a model that repeats itself;
and what all replies have written after the same tokens. Each kind of guess is trusted as far as it has been right.

This runs for every token, so tokens are held as the characters of a string, which Python slices and searches fastest.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence

from slender_tasks.decoding.matchers import GrammarMatcher
from slender_tasks.decoding.replies import Reply

LONGEST_DRAFT = 32
_REPEAT_ORDERS, _NGRAM_ORDERS = (2, 4, 8, 24), (5, 2, 1)
_MOST_NGRAMS = 200_000
# An n-gram that has held this often, and nearly always, is followed without asking the other sources.
_SETTLED_COUNT, _SETTLED_SHARE = 32, 0.98
_FIRST_PATIENCE, _PATIENCE_EARNED = 1000, 10
_START = "\U0010ffff"

# Where a reply stands: its tokens, its cursor in the copy source, and how many tokens in a row it has copied.
_Place = tuple[str, int, int]
# A token, and the hits and tries of its kind of guess.
_Guess = tuple[str, list[int]]


class _Followers:
    """What has followed some tokens."""

    __slots__ = ("counts", "favourite", "most", "total")

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self.favourite, self.most, self.total = "", 0, 0


class NgramTable:
    """What followed each n-gram in the replies of one run, and how often each kind of guess was right."""

    def __init__(self) -> None:
        self.followers: dict[str, _Followers] = {}
        self.settled: dict[str, list[_Guess]] = {}
        self.records: defaultdict[Hashable, list[int]] = defaultdict(lambda: [1, 2])
        self._patience = _FIRST_PATIENCE

    def forced(self, matcher: GrammarMatcher, guess: int) -> Sequence[int]:
        """The grammar is slow to ask, so it is asked only as long as it often knows better than the guess."""
        if self._patience <= 0:
            return ()
        forced = matcher.forced()
        self._patience += _PATIENCE_EARNED if forced and forced[0] != guess else -1
        return forced

    def note(self, written: str, token: str) -> None:
        longest = written[-_NGRAM_ORDERS[0] :]
        if (settled := self.settled.get(longest)) and settled[0][0] == token:
            return
        for order in _NGRAM_ORDERS[::-1]:
            if not (after := self.followers.get(context := written[-order:])):
                if len(self.followers) >= _MOST_NGRAMS:
                    return
                after = self.followers[context] = _Followers()
            count = after.counts[token] = after.counts.get(token, 0) + 1
            after.total += 1
            if count > after.most:
                after.favourite, after.most = token, count
        if after and after.most >= max(_SETTLED_COUNT, _SETTLED_SHARE * after.total):
            self.settled[longest] = [(after.favourite, self.records["settled"])]
        elif settled:
            del self.settled[longest]


class Drafter:
    def __init__(self, reply: Reply, ngrams: NgramTable) -> None:
        self.reply = reply
        self.ngrams = ngrams
        self.copy_source = "".join(map(chr, reply.copy_source))
        pieces = map(reply.vocabulary.piece, reply.copy_source if reply.chooser else ())
        self._shapes = ["".join(map(unicodedata.category, piece[:2])) for piece in pieces]
        self.place: _Place = (_START, 0, 0)
        self._guessed: dict[str, list[_Guess]] = {}

    def draft(self, most: int, least_chance: float) -> list[int]:
        """Tokens for as long as the chance that all of them are right stays above the least."""
        most = min(most, LONGEST_DRAFT, self.reply.cap - len(self.reply.tokens) - 1)
        matcher, ends = self.reply.matcher, self.reply.vocabulary.end_tokens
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
            if matcher and not tokens and trust < _SETTLED_SHARE:
                forced = self.ngrams.forced(matcher, token)
            if len(tokens) < len(forced):
                trust, token = 1.0, forced[len(tokens)]
            chance *= trust
            if chance < least_chance or token in ends:
                break
            tokens.append(token)
            place = self._after(place, chr(token))
        return tokens[: matcher.allowed_count(tokens)] if matcher and tokens else tokens

    def learn(self, tokens: Sequence[int]) -> None:
        for token in map(chr, tokens):
            for guess, record in self._guessed.get(self.place[0], ()):
                record[0] += guess == token
                record[1] += 1
            self.ngrams.note(self.place[0], token)
            self.place = self._after(self.place, token)

    def _after(self, place: _Place, token: str) -> _Place:
        written, cursor, copied = place
        if (found := self.copy_source.find(token, cursor)) < 0:
            return written + token, cursor, 0
        return written + token, found + 1, copied + 1 if found == cursor else 1

    def _guesses(self, place: _Place) -> list[_Guess]:
        """Each source's guess. Its kind is the source, the strength of its evidence, and whether the others agree."""
        written, cursor, copied = place
        if settled := self.ngrams.settled.get(written[-_NGRAM_ORDERS[0] :]):
            return settled
        tokens, kinds = "", []
        if cursor < len(self.copy_source):
            tokens, kinds = self.copy_source[cursor], [("copy", min(copied, 4))]
            if self._shapes:
                # A copy is broken by marks, most often before a capital or soon after an opening one.
                mark = written[-copied - 1 : len(written) - copied]
                kinds = [(f"copy {self._shapes[cursor]} after {mark}", min(copied, 2))]
        repeated = None
        for order in _REPEAT_ORDERS:
            if (found := written.rfind(written[-order:], 0, -1)) < 0:
                break
            repeated = written[found + order], ("repeat", order)
        if repeated:
            tokens += repeated[0]
            kinds.append(repeated[1])
        for order in _NGRAM_ORDERS:
            if (after := self.ngrams.followers.get(written[-order:])) and after.total > 1:
                tokens += after.favourite
                kinds.append((f"ngram {order}", 16 * after.most // (after.total + 1)))
                break
        records = self.ngrams.records
        return [(one, records[kind, tokens.count(one), len(tokens)]) for one, kind in zip(tokens, kinds, strict=True)]
