"""The first draft of an added dataset's card: what was counted, and headings for what only its owner knows."""

import re
from collections.abc import Mapping

from slender_tasks.adding.findings import Findings

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")


def card_text(findings: Findings, origins: Mapping[str, str]) -> str:
    """`origins` says where each split's rows came from."""
    header, *lines = [f"| {' | '.join(map(_plain, cells))} |" for cells in findings.table()]
    rule = "| --- |" + " ---: |" * len(findings.splits)
    sources = [f"- {split}: {_plain(origin)}" for split, origin in origins.items()]
    unit = "by position and as a set of names" if findings.positions else "as a set of names for each row"
    sections = [
        f"# {_plain(findings.name)}",
        "## Source",
        "\n".join(sources) or f"Pools {_plain(', '.join(findings.members))}. Each has a card of its own.",
        "Not stated yet: where the text comes from, its licence, who or what labelled it, and how to cite it.",
        "## Contents",
        f"The entities are {'nested' if findings.nested else 'flat'}, and are scored {unit}.",
        "\n".join([header, rule, *lines]),
    ]
    if findings.notes:
        sections += ["## Known faults and limits", "\n".join(f"- {_plain(note)}" for note in findings.notes)]
    return "\n\n".join(sections) + "\n"


def _plain(text: str) -> str:
    """Users' text, so that Markdown shows it as it is."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
