"""The papers' own figures. They were not scored here, so they are never ranked."""

from typing import NamedTuple

from slender_tasks.reporting.figures import Published
from slender_tasks.reporting.finding import Member


class _Paper(NamedTuple):
    """`rows` is the size of each dataset that it measured on, and `f1` has a figure for each, in that order."""

    source: str
    rows: dict[str, int]
    f1: dict[str, tuple[float, ...]]


_PAPERS = [
    _Paper(
        "Ren and Teo, 2025",
        {
            "worldwide_africa": 835,
            "worldwide_asia": 960,
            "worldwide_indigenous": 343,
            "worldwide_latam": 603,
            "worldwide_middle_east": 478,
        },
        {
            "Gemma-2-9B-it:slender:constrained:0-shot": (0.7443, 0.7835, 0.6986, 0.7517, 0.7474),
            "Gemma-2-9B-it:slender:free:0-shot": (0.6671, 0.7283, 0.6634, 0.6683, 0.6905),
            "Gemma-2-9B-it:slender:free:3-shot": (0.7250, 0.7906, 0.7278, 0.7450, 0.7209),
            "Gemma-2-9B-it:json:constrained:0-shot": (0.6873, 0.6919, 0.6891, 0.6768, 0.6741),
            "Gemma-2-9B-it:json:free:0-shot": (0.7148, 0.7143, 0.7195, 0.7008, 0.7038),
            "Gemma-2-9B-it:json:free:3-shot": (0.7279, 0.7229, 0.7356, 0.7026, 0.7143),
            "spaCy en_core_web_trf": (0.7346, 0.7503, 0.6418, 0.6953, 0.6935),
        },
    ),
    _Paper(
        "Hamdan and others, 2024",
        {"wojood_gaza": 372},
        {"Command R:csv, strict": (0.294,), "Command R:csv, lenient": (0.305,), "Command R:multilevel": (0.165,)},
    ),
]


def published_beside(columns: list[Member]) -> list[Published]:
    """The figures for those of a board's datasets that are whole, and have the labels that the paper used."""
    whole = {one.dataset: len(one.result.rows) for one in columns if one.header.signature.labels == "refined"}
    found: list[Published] = []
    for paper in _PAPERS:
        for name, figures in paper.f1.items():
            measured = zip(paper.rows.items(), figures, strict=True)
            if datasets := {dataset: {"f1": f1} for (dataset, rows), f1 in measured if whole.get(dataset) == rows}:
                found.append({"name": name, "source": paper.source, "datasets": datasets})
    return found
