"""One system's figures, as `slender score` prints them."""

from collections.abc import Iterator

from slender_tasks.reporting.tables import Table, between, percent, printable, share
from slender_tasks.scoring.figures import Entry, Scorecard, Scores
from slender_tasks.scoring.summary import CUT_OFF_FLAG, entry_of

_COLUMNS = ["correct", "predicted", "gold", "precision", "recall", "F1"]


def scorecard(summary: Scorecard) -> str:
    return "\n\n".join(_sections(summary))


def _sections(summary: Scorecard) -> Iterator[str]:
    headline = entry_of(summary)
    documents = f" in {summary['documents']:,} documents" if summary["documents"] else ""
    f1 = "undefined" if headline["f1"] is None else percent(headline["f1"])
    view = ", ".join(summary["headline"].values())
    yield printable(f"{summary['system']}: F1 {f1} ({view}) on {summary['rows']:,} rows{documents}")

    rows = [
        [entry["unit"], entry["match"], entry["parser"], *_cells(entry), between(entry["f1_low"], entry["f1_high"])]
        for entry in summary["scores"]
    ]
    yield Table(["unit", "match", "parser", *_COLUMNS, "95% interval"], rows, left=(0, 1, 2)).text()
    members = {name: entry_of(member) for name, member in summary.get("members", {}).items()}
    for title, parts in ("dataset", members), ("level", headline.get("levels")), ("type", headline["types"]):
        if parts:
            yield Table([title, *_COLUMNS], [[name, *_cells(part)] for name, part in parts.items()]).text()
    yield "\n".join(map(printable, _remarks(summary, headline)))


def _remarks(summary: Scorecard, headline: Entry) -> Iterator[str]:
    for over, macro in ("types", summary["macro_types"]), ("members", summary["macro_members"]):
        if macro and macro["f1"] is not None:
            yield f"Macro F1 over {over}: {percent(macro['f1'])} ({between(macro['f1_low'], macro['f1_high'])})"
    yield "Errors: " + _listed({kind.replace("_", " "): times for kind, times in summary["errors"].items()})
    if tokens := headline.get("token_level"):
        yield f"By token, counting O: F1 {percent(tokens['f1'])}, where all O scores {percent(tokens['all_o_f1'])}"
    if summary["well_formed"] is not None:
        cut_off = "unknown" if summary["cut_off"] is None else share(summary["cut_off"])
        flag = " (!)" if (summary["cut_off"] or 0) > CUT_OFF_FLAG else ""
        unknown = f"{summary['unknown_types']:,} uses of unknown types"
        yield f"Answers: {share(summary['well_formed'])} well formed, cut off {cut_off}{flag}, {unknown}"
    if summary["repairs"]:
        yield "Lenient repairs: " + _listed(summary["repairs"])
    yield f"Signature: {summary['signature']}"


def _listed(counts: dict[str, float]) -> str:
    return ", ".join(f"{times:,} {name}" for name, times in counts.items())


def _cells(entry: Scores) -> list[str]:
    counts = [f"{count:,}" for count in (entry["correct"], entry["predicted"], entry["gold"])]
    return counts + [percent(figure) for figure in (entry["precision"], entry["recall"], entry["f1"])]
