"""Which rows of the pool a prompt shows. The choice depends on the pool, the count and the seed, never on the run."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError
from slender_tasks.formats.budgets import words
from slender_tasks.formats.pieces import LONGEST_PIECE
from slender_tasks.prompting.settings import Settings

Selector = Callable[[Row], Sequence[Row]]

# One long example would be paid for in every prompt.
_PREFERRED_LENGTH = 500
_NAME_WEIGHT = 5
# In characters.
_SENTENCE_LENGTHS, _COST_OF_A_TURN = range(30, 220), 60
_CANDIDATES = 1000


def choose(settings: Settings, schema: Schema, pool: Sequence[Row]) -> list[Row]:
    """The rows that prompts may show: under `similar` many, and else the very ones, in order."""
    count, name = settings.shots, settings.options.examples
    usable = _usable(pool, count) if count else []
    if name == "similar" or not usable:
        return usable
    if name == "dense":
        return _dense(usable, count, schema)
    return (_covering if name == "covering" else _random)(usable, count, settings.seed)


def selector(settings: Settings, chosen: Sequence[Row]) -> Selector:
    """A function from a row to its examples."""
    return _similar(chosen, settings.shots) if chosen and settings.options.examples == "similar" else lambda row: chosen


def _usable(pool: Sequence[Row], count: int) -> list[Row]:
    distinct = list({row.text: row for row in pool if row.text.strip()}.values())
    for longest in (_PREFERRED_LENGTH, LONGEST_PIECE):
        if len(usable := [row for row in distinct if len(row.text) <= longest]) >= count:
            return usable
    raise SlenderError(
        f"{count} examples were asked for, and the dataset has {len(usable)} distinct train rows"
        f" of up to {LONGEST_PIECE:,} characters. Ask for fewer."
    )


def _random(pool: list[Row], count: int, seed: int) -> list[Row]:
    """The SLENDER paper's choice: one row with no entity, where the pool has one, and the others at random."""
    shuffled = random.Random(seed).sample(pool, len(pool))
    empty = [row for row in shuffled if not row.entities]
    others = [*(row for row in shuffled if row.entities), *empty[1:]][: count - bool(empty)]
    # Small models imitate the last example most, so the empty one goes in the middle.
    middle = len(others) // 2
    return [*others[:middle], *empty[:1], *others[middle:]]


def _dense(pool: list[Row], count: int, schema: Schema) -> list[Row]:
    """The Wojood paper's choice: short rows rich in entities, each adding the tags that are shown least so far."""
    left = [
        (row, {tag for entity in row.entities for tag, _ in schema.tags(entity.type)}, len(words(row))) for row in pool
    ]
    shown: Counter[str] = Counter()

    def worth(candidate: tuple[Row, set[str], int]) -> float:
        _, tags, length = candidate
        return sum(4.0 ** -shown[tag] for tag in sorted(tags)) / length

    chosen = []
    for _ in range(count):
        best = max(left, key=worth)
        left.remove(best)
        shown.update(best[1])
        chosen.append(best[0])
    return chosen


def _covering(pool: list[Row], count: int, seed: int) -> list[Row]:
    """Many new names for their length, with each type shown as often as the square root of its share calls for."""
    generator = random.Random(seed)
    sentences = [row for row in pool if len(row.text) in _SENTENCE_LENGTHS]
    pool = sentences if len(sentences) >= 2 * count else pool
    left = generator.sample(pool, min(len(pool), max(count, _CANDIDATES)))
    frequency = Counter(entity.type for row in left for entity in row.entities)
    shown: Counter[str] = Counter()
    names: set[str] = set()

    def worth(row: Row) -> float:
        types = Counter(entity.type for entity in row.entities if entity.text not in names)
        gain = sum(
            frequency[type_] ** 0.5 / (shown[type_] + nth) for type_ in types for nth in range(1, types[type_] + 1)
        )
        return gain / (len(row.text) + _COST_OF_A_TURN)

    chosen = []
    for _ in range(count):
        left.remove(best := max(left, key=worth))
        shown.update(entity.type for entity in best.entities)
        names.update(entity.text for entity in best.entities)
        chosen.append(best)
    return generator.sample(chosen, count)


def _similar(pool: Sequence[Row], count: int) -> Selector:
    """The nearest rows by BM25, the nearest of all last. A row is nearer for sharing the words of its names."""
    import bm25s
    import numpy as np

    def terms(row: Row) -> list[str]:
        return words(row) + _NAME_WEIGHT * [word for entity in row.entities for word in words(Row(entity.text))]

    # A high k1 lets that weight count, and b=1 favours short rows, which cost less.
    index = bm25s.BM25(k1=10, b=1)
    index.index([terms(row) for row in pool], show_progress=False)

    def nearest(row: Row) -> list[Row]:
        scores = index.get_scores_from_ids(index.get_tokens_ids(list(dict.fromkeys(words(row)))))
        ranking = np.argsort(-scores, kind="stable")[: count + 1]
        return [pool[place] for place in ranking if pool[place].text != row.text][:count][::-1]

    return nearest
