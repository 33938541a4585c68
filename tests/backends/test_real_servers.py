"""llama.cpp's server, Ollama and vLLM, each with a real model. vLLM takes minutes, and runs under `make test-vllm`."""

import json
import os
import re
import subprocess
from itertools import cycle

import pytest
import real_servers
import requests
from real_servers import ENDPOINTS, VLLM_ENVIRONMENT, client, tool
from small_models import SMALL, answers, evaluate, on, real_model, texts

from slender_tasks.errors import SlenderError

DEMO = "slender_demo"
UNDER_GRAMMARS = [
    *(f"{DEMO}{format}_constrained" for format in ("", "_json", "_csv", "_inline")),
    f"{DEMO}_json_grounded",
]
GROUNDED, ROWS = f"{DEMO}_grounded", {"num_fewshot": 2, "limit": 6}


@pytest.fixture(scope="module")
def grounded_here():
    return texts(evaluate(on("slender", real_model()), GROUNDED, **ROWS), GROUNDED)


def assert_held(lm, task):
    figures = evaluate(lm, task, num_fewshot=2, limit=2)["results"][task]
    assert figures["well_formed,strict"] == pytest.approx(1 - figures["cut_off,strict"])
    assert figures["well_formed,strict"] > 0


def generated(address, metric):
    return float(re.search(rf"(?m)^{metric}\S* (\S+)", requests.get(f"{address}/metrics").text)[1])


class Server:
    """What holds for every server that takes a grammar."""

    @pytest.mark.parametrize(("task", "backend"), list(zip(UNDER_GRAMMARS, cycle(ENDPOINTS))))
    def test_each_row_is_held_to_its_own_grammar(self, address, backend, task):
        assert_held(client(address, backend, num_concurrent=2), task)

    @pytest.mark.parametrize("backend", ENDPOINTS)
    def test_grounded_answers_are_those_of_slender_and_the_server_stops_with_them(
        self, address, backend, grounded_here
    ):
        before = generated(address, self.tokens_metric)
        results = evaluate(
            client(address, backend, num_concurrent=2), GROUNDED, gen_kwargs={"max_gen_toks": 400}, **ROWS
        )
        assert texts(results, GROUNDED) == grounded_here
        assert generated(address, self.tokens_metric) - before < 400

    @pytest.mark.parametrize("backend", ENDPOINTS)
    def test_cut_off_answers_and_long_prompts_are_told(self, address, backend):
        task = f"{DEMO}_json_constrained"
        (answer,) = answers(evaluate(client(address, backend), task, gen_kwargs={"max_gen_toks": 5}, limit=1), task)
        assert (answer["cut_off"], answer["tokens"], answer["prompt_tokens"] > 300) == (True, 5, True)
        with pytest.raises(SlenderError, match="longer context"):
            evaluate(client(address, backend), "slender_demo_arabic", limit=1)


class TestLlamaCpp(Server):
    tokens_metric = "llamacpp:n_decode_total"

    @pytest.fixture(scope="class")
    @classmethod
    def address(cls):
        with real_servers.llama_cpp(
            "float32.gguf", "--parallel 2 --ctx-size 3072 -ctk f32 -ctv f32 -fa off"
        ) as address:
            yield address


@pytest.mark.vllm
class TestVllm(Server):
    tokens_metric = "vllm:generation_tokens_total"

    @pytest.fixture(scope="class")
    @classmethod
    def address(cls):
        with real_servers.vllm() as address:
            yield address


@pytest.mark.vllm
def test_vllm_in_process(grounded_here, tmp_path):
    arguments = f"pretrained={SMALL},dtype=float32,max_model_len=4096,enforce_eager=True"
    tasks = [DEMO, GROUNDED, *UNDER_GRAMMARS]
    command = f"--model vllm --model_args {arguments} --tasks {','.join(tasks)} --num_fewshot 2 --limit 6 --log_samples"
    program = [tool("vllm/bin/lm_eval"), *command.split(), "--output_path", tmp_path]
    done = subprocess.run(program, env=os.environ | VLLM_ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    results = json.loads(next(tmp_path.glob("*/results_*")).read_text())["results"]
    for task in tasks[1:]:
        assert results[task]["well_formed,strict"] == pytest.approx(1 - results[task]["cut_off,strict"])
    samples = map(json.loads, next(tmp_path.glob(f"*/samples_{GROUNDED}_2*")).read_text().splitlines())
    assert [one["resps"][0][0] for one in samples if one["filter"] == "strict"] == grounded_here


class TestOllama:
    @pytest.fixture(scope="class")
    @classmethod
    def address(cls):
        with real_servers.ollama() as address:
            yield address

    @pytest.mark.parametrize("task", [DEMO, f"{DEMO}_json", f"{DEMO}_csv"])
    def test_free(self, address, task):
        (answer,) = answers(
            evaluate(client(address, model="smol"), task, gen_kwargs={"max_gen_toks": 8}, limit=1), task
        )
        assert answer["text"] and answer["tokens"] <= 8 < answer["prompt_tokens"]

    def test_it_constrains_json_alone(self, address):
        assert_held(lm := client(address, model="smol"), f"{DEMO}_json_constrained")
        for task in f"{DEMO}_constrained", f"{DEMO}_json_grounded":
            with pytest.raises(SlenderError, match="only JSON"):
                evaluate(lm, task)

    def test_a_prompt_that_it_cuts_is_an_error(self, address):
        with pytest.raises(SlenderError, match="server cuts prompts"):
            evaluate(client(address, model="short"), DEMO, num_fewshot=5, limit=1)
