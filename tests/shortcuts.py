"""Short ways to a prompter and to one row's counts."""

from slender_tasks.formats.answers import Answer
from slender_tasks.prompting.prompter import Prompter
from slender_tasks.prompting.settings import Options, Settings
from slender_tasks.scoring.counts import Counts
from slender_tasks.scoring.results import Header, Result
from slender_tasks.scoring.signature import Signature
from slender_tasks.scoring.tallies import View, tally


def prompter_for(schema, format="slender", constraint="free", shots=0, seed=0, pool=(), **options):
    settings = Settings(format=format, constraint=constraint, shots=shots, seed=seed, options=Options(**options))
    return Prompter(settings, schema, pool)


def count(row, entities, schema, *, unit, match) -> Counts:
    header = Header(system="", signature=Signature(dataset="", rows=""), label_schema=schema, unit=unit)
    return tally(Result(header, [row], [[Answer(entities=tuple(entities))]])).counts(View(unit, match, "strict"))
