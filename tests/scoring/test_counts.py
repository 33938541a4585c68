import pytest
from hypothesis import given
from hypothesis import strategies as st
from shortcuts import count

from slender_tasks.corpora.locating import locate
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.scoring.counts import Counts, total
from slender_tasks.scoring.matching import pair
from slender_tasks.scoring.mistakes import find_mistakes

SCHEMA = Schema.of(["X", "Y"])
SUBTYPES = Schema(types={"ORG": {"subtypes": {"GOV": "", "COM": ""}}})


def entities(names):
    return [Entity(*(name.split("|") if "|" in name else (name, "X"))) for name in names]


def labelled(text, gold, tokens=None):
    return Row(text, tuple(locate(Row(text), entities(gold), nested=False)), tokens)


def both_matches(row, predicted, unit, schema=SCHEMA):
    return [count(row, predicted, schema, unit=unit, match=match) for match in ("exact", "normalized")]


def kinds(row, predicted, unit):
    return sorted(mistake.kind for mistake in find_mistakes(row, pair(row, predicted, SCHEMA, unit)))


@pytest.mark.parametrize("unit", ["set", "span"])
@pytest.mark.parametrize(
    ("text", "gold", "predicted", "exact", "normalized"),
    [
        ("KYOTO: Kyoto votes", ["KYOTO", "Kyoto"], ["KYOTO", "Kyoto"], 2, 2),
        ("KYOTO: Kyoto votes", ["KYOTO", "Kyoto"], ["Kyoto"], 1, 1),
        ("Kyoto votes", ["Kyoto"], ["KYOTO", "kyoto", "Kyoto"], 1, 1),
        ("Kyoto votes", ["Kyoto"], ["KYOTO", "kyoto"], 0, 1),
        ("Kyoto votes", ["Kyoto"], ["kyoto|Y"], 0, 0),
        ("مصر وإيران", ["وإيران"], ["إيران"], 0, 1),
        ("مصر إيران", ["إيران"], ["وإيران"], 0, 0),
        ("في غزة", ["غزة"], ["غـزة"], 0, 1),
        ("في غزة", ["غزة"], ["غَزَّة"], 0, 1),
        ("قال موسى", ["موسى"], ["موسا"], 0, 0),
        ("The Guardian said", ["The Guardian"], ["the Guardian"], 0, 1),
        ("The Guardian said", ["The Guardian"], ["Guardian"], 0, 1),
        ("Ghana's cocoa", ["Ghana"], ["Ghana's"], 0, 1),
        ("Ali met Alice", ["Ali"], ["Ali"], 1, 1),
        ("Ama Owusu left", ["Ama Owusu"], ["Ama", "Owusu"], 0, 0),
        ("Ama left", ["Ama"], ["Kofi"], 0, 0),
        ("Co\u0302te", ["Côte"], [" Côte "], 1, 1),
    ],
)
def test_matches(unit, text, gold, predicted, exact, normalized):
    totals = len(predicted), len(gold)
    assert both_matches(labelled(text, gold), entities(predicted), unit) == [(exact, *totals), (normalized, *totals)]


@pytest.mark.parametrize("unit", ["set", "span"])
def test_spaces_around_punctuation_are_ignored_on_tokenised_data(unit):
    row = labelled("on 27 / 9 / 1948", ["27 / 9 / 1948"], ("on", "27", "/", "9", "/", "1948"))
    assert both_matches(row, entities(["27/9/1948"]), unit) == [(1, 1, 1)] * 2


def test_a_repeated_name_is_one_of_a_set_and_a_span_each_time():
    row, predicted = labelled("Accra, oh Accra", ["Accra"]), entities(["Accra", "Accra"])
    assert [both_matches(row, predicted, unit)[0] for unit in ("set", "span")] == [(1, 1, 1), (2, 2, 2)]


def test_a_given_position_is_never_moved():
    row = Row("Bill paid the bill", (Entity("Bill", "X", 0, 4),))
    assert both_matches(row, [Entity("bill", "X", 14, 18)], "span") == [(0, 1, 1)] * 2
    assert both_matches(row, [Entity("Bill ", "X", 0, 5)], "span") == [(1, 1, 1)] * 2


@pytest.mark.parametrize(("label", "expected"), [("ORG.GOV", (2, 2, 2)), ("ORG.COM", (1, 2, 2)), ("ORG", (1, 1, 2))])
def test_each_tag_of_a_label_is_an_entity(label, expected):
    assert (
        both_matches(labelled("Senate", ["Senate|ORG.GOV"]), [Entity("Senate", label)], "span", SUBTYPES)[0] == expected
    )


def test_figures_are_none_only_where_undefined():
    nothing, missed = total([]), Counts(0, 0, 2)
    assert (nothing.precision, nothing.recall, nothing.f1) == (None, None, None)
    assert (missed.precision, missed.recall, missed.f1) == (None, 0, 0)
    assert total([Counts(1, 1, 1), Counts(0, 3, 1)]).f1 == pytest.approx(1 / 3)


@pytest.mark.parametrize("unit", ["set", "span"])
@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        (["Ama Owusu"], []),
        ([], ["missed"]),
        (["Ama Owusu|Y"], ["wrong_type"]),
        (["Owusu left"], ["wrong_boundary"]),
        (["Ama", "Owusu"], ["spurious", "wrong_boundary"]),
        (["left"], ["missed", "spurious"]),
        (["Ama Owusu", "Kofi"], ["not_in_input"]),
        (["Ama Owusu", "lef"], ["not_in_input"]),
    ],
)
def test_error_kinds(unit, predicted, expected):
    assert kinds(labelled("Ama Owusu left", ["Ama Owusu"]), entities(predicted), unit) == expected


WORDS = st.sampled_from(["the", "Ama", "ama", "Accra", "'s", "وغزة", "غزة"])
NAMES = st.lists(st.lists(WORDS, min_size=1, max_size=2).map(" ".join), max_size=5, unique=True).map(
    lambda names: [f"{name}|{'XY'[len(name) % 3 == index % 3]}" for index, name in enumerate(names)]
)


@given(st.lists(WORDS, max_size=12).map(" ".join), NAMES, NAMES, st.sampled_from(["set", "span"]))
def test_what_always_holds(text, gold, names, unit):
    row, predicted = labelled(text, [name for name in gold if f" {name[:-2]} " in f" {text} "]), entities(names)
    exact, normalized = both_matches(row, predicted, unit)
    assert exact[1:] == normalized[1:]
    assert exact.correct <= normalized.correct <= min(exact[1:])
    found = kinds(row, predicted, unit)
    assert exact.gold == exact.correct + sum(kind not in ("spurious", "not_in_input") for kind in found)
    assert exact.predicted == exact.correct + sum(kind != "missed" for kind in found)
    assert (both_matches(row, predicted[::-1], unit), kinds(row, predicted[::-1], unit)) == ([exact, normalized], found)
