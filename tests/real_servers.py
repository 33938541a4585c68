"""Real servers on loopback, from what `.ci/install-servers` puts in `.tools/`."""

import os
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests
from lm_eval.api.registry import get_model
from small_models import SMALL

TOOLS = Path(__file__).parents[1] / ".tools"
ENDPOINTS = {"local-completions": "completions", "local-chat-completions": "chat/completions"}
VLLM_ENVIRONMENT = {
    "LD_PRELOAD": str(TOOLS / "vllm/lib/libiomp5.so"),
    "VLLM_NO_USAGE_STATS": "1",
    "VLLM_HOST_IP": "127.0.0.1",
    "GLOO_SOCKET_IFNAME": "lo",
    "VLLM_CPU_KVCACHE_SPACE": "2",
    "VLLM_CPU_NUM_OF_RESERVED_CPU": "0",
}


def tool(name):
    if not (TOOLS / name).exists():
        pytest.skip(f".tools/{name} is not installed; run .ci/install-servers")
    return TOOLS / name


def client(address, backend="local-chat-completions", model=SMALL, **arguments):
    return get_model(backend)(model=model, base_url=f"{address}/v1/{ENDPOINTS[backend]}", **arguments)


def llama_cpp(model="model.gguf", options="--parallel 2 --ctx-size 3072"):
    command = [tool("llama/bin/llama-server"), "--model", tool(model), "--threads", "2", "--metrics", *options.split()]
    return _serving(lambda port: ([*command, "--host", "127.0.0.1", "--port", str(port)], {}))


def vllm(model=SMALL, options="--dtype float32"):
    command = [tool("vllm/bin/python"), "-m", "vllm.entrypoints.openai.api_server", "--model", model, *options.split()]
    command += ["--max-model-len", "4096", "--enforce-eager", "--host", "127.0.0.1", "--port"]
    return _serving(lambda port: ([*command, str(port)], VLLM_ENVIRONMENT))


@contextmanager
def ollama():
    """It serves the model as `smol`, and with a short context as `short`."""
    program, environment = tool("ollama/bin/ollama"), {"OLLAMA_NO_CLOUD": "1"}

    def start(port):
        environment.update(OLLAMA_HOST=f"127.0.0.1:{port}", HOME=home)
        return [program, "serve"], environment

    with tempfile.TemporaryDirectory() as home, _serving(start, health="api/version") as address:
        for name, context in ("smol", 4096), ("short", 512):
            Path(home, "Modelfile").write_text(f"FROM {tool('model.gguf')}\nPARAMETER num_ctx {context}\n")
            subprocess.run(
                [program, "create", name], cwd=home, env=os.environ | environment, check=True, capture_output=True
            )
        yield address


@contextmanager
def _serving(start, health="health"):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command, environment = start(port)
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | environment) as process,
    ):
        try:
            while not _is_healthy(f"http://127.0.0.1:{port}/{health}"):
                assert process.poll() is None, log.seek(0) or log.read()[-3000:]
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def _is_healthy(url):
    with suppress(requests.ConnectionError):
        return requests.get(url).ok
    return False
