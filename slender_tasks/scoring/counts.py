"""Counts are taken per row and summed late, so that pooling and resampling are cheap."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.scoring.matching import Match, Pairing, Unit, pair


class Counts(NamedTuple):
    """A figure is None where it would divide by zero."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @property
    def precision(self) -> float | None:
        return self.correct / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.correct / self.gold if self.gold else None

    @property
    def f1(self) -> float | None:
        return 2 * self.correct / (self.predicted + self.gold) if self.predicted or self.gold else None


def count(row: Row, entities: Sequence[Entity], schema: Schema, *, unit: Unit, match: Match) -> Counts:
    return counts_of(pair(row, entities, schema, unit), match)


def counts_of(pairing: Pairing, match: Match) -> Counts:
    """One row's counts. Each tag of a label counts, and `predicted` and `gold` are the same under both matches."""
    gold, predicted, missed, _, forgiven = pairing
    return Counts(len(gold) - len(missed) + (len(forgiven) if match == "normalized" else 0), len(predicted), len(gold))


def total(counts: Iterable[Sequence[int]]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))
