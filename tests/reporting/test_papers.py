"""What a paper needs from saved results: macro F1, tables, tests, plots and predictions."""

import random
import shutil
import subprocess
from xml.etree import ElementTree

import pandas
import pytest
from seqeval.metrics import f1_score

from slender_tasks import Entity, SlenderError, add_dataset, export, report, run, score
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.formats.registry import FORMATS
from slender_tasks.scoring.summary import entry_of


@pytest.fixture
def group(save):
    for dataset, size in ("rivers", 20), ("towns", 100):
        for name, share in ("a_&%$#{~^\\|[", 0.9 if dataset == "towns" else 0.5), ("b", 0.5):
            save(
                name,
                range(int(share * size)),
                size=size,
                dataset=dataset,
                group="places",
                seconds=share,
                backend="hf",
                hardware="CPU",
            )


def test_macro_f1_over_types_is_seqevals():
    generator = random.Random(0)
    tags = ["O", "O", "B-A", "I-A", "B-B", "B-C"]
    gold = [generator.choices(tags, k=8) for _ in range(200)]
    predicted = [[tag if generator.random() < 0.7 else generator.choice([*tags, "B-D"]) for tag in row] for row in gold]
    macro = score(gold, predicted)["macro_types"]
    assert macro["f1"] == pytest.approx(f1_score(gold, predicted, average="macro"))
    assert macro["f1"] - 0.05 < macro["f1_low"] < macro["f1"] < macro["f1_high"] < macro["f1"] + 0.05


def test_macro_f1_over_members_counts_each_alike(group, tmp_path):
    best = report(tmp_path)["boards"][0]["systems"][0]
    macro = best["macro_members"]
    assert (best["f1"], macro["f1"]) == pytest.approx((100 / 120, 0.7))
    assert 0.55 < macro["f1_low"] < 0.65 and 0.75 < macro["f1_high"] < 0.85


def test_records_by_type_and_member_go_into_a_data_frame(group, slender, tmp_path):
    table = pandas.DataFrame(report(tmp_path, by="member")["records"]).pivot(
        index="name", columns="member", values="f1"
    )
    assert table.loc["b"].to_dict() == {"rivers": 0.5, "towns": 0.5}
    assert set(pandas.DataFrame(report(tmp_path, by="type")["records"])["type"]) == {"LOC", "PER"}
    assert "| towns | 100 | 90.0 | 50.0 |" in slender("report", tmp_path, "--by", "member", "--markdown").stdout
    assert len(slender("report", tmp_path, "--by", "member", "--csv").stdout.splitlines()) == 5


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_latex_compiles(group, slender, tmp_path):
    options = [["--compare", "b", "b"], ["--by", "type"], ["--by", "member"]]
    tables = "".join(slender("report", tmp_path, "--latex", *more).stdout for more in options)
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{chr(10)}{tables}\end{{document}}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper.tex"], cwd=tmp_path, check=True)
    assert tables.count(r"\toprule") == 3


def test_a_comparison_has_a_p_value_and_each_members_difference(group, tmp_path):
    best = report(tmp_path)["boards"][0]["systems"][0]["name"]
    [comparison] = report(tmp_path, compare=[best, "b"])["comparisons"]
    assert comparison["p"] < 0.01
    members = {name: (gap["difference"], gap["p"] < 0.05) for name, gap in comparison["members"].items()}
    assert members == {"rivers": (0, False), "towns": (pytest.approx(0.4), True)}


def test_equal_systems_on_a_large_board_all_tie(save, tmp_path):
    generator = random.Random(1)
    for number in range(20):
        save(f"s{number}", {row for row in range(100) if generator.random() < 0.5})
    systems = report(tmp_path)["boards"][0]["systems"]
    assert {system["rank"] for system in systems} == {1}
    [alone] = report(tmp_path, compare=[systems[0]["name"], systems[-1]["name"]])["comparisons"]
    assert alone["winner"]


def test_plots_are_saved_as_svg(group, tmp_path):
    report(tmp_path, svg=tmp_path / "plots")
    assert sorted(path.name for path in (tmp_path / "plots").iterdir()) == ["places-f1.svg", "places-time.svg"]
    for path in (tmp_path / "plots").iterdir():
        assert "a_&%$#{~^" in "".join(ElementTree.parse(path).getroot().itertext())


def careless_answers(dataset, format):
    generator, labels = random.Random(0), dataset.schema.labels
    for row in dataset.rows():
        words = row.text.split()
        slips = [Entity(generator.choice([*words, "Atlantis"]), generator.choice(labels)) for _ in range(2)]
        kept = [entity for entity in row.entities if generator.random() < 0.7]
        yield FORMATS[format].write(row._replace(entities=(*kept, *slips)), dataset.schema)


@pytest.mark.parametrize("to", ["conll", "jsonl"])
@pytest.mark.parametrize("format", ["slender", "csv", "inline"])
@pytest.mark.parametrize(
    "name", ["demo", "demo_arabic", "demo_arabic_nested", "worldwide_indigenous", "masakhaner_bam"]
)
def test_scoring_an_export_gives_the_runs_counts(tmp_path, request, name, format, to):
    if not name.startswith("demo"):
        request.getfixturevalue("data_dir")
    scored = score(name, list(careless_answers(find_dataset(name), format)), format=format, out=tmp_path / "run")
    export(tmp_path / "run", to=to, out=tmp_path / "predictions")
    entries = [entry_of(summary) for summary in (scored, score(name, tmp_path / "predictions"))]
    assert entries[0]["types"] == entries[1]["types"]


def test_wojood_data_gets_the_shared_tasks_layout(slender, tmp_path):
    dataset = find_dataset("demo_arabic_nested")
    score(dataset.name, dataset.rows(), out=tmp_path)
    exported = slender("export", tmp_path, "--to", "conll", "--bare").stdout
    lines = [line.split(" ") for line in exported.splitlines() if line]
    assert [line[0] for line in lines] == [token for row in dataset.rows() for token in row.tokens]
    assert ["B-GPE", "B-TOWN"] in [line[1:] for line in lines]


def test_a_system_is_scored_on_the_rows_of_a_sample(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("".join(f"{name}{number} B-X\n\n" for number in range(30)))
        add_dataset(name, tmp_path / name)
    dataset = find_dataset(add_dataset("both", members=["b", "a"]).name)
    run(tmp_path / "run", models="none", backend="dummy", datasets="both", limit=7)
    score("both", dataset.rows(), sample=tmp_path / "run", name="whole", out=tmp_path / "run")
    export(tmp_path / "run", system="whole", out=tmp_path / "seven")
    assert (tmp_path / "seven").read_text().startswith("b")
    score("both", tmp_path / "seven", limit=7, out=tmp_path / "run")
    [board] = report(tmp_path / "run")["boards"]
    assert (board["rows"], [system["f1"] for system in board["systems"]]) == (7, [1, 1, 0])
    with pytest.raises(SlenderError, match="no result on rows of this gold"):
        score("demo", find_dataset("demo").rows(), sample=tmp_path / "run")
