"""The tree of beginnings that prompts share: the instructions at its root, and a branch for each set of examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

# Each branch costs its own attention call in every step, so it has to save more than that.
_FEWEST_TOKENS, _FEWEST_PROMPTS = 32, 6


@dataclass(eq=False)
class Prefix:
    """`tokens` follow the parent's. `slots` is where they are cached; `users` counts the prompts still to finish."""

    parent: Prefix | None
    tokens: Sequence[int]
    users: int
    slots: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.chain: list[Prefix] = [*(self.parent.chain if self.parent else ()), self]
        self.end = sum(len(link.tokens) for link in self.chain)

    @property
    def all_slots(self) -> list[int]:
        return [slot for link in self.chain for slot in link.slots]


def share(prompts: Sequence[Sequence[int]]) -> Iterator[tuple[Prefix | None, list[int]]]:
    """Each prefix with the prompts whose longest it is, depth first. Every prompt keeps a token of its own."""
    if prompts:
        yield from _branch(prompts, sorted(range(len(prompts)), key=lambda index: list(prompts[index])), None)


def _branch(
    prompts: Sequence[Sequence[int]], members: list[int], parent: Prefix | None
) -> Iterator[tuple[Prefix | None, list[int]]]:
    start = parent.end if parent else 0
    own: list[int] = []
    branches: list[tuple[Prefix, list[int]]] = []
    groups = [(members, start)]
    while groups:
        group, depth = groups.pop()
        if len(group) < (_FEWEST_PROMPTS if parent else 2):
            own += group
            continue
        # The prompts are sorted, so the first and the last differ soonest.
        first, last = prompts[group[0]], prompts[group[-1]]
        limit = min(len(prompts[index]) for index in group) - 1
        while depth < limit and first[depth] == last[depth]:
            depth += 1
        if depth - start >= _FEWEST_TOKENS:
            branches.append((Prefix(parent, first[start:depth], len(group)), group))
            continue
        own += [index for index in group if len(prompts[index]) == depth + 1]
        longer = (index for index in group if len(prompts[index]) > depth + 1)
        groups += [(list(same), depth + 1) for _, same in groupby(longer, key=lambda index: prompts[index][depth])]
    if own:
        yield parent, own
    for prefix, group in branches:
        yield from _branch(prompts, group, prefix)
