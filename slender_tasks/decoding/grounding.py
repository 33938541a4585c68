"""What a grammar cannot say of a grounded reply: where a list should end, though the model would go on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

# Chosen on dev rows, as the highest that helped every model tried: see docs/results.md.
_LEAST_CHANCE = 0.05


@dataclass(eq=False)
class Grounding:
    """Follows one reply. `items` splits its text so far, and `nothing` is the text that says there are none."""

    items: Callable[[str], Sequence[object]]
    nothing: str

    _begun: int = field(default=1, init=False)
    _chance: float = field(default=1.0, init=False)

    def ends_before(self, text: str, chance: float) -> bool:
        """Whether to stop short of this text's last token. Its `chance` is 0 where the model wanted another.

        The list ends at an item that it already has, or at a later item that the model finds unlikely.
        """
        items = self.items(text)
        if len(items) > self._begun:
            refused, self._begun, self._chance = self._begun > 1 and not chance, len(items), 1.0
            return refused or items[-2] in items[:-2]
        self._chance *= chance
        return len(items) > 1 and self._chance < _LEAST_CHANCE
