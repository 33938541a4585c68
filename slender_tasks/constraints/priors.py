"""How often the train rows open a name, close one and give each type, as log-odds to add to a model's own.

A mark's odds go by the Unicode classes of the characters beside it, and never by a word, so the names are the model's.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.formats.base import answer_labels
from slender_tasks.formats.gbnf import units

Priors = Mapping[str, float]
# A kind of mark, then that with the character after it, then with those on both sides.
Context = tuple[str, str, str]

_MOST_ROWS = 1500
# A context's odds lean on those of the wider one, as if it had been seen so many more times.
_SMOOTHING = 4
# A model has seen the types' shares in its examples already, so they count for less. See docs/results.md.
_WEIGHT_OF_TYPES, _SHARE_OF_UNSEEN_TYPES = 0.5, 0.05


def context(mark: str, is_inner: bool, is_repeat: bool, behind: str, ahead: str) -> Context:
    """An inner mark is inside another name, and a repeat follows a mark of its own kind."""
    kind = mark + " inside" * is_inner + " again" * is_repeat
    return kind, f"{kind} before {_shape(ahead)}", f"{kind} between {_shape(behind)} {_shape(ahead)}"


def odds_of_mark(priors: Priors, where: Context) -> float:
    return next((priors[key] for key in reversed(where) if key in priors), 0.0)


def odds_of_types(priors: Priors, labels: Sequence[str]) -> float:
    return max((priors.get(f"type {label}", 0.0) for label in labels), default=0.0)


def fit_priors(train: Sequence[Row], schema: Schema) -> Priors:
    """Empty without a labelled train row. The model's own odds then stand."""
    rows = train[:: len(train) // _MOST_ROWS + 1]
    types = Counter(entity.type for row in rows for entity in row.entities)
    if not types:
        return {}
    seen: Counter[str] = Counter()
    marked: Counter[str] = Counter()
    contexts = Counter(decision for row in rows for decision in _decisions(row, schema))
    for (where, is_marked), times in contexts.items():
        seen.update(dict.fromkeys(where, times))
        marked.update(dict.fromkeys(where, times * is_marked))
    priors = {}
    for where, _ in contexts:
        chance = 0.5
        for key in where:
            chance = (marked[key] + _SMOOTHING * chance) / (seen[key] + _SMOOTHING)
            priors[key] = math.log(chance / (1 - chance))
    labels = answer_labels(schema)
    for label in labels:
        share = types[label] / types.total() + _SHARE_OF_UNSEEN_TYPES / len(labels)
        priors[f"type {label}"] = _WEIGHT_OF_TYPES * math.log(share)
    return {key: round(odds, 2) for key, odds in sorted(priors.items())}


def _decisions(row: Row, schema: Schema) -> Iterator[tuple[Context, bool]]:
    """Each place where the row's answer could have a mark, and whether it has."""
    placed = locate(row, row.entities, nested=schema.nested, inside_words=True)
    starts, ends = Counter(entity.start for entity in placed), Counter(entity.end for entity in placed)
    depth, previous_end, behind = 0, -1, ""
    for start, end in units(row, schema):
        ahead = row.text[start]
        for closed in range(min(ends[previous_end] + 1, depth)):
            yield context("close", depth > 1, closed > 0, behind, ahead), closed < ends[previous_end]
            depth -= closed < ends[previous_end]
        for opened in range(starts[start] + 1):
            if schema.nested or not depth:
                yield context("open", depth > 0, opened > 0, behind, ahead), opened < starts[start]
                depth += opened < starts[start]
        previous_end, behind = end, row.text[end - 1]


def _shape(character: str) -> str:
    """A letter, an accent or a digit goes by its Unicode category, and any other character by itself."""
    category = unicodedata.category(character) if character else ""
    return category if category.startswith(("L", "M", "N")) else character
