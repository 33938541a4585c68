import pytest
import torch
import transformers
from lm_eval.api.registry import get_model
from small_models import evaluate

from slender_tasks import Row, SlenderError, extract, report, run
from slender_tasks.backends.token_classification import TokenClassification
from slender_tasks.corpora.datasets import find_dataset, find_schema
from slender_tasks.corpora.schema import Schema

BERT = "dslim/bert-base-NER"


@pytest.fixture(scope="module")
def bert():
    return TokenClassification(BERT, dtype="float32")


def test_whole_words_get_the_labels_that_transformers_pipeline_gives(bert):
    rows, schema = find_dataset("demo").rows()[:30], Schema.of(["PER", "ORG", "LOC", "MISC"])
    pipeline = transformers.pipeline("ner", bert.model, tokenizer=bert.tokenizer, aggregation_strategy="first")
    expected = [[(one["entity_group"], one["start"], one["end"]) for one in pipeline(row.text)] for row in rows]
    assert [[entity[1:] for entity in found] for found in bert.tag(rows, schema)] == expected


def test_a_long_row_is_read_in_windows(bert):
    [found] = bert.tag([Row("Angela Merkel flew to Nairobi , 😀 . " * 120)], find_schema("worldwide"))
    assert [entity[:2] for entity in found].count(("Nairobi", "LOCATION")) == 120


def test_an_encoder_runs_in_lm_eval_and_in_a_grid(tmp_path):
    lm = get_model("token-classification")(pretrained=BERT, dtype="float32")
    f1 = evaluate(lm, "slender_demo")["results"]["slender_demo"]["f1,strict"]
    run(
        tmp_path,
        models=BERT,
        backend="token-classification",
        model_args="dtype=float32",
        datasets="demo",
        formats="json,csv",
    )
    [system] = report(tmp_path)["boards"][0]["systems"]
    assert system["f1"] == f1 > 0.4


def test_labels_that_match_no_type_and_an_untrained_head_are_refused(bert, tmp_path):
    with pytest.raises(SlenderError, match="None of the model's labels"):
        list(bert.tag([Row("a")], Schema.of(["GENE"])))
    config = transformers.BertConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8)
    transformers.BertModel(config).save_pretrained(tmp_path)
    with pytest.raises(SlenderError, match="not trained to tag"):
        TokenClassification(str(tmp_path))


def test_gliner_is_asked_with_the_datasets_types(bert, tmp_path):
    """The checkpoint is tiny and untrained, so this holds the backend to the library, and says nothing of quality."""
    gliner = pytest.importorskip("gliner")
    torch.manual_seed(0)
    encoder = transformers.BertConfig(
        vocab_size=len(bert.tokenizer), hidden_size=16, num_hidden_layers=1, num_attention_heads=1, intermediate_size=16
    )
    transformers.BertModel(encoder).save_pretrained(tmp_path / "encoder")
    bert.tokenizer.save_pretrained(tmp_path / "encoder")
    config = gliner.GLiNERConfig(model_name=str(tmp_path / "encoder"), hidden_size=16, max_len=6, span_mode="markerV0")
    model = gliner.GLiNER.from_config(config).eval()
    model.save_pretrained(tmp_path / "model")
    text = "Ama flew from Accra to Lima and then on to Oslo today"
    options = {"backend": "gliner", "model_args": {"threshold": 0.3}, "types": "PERSON_NAME,TOWN"}
    [found] = extract([text], model=str(tmp_path / "model"), **options)
    own = model.predict_entities(text.partition(" and")[0], ["person name", "town"], threshold=0.3)
    expected = [(one["text"], one["label"].upper().replace(" ", "_")) for one in own]
    assert expected and [(one["text"], one["type"]) for one in found["entities"]][: len(own)] == expected
    assert found["entities"][-1]["start"] > text.index(" and")
    assert all(text[one["start"] : one["end"]] == one["text"] for one in found["entities"])
