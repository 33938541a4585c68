"""What a grammar engine gives the decoder. A matcher follows one answer and says which tokens may come next."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np


class GrammarMatcher(ABC):
    @abstractmethod
    def allowed_count(self, tokens: Sequence[int]) -> int:
        """How many of these tokens, in a row, may come next. An engine may stop counting after the first."""

    @abstractmethod
    def allowed(self) -> np.ndarray:
        """For each token id, whether it may come next. Ids past its end may not."""

    @abstractmethod
    def take(self, token: int) -> bool:
        """Move past the token, if it may come next."""

    def allowed_pieces(self) -> dict[int, bytes]:
        """The tokens that may come next, with their bytes, where the grammar allows only a few."""
        raise NotImplementedError

    def forced(self) -> list[int]:
        """The next tokens, as far as the grammar leaves no choice of text."""
        return []

    def accepts(self, text: str, *, whole: bool) -> bool:
        """Start over and check a text, which is quicker than compiling the grammar again. False also if it cannot."""
        return False
