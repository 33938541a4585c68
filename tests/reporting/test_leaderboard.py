import json

import pytest

from slender_tasks import SlenderError, report, score
from slender_tasks.reporting import choosing
from slender_tasks.reporting.leaderboard import load_boards


def choose(folder, name=None):
    return choosing.choose(load_boards(folder, []), name)[0][0]


def systems(folder, **options):
    (board,) = report(folder, **options)["boards"]
    return {system["name"]: system for system in board["systems"]}


def boards(folder):
    found = report(folder)["boards"]
    return [(board["title"], board["rows"], [system["name"] for system in board["systems"]]) for board in found]


def test_the_wnut17_systems_rank_by_f1_and_a_system_ties_with_itself(reference_dir, tmp_path):
    gold, submissions = reference_dir / "wnut17/emerging.test.annotated", reference_dir / "wnut17/submissions"
    for submission in submissions.iterdir():
        score(gold, submission, out=tmp_path / "all")
    score(gold, submissions / "arcada", out=tmp_path / "again")
    figures = report(tmp_path, compare=("arcada", "arcada#2"))
    found = {system["name"]: round(100 * system["f1"], 2) for system in figures["boards"][0]["systems"]}
    expected = {"uh_ritual": 41.86, "spinningbytes": 40.78, "sjtu_adapt": 40.42, "arcada": 39.98, "arcada#2": 39.98}
    assert list(found.items()) == list(expected.items())
    assert [figures["comparisons"][0][key] for key in ("difference", "low", "high", "winner")] == [0, 0, 0, None]


def test_a_gap_within_noise_is_a_tie(save, tmp_path):
    save("a", range(81))
    save("b", range(20, 100))
    save("c", range(40))
    ranks = [(name, system["rank"], system["ties_with"]) for name, system in systems(tmp_path).items()]
    assert ranks == [("a", 1, ["b"]), ("b", 1, ["a"]), ("c", 3, [])]


@pytest.mark.parametrize(("rows_per_document", "winner"), [(1, "a"), (10, None)])
def test_the_test_is_paired_and_by_document(save, tmp_path, rows_per_document, winner):
    """The two intervals overlap widely, but `a` is never worse. Eight rows of one article are one piece of evidence."""
    save("a", range(58), rows_per_document=rows_per_document)
    save("b", range(50), rows_per_document=rows_per_document)
    (comparison,) = report(tmp_path, compare=("b", "a"))["comparisons"]
    assert (comparison["difference"], comparison["winner"]) == (pytest.approx(-0.08), winner)


def test_seeds_are_averaged(save, tmp_path):
    for seed, right in enumerate([40, 50, 60]):
        save("a", range(right), seed=seed, shots=3)
    system = systems(tmp_path)["a"]
    assert (system["f1"], system["f1_sd"]) == pytest.approx((0.5, 0.1))
    assert system["f1_low"] < 0.5 < system["f1_high"]
    assert [seed["f1"] for seed in system["seeds"]] == [0.4, 0.5, 0.6]


@pytest.mark.parametrize("key", ["weights", "prompt", "pool", "cap"])
def test_runs_that_differ_in_more_than_their_seed_are_not_averaged_and_are_named_by_it(save, tmp_path, key):
    for seed, right in enumerate([60, 40]):
        save("a", range(right), seed=seed, **{"model": {key: f"w{seed}"}} if key == "weights" else {key: str(seed)})
    found = systems(tmp_path)
    assert [system["f1"] for system in found.values()] == [0.6, 0.4]
    assert all(name.startswith(f"a:{key}=") and name.count(":") == 1 for name in found)


def test_two_precisions_of_a_model_are_named_by_them(save, tmp_path):
    save("a", range(60), model={"dtype": "float32"})
    save("a", range(40), model={"dtype": "int8"})
    assert {name: system["f1"] for name, system in systems(tmp_path).items()} == {"a:float32": 0.6, "a:int8": 0.4}


def test_names_show_only_what_tells_systems_apart(save, tmp_path):
    save("a", range(90), constraint="free", shots=0)
    save("a", range(80), constraint="constrained", engine="llguidance", shots=0)
    save("a", range(70), constraint="constrained", engine="enforcer", shots=0)
    save("b", range(60), constraint="constrained", engine="llguidance", shots=0)
    assert list(systems(tmp_path)) == ["a:free", "a:constrained:llguidance", "a:constrained:enforcer", "b:constrained"]


def test_a_model_keeps_its_owner_only_beside_a_namesake(save, tmp_path):
    for label, right in ("meta/llama", 90), ("google/gemma", 80), ("/models/gemma", 70):
        save(label, range(right), backend="hf")
    assert list(systems(tmp_path)) == ["llama", "google/gemma", "/models/gemma"]
    assert choose(tmp_path, "meta/llama").header.system == "meta/llama"


def test_ranks_never_rise_down_the_table(save, tmp_path):
    """`c` errs on other rows than `a`, so their paired test is weak, while `b` is plainly a worse `a`."""
    for name, right in ("a", range(60)), ("b", range(53)), ("c", range(48, 100)):
        save(name, right)
    assert [system["rank"] for system in systems(tmp_path).values()] == [1, 2, 2]


def test_a_group_pools_counts_and_does_not_average_scores(save, tmp_path):
    save("a", range(90), dataset="east", size=90, group="both", prompt="1")
    save("a", [], dataset="west", size=10, group="both", prompt="2")
    system = systems(tmp_path)["a"]
    assert (system["f1"], system["documents"]) == (0.9, 100)
    assert {name: own["f1"] for name, own in system["datasets"].items()} == {"east": 1, "west": 0}


def test_a_system_with_part_of_a_group_is_ranked_only_on_that_part(save, tmp_path):
    save("a", range(50), dataset="east", group="both")
    save("a", range(50), dataset="west", group="both")
    save("b", range(90), dataset="east")
    assert boards(tmp_path) == [("both", 200, ["a"]), ("east", 100, ["b", "a"])]


def test_a_seed_that_lacks_a_member_is_left_out_with_a_note(save, tmp_path):
    for dataset, seed in ("east", 0), ("west", 0), ("east", 1):
        save("a", range(50 + seed), dataset=dataset, group="both", seed=seed)
    assert systems(tmp_path)["a"]["f1"] == 0.5
    assert "A run of a with seed 1 has only" in report(tmp_path)["notes"][0]


def test_a_sample_and_a_full_run_of_a_group_stay_apart(save, tmp_path):
    for dataset, size in ("east", 100), ("west", 10), ("east", 10), ("west", 100):
        save("a", range(5), dataset=dataset, size=size, group="both")
    assert boards(tmp_path) == [("both", 200, ["a"]), ("both", 20, ["a"])]


def test_regions_that_were_run_one_by_one_are_pooled(save, tmp_path):
    for region in "asia", "latam":
        save("a", range(50), dataset=f"worldwide_{region}")
    assert boards(tmp_path) == [("worldwide (2 of 5 members)", 200, ["a"])]


def test_different_rows_are_never_ranked_or_compared_together(save, tmp_path):
    save("a", range(50))
    save("b", range(50), size=60)
    assert boards(tmp_path) == [("towns", 100, ["a"]), ("towns", 60, ["b"])]
    with pytest.raises(SlenderError, match="different rows"):
        report(tmp_path, compare=("a", "b"))
    with pytest.raises(SlenderError, match="--system"):
        choose(tmp_path)


def test_times_are_compared_only_on_one_backend_and_hardware(save, tmp_path):
    for name, right, seconds in ("best", 90, 4), ("quick", 50, 1), ("beaten", 40, 2):
        save(name, range(right), seconds=seconds, backend="hf", hardware="CPU")
    save("elsewhere", range(99), seconds=0.1, backend="hf", hardware="GPU")
    save("other backend", range(99), seconds=0.1, backend="vllm", hardware="CPU")
    assert [name for name, system in systems(tmp_path).items() if system["best_trade_off"]] == ["best", "quick"]


@pytest.mark.parametrize(("cut_off", "flagged"), [(5, False), (6, True)])
def test_over_5_percent_cut_off_is_flagged(slender, save, tmp_path, cut_off, flagged):
    save("a", range(50), cut_off=cut_off)
    assert systems(tmp_path)["a"]["well_formed"] == 1 - cut_off / 100
    assert ("(!)" in slender("report", tmp_path).stdout) == flagged


@pytest.mark.parametrize(
    ("dataset", "size", "labels", "shown"),
    [
        ("worldwide_indigenous", 343, "refined", 7),
        ("worldwide_indigenous", 100, "refined", 0),
        ("worldwide_indigenous", 343, "original", 0),
        ("wojood_gaza", 372, "refined", 3),
        ("wojood_gaza_nested", 372, "refined", 0),
    ],
)
def test_published_figures_stand_only_beside_their_own_data(slender, save, tmp_path, dataset, size, labels, shown):
    save("a", range(50), dataset=dataset, size=size, labels=labels)
    assert "(published)" not in slender("report", tmp_path).stdout
    lines = [line for line in slender("report", tmp_path, "--published").stdout.splitlines() if "(published)" in line]
    assert [line[0] for line in lines] == ["–"] * shown


def test_an_unfinished_result_is_left_out_with_a_note(save, make_result, tmp_path):
    save("a", range(50))
    unfinished = make_result("b", range(50))
    unfinished.answers[-1] = []
    unfinished.save(tmp_path / "b")
    assert list(systems(tmp_path)) == ["a"]
    assert "only 99 of its 100 rows" in report(tmp_path)["notes"][0]


def test_a_folder_given_twice_counts_once(save, tmp_path):
    save("a", range(50))
    assert list(systems([tmp_path, tmp_path / "deep"])) == ["a"]


def log_as_lm_eval(result, folder, limit=None):
    configs = {"slender_towns": {"metadata": {"header": result.header.model_dump(mode="json")}}, "hellaswag": {}}
    (folder / "results_2025-01-01T00-00-00.1.json").write_text(json.dumps({"configs": configs}))
    samples = [
        {"doc": row.to_json() | {"id": index, "answers": [answer.to_json() for answer in result.answers[index]]}}
        for index, row in enumerate(result.rows[:limit])
    ]
    path = folder / "samples_slender_towns_2025-01-01T00-00-00.1.jsonl"
    path.write_text("".join(json.dumps(sample) + "\n" for sample in samples[::-1] * 2))
    return path


def test_lm_evals_samples_rank_beside_saved_results(save, make_result, tmp_path):
    save("saved", range(50))
    log_as_lm_eval(make_result("logged", range(70)), tmp_path)
    assert {name: system["f1"] for name, system in systems(tmp_path).items()} == {"logged": 0.7, "saved": 0.5}
    samples = log_as_lm_eval(make_result("logged", range(70)), tmp_path, limit=10)
    assert boards(tmp_path) == [("towns", 100, ["saved"]), ("towns", 10, ["logged"])]
    samples.write_text(samples.read_text()[:-20])
    with pytest.raises(SlenderError, match="line 20"):
        report(tmp_path)
    samples.unlink()
    assert "--log_samples" in report(tmp_path)["notes"][0]


def test_choose_gives_the_winner_or_the_named_system_with_its_first_seed(save, tmp_path):
    save("a", range(90), shots=3, seed=2)
    save("a", range(80), shots=3, seed=1)
    save("a", range(70), shots=0)
    save("b", range(60), shots=0)
    chosen = [choose(tmp_path, name).header for name in (None, "a:0-shot", "b")]
    found = [(header.system, header.signature.shots, header.signature.seed) for header in chosen]
    assert found == [("a", 3, 1), ("a", 0, None), ("b", 0, None)]
    with pytest.raises(SlenderError, match="a:0-shot, a:3-shot"):
        choose(tmp_path, "a")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "no folder absent"),
        (["empty"], "no complete result"),
        (["deep", "--compare", "alpha", "alpah"], "Did you mean 'alpha'?"),
        (["deep", "--csv", "--json"], "Choose one"),
    ],
)
def test_mistakes_exit_with_2(slender, save, tmp_path, monkeypatch, arguments, message):
    save("alpha", range(50))
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    result = slender("report", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
