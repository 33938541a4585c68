import pytest
from hypothesis import given
from hypothesis import strategies as st

from slender_tasks.corpora.prose import to_prose


@pytest.mark.parametrize(
    ("tokens", "prose"),
    [
        ("Accra , Ghana ( West Africa ) .", "Accra, Ghana (West Africa)."),
        ("Ama ’ s co - op does n't pay $ 5 , or 3 %", "Ama's co-op doesn't pay $5, or 3%"),
        ('He said , " Go home . " Then " we left', 'He said, "Go home." Then "we left'),
        ("“ The workers ' ‘ plan ’ of the 1970 s ”", "“The workers' 'plan' of the 1970s”"),
        ("rain – and / or hail", "rain – and/or hail"),
    ],
)
def test_tokens_become_prose(tokens, prose):
    assert to_prose(tokens.split()) == prose


@given(st.lists(st.sampled_from(["a", "s", "7", "n't", "'s", *"\"'’‘“”(),.-/$%"])))
def test_only_spaces_and_apostrophes_change(tokens):
    assert to_prose(tokens).replace(" ", "") == "".join(tokens).replace("‘", "'").replace("’", "'")
