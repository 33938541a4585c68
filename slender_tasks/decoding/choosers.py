"""A say in which of the allowed tokens a reply takes, where that is not simply the model's best."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple


class Candidate(NamedTuple):
    """A token that the grammar allows. Its `piece` may be part of a character, and is empty where it ends the reply."""

    token: int
    piece: bytes
    logit: float


class Chooser(ABC):
    """Follows one reply."""

    @abstractmethod
    def choose(self, candidates: Sequence[Candidate]) -> Candidate:
        """The next token. The candidates come in the order of their ids."""
