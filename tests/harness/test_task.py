"""Through the real evaluator. The numbered tests each close one of lm-eval's ways to a silently wrong score."""

import copy
import json

import pytest
import tokenizers
import torch
from lm_eval.config.evaluate_config import EvaluatorConfig
from lm_eval.tasks import TaskManager
from small_models import Scripted, answers, evaluate, on, prompts, samples, texts, tiny_model, tokenizer

import slender_tasks
from slender_tasks.backends.registry import backend_of
from slender_tasks.corpora.datasets import builtin_names, find_dataset
from slender_tasks.errors import SlenderError
from slender_tasks.formats.registry import FORMATS
from slender_tasks.harness.task_files import BUILTIN_TASKS, task_files

DEMO = "slender_demo"
SHORT = {"gen_kwargs": {"max_gen_toks": 6}, "limit": 2}


def oracle(format="slender", dataset="demo"):
    return Scripted(lambda row: FORMATS[format].write(row, find_dataset(dataset).schema))


def with_template(template):
    changed = copy.deepcopy(tokenizer())
    changed.chat_template = template
    return changed


def test_the_built_in_task_files_are_fresh():
    expected = {name: text for dataset in builtin_names() for name, text in task_files(find_dataset(dataset)).items()}
    assert {path.name: path.read_text() for path in BUILTIN_TASKS.iterdir()} == expected, "run `make tasks`"


@pytest.mark.parametrize(("tasks", "indexed"), [([DEMO, "slender_demo_j*"], False), (f"{DEMO},hellaswag", True)])
def test_the_command_indexes_lm_evals_own_tasks_only_where_it_may_need_them(tasks, indexed):
    known = EvaluatorConfig(tasks=tasks).process_tasks().all_tasks
    assert (DEMO in known, "hellaswag" in known) == (True, indexed)


def test_registering_again_and_include_path_change_nothing(caplog):
    slender_tasks.register()
    assert DEMO in TaskManager(include_defaults=False, include_path=str(BUILTIN_TASKS.parent)).all_tasks
    assert "overrides" not in caplog.text


@pytest.mark.parametrize(("task", "format"), [(DEMO, "slender"), (f"{DEMO}_json", "json"), (f"{DEMO}_csv", "csv")])
def test_gold_answers_score_one(task, format):
    figures = evaluate(oracle(format), task)["results"][task]
    for parser in ("strict", "lenient"):
        assert {
            figures[f"{name},{parser}"] for name in ("f1", "precision", "recall", "f1_normalized", "well_formed")
        } == {1}
        assert (figures[f"f1_stderr,{parser}"], figures[f"cut_off,{parser}"]) == (0, "N/A")


def test_the_two_filters_score_apart():
    gold = oracle().script
    figures = evaluate(Scripted(lambda row: "Sure!\n" + gold(row).replace("; ", "\n")), DEMO)["results"][DEMO]
    assert (figures["f1,strict"], figures["f1,lenient"], figures["well_formed,lenient"]) == (0, 1, 0)


def test_a_group_pools_counts_and_resamples_articles(data_dir, reference_dir):
    said = {}
    for part in find_dataset("worldwide").parts:
        lines = (reference_dir / "spacy" / f"{part.name.removeprefix('worldwide_')}.jsonl").read_text().splitlines()
        for row, line in zip(part.rows(), lines, strict=True):
            found = tuple(slender_tasks.Entity(**entity) for entity in json.loads(line)["entities"])
            said[row] = FORMATS["json"].write(row._replace(entities=found), part.schema)
    results = evaluate(Scripted(said.get), "slender_worldwide_json", log_samples=False)
    pooled = results["groups"]["slender_worldwide_json"]
    assert pooled["f1,strict"] == 2 * 6934 / (9939 + 9168)
    assert 0.007 < pooled["f1_stderr,strict"] < 0.015
    assert results["results"]["slender_worldwide_asia_json"]["precision,lenient"] == 2335 / 3246


def test_only_known_options_are_saved_and_they_shape_the_signature():
    plain, changed = (
        evaluate(Scripted(), DEMO, metadata=given) for given in ({}, {"residual_types": False, "api_key": "sk-1"})
    )
    assert "sk-1" not in json.dumps(changed["configs"])
    assert plain["versions"][DEMO] != changed["versions"][DEMO]


def test_a_task_that_cannot_find_its_model_says_so():
    with pytest.raises(SlenderError, match="cannot tell which is running"):
        TaskManager(include_defaults=False).load(DEMO)["tasks"][DEMO].build_all_requests()


def test_a_backend_that_takes_no_grammar_is_refused_before_any_row():
    lm = Scripted()
    with pytest.raises(SlenderError, match="cannot take a grammar"):
        evaluate(lm, f"{DEMO}_constrained")
    assert not lm.requests


def test_multilevel_asks_for_subtypes_of_what_was_found_and_logs_every_answer():
    task, schema = "slender_demo_arabic_multilevel", find_dataset("demo_arabic").schema

    class Passes(Scripted):
        def generate_until(self, requests):
            return [self.answer(request.args[0], slender_tasks.Row.from_json(request.doc)) for request in requests]

        def answer(self, prompt, row):
            passes = FORMATS["multilevel"].passes(schema).values()
            return next(one.write(row, schema) for one in passes if "\n".join(one.definitions(schema)) in prompt)

    results = evaluate(Passes(), task)
    assert results["results"][task]["f1,strict"] == 1
    assert results["n-shot"][task] == 27
    assert len({answer["step"] for answer in answers(results, task)}) == 6


def test_1_instructions_survive_a_template_without_a_system_turn():
    template = "{% for m in messages if m.role != 'system' %}{{ m.content }}\n{% endfor %}"
    results = evaluate(
        on("hf", tiny_model(), tokenizer=with_template(template)), DEMO, system_instruction="Be brief.", **SHORT
    )
    assert prompts(results, DEMO)[0].startswith("Be brief.\nYou are a named entity recognition system.")


def test_2_the_chat_template_is_used_unasked_with_exactly_one_bos():
    adds_bos = copy.deepcopy(tokenizer())
    adds_bos.backend_tokenizer.post_processor = tokenizers.processors.TemplateProcessing(
        single="<|im_start|> $A", special_tokens=[("<|im_start|>", 1)]
    )
    lm = on("hf", tiny_model(), tokenizer=adds_bos)
    default, flagged = (prompts(evaluate(lm, DEMO, apply_chat_template=flag, **SHORT), DEMO) for flag in (False, True))
    plain = prompts(evaluate(lm, DEMO, metadata={"chat_template": False}, **SHORT), DEMO)
    assert default == flagged
    assert default[0].endswith("<|im_start|>assistant\n")
    assert "<|im_start|>" not in plain[0]
    for tokens in backend_of(lm).encode([default[0], plain[0]]):
        assert tokens[0] == 1 != tokens[1]


@pytest.mark.parametrize(
    ("task", "empty"), [(DEMO, "None<"), (f"{DEMO}_json", '{"PERSON_NAME": [], "ORGANIZATION_NAME": []')]
)
def test_3_an_example_without_entities_keeps_its_turn(task, empty):
    prompt = prompts(evaluate(on("hf", tiny_model()), task, num_fewshot=3, **SHORT), task)[0]
    assert prompt.count("<|im_start|>assistant\n") == 4
    assert f"<|im_start|>assistant\n{empty}" in prompt


def test_4_examples_go_by_the_seed_alone():
    def prefixes(**arguments):
        return {
            prompt.rpartition("<text>")[0]
            for prompt in prompts(evaluate(Scripted(), DEMO, num_fewshot=3, **arguments), DEMO)
        }

    (prefix,) = prefixes()
    assert prefixes(samples={DEMO: [7, 40]}) == {prefix} != prefixes(fewshot_random_seed=1)
    assert not any(row.text in prefix for row in find_dataset("demo").rows())


def test_5_caches_are_never_hit_by_another_model_or_protocol(tmp_path, monkeypatch):
    monkeypatch.setenv("LM_HARNESS_CACHE_PATH", str(tmp_path))

    def asked(lm, **arguments):
        evaluate(lm, DEMO, use_cache=str(tmp_path / "cache"), cache_requests=True, **{"limit": 3} | arguments)
        return len(lm.requests)

    assert [asked(Scripted()), asked(Scripted()), asked(Scripted(), limit=4)] == [3, 0, 1]
    assert asked(Scripted(name="another")) == asked(Scripted(), num_fewshot=2) == 3
    assert asked(Scripted(), num_fewshot=2, fewshot_random_seed=5) == 3

    model = tiny_model()
    first, again = (evaluate(on("hf", model), DEMO, use_cache=str(tmp_path / "hf"), **SHORT) for _ in range(2))
    assert answers(first, DEMO) == answers(again, DEMO)
    with torch.no_grad():
        model.lm_head.weight.neg_()
    assert texts(evaluate(on("hf", model), DEMO, use_cache=str(tmp_path / "hf"), **SHORT), DEMO) != texts(first, DEMO)


def test_6_a_long_prompt_is_an_error_that_says_how_many_examples_fit():
    lm = on("hf", tiny_model(), max_length=2500)
    with pytest.raises(SlenderError, match=r"(\d+) of the 27 examples would fit") as error:
        evaluate(lm, "slender_demo_arabic", **SHORT)
    fitting = int(str(error.value).split(" of the 27")[0].split()[-1])
    assert len(texts(evaluate(lm, "slender_demo_arabic", num_fewshot=fitting, **SHORT), "slender_demo_arabic")) == 2
    with pytest.raises(SlenderError, match="too long"):
        evaluate(lm, "slender_demo_arabic", num_fewshot=fitting + 1, **SHORT)


def test_7_no_stop_at_a_blank_line_and_the_cap_follows_the_input_and_the_budget():
    def arguments(**metadata):
        return [
            sample["arguments"][0][1]
            for sample in samples(evaluate(Scripted(), f"{DEMO}_csv", metadata=metadata), f"{DEMO}_csv")
        ]

    plain, reasoning = arguments(), arguments(reasoning=1000)
    assert {tuple(one["until"]) for one in plain} == {("</answer>",)}
    assert max(one["max_gen_toks"] for one in plain) > 256
    assert [one["max_gen_toks"] + 1000 for one in plain] == [one["max_gen_toks"] for one in reasoning]


@pytest.mark.parametrize("backend", ["hf", "slender"])
def test_8_a_models_own_penalties_are_switched_off(backend):
    model = tiny_model(initializer_range=0.02)
    expected = texts(evaluate(on(backend, model), DEMO, **SHORT), DEMO)
    model.generation_config.update(repetition_penalty=0.1, do_sample=True, temperature=5.0)
    assert texts(evaluate(on(backend, model), DEMO, **SHORT), DEMO) == expected
    assert model.generation_config.repetition_penalty == 0.1


def test_9_unsorted_samples_keep_their_ids_and_the_shots_flag_wins():
    results = evaluate(oracle(), DEMO, samples={DEMO: [9, 2, 5]})
    rows = find_dataset("demo").rows()
    assert [(s["doc_id"], s["doc"]["text"]) for s in samples(results, DEMO)] == [(i, rows[i].text) for i in (9, 2, 5)]
    assert results["results"][DEMO]["f1,strict"] == 1
    for task, shots in [(DEMO, 2), ("slender_demo_arabic", 0)]:
        assert prompts(evaluate(Scripted(), task, num_fewshot=shots, limit=1), task)[0].count("<answer>") == shots + 1


def test_a_thinking_template_is_switched_off_unless_given_a_budget():
    template = "{{ messages[-1].content }}{% if enable_thinking %}<think>\n{% endif %}"
    lm = on("hf", tiny_model(), tokenizer=with_template(template))
    assert "<think>" not in prompts(evaluate(lm, DEMO, **SHORT), DEMO)[0]
    results = evaluate(lm, f"{DEMO}_grounded", metadata={"reasoning": 4}, **SHORT)
    assert [(one["text"][:7], one["tokens"]) for one in answers(results, f"{DEMO}_grounded")] == [("<think>", 10)] * 2
    assert results["results"][f"{DEMO}_grounded"]["cut_off,strict"] == 1
