import pytest
from hypothesis import given
from hypothesis import strategies as st

from slender_tasks import Row, SlenderError
from slender_tasks.adding.splitting import parse_shares, split_rows

SHARES = {"train": 10, "dev": 30, "test": 60}
ROWS = [Row(f"row {number}") for number in range(100)]


@pytest.mark.parametrize(
    ("text", "shares"),
    [("10/30/60", SHARES), ("20% / 80%", {"train": 20, "test": 80}), ("0/50/50", {"dev": 50, "test": 50})],
)
def test_shares(text, shares):
    assert parse_shares(text) == shares


@pytest.mark.parametrize("text", ["", "100", "10/30/50", "50/50/0", "-10/50/60", "a/b/c"])
def test_bad_shares(text):
    with pytest.raises(SlenderError, match="--split"):
        parse_shares(text)


def test_the_seed_decides_and_the_files_order_does_not():
    splits = split_rows(ROWS, SHARES, 0)
    assert {name: len(rows) for name, rows in splits.items()} == SHARES
    assert split_rows(ROWS[::-1], SHARES, 0)["test"] == splits["test"][::-1]
    assert split_rows(ROWS, SHARES, 1) != splits


def test_too_few_documents():
    with pytest.raises(SlenderError, match="only 1"):
        split_rows([row._replace(document="one") for row in ROWS], SHARES, 0)


@given(st.lists(st.integers(1, 30), min_size=3, max_size=12), st.integers(0, 9))
def test_every_split_gets_whole_documents_and_no_row_is_lost(sizes, seed):
    rows = [Row(f"{name} {n}", document=str(name)) for name, size in enumerate(sizes) for n in range(size)]
    splits = split_rows(rows, SHARES, seed).values()
    assert all(splits)
    assert sorted(row for split in splits for row in split) == sorted(rows)
    assert sum(len({row.document for row in split}) for split in splits) == len(sizes)
