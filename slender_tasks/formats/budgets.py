"""How many tokens an answer may need, judged from the input and never from the gold or the tokenizer."""

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema

# A constrained copy is finite, so it gets room for a name at every word, up to this much.
_AMPLE_ROOM = 2048


def words(row: Row) -> list[str]:
    return [row.text[start:end] for start, end in row.token_spans()]


def cost(text: str) -> float:
    """Tokens to write the text under a poor tokenizer: two ASCII characters to one, and up to one a byte otherwise."""
    return len(text) / 2 if text.isascii() else len(text.encode(errors="replace")) * 0.8


def label_cost(schema: Schema) -> float:
    """Tokens for the longest label of up to two levels, and its punctuation."""
    return max((cost(label) for label in schema.labels if label.count(".") < 2), default=0) + 2


def name_chances(row: Row) -> list[tuple[str, float]]:
    """Each word with a generous weight for its being part of a name. Capitals tell, where the text has any."""
    cased = row.text != row.text.lower()

    def chance(word: str) -> float:
        if not any(character.isalnum() for character in word):
            return 0.05
        if word[0].islower():
            return 0.1 if cased else 0.5
        return 0.8

    return [(word, chance(word)) for word in words(row)]


def budget_for_names(row: Row, schema: Schema) -> float:
    each_label = label_cost(schema)
    names = sum(chance * (cost(word) + each_label) for word, chance in name_chances(row))
    return 16 + names * (2 if schema.nested else 1)


def finite_budget(row: Row, copy: float, each_name: float, constrained: bool) -> float:
    """For an answer that copies the whole input, at a cost of `copy`, and adds `each_name` where it finds one."""
    chances = [chance for _, chance in name_chances(row)]
    likely = copy + each_name * sum(chances)
    return max(likely, min(copy + each_name * len(chances), _AMPLE_ROOM)) if constrained else likely
