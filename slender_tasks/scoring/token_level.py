"""The Wojood paper's "All" figure: micro F1 over each token's BIO tags, with `O` as a tag like any other.

Most tokens are `O`, so the figure means something only beside what answering `O` everywhere scores.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from slender_tasks.corpora.rows import Row
from slender_tasks.scoring.counts import Counts
from slender_tasks.scoring.matching import NOWHERE, Mention, Pairing


def count_tokens(rows: Sequence[Row], pairings: Sequence[Pairing]) -> tuple[Counts, Counts]:
    """The counts of these predictions, and of answering `O` everywhere."""
    tokens = outside = correct = predicted = gold = 0
    for row, pairing in zip(rows, pairings, strict=True):
        size = len(row.token_spans() if row.tokens is None else row.tokens)
        gold_tags = predicted_tags = set()
        if pairing.gold or pairing.predicted:
            starts = [start for start, _ in row.token_spans()]
            gold_tags, predicted_tags = _bio_tags(starts, pairing.gold), _bio_tags(starts, pairing.predicted)
        in_gold, in_predicted = {tag[0] for tag in gold_tags}, {tag[0] for tag in predicted_tags}
        tokens += size
        outside += size - len(in_gold)
        correct += len(gold_tags & predicted_tags) + size - len(in_gold | in_predicted)
        predicted += len(predicted_tags) + size - len(in_predicted)
        gold += len(gold_tags) + size - len(in_gold)
    return Counts(correct, predicted, gold), Counts(outside, tokens, gold)


def _bio_tags(starts: list[int], mentions: Iterable[Mention]) -> set[tuple[int, bool, str]]:
    """For each token of each mention: its index, whether it opens the mention, and the tag."""
    tags = set()
    for _, tag, start, end in mentions:
        if start != NOWHERE:
            first = max(bisect_right(starts, start) - 1, 0)
            tags.update([(token, token == first, tag) for token in range(first, bisect_left(starts, end))])
    return tags
