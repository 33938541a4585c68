"""Most forms give a row at a time, with its labels as the file has them. This makes rows with entities of those."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from slender_tasks.corpora.readers import offsets
from slender_tasks.corpora.readers.listed import Listed, with_entities
from slender_tasks.corpora.readers.source import Contents, Source
from slender_tasks.corpora.readers.tagging import BREAK, Tagged, TokenTags, read_tags
from slender_tasks.corpora.rows import Entity, Row


class Sample(NamedTuple):
    """Its labels are the entities that it lists, or else each token's tags, or else what a model wrote."""

    line: int
    row: Row
    listed: Sequence[Listed] = ()
    tags: Sequence[TokenTags] | None = None
    answer: str | None = None


def gather(samples: Iterable[Sample], source: Source) -> Contents:
    """Labels wait for the last row, since only the whole file shows how it writes tags and counts offsets."""
    rows: list[Row] = []
    lines: list[int] = []
    answers: dict[int, str] = {}
    listings: dict[int, Sequence[Listed]] = {}
    cell_numbers: dict[TokenTags, int] = defaultdict(count().__next__)
    cell_ids, tagged_rows, starts = array("i"), [], []
    for index, (line, row, listed, tags, answer) in enumerate(samples):
        source.check_length(line, len(row.text))
        rows.append(row)
        lines.append(line)
        if answer is not None:
            answers[index] = answer
        elif tags is not None:
            tagged_rows.append(index)
            starts.append(len(cell_ids))
            cell_ids.extend([*map(cell_numbers.__getitem__, tags), BREAK])
        elif listed:
            listings[index] = listed

    offsets.check_convention(((lines[index], rows[index], listed) for index, listed in listings.items()), source)
    nests = False
    for index in list(listings):
        rows[index], overlaps = with_entities(rows[index], listings.pop(index), source, lines[index])
        nests |= overlaps
    if tagged_rows:
        sizes = np.diff([*starts, len(cell_ids)])
        places = np.array([lines[index] for index in tagged_rows], np.int32).repeat(sizes)
        found, tags_nest = read_tags(Tagged(list(cell_numbers), np.frombuffer(cell_ids, np.int32), places), source)
        edges = np.searchsorted([chunk[0] for chunk in found], [*starts, len(cell_ids)]).tolist()
        for index, start, first, stop in zip(tagged_rows, starts, edges, edges[1:], strict=False):
            if first < stop:
                row, spans = rows[index], rows[index].token_spans()
                cuts = ((spans[one - start][0], spans[end - start - 1][1], tag) for one, end, tag in found[first:stop])
                rows[index] = row._replace(entities=tuple(Entity(row.text[a:b], tag, a, b) for a, b, tag in cuts))
        nests |= tags_nest
    return Contents(rows, lines, source, answers, nests, has_tags=bool(tagged_rows))
