"""A table of plain strings, for a terminal, Markdown, LaTeX or a spreadsheet. In each, users' text stays text."""

import csv
import io
import re
from typing import Any, NamedTuple

import regex
from tabulate import tabulate

UNKNOWN = "–"

# Controls, line breaks and the marks that reorder a line; joiners belong to names.
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]")
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "–": "--"}
)
_FORMULA = re.compile(r"\s*[=+\-@]")


class Table(NamedTuple):
    """The columns numbered in `left` hold words, and the others figures. The last `footer` rows sum up the rest."""

    header: list[str]
    rows: list[list[str]]
    left: tuple[int, ...] = (0,)
    footer: int = 0

    def text(self) -> str:
        header, *rows = ([printable(cell) for cell in line] for line in [self.header, *self.rows])
        sides = ["left" if column in self.left else "right" for column in range(len(header))]
        return tabulate(rows, header, colalign=sides, disable_numparse=True, preserve_whitespace=True)

    def markdown(self) -> str:
        lines = [[escape_markdown(cell) for cell in line] for line in [self.header, *self.rows]]
        lines.insert(1, ["---" if column in self.left else "--:" for column in range(len(self.header))])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def latex(self, caption: str) -> str:
        """`tabulate` leaves bars and a leading bracket as they are, which LaTeX does not take for text."""
        header, *rows = (" & ".join(map(escape_latex, line)) + r" \\" for line in [self.header, *self.rows])
        if self.footer:
            rows.insert(-self.footer, r"\midrule")
        sides = "".join("l" if column in self.left else "r" for column in range(len(self.header)))
        return "\n".join(
            [
                r"% Needs \usepackage{booktabs}",
                r"\begin{table}\centering\footnotesize\setlength{\tabcolsep}{4pt}",
                rf"\caption{{{escape_latex(caption)}}}",
                *(rf"\begin{{tabular}}{{{sides}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
                *(r"\end{tabular}", r"\end{table}"),
            ]
        )


def to_csv(records: list[dict[str, Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    file = io.StringIO()
    writer = csv.DictWriter(file, list({key: None for record in records for key in record}), lineterminator="\n")
    for record in [dict(zip(writer.fieldnames, writer.fieldnames, strict=True)), *records]:
        writer.writerow({key: _inert(value) if isinstance(value, str) else value for key, value in record.items()})
    return file.getvalue()


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def escape_latex(text: str) -> str:
    return printable(text).translate(_LATEX)


def percent(fraction: float | None, digits: int = 2) -> str:
    return UNKNOWN if fraction is None else f"{100 * fraction:.{digits}f}"


def share(fraction: float | None) -> str:
    return UNKNOWN if fraction is None else f"{fraction:.1%}"


def between(low: float | None, high: float | None) -> str:
    return UNKNOWN if low is None else f"{percent(low, 1)} to {percent(high, 1)}"


def _inert(text: str) -> str:
    return "'" + printable(text) if _FORMULA.match(text) else printable(text)
