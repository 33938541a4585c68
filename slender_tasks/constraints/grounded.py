"""Names from the input alone, in an answer that always ends. Inline marks are weighed with priors."""

from functools import partial

from slender_tasks.constraints.base import Constraint
from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.decoding.grounding import Grounding
from slender_tasks.formats.base import Pass
from slender_tasks.formats.slender import NO_ENTITY


class Grounded(Constraint):
    def grammar(self, pass_: Pass, row: Row, schema: Schema) -> str:
        return pass_.grammar(row, schema, grounded=True)

    def grounding(self, pass_: Pass, schema: Schema) -> Grounding | None:
        close = partial(pass_.close, schema=schema)
        return None if pass_.ends_by_grammar else Grounding(pass_.items, close, pass_.separator, NO_ENTITY)

    def has_priors(self, pass_: Pass) -> bool:
        return pass_.marks_in_place
