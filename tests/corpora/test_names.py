import pytest

from slender_tasks.corpora.names import exact, normalized, without_clitics


def test_exact_ignores_only_outer_whitespace_and_composition():
    assert exact(" Co\u0302te d'Ivoire\n") == "Côte d'Ivoire"
    assert exact("New  York") != exact("New York")
    assert exact("ﬁji") != exact("fiji")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("KYOTO", "Kyoto"),
        ("the Guardian", "Guardian"),
        ("an Airbus", "Airbus"),
        ("Ghana’s", "Ghana"),
        ("Ghana 's", "Ghana"),
        ("United States'", "United States"),
        ("“Bibi” Netanyahu", '"Bibi" Netanyahu'),
        ("Jean\xa0Diop", "Jean\nDiop"),
        ("Jean\u2011Luc", "Jean-Luc"),
        ("ﻋﻤﺮ", "\u200fعمر"),
        ("علی", "علي"),
        ("غـزة", "غزة"),
        ("غَزَّة", "غزة"),
        ("إيران", "ايران"),
        ("ا\u0654حمد", "احمد"),
    ],
)
def test_one_name_when_normalized(one, other):
    assert normalized(one) == normalized(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("موسى", "موسا"),
        ("موسى", "موسي"),
        ("غزة", "غزه"),
        ("رئيس", "ريس"),
        ("Theo", "o"),
        ("Côte", "Cote"),
        ("The", "A"),
    ],
)
def test_two_names_even_when_normalized(one, other):
    assert normalized(one) != normalized(other)


@pytest.mark.parametrize(
    ("token", "name"), [("وايران", "ايران"), ("وبغزة", "غزة"), ("للامم المتحدة", "الامم المتحدة"), ("للد", "اللد")]
)
def test_clitics_come_off(token, name):
    assert name in without_clitics(token)


@pytest.mark.parametrize("name", ["القدس", "وا", "Wales"])
def test_an_article_or_half_a_word_is_no_clitic(name):
    assert without_clitics(name) == []
