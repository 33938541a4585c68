import pytest

from slender_tasks.corpora.datasets import find_schema
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.formats.answers import PARSERS, Answer
from slender_tasks.formats.reading import read_answers

WORLDWIDE, WOJOOD = find_schema("worldwide"), find_schema("wojood_fine")
ROW = Row("Ama Owusu of Apex and Location Services Ltd ate jollof in Accra, Ghana, in 2024.")
ACCRA, GHANA = ("Accra", "LOCATION"), ("Ghana", "LOCATION")


def read(answer, format, parser, row=ROW, schema=WORLDWIDE):
    return read_answers(row, [Answer(answer)], schema, format, parser)


def names(*arguments):
    return [entity[:2] for entity in read(*arguments).entities]


@pytest.mark.parametrize(
    ("format", "answer", "strict", "lenient", "well_formed"),
    [
        ("slender", "Accra | LOCATION; Ghana | LOCATION", [ACCRA, GHANA], [ACCRA, GHANA], True),
        ("slender", "None", [], [], True),
        ("slender", "", [], [], False),
        ("slender", "- Accra | LOCATION\n- Ghana | LOCATION", [], [ACCRA, GHANA], False),
        ("slender", "Here are the entities:\nAccra | location", [], [ACCRA], False),
        ("slender", "Accra | LOCATION; Ghana | LOCA", [ACCRA], [ACCRA], False),
        ("slender", "Accra | LOCATION; Accra | LOCATION", [ACCRA], [ACCRA], True),
        ("slender", "Accra | LOCATION;", [ACCRA], [ACCRA], False),
        ("slender", "Accra | CITY", [], [], False),
        ("slender", "jollof | FOOD", [], [], True),
        ("slender", "Apex | ORGANIZATION", [], [("Apex", "ORGANIZATION_NAME")], False),
        ("slender", "Location Services Ltd | BRAND", *[[("Location Services Ltd", "BRAND")]] * 2, True),
        ("slender", "Accra | LOCATION, Ghana | LOCATION.", [], [ACCRA, GHANA], False),
        ("slender", "| Entity | Type |\n|---|---|\n| **Accra** | LOCATION |", [], [ACCRA], False),
        ("slender", "1. Accra (LOCATION)\nLOCATION: Ghana\nDATE: not given", [], [ACCRA, GHANA], False),
        ("slender", "Accra | Ghana | LOCATION", [], [], False),
        ("slender", "<think>Ghana | LOCATION</think>\nAccra | LOCATION", [ACCRA], [ACCRA], True),
        ("slender", "Ghana | LOCATION, I think</think>Accra | LOCATION", [ACCRA], [ACCRA], True),
        ("json", '{"LOCATION": ["Accra"], "FOOD": ["jollof"], "DATE": []}', [ACCRA], [ACCRA], True),
        ("json", '{"LOCATION": ["Accra"], "LOCATION": ["Ghana"]}', [ACCRA, GHANA], [ACCRA, GHANA], True),
        ("json", '{"LOCATION": ["Accra"], "CITY": ["Ghana"]}', [ACCRA], [ACCRA], False),
        ("json", '```json\n{"LOCATION": ["Accra"]}\n```\nSo "Ghana" is not one.', [], [ACCRA], False),
        ("json", '{"LOCATION": ["Accra",],}', [], [ACCRA], False),
        ("json", '{"LOCATION": ["Accra", "Ghana", "Kum', [], [ACCRA, GHANA], False),
        ("json", '{"BRAND": null, "DATE": 2024, "LOCATION": "Accra"}', [], [("2024", "DATE"), ACCRA], False),
        ("json", '{"LOCATION": ["Accra"], "DATE"', [], [ACCRA], False),
        ("json", '{"LOCATION": "Accra", "DATE"', [], [ACCRA], False),
        ("json", "{'location': ['Accra']}", [], [ACCRA], False),
        ("json", '[{"text": "Accra", "type": "LOCATION"}]', [], [ACCRA], False),
        ("json", "[" * 50_000, [], [], False),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_answer_under_both_parsers(format, answer, strict, lenient, well_formed):
    assert names(answer, format, "strict") == strict
    assert names(answer, format, "lenient") == lenient
    assert {read(answer, format, parser).well_formed for parser in PARSERS} == {well_formed}


@pytest.mark.parametrize("parser", PARSERS)
def test_reasoning_that_never_ends_is_cut_off(parser):
    reading = read("<think>Accra | LOCATION", "slender", parser)
    assert (reading.entities, reading.cut_off, reading.well_formed) == ((), True, False)


def test_cut_off_is_unknown_where_nothing_tells_and_spoils_the_form_where_it_is_known():
    assert read("None", "slender", "strict").cut_off is None
    assert not read_answers(ROW, [Answer("None", cut_off=True)], WORLDWIDE, "slender", "strict").well_formed


def test_unknown_types_are_counted():
    assert read("Accra | CITY; Ghana | LAND", "slender", "strict").unknown_types == ("CITY", "LAND")
    reading = read("a,B-CITY,\nb,B-GPE,B-GOV", "csv", "strict", Row("a b"), WOJOOD)
    assert (reading.entities, reading.unknown_types) == ((Entity("b", "GPE", 2, 3),), ("CITY", "GOV"))


@pytest.mark.parametrize("parser", PARSERS)
def test_csv_tokens_may_be_commas_and_quotes(parser):
    row = Row('a " , 1,5', tokens=("a", '"', ",", "1,5"))
    reading = read('a,B-ORG,B-GOV\n",I-ORG,I-GOV\n,,O,\n1,5,B-CARDINAL,', "csv", parser, row, WOJOOD)
    assert reading.well_formed
    assert reading.entities == (Entity('a "', "ORG.GOV", 0, 3), Entity("1,5", "CARDINAL", 6, 9))


@pytest.mark.parametrize("parser", PARSERS)
@pytest.mark.parametrize(
    ("lines", "found"),
    [
        ("x,B-PERS a,O b,O x,B-DATE", [("PERS", 0), ("DATE", 8)]),
        ("x,B-PERS a,O x,B-LAW x,O b,O x,B-DATE", [("PERS", 0), ("LAW", 4), ("DATE", 8)]),
        ("x,B-PERS a,O x,B-LAW new,B-ORG b,O x,B-DATE", [("PERS", 0), ("LAW", 4), ("DATE", 8)]),
        ("token,tags ｘ,B-PERS a,O X,B-LAW b,O x,B-DATE", [("PERS", 0), ("LAW", 4), ("DATE", 8)]),
        ("x,B-PERS a,O x,B-LAW b,O x,B-DATE x,O a,O x,O b,O x,O", [("PERS", 0), ("LAW", 4), ("DATE", 8)]),
    ],
)
def test_csv_lines_are_aligned_through_drops_additions_repeats_and_variants(lines, found, parser):
    reading = read("\n".join(f"{line}," for line in lines.split()), "csv", parser, Row("x a x b x"), WOJOOD)
    assert [(entity.type, entity.start) for entity in reading.entities] == found
    assert not reading.well_formed


@pytest.mark.parametrize(
    ("tags", "label", "shape"),
    [
        ("B-FAC,B-ORG,B-SCI", "ORG.ORG_FAC.SCI", "three columns with a pair"),
        ("B-ORG,B-COM,B-GOV", "ORG.COM", "three columns"),
        ("B-FAC,B-ORG,B-SCI,B-BUILDING-OR-GROUNDS", "ORG.ORG_FAC.SCI.BUILDING-OR-GROUNDS", "four columns with a pair"),
        ("B-FAC,B-ORG B-MED B-BUILDING-OR-GROUNDS", "ORG.ORG_FAC.MED.BUILDING-OR-GROUNDS", "a pair with one comma"),
        ("I-ORG I-FAC I-COM I-BUILDING-OR-GROUNDS", "ORG.ORG_FAC.COM.BUILDING-OR-GROUNDS", "a pair with no comma"),
        ("B-GPE,B-TOWN | O | O", "GPE.TOWN", "alternatives after a bar"),
    ],
)
def test_the_papers_six_shapes_are_mended_only_by_the_lenient_parser(tags, label, shape):
    strict, lenient = (read(f"غزة,{tags}", "csv", parser, Row("غزة"), WOJOOD) for parser in PARSERS)
    assert (strict.entities, strict.well_formed) == ((), False)
    assert (lenient.entities, lenient.repairs) == ((Entity("غزة", label, 0, 3),), (shape,))


def test_a_pair_of_types_is_a_joint_subtype_only_on_flat_data():
    line, row = "مصر,B-ORG B-GPE,B-GOV B-COUNTRY", Row("مصر")
    assert names(line, "csv", "strict", row, WOJOOD) == [("مصر", "GPE.GPE_ORG.COUNTRY.GOV")]
    nested = WOJOOD.model_copy(update={"nested": True})
    assert names(line, "csv", "strict", row, nested) == [("مصر", "ORG.GOV"), ("مصر", "GPE.COUNTRY")]
    assert names("مصر,B-PERS B-DATE,", "csv", "strict", row, WOJOOD) == []
