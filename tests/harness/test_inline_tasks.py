import pytest
from small_models import evaluate, on, real_model, samples, texts

from slender_tasks import SlenderError, extract

TASK = "slender_demo_inline_grounded"


def test_slender_and_hf_give_the_same_grounded_answers():
    fast, plain = (
        evaluate(on(backend, real_model(), batch_size=3), TASK, num_fewshot=2, limit=3) for backend in ("slender", "hf")
    )
    assert texts(fast, TASK) == texts(plain, TASK)
    assert fast["results"][TASK]["well_formed,strict"] == 1
    assert fast["results"][TASK]["f1,strict"] > 0
    assert "|priors:" in fast["configs"][TASK]["metadata"]["signature"]


def test_it_works_with_no_train_rows(add):
    add("towns", ["Accra grew."])
    results = evaluate(on("slender", real_model()), "slender_towns_inline_grounded")
    assert len(samples(results, "slender_towns_inline_grounded")) == 1
    assert results["results"]["slender_towns_inline_grounded"]["well_formed,strict"] == 1


def test_extract_gives_the_very_places_that_were_marked(serve):
    server = {
        "backend": "local-chat-completions",
        "model_args": {"base_url": serve(lambda body: "Jordan left [ Jordan | LOC ]")},
    }
    [found] = extract(["Jordan left Jordan"], model="m", types="LOC", format="inline", **server)
    assert found["entities"] == [{"text": "Jordan", "type": "LOC", "start": 12, "end": 18}]
    with pytest.raises(SlenderError, match="run the task constrained"):
        extract(["a"], model="m", format="inline", constraint="grounded", **server)
