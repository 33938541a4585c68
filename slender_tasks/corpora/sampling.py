"""The fixed sample of a dataset that `--limit` scores."""

import random
from itertools import accumulate, pairwise


def sample(sizes: list[int], limit: int | None) -> list[list[int]]:
    """The rows to score in each member of a group: one at random from each equal stretch of the whole.

    The draw is fixed, so that every model, setting and seed is scored on the same rows.
    """
    total = sum(sizes)
    count = min(limit or total, total)
    generator = random.Random(0)
    chosen = [generator.randrange(*stretch) for stretch in pairwise(total * step // count for step in range(count + 1))]
    return [
        [row - start for row in chosen if start <= row < end] for start, end in pairwise(accumulate(sizes, initial=0))
    ]
