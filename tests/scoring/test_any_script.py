"""Answers as models write them, and scripts in which a name is not a word between two spaces."""

import json
import random
from pathlib import Path

import pytest
from shortcuts import prompter_for

from slender_tasks import Entity, Row, add_dataset, score
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.decoding.grammars import accepts
from slender_tasks.formats.registry import FORMATS
from slender_tasks.scoring.summary import entry_of

ANSWERS, SCRIPTS = Path(__file__).with_name("answers"), Path(__file__).with_name("scripts")
ONE_PASS = ["slender", "json", "csv", "inline"]


def counts(summary, **view):
    entry = entry_of(summary, **view)
    return entry["correct"], entry["predicted"], entry["gold"]


@pytest.fixture(params=["file", "dataset"])
def as_gold(request):
    return lambda path: add_dataset("mine", path).name if request.param == "dataset" else path


@pytest.mark.parametrize(
    "path",
    [path for path in sorted(ANSWERS.iterdir()) if not path.stem.startswith(("gold", "order", "reasoning_unfinished"))],
    ids=lambda path: path.stem,
)
def test_the_lenient_parser_reads_what_a_careful_reader_would(as_gold, path):
    summary = score(as_gold(ANSWERS / "gold.jsonl"), path, format="json" if "json_" in path.stem else None)
    assert counts(summary) == (3, 3, 3)
    assert summary["repairs"] or "reasoning" in path.stem


@pytest.mark.parametrize(
    ("format", "answer", "expected"),
    [
        ("slender", "Ama Owusu | PER、Accra | LOC、Kofi | PER।", 3),
        ("slender", "Ama Owusu (PER), Accra (LOC), Kofi (PER)", 3),
        ("slender", "**PER**: Ama Owusu; Kofi\n\n**LOC**: Accra.", 3),
        ("slender", "### PER\n1. Ama Owusu\n2. Kofi\n### LOC\n1. Accra\n\nDays:\n- Monday", 3),
        ("slender", "PER：Ama Owusu，Kofi；LOC：Accra", 3),
        ("slender", "Ama Owusu | PER (a woman), Accra | LOC - a city\nKofi | **PER**\nN/A | LOC", 3),
        ("slender", "PER: Kofi\nNote: Monday is no name", 1),
        ("slender", "LOC: none\nAccra was left on Monday.", 0),
        ("json", '[{"kind": "PER", "mentions": ["Ama Owusu", "Kofi"]}, {"kind": "LOC", "mentions": ["Accra"]}]', 3),
        ("json", '{"entities": [["PER", "Ama Owusu"], ["LOC", "Accra", 15, 20], ["PER", "Kofi"]]}', 3),
        ("json", '{"Ama Owusu": "PER", "Accra": "LOC", "Kofi": "PER"}', 3),
        ("json", '{"Ama Owusu": "PER", "Kofi": "PER"}', 2),
        ("json", '{"Kofi": "PER"}', 1),
        ("json", '{"PER": [{"span": "Kofi", "score": 0.9}], "LOC": ["Accra" "N/A"]}', 2),
        ("json", '{"PER": ["Kofi", "LOC": ["Accra"]}', 2),
        ("inline", "Sure: [Ama Owusu|person] went from [ Accra | LOC ] with ［Kofi｜PER］", 2),
        ("csv", "Ama\tB-PER\nOwusu | I-PER\nleft O\nAccra，B-LOC", 2),
    ],
)
def test_other_shapes_give_their_names_and_no_others(format, answer, expected):
    add_dataset("mine", ANSWERS / "gold.jsonl")
    assert counts(score("mine", [answer], format=format)) == (expected, expected, 3)


def test_reasoning_that_never_ends_finds_nothing(as_gold):
    summary = score(as_gold(ANSWERS / "gold.jsonl"), ANSWERS / "reasoning_unfinished.jsonl")
    assert (counts(summary), summary["cut_off"]) == ((0, 0, 3), 1)


def test_the_order_of_overlapping_predictions_does_not_matter(as_gold):
    gold = as_gold(ANSWERS / "gold.jsonl")
    assert counts(score(gold, ANSWERS / "order_a.jsonl")) == counts(score(gold, ANSWERS / "order_b.jsonl")) == (1, 2, 3)


@pytest.mark.parametrize(
    ("name", "gold", "options", "match", "expected"),
    [
        *((name, f"{name}_gold.jsonl", {}, "exact", 2) for name in ["korean", "amharic", "arabic", "zulu"]),
        ("korean", "korean_by_character.conll", {}, "exact", 2),
        *(
            (name, f"{name}_gold.jsonl", {}, "normalized", 1)
            for name in ["nbsp", "line_break", "nb_hyphen", "presentation", "farsi_yeh", "rlm"]
        ),
        ("csv_comma", "csv_comma_gold.conll", {"format": "csv"}, "exact", 2),
        ("json_quotes", "json_quotes_gold.jsonl", {"format": "json"}, "exact", 3),
    ],
)
def test_a_right_answer_is_right_in_any_script(as_gold, name, gold, options, match, expected):
    summary = score(as_gold(SCRIPTS / gold), SCRIPTS / f"{name}_answer.jsonl", **options)
    assert counts(summary, match=match) == counts(summary, match=match, unit="set") == (expected,) * 3


def letters(first, last):
    return [chr(code) for code in range(ord(first), ord(last) + 1) if chr(code).isalpha()]


# Each script's letters, what stands between its words, and whether names take a prefix or a suffix.
WRITING = {
    "Hangul": (letters("가", "깋"), " ", False, True),
    "Ethiopic": (letters("ሀ", "ቆ"), " ", True, True),
    "Arabic": (letters("ب", "غ"), " ", True, False),
    "Hebrew": (letters("א", "ת"), " ", True, False),
    "Latin": ([*"abcdefghiklmnu", "ọ̀", "ẹ́"], " ", True, True),
    "Tamil": ([letter + sign for letter in "கசடதபற" for sign in ["", "ா", "ி", "்"]], " ", False, True),
    "Han": (letters("一", "仿"), "", False, False),
    "Thai": ([letter + sign for letter in letters("ก", "ฮ") for sign in ["", "ิ"]], "", False, False),
}


def invented_rows(script, count=40):
    alphabet, gap, prefixes, suffixes = WRITING[script]
    generator = random.Random(script)

    def word(most=5):
        return "".join(generator.choices(alphabet, k=generator.randint(min(3, most), most)))

    for _ in range(count):
        text, entities = "", []
        names = [(gap.join(word() for _ in range(generator.randint(1, 2))), label) for label in ["PER", "LOC"]]
        for name, label in generator.choices(names, k=3):
            text += word() + gap + word(1) * (prefixes and generator.random() < 0.5)
            entities.append(Entity(name, label, len(text), len(text) + len(name)))
            text += name + word(2) * (suffixes and generator.random() < 0.5) + gap
        yield Row(text + word(), tuple(entities))


def perfect_score(dataset, format):
    answers = [FORMATS[format].write(row, dataset.answer_schema) for row in dataset.rows()]
    return answers, score(dataset.name, answers, format=format)


@pytest.mark.parametrize("offsets", [True, False])
@pytest.mark.parametrize("script", WRITING)
def test_a_perfect_answer_scores_one_in_every_format_and_grounded_can_write_it(tmp_path, script, offsets):
    rows = [
        row if offsets else row._replace(entities=[Entity(*one[:2]) for one in row.entities])
        for row in invented_rows(script)
    ]
    (tmp_path / "gold").write_text("".join(json.dumps(row.to_json()) + "\n" for row in rows))
    dataset = find_dataset(add_dataset("mine", tmp_path / "gold").name)
    for format in ONE_PASS:
        answers, summary = perfect_score(dataset, format)
        assert entry_of(summary, parser="strict")["f1"] == entry_of(summary)["f1"] == summary["well_formed"] == 1
        prompter = prompter_for(dataset.answer_schema, format, "grounded")
        for row, answer in zip(dataset.rows()[:8], answers, strict=False):
            assert accepts(prompter.questions(row)[0].grammar(), answer)


@pytest.mark.parametrize("format", ONE_PASS)
def test_a_perfect_answer_on_all_of_masakhaner(data_dir, format):
    _, summary = perfect_score(find_dataset("masakhaner"), format)
    assert (summary["rows"], entry_of(summary)["gold"]) == (30_538, 47_718)
    least = 1 if format in ("csv", "inline") else 0.98
    assert min(entry_of(member)["f1"] for member in summary["members"].values()) >= least
    sizes = {"pcm": (1613, 2347), "swa": (1883, 4330), "yor": (1964, 2009), "zul": (1670, 1919)}
    members = {name: summary["members"][f"masakhaner_{name}"] for name in sizes}
    assert {name: (member["rows"], entry_of(member)["gold"]) for name, member in members.items()} == sizes
