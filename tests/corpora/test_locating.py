import pytest
from hypothesis import given
from hypothesis import strategies as st

from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.rows import Entity, Row


def tokenised(text):
    return Row(text, tokens=tuple(text.split()))


def spans(row, *names, nested=False, **options):
    located = locate(row, [Entity(name, "X") for name in names], nested=nested, **options)
    return [(entity.start, entity.end) for entity in located]


@pytest.mark.parametrize(
    ("row", "names", "expected"),
    [
        (Row("Ali met Alice"), ["Ali"], [(0, 3)]),
        (Row("Ali met Ali's son"), [" Ali "], [(0, 3), (8, 11)]),
        (Row("Bank of Ghana lends in Ghana"), ["Ghana", "Bank of Ghana"], [(0, 13), (23, 28)]),
        (Row("Bank of Ghana"), ["Ghana", "Bank of Ghana"], [(0, 13)]),
        (Row("Bora Bora Bora"), ["Bora Bora"], [(0, 9)]),
        (Row("他住在上海"), ["上海"], [(3, 5)]),
        (Row("in Co\u0302te"), ["Côte"], [(3, 8)]),
        (Row("the 1940s"), ["1940"], [(None, None)]),
        (Row("on 27 / 9"), ["27/9"], [(None, None)]),
        (Row("Accra"), [""], [(None, None)]),
        (tokenised("on 27 / 9 / 1948"), ["27/9/1948"], [(3, 16)]),
        (tokenised("the U.S. said"), ["U . S ."], [(4, 8)]),
        (tokenised("New York"), ["NewYork"], [(None, None)]),
        (tokenised("#Lagos or Lagos"), ["Lagos"], [(10, 15)]),
        (tokenised("#Lagos"), ["Lagos"], [(1, 6)]),
    ],
)
def test_places(row, names, expected):
    assert spans(row, *names) == expected


def test_nested_names_stand_inside_one_another():
    assert spans(Row("Bank of Ghana"), "Ghana", "Bank of Ghana", nested=True) == [(0, 13), (8, 13)]


@pytest.mark.parametrize("nested", [False, True])
def test_the_first_type_given_wins(nested):
    names = [Entity("Jordan", "PERSON"), Entity("Jordan", "LOCATION")]
    assert locate(Row("Jordan"), names, nested=nested) == [Entity("Jordan", "PERSON", 0, 6)]


def test_offsets_are_kept_and_take_their_place_first():
    placed = Entity("Ghana", "LOC", 8, 13)
    assert locate(Row("Bank of Ghana"), [Entity("Bank of Ghana", "ORG"), placed], nested=False) == [placed]


def test_the_golds_own_edges_are_edges_of_words():
    row = Row("부산 부산에 부산함", (Entity("부산", "X", 0, 2), Entity("부산", "X", 3, 5)))
    assert spans(row, "부산") == [(0, 2), (3, 5)]
    assert spans(row._replace(entities=()), "부산") == [(0, 2)]


def test_without_spaces_only_the_gold_tells_where_a_character_is_a_word():
    assert spans(Row("中美正在其中", (Entity("中", "X", 0, 1),)), "中") == [(0, 1)]


def test_a_name_is_looked_for_inside_words_only_on_request():
    assert spans(Row("uhlala eGoli"), "Goli") == [(None, None)]
    assert spans(Row("uhlala eGoli"), "Goli", inside_words=True) == [(8, 12)]


@given(st.text("ab .上", max_size=30), st.lists(st.text("ab .上", max_size=5), max_size=5))
def test_flat_names_cut_out_their_own_text_and_never_overlap(text, names):
    placed = [span for span in spans(Row(text), *names) if span[0] is not None]
    assert {text[start:end] for start, end in placed} <= {name.strip() for name in names}
    assert sorted(edges := [edge for span in placed for edge in span]) == edges
