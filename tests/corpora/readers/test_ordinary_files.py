"""Files as other tools write them, through `slender add` and `slender score`."""

import json
import re
import shlex
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from slender_tasks import SlenderError, add_dataset, score
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.corpora.readers import read_rows

FILES = Path(__file__).with_name("files")
AMA, AMA_AND_ACCRA = [["Ama/PER"]], [["Ama/PER", "Accra/LOC"]]
AMA_OWUSU = [["Ama Owusu/PER", "Accra/LOC"]]


def names(rows):
    return [[f"{entity.text}/{entity.type}" for entity in row.entities] for row in rows]


def added(name="mine"):
    return names(find_dataset(name).rows())


def advice_in(result):
    """The first option that a refusal names, as a shell would split it."""
    assert result.exit_code == 2, result.output
    return shlex.split(re.search(r"--(?:columns|offsets|encoding) (?:'[^']*'|\S+[^\s.,])", result.output)[0])


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("sentence_id.tsv", [["Ama/PER"], ["Accra/LOC"]]),
        ("token_rows.csv", [["Ama Owusu/per", "Accra/geo"], ["Lagos/geo"]]),
        ("outer_inner.tsv", [["Bank von Kiel/ORG", "Kiel/LOC", "Lena/PER", "Ulm/LOC"]]),
        ("span_pair.jsonl", [["Ama/PER", "Ama/PER"]]),
        ("misc_bare.conllu", AMA_OWUSU),
        ("misc_key.conllu", AMA_OWUSU),
        ("underscore.conll", [["Ama Owusu/PER"]]),
        ("conll_named.csv", [["Ama/PER"], ["Accra/LOC"]]),
        ("feff_token.conll", [["Ama/PER"], ["Accra/LOC"]]),
        ("space_token.conll", AMA_AND_ACCRA),
        ("label_studio.json", AMA_OWUSU),
        ("label_studio_min.json", AMA),
        ("brat", AMA),
        ("brat/a.ann", AMA),
        ("docbin.spacy", None),
        ("spacy_pairs.json", AMA),
        ("gliner.json", AMA_AND_ACCRA),
        ("pandas_lists.csv", AMA),
    ],
)
def test_a_file_is_added_and_scores_one_against_itself(slender, file, expected):
    assert slender("add", "mine", FILES / file).exit_code == 0
    assert added() == expected if expected else any(added())
    assert score(FILES / file, FILES / file)["scores"][0]["f1"] == 1
    assert score("mine", FILES / file)["scores"][0]["f1"] == 1


@pytest.mark.parametrize("columns", [None, "words,labels", "2,3"])
def test_a_column_of_sentences_parts_the_rows(columns):
    assert [row.text for row in read_rows(FILES / "sentence_id.tsv", columns=columns).rows] == [
        "Ama left early",
        "Accra grew",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "1\tAma\tB-PER\n1\tleft\tO\n2\tAccra\tB-LOC\n",
        "s1 Ama B-PER\ns1 left O\ns2 Accra B-LOC\n",
        "1\tAma\tB-PER\n2\tleft\tO\n1\tAccra\tB-LOC\n",
        "1.0\tAma\tB-PER\n2.0\tleft\tO\n1.0\tAccra\tB-LOC\n",
        "sentence_id,word,tag\n1,Ama,B-PER\n,,\n1,left,O\n2,Accra,B-LOC\n",
        "Ama,B-PER\nleft,O\n,\nAccra,B-LOC\n",
        "Ama, B-PER\nleft, O\n\nAccra, B-LOC\n",
        ",Satz,Wort,NER\n0,7,Ama,B-PER\n1,7,left,O\n2,8,Accra,B-LOC\n",
        "Our corpus;;\ntoken;tag;sent_id\nAma;B-PER;a\nleft;O;a\nAccra;B-LOC;b\n",
        "doc_id\tsentence\tword\tentity\nx\t1\tAma\tB-PER\nx\t1\tleft\tO\ny\t1\tAccra\tB-LOC\n",
        '"id"\t"word"\t"tag"\n1\t"Ama"\t"B-PER"\n1\t"left"\t"O"\n2\t"Accra"\t"B-LOC"\n',
        "text,labels\nAma left,B-PER O\nAccra,B-LOC\nAma left,B-PER O\n",
        "id,tokens,ner_tags\n0,['Ama' 'left'],['B-PER' 'O']\n1,['Accra'],['B-LOC']\n",
        'text,label\nAma left,"[(0, 3, \'PER\')]"\nAccra,"[[0, 5, ""LOC""]]"\n',
        "Ama b-PER\nleft o\n\nAccra b-LOC\n",
        "Ama\tPER_B\nleft\t-\n\nAccra\tLOC_B\n",
    ],
)
def test_tables_and_tags_of_other_kinds(named, content):
    assert named(content)[:2] == [("Ama left", ["Ama/PER"]), ("Accra", ["Accra/LOC"])]


def test_layers_are_read_outer_first(named):
    assert names(read_rows(FILES / "outer_inner.tsv", nested=False).rows) == [
        ["Bank von Kiel/ORG", "Lena/PER", "Ulm/LOC"]
    ]
    assert named("New B-LOC B-LOC\nYork I-LOC I-LOC\nState I-LOC O\n", nested=True)[0][1] == [
        "New York State/LOC",
        "New York/LOC",
    ]
    assert named("1 Ulm B-LOC O\n2 ruft O O\n") == [("Ulm ruft", ["Ulm/LOC"])]


def test_phrases_are_no_layer_of_names(named):
    assert named("Ama NNP B-NP B-PER\nleft VBD B-VP O\n") == [("Ama left", ["Ama/PER"])]


def test_text_that_is_cut_into_characters_is_joined_again(named):
    assert named("北 B-LOC\n京 I-LOC\n很 O\n") == [("北京很", ["北京/LOC"])]
    assert named([{"tokens": list("민수 와"), "tags": ["B-PER", "I-PER", "O", "O"]}]) == [("민수 와", ["민수/PER"])]


def test_conllu_keeps_its_text_and_documents_and_shares_a_tokens_tag(read):
    words = [("1-2", "du", "NER=B-LOC"), ("1", "de", "_"), ("2", "le", "_"), ("3", "Mans", "NER=I-LOC|Chunk=I-NP")]
    text = "# newdoc id = a\n" + "".join(
        f"{number}\t{form}" + "\t_" * 7 + f"\t{misc}\n" for number, form, misc in words
    )
    [row] = read(text).rows
    assert (names([row]), row.document) == ([["de le Mans/LOC"]], "a")
    assert read_rows(FILES / "misc_key.conllu").rows[0].text == "Ama Owusu lives in Accra."


def test_brat_counts_windows_line_ends_and_joins_a_name_that_a_line_breaks(write):
    write("Hi\r\nAma\r\nOwusu and Kofi", "a.txt")
    annotations = "T1\tPER 4 7;9 14\tAma Owusu\nT2\tPER 4 7;19 23\tAma Kofi\nR1\tKin Arg1:T1 Arg2:T2\n"
    corpus = read_rows(write(annotations, "a.ann").parent)
    assert names(corpus.rows) == [["Ama\nOwusu/PER"]]
    assert any("other words stand between" in note for note in corpus.notes)


def test_label_studio_leaves_out_unlabelled_tasks_and_refuses_two_opinions(read):
    [task] = json.loads((FILES / "label_studio.json").read_text())
    assert len(read([task, task | {"annotations": []}]).rows) == 1
    other = {"result": []}
    with pytest.raises(SlenderError, match="annotations differ"):
        read([task | {"annotations": [*task["annotations"], other]}])
    assert names(read([task | {"annotations": [*task["annotations"], other | {"ground_truth": True}]}]).rows) == [[]]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("offsets_utf16.jsonl", AMA_AND_ACCRA),
        ("offsets_crlf.jsonl", AMA_AND_ACCRA),
        ("offsets_inclusive.jsonl", AMA_AND_ACCRA),
        ("offsets_tokens.jsonl", [["Amara Owusu/PER", "Accra/LOC"]]),
        ("cp1252_gold.csv", None),
        ("Ama PER\nleft O\n", AMA),
        ("1 B-DATE\n2 O\n3 O\n4 O\n5 O\n", [["1/DATE"]]),
        ("body,gold\nAma left,Ama | PER\n", AMA),
        ("text,text,entities\nAma left,x,Ama | PER\n", AMA),
        ('{"body": "Ama left", "gold": [[0, 3, "PER"]]}', AMA),
        ('{"toks": ["Ama"], "bio": ["B-PER"]}', AMA),
        ("1\tAma" + "\t_" * 7 + "\tA=B-NP|B=B-PER\n", AMA),
        ("Ama B-PER\n".encode("utf-16-le").replace(b"A\0", "አ".encode("utf-16-le")), [["አma/PER"]]),
    ],
)
def test_the_advice_in_a_refusal_works(slender, write, file, expected):
    path = FILES / file if isinstance(file, str) and re.fullmatch(r"[\w.]+", file) else write(file, "my file")
    advice = advice_in(slender("add", "mine", path))
    assert slender("add", "mine", path, *advice).exit_code == 0
    assert added() == expected if expected else "São Paulo/LOC" in added()[2]


@pytest.mark.parametrize(
    "content",
    [
        '{"text": "Ama left", "label": [[0, 3, "PER"]], "answer": "Ama | PER"}',
        "text,entities,answer\nAma left,Ama | PER,Ama | PER\n",
        "Ama O B-PER\nleft O O\n",
    ],
)
def test_the_advice_on_predictions_works(slender, write, content):
    files = write([{"text": "Ama left", "label": [[0, 3, "PER"]]}], "gold"), write(content)
    add_dataset("mine", files[0], nested=True)
    advice = advice_in(slender("score", "mine", files[1]))
    assert json.loads(slender("score", "mine", files[1], "--json", *advice).stdout)["scores"][0]["f1"] == 1


def test_an_encoding_belongs_to_one_file(slender):
    files = FILES / "cp1252_gold.csv", FILES / "utf8_predictions.jsonl"
    advice = advice_in(slender("score", *files, "--encoding", "cp1252"))
    for options in ["--encoding", "cp1252", *advice], ["--encoding", "cp1252_gold.csv=cp1252"]:
        assert json.loads(slender("score", *files, "--json", *options).stdout)["scores"][0]["f1"] == 1
    assert "not among the files" in slender("score", *files, "--encoding", "other.csv=cp1252").output
    assert (
        slender("add", "mine", files[0], "--train", FILES / "mixed_case_gold.jsonl", "--encoding", "cp1252").exit_code
        == 2
    )


def test_a_form_that_is_not_read_lists_those_that_are(slender, write):
    for path in FILES / "webanno.tsv", write("<doc><PER>Ama</PER></doc>"), write("Just prose.", "prose"):
        result = slender("add", "mine", path)
        assert result.exit_code == 2
        assert "Label Studio" in result.output and "--columns" not in result.output


def test_score_notes_types_that_differ_only_in_case():
    notes = score(FILES / "mixed_case_gold.jsonl", FILES / "mixed_case_predictions.jsonl")["notes"]
    assert "LOC and Loc differ only in letter case" in notes[0]


COUNTS = {
    "utf-16": lambda text: len(text.encode("utf-16-le")) // 2,
    "utf-8": lambda text: len(text.encode()),
    "lf": lambda text: len(text.replace("\r\n", "\n")),
}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["🎉🎉", "Ọ̀yọ́", "left", "a\r\nb"]), max_size=5), st.sampled_from(list(COUNTS)))
def test_offsets_that_count_otherwise_give_the_whole_name_or_a_refusal(read, before, convention):
    text = " ".join([*before, "Accra today"])
    start = COUNTS[convention](text[: text.index("Accra")])
    entity = {"type": "LOC", "start": start, "end": start + 5}
    assert names(read([{"text": text, "entities": [entity | {"text": "Accra"}]}]).rows) == [["Accra/LOC"]]
    assert names(read([{"text": text, "entities": [entity]}], offsets=convention).rows) == [["Accra/LOC"]]
    try:
        # A shift of six lands on the next word, which nothing could tell.
        assert names(read([{"text": text, "entities": [entity]}]).rows) in ([["Accra/LOC"]], [["today/LOC"]])
    except SlenderError as error:
        assert "--offsets" in str(error)


def test_one_row_with_emoji_among_many_is_noticed(read):
    plain = {"text": "Ama left", "label": [[0, 3, "PER"]]}
    with pytest.raises(SlenderError, match=r"line 201: .*UTF-16"):
        read([plain] * 200 + [{"text": "🎉 Ama left", "label": [[3, 6, "PER"]]}])


def test_gold_that_really_cuts_words_loads_without_its_names(named):
    rows = [("민수는 부산에서 왔다", [0, 2], [4, 6]), ("서울 그리고 대구로", [0, 2], [7, 9])]
    records = [{"text": text, "label": [[*span, "X"] for span in spans]} for text, *spans in rows]
    assert [found for _, found in named(records)] == [["민수/X", "부산/X"], ["서울/X", "대구/X"]]
