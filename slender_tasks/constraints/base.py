"""What every constraint provides, and the two that need nothing but a format's grammar."""

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.decoding.grounding import Grounding
from slender_tasks.formats.base import Pass


class Constraint:
    """Holds an answer to the format's grammar: its layout and its types."""

    has_grammar = True

    def grammar(self, pass_: Pass, row: Row, schema: Schema) -> str:
        """GBNF rules, of which `answer` is the whole answer."""
        return pass_.grammar(row, schema, grounded=False)

    def grounding(self, pass_: Pass, schema: Schema) -> Grounding | None:
        """A new rule for where one answer ends, beyond its grammar. It needs a backend with control of each token."""
        return None

    def has_priors(self, pass_: Pass) -> bool:
        """Whether the model's odds are weighed with the train rows'. This too needs control of each token."""
        return False


class Free(Constraint):
    has_grammar = False
