"""A system's output, lined up with the gold's rows and offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from slender_tasks.collector import collector_paused
from slender_tasks.corpora.readers import conll
from slender_tasks.corpora.readers.conll_lines import ConllLines
from slender_tasks.corpora.readers.file import File
from slender_tasks.corpora.readers.forms import as_corpus, find_form, read_any_form
from slender_tasks.corpora.readers.per_file import PerFile, value_for
from slender_tasks.corpora.readers.source import Contents, Corpus, Source, shown
from slender_tasks.corpora.readers.text import squeezed
from slender_tasks.corpora.rows import Entity, Row, Span
from slender_tasks.corpora.schema import Schema
from slender_tasks.errors import SlenderError


class Miscounted(SlenderError):
    """The predictions are not for these rows. They may be for a sample of them."""


class Predictions(NamedTuple):
    """For each gold row, entities whose offsets count that row's text, or what a model wrote."""

    answers: list[tuple[Entity, ...] | str]
    notes: list[str]


def read_predictions(
    source: str | Path,
    gold: Sequence[Row],
    *,
    nested: bool | None,
    columns: str | None = None,
    encoding: PerFile = None,
    offsets: PerFile = None,
    schema: Schema | None = None,
) -> Predictions:
    """`nested` is the gold's. A schema mends spellings and tells subtypes from types; other tags stay as they are."""
    options = Source(str(source), columns, nested, value_for(source, offsets), schema=schema, gold=gold)
    file = read_any_form(File(source, value_for(source, encoding)), options)
    if len(file.rows) != len(gold):
        raise Miscounted(str(_miscounted(gold, file)))
    places = {row.text: number for number, row in enumerate(gold, 1)}
    answers: list[tuple[Entity, ...] | str] = []
    for index, (row, gold_row) in enumerate(zip(file.rows, gold, strict=True)):
        entities = row.entities
        if row.text != gold_row.text:
            if file.has_text and row.text in places and squeezed(row.text) != squeezed(gold_row.text):
                message = f"row {index + 1} has the text of the gold's row {places[row.text]}. Keep the gold's order."
                raise file.source.error(file.lines[index], message)
            entities = _moved(row, gold_row, index, file)
        answers.append(file.answers.get(index, entities))
    return Predictions(answers, options.notes.lines())


def read_gold_and_predictions(
    source: str | Path,
    *,
    columns: str | None = None,
    nested: bool | None = None,
    encoding: PerFile = None,
    schema: Schema | None = None,
) -> tuple[Corpus, Predictions]:
    """Read a file as conlleval does: its last two columns of tags are the gold and the prediction."""
    file, options = File(source, value_for(source, encoding)), Source(str(source), columns, nested, schema=schema)
    with collector_paused():
        lines = ConllLines(file.text, options) if find_form(file, options).read is conll.read else None
        if lines is None or len(lines.layout.tags) < 2 or conll.is_ragged(lines):
            message = "give a file of predictions too, or CoNLL whose last two columns are gold and prediction."
            raise options.error(None, message)
        if conll.are_layers(lines):
            options.remark(
                None, "its last column repeats few tags of the one before. Is it a layer, and no prediction?"
            )
        corpus = as_corpus(conll.read_columns(lines, [-2], options))
        output = Source(options.name, nested=corpus.nested, schema=schema, gold=corpus.rows)
        answers = [row.entities for row in conll.read_columns(lines, [-1], output).rows]
        return corpus, Predictions([*answers], output.notes.lines())


def _miscounted(gold: Sequence[Row], file: Contents) -> SlenderError:
    rows, source = file.rows, file.source
    counts = f"There are {len(rows):,} rows of predictions and {len(gold):,} of gold."
    for index, (row, gold_row) in enumerate(zip(rows, gold, strict=False)):
        if squeezed(row.text) != squeezed(gold_row.text) and (
            len(row.token_spans()) != len(gold_row.token_spans()) or (file.has_text and _unlike(row, gold_row))
        ):
            return _differing(row, gold_row, index, file, counts)
    if len(rows) > len(gold):
        return source.error(file.lines[len(gold)], f"row {len(gold) + 1} is past the gold's end. {counts}")
    missing = f"the gold's row {len(rows) + 1}, {shown(gold[len(rows)].text)}, has no prediction"
    return source.error(file.lines[-1] if rows else None, f"the file ends here, and {missing}. {counts}")


def _unlike(row: Row, gold: Row) -> bool:
    """Whether most tokens differ, which other spellings would not explain."""
    pairs = list(zip(_tokens(row), _tokens(gold), strict=True))
    return 2 * sum(ours.casefold() != theirs.casefold() for ours, theirs in pairs) > len(pairs)


def _differing(row: Row, gold: Row, index: int, file: Contents, counts: str = "") -> SlenderError:
    ours, theirs = _tokens(row), _tokens(gold)
    shared = min(len(ours), len(theirs))
    first = next((i for i in range(shared) if file.has_text and ours[i] != theirs[i]), shared)
    found, wanted = (shown(tokens[first]) if first < len(tokens) else "the row's end" for tokens in (ours, theirs))
    return file.source.error(
        file.lines[index] + (first if file.token_a_line else 0),
        f"row {index + 1} has {len(ours)} tokens and the gold's has {len(theirs)}. "
        f"They first differ at token {first + 1}: {found} for the gold's {wanted}. {counts}".rstrip(),
    )


def _moved(row: Row, gold: Row, index: int, file: Contents) -> tuple[Entity, ...]:
    """The entities of a row that is spaced or spelled otherwise than the gold's, at the gold's offsets."""
    both_tokenised = row.tokens is not None and gold.tokens is not None
    if not both_tokenised and "".join(row.text.split()) == "".join(gold.text.split()):
        ours, theirs = _characters(row.text), _characters(gold.text)
    else:
        ours, theirs = row.token_spans(), gold.token_spans()
        if len(ours) != len(theirs):
            raise _differing(row, gold, index, file)
        respelled = sum(a != b for a, b in zip(_tokens(row), _tokens(gold), strict=True))
        if respelled and file.has_text:
            file.source.tally(file.lines[index], "tokens that differ from the gold's, scored by position", respelled)
    starts, ends = [start for start, _ in ours], [end for _, end in ours]
    moved = []
    for entity in row.entities:
        if entity.start is not None and entity.end is not None and theirs:
            start = theirs[min(bisect_right(ends, entity.start), len(theirs) - 1)][0]
            end = theirs[max(bisect_left(starts, entity.end) - 1, 0)][1]
            entity = Entity(gold.text[start:end], entity.type, start, end)
        moved.append(entity)
    return tuple(moved)


def _tokens(row: Row) -> Sequence[str]:
    return row.tokens or [row.text[start:end] for start, end in row.token_spans()]


def _characters(text: str) -> list[Span]:
    return [(index, index + 1) for index, character in enumerate(text) if not character.isspace()]
