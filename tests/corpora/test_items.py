import pytest
from hypothesis import given
from hypothesis import strategies as st

from slender_tasks.corpora.items import escape, split_items


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Accra | LOCATION; Ama Owusu|PERSON", [["Accra", "LOCATION"], ["Ama Owusu", "PERSON"]]),
        (r"Steins\;Gate | WORK; A\|B | ORG", [["Steins;Gate", "WORK"], ["A|B", "ORG"]]),
        (r"AC\DC | ORG", [[r"AC\DC", "ORG"]]),
        (r"a\\| T", [["a\\", "T"]]),
        ("a | T;", [["a", "T"], [""]]),
        ("a\\", [["a\\"]]),
    ],
)
def test_split_items(text, items):
    assert split_items(text) == items


@given(st.lists(st.lists(st.text("a;|\\ é").map(str.strip), min_size=1), min_size=1))
def test_escaped_fields_read_back(items):
    assert split_items("; ".join(" | ".join(map(escape, fields)) for fields in items)) == items
