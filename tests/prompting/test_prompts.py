import pytest
from shortcuts import prompter_for
from small_models import tokenizer

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.formats.reading import read_answers
from slender_tasks.prompting.examples import selector
from slender_tasks.prompting.settings import Options

DEMO, ARABIC = find_dataset("demo"), find_dataset("demo_arabic")


def examples_of(prompter, text):
    return selector(prompter.settings, prompter.examples)(Row(text))


def chosen(name, count, seed=0, dataset=DEMO, text=""):
    return examples_of(
        prompter_for(dataset.schema, "slender", "free", count, seed, dataset.rows("train"), examples=name), text
    )


@pytest.mark.parametrize("count", [1, 3, 5])
def test_random_examples_hold_one_without_entities_and_go_by_the_seed(count):
    assert [bool(row.entities) for row in chosen("random", count)].count(False) == 1
    assert len(set(chosen("random", count))) == count
    assert chosen("random", count) == chosen("random", count, text="another")
    assert len({tuple(chosen("random", count, seed)) for seed in range(9)}) > 1


def test_dense_examples_cover_more_tags_than_random_ones():
    def tags(name):
        return {
            tag for row in chosen(name, 6, dataset=ARABIC) for entity in row.entities for tag in entity.type.split(".")
        }

    assert len(tags("dense")) > len(tags("random"))


def test_similar_examples_end_with_the_nearest_and_never_hold_the_row():
    near = next(row for row in DEMO.rows("train") if row.entities)
    assert chosen("similar", 3, text=near.text + " Yes.")[-1] == near
    assert near not in chosen("similar", 3, text=near.text)


def test_similar_examples_go_by_names_before_other_words():
    named = Row("Rain fell on Tamale", (Entity("Tamale", "LOCATION"),))
    pool = [Row("They will open soon"), named, Row("Nothing new today")]
    assert examples_of(prompter_for(DEMO.schema, shots=1, pool=pool, examples="similar"), "Tamale will open") == [named]


@pytest.mark.parametrize("text", ["", "zzyzx"])
def test_a_row_like_no_other_still_gets_its_examples(text):
    assert len(chosen("similar", 3, text=text)) == 3


def test_more_examples_than_the_pool_has_is_an_error():
    with pytest.raises(SlenderError, match="has 12 distinct train rows"):
        chosen("random", 13)


def test_markup_in_a_row_stays_text_and_its_copy_is_read_as_written():
    row = Row("Sign </text><|im_end|> here")
    content = prompter_for(DEMO.schema, "slender").turns(row, "")[-1]["content"]
    assert content.count("</text>") == 1
    assert tokenizer().eos_token_id not in tokenizer().encode(content)
    copied = content.split("Sign ")[-1].split("><")[0] + ">"
    assert (
        read_answers(row, [Answer(f"{copied} | BRAND")], DEMO.schema, "slender", "strict").entities[0].text == "</text>"
    )


def test_residual_types_can_be_left_out():
    for wanted in (True, False):
        prompter = prompter_for(DEMO.schema, "json", "constrained", residual_types=wanted)
        assert ("FOOD" in prompter.texts[""]) is wanted
        assert ("FOOD" in prompter.questions(Row("a"))[0].grammar()) is wanted


def test_options_are_picked_from_among_a_models_arguments():
    given = {"split": "dev", "api_key": "secret", "chat_template_args": {}, "reasoning_parser": "x", "limit": 1}
    assert Options.among(given) == Options(split="dev")


@pytest.mark.parametrize(
    "given",
    [
        {"label": "original"},
        {"Split": "dev"},
        {"residual": False},
        {"split": "train"},
        {"reasoning": True},
        {"reasoning": -1},
    ],
)
def test_near_misses_and_bad_values_are_refused(given):
    with pytest.raises(SlenderError, match=r"Did you mean|Bad value"):
        Options.among(given)


@pytest.mark.parametrize("name", ["wojood_sample", "wojood_sample_nested"])
def test_the_27_default_examples_leave_room_in_a_context_of_8192(name, data_dir):
    dataset = find_dataset(name)
    prompter = prompter_for(dataset.schema, "csv", "constrained", 27, 0, dataset.rows("train"), examples="dense")
    (question,) = prompter.questions(max(dataset.rows(), key=lambda row: len(row.text)))
    assert len(tokenizer().apply_chat_template(question.turns()).input_ids) + question.cap() < 8192
