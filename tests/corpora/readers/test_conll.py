import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from slender_tasks import SlenderError
from slender_tasks.corpora.readers import conll_lines

LIMA = [("Lima", ["Lima/LOC"])]
IN_LIMA = [("in Lima", ["Lima/LOC"])]
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("#Lagos\tB-LOC\n", [("#Lagos", ["#Lagos/LOC"])]),
        ("#Lagos B-LOC\n# O\n", [("#Lagos #", ["#Lagos/LOC"])]),
        ("# sent_id = 1\nLima\tB-LOC\n", LIMA),
        ("# text = O\nLima NNP B-NP B-LOC\n", LIMA),
        ("#\thttp://example.org\t[2009]\n1\tLima\tB-LOC\n", LIMA),
        ("a\tO\n\n\n\nb\tO", [("a", []), ("b", [])]),
        ("a\tO\n \t\nb\tO\n", [("a", []), ("b", [])]),
        ("Da Nang\tB-LOC\n", [("Da Nang", ["Da Nang/LOC"])]),
        ("\xa0\tO\nLima\tB-LOC\n", [("\xa0 Lima", ["Lima/LOC"])]),
        ("\xa0 O\nLima B-LOC\n", [("\xa0 Lima", ["Lima/LOC"])]),
        ("a\u2028b\tO\n", [("a\u2028b", [])]),
        ("-DOCSTART- -X- -X- O\n\nLima NNP B-NP B-LOC\n", LIMA),
        ("3\tLima\tB-LOC\t-\t-\n", LIMA),
        ("1\tin\tO\t-\t-\n2\tLima\tB-LOC\t-\tann\n", IN_LIMA),
        ("d1 0 in IN O\nd1 1 Lima NNP B-LOC\n", IN_LIMA),
        ("in 0 2 O\nLima 3 7 B-LOC\n", IN_LIMA),
        ("1990 CD B-DATE\n", [("1990", ["1990/DATE"])]),
        ("O\tin\nB-LOC\tLima\n", IN_LIMA),
        ("token\ttag\nin\tO\nLima\tB-LOC\n", IN_LIMA),
        ("  in     O  \n  Lima   B-LOC\n", IN_LIMA),
        ("in\t\tO\t\t\nLima\tB-LOC\n", IN_LIMA),
        ("in\tO\nLima    B-LOC\n", IN_LIMA),
        ("in O\tO\nLima B-X\tB-LOC\n", IN_LIMA),
        ("O\tB-PER\nO\tI-PER\n", [("O O", ["O O/PER"])]),
        ("{\tO\n}\tO\n", [("{ }", [])]),
        ("a\tB-REGION-GENERAL\n", [("a", ["a/REGION-GENERAL"])]),
        ("a\tB-Work Of Art\n", [("a", ["a/Work Of Art"])]),
        ("a\tB-X\n\nb\tI-X\n", [("a", ["a/X"]), ("b", ["b/X"])]),
    ],
)
def test_layouts(named, text, rows):
    assert named(text) == rows


@pytest.mark.parametrize(
    ("tags", "names"),
    [
        ("B-X E-X B-X E-X", ["a b", "c d"]),
        ("B-X L-X B-X L-X", ["a b", "c d"]),
        ("I-X I-X B-X O", ["a b", "c"]),
        ("S-X U-X O I-X", ["a", "b", "d"]),
        ("B-X M-X E-X S-X", ["a b c", "d"]),
    ],
)
def test_schemes(read, tags, names):
    [row] = read("".join(f"{token} {tag}\n" for token, tag in zip("abcd", tags.split(), strict=True))).rows
    assert [entity.text for entity in row.entities] == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Lima B-LOC\nNokia ORG\n", "line 2: 'ORG' is not a tag"),
        ("a O\nNokia ORG\n", "line 2: 'ORG' lacks a prefix.*--columns 1,2"),
        ("a\tO\n\n#Nokia\tORG\nb\tB-X\n", "line 3: 'ORG' is not a tag"),
        ("a\tO\nb\nc\tO\n", "line 2: 'b' lacks"),
        ("a\tO\n#Lagos\nc\tO\n", "line 2: '#Lagos' lacks"),
        ("a\tO\n\tB-X\n", "line 2: .* lacks a token"),
        ("a O\nb O\nDa Nang B-LOC\n", "line 3: 'Nang' is not a tag"),
        ("a O\nb O\nc B-ORG GOV\n", "line 3: 'GOV' is not a tag"),
        ("a X O O\nb X B-VP O\nc X B-NP\n", "line 3: .*1 of the file's 2 columns"),
        ("Just some prose.\n", "no column of tags"),
        ("\n\n", "no rows"),
        ("-DOCSTART- O\n", "no rows"),
        ("a" + " B-X" * 40 + "\nb O\n", "line 1: .*limit is 32"),
        pytest.param("a\tO\n\n" + "abcdefghi\tO\n" * 100_001, "line 3: .*limit of 1,000,000", id="long row"),
    ],
)
def test_mistakes(read, text, message):
    with pytest.raises(SlenderError, match=message):
        read(text)


def test_bare_types_are_read_once_the_column_is_named(named):
    assert named("New LOC\nYork LOC\nis O\n", columns="1,2") == [("New York is", ["New York/LOC"])]
    with pytest.raises(SlenderError, match="line 2"):
        named("Lima B-LOC\nNokia ORG\nis O\n", columns="1,2")


def test_fixed_columns_are_read_by_the_last_unless_told_otherwise(named, read):
    text = "Lima B-ORG B-LOC\nFC I-ORG O\n"
    assert named(text) == [("Lima FC", ["Lima/LOC"])]
    assert "columns 2 and 3 hold tags" in read(text).notes[0]
    assert named(text, columns="1,2") == [("Lima FC", ["Lima FC/ORG"])]
    assert named(text, nested=True) == [("Lima FC", ["Lima FC/ORG", "Lima/LOC"])]
    with pytest.raises(SlenderError, match="does not have"):
        read(text, columns="1,9")


@pytest.mark.parametrize("between", [" ", "\t", "|"])
def test_a_varying_number_of_tags_nests(read, named, between):
    text = f"Lima\tB-ORG{between}B-LOC\nFC\tI-ORG\nwon\tO\n"
    assert read(text).nested
    assert named(text) == [("Lima FC won", ["Lima FC/ORG", "Lima/LOC"])]
    assert named(text, nested=False) == [("Lima FC won", ["Lima FC/ORG"])]


def test_an_entity_inside_one_of_its_own_type_is_reported(read):
    corpus = read("a O\nb B-ORG\nc I-ORG B-ORG\nd I-ORG I-ORG\n")
    assert [entity.text for entity in corpus.rows[0].entities] == ["b c d"]
    assert corpus.notes[0].endswith("one layer: 1, the first at line 3.")


@pytest.mark.parametrize(
    ("text", "option", "documents"),
    [
        ("-DOCSTART- O\n\na O\n\nb O\n-DOCSTART- O\nc O\n", None, ["1", "1", "2"]),
        ("-DOCSTART- O\n\na O\n\nb O\n", None, [None, None]),
        ("# newdoc id = x\na O\n\nb O\n\n# newdoc id = y\nc O\n", None, ["x", "x", "y"]),
        ("# article = x\na O\n\n# article = y\nb O\n", "article", ["x", "y"]),
        ("a x O\n\nb y O\n", "2", ["x", "y"]),
    ],
)
def test_documents(read, text, option, documents):
    assert [row.document for row in read(text, document=option).rows] == documents


TOKENS = st.sampled_from(["a", "#", "#b", "\xa0", "-", "غزة", '"', ",", "None", "=", "|", ";"])
TAGS = st.sampled_from(["O", "O", "B-X", "I-X", "E-X", "S-X", "B-Y-Z", "I-Y-Z"])
SENTENCES = st.lists(st.lists(st.tuples(TOKENS, TAGS), min_size=1, max_size=6), min_size=1, max_size=5)


@reusing_files
@given(SENTENCES, st.sampled_from(["\t", " "]), st.sampled_from(["\n", "\r\n"]), st.integers(2, 4))
def test_any_sentences_read_back_with_the_spans_of_seqeval(read, monkeypatch, sentences, gap, end, breaks):
    monkeypatch.setattr(conll_lines, "_BLOCK_CHARACTERS", 10)
    rows = read((end * breaks).join(end.join(map(gap.join, sentence)) for sentence in sentences)).rows
    for row, sentence in zip(rows, sentences, strict=True):
        tokens, tags = zip(*sentence, strict=True)
        spans = row.token_spans()
        expected = [(type_, spans[first][0], spans[last][1]) for type_, first, last in get_entities(list(tags))]
        assert row.tokens == tokens
        assert [entity[1:] for entity in row.entities] == expected
        assert all(entity.text == row.text[entity.start : entity.end] for entity in row.entities)
