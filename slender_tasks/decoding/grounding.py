"""What a grammar cannot say of a grounded reply: where a list should end, though the model would go on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

# Chosen on dev rows, as the highest that helped every model tried: see docs/results.md.
_LEAST_CHANCE = 0.05


@dataclass(eq=False)
class Grounding:
    """Follows one reply. `items` splits its text so far, `close` completes it, and `nothing` says there are no items.

    Only a token that holds the `separator` can begin an item. A format without one has no list to end.
    """

    items: Callable[[str], Sequence[object]]
    close: Callable[[str], str]
    separator: str
    nothing: str

    _begun: int = field(default=1, init=False)
    _chance: float = field(default=1.0, init=False)

    @property
    def ends_at_refusal(self) -> bool:
        """In the first item a refused token is replaced, and in a later one it ends the list."""
        return self._begun > 1

    def ends_before(self, piece: str, text: Callable[[], str], chance: float) -> bool:
        """Whether to stop short of a token, whose `piece` would complete this `text`.

        The list ends at an item that it already has, or at a later item that the model finds unlikely.
        """
        if self.separator in piece and len(items := self.items(text())) > self._begun:
            self._begun, self._chance = len(items), 1.0
            return items[-2] in items[:-2]
        self._chance *= chance
        return self._begun > 1 and self._chance < _LEAST_CHANCE
