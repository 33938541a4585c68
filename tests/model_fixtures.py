"""Fixtures of the tests that run models. Each folder's conftest takes them from here."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch

import slender_tasks


@pytest.fixture(autouse=True)
def no_survey_of_the_machine(monkeypatch):
    """lm-eval lists every installed package after each run, which takes a second."""
    monkeypatch.setattr("lm_eval.evaluator.add_env_info", lambda results: None)


@pytest.fixture(autouse=True)
def processor(monkeypatch):
    """Say which precision the processor runs faster. Tests take float32 on every machine, unless they ask."""

    def prefer(dtype):
        for module in ("fitted", "hf"):
            monkeypatch.setattr(f"slender_tasks.backends.{module}.fastest_dtype", lambda: getattr(torch, dtype))

    prefer("float32")
    return prefer


@pytest.fixture
def add(tmp_path):
    """Add a dataset whose rows are the given texts, each with its first word as a name."""

    def add(name, texts):
        rows = ({"text": text, "entities": [{"text": text.split()[0], "type": "LOCATION"}]} for text in texts)
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        slender_tasks.add_dataset(name, path)

    return add


@pytest.fixture
def serve():
    """Start a server whose `reply(body)` is an answer, a whole reply, or that between a status and headers.

    With a status alone it fails, and echoes any key.
    """
    servers = []

    def serve(reply):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                said = reply(body := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                echo = [self.path, self.headers["Authorization"], body.get("api_key")]
                if isinstance(said, str):
                    said = {"choices": [{"text": said, "message": {"content": said}, "finish_reason": "stop"}]}
                status, said, headers = (
                    (said, echo, {}) if isinstance(said, int) else said if isinstance(said, tuple) else (200, said, {})
                )
                self.send_response(status)
                for name, value in {"Content-Type": "application/json", **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(said).encode())

            def log_message(self, *arguments):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, kwargs={"poll_interval": 0.01}).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
