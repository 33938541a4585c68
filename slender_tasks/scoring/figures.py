"""The figures of one system, as `slender score --json` prints them. docs/scoring.md describes each key."""

from typing import NotRequired, TypedDict


class Scores(TypedDict):
    """Over several seeds, each is the mean."""

    correct: float
    predicted: float
    gold: float
    precision: float | None
    recall: float | None
    f1: float | None


class TokenScores(Scores):
    all_o_f1: float | None


class Entry(Scores):
    """The scores by one unit, match and parser."""

    unit: str
    match: str
    parser: str
    f1_low: float | None
    f1_high: float | None
    f1_sd: NotRequired[float]
    types: dict[str, Scores]
    levels: NotRequired[dict[str, Scores]]
    token_level: NotRequired[TokenScores]


class Macro(TypedDict):
    f1: float | None
    f1_low: float | None
    f1_high: float | None


class Confusion(TypedDict):
    gold: str
    predicted: str
    count: float


class Summary(TypedDict):
    rows: int
    documents: int | None
    headline: dict[str, str]
    scores: list[Entry]
    macro_types: Macro
    macro_members: Macro | None
    well_formed: float | None
    cut_off: float | None
    refused: float | None
    unknown_types: float
    repairs: dict[str, float]
    errors: dict[str, float]
    confusions: list[Confusion]
    prompt_tokens_per_row: float | None
    tokens_per_row: float | None
    seconds_per_row: float | None


class Scorecard(Summary):
    system: str
    signature: str
    members: NotRequired[dict[str, Summary]]
    notes: list[str]
