"""The figures of a leaderboard, as `slender report --json` prints them. docs/leaderboard.md describes the columns."""

from typing import Any, NotRequired, TypedDict

from slender_tasks.scoring.figures import Summary


class Place(TypedDict):
    rank: int
    tied: bool
    ties_with: list[str]


class Standing(Summary, Place):
    """One system on a board. `datasets` has each member's `f1` and `scores`, and `seeds` each `seed` and its `f1`."""

    name: str
    system: str
    setting: dict[str, Any]
    f1: float | None
    f1_low: float | None
    f1_high: float | None
    f1_sd: float | None
    seeds: list[dict[str, Any]]
    often_cut_off: bool
    often_refused: bool
    timed_on: str | None
    best_trade_off: bool
    datasets: dict[str, dict[str, Any]]
    signatures: list[str]


class Published(TypedDict):
    name: str
    source: str
    datasets: dict[str, dict[str, Any]]


class BoardFigures(TypedDict):
    title: str
    rows: int
    documents: int | None
    unit: str
    split: str | None
    labels: str | None
    datasets: list[dict[str, Any]]
    systems: list[Standing]
    published: list[Published]
    notes: list[str]


class Gap(TypedDict):
    difference: float
    low: float | None
    high: float | None
    p: float | None
    winner: str | None


class Comparison(Gap):
    board: str
    a: str
    b: str
    members: dict[str, Gap]


class Report(TypedDict):
    boards: list[BoardFigures]
    records: list[dict[str, Any]]
    notes: list[str]
    comparisons: NotRequired[list[Comparison]]
