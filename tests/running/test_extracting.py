import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from slender_tasks import SlenderError, extract, score


@pytest.fixture
def server(serve):
    """It calls each capitalised word a PLACE, and fails on the texts in `broken`."""

    class Server:
        def __init__(self):
            self.asked, self.broken = [], set()
            self.url = serve(self.reply) + "/v1/chat/completions"
            self.options = ["--model", "m", "--backend", "local-chat-completions", "--types", "PLACE,PERSON"]
            self.options += ["--model-args", f"base_url={self.url},max_retries=1,num_concurrent=1"]

        def reply(self, body):
            if not (shown := re.search(r"(?s)<text>(.*)</text>", body["messages"][-1]["content"])):
                return "Accra"
            if shown[1] in self.broken:
                return 401
            self.asked.append(shown[1])
            return "; ".join(f"{word} | PLACE" for word in re.findall(r"[A-Z]\w+", shown[1])) or "None"

    return Server()


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_schema_gives_the_types(slender, server, tmp_path):
    (tmp_path / "in").write_text("in Lima\n")
    (tmp_path / "schema.yaml").write_text("types:\n  TOWN: {definition: A town., spellings: [PLACE]}\n")
    options = [*server.options[:4], *server.options[6:], "--schema", tmp_path / "schema.yaml"]
    [found] = lines(slender("extract", tmp_path / "in", *options).stdout)
    assert found["entities"] == [{"text": "Lima", "type": "TOWN", "start": 3, "end": 7}]


def test_a_blind_test_file_comes_back_tagged(slender, server, tmp_path):
    (tmp_path / "blind.txt").write_text("in\nLima\n.\n\nOslo\nfroze\n\n")
    result = slender("extract", tmp_path / "blind.txt", *server.options)
    assert result.stdout == "in\tO\nLima\tB-PLACE\n.\tO\n\nOslo\tB-PLACE\nfroze\tO\n\n"
    assert set(server.asked) == {"in Lima .", "Oslo froze"}
    assert slender("extract", tmp_path / "blind.txt", *server.options, "--out", tmp_path / "tagged").exit_code == 0
    assert (tmp_path / "tagged").read_text() == result.stdout
    assert score(tmp_path / "tagged", tmp_path / "tagged")["scores"][0]["gold"] == 2


@pytest.mark.parametrize(
    "text",
    [
        "Lima\nOslo\n",
        "Lima\n\nOslo\n",
        "北京大学位于北京市海淀区\n他昨天从上海坐火车到北京\n\n北京大学位于北京市海淀区\n他昨天从上海坐火车到北京",
    ],
)
def test_lines_without_spaces_are_still_documents(slender, server, tmp_path, text):
    (tmp_path / "in").write_text(text)
    assert [
        found["text"] for found in lines(slender("extract", tmp_path / "in", *server.options).stdout)
    ] == text.split()


def test_wrapped_paragraphs_are_one_document_each(slender, server, tmp_path):
    (tmp_path / "in").write_text("we flew to\nLima today\n\n\nand on\n")
    found = lines(slender("extract", tmp_path / "in", "--paragraphs", *server.options).stdout)
    assert [(one["line"], one["text"]) for one in found] == [(1, "we flew to Lima today"), (5, "and on")]


def test_a_failed_request_loses_nothing_and_out_resumes(slender, server, tmp_path):
    texts = [f"in Town{number}" for number in range(6)]
    (tmp_path / "in").write_text("\n".join(texts))
    server.broken, command = {texts[3]}, ["extract", tmp_path / "in", *server.options]
    result = slender(*command)
    assert (result.exit_code, [found["text"] for found in lines(result.stdout)]) == (2, texts[:3])

    out = tmp_path / "out.jsonl"
    assert slender(*command, "--out", out).exit_code == 2
    out.write_bytes(out.read_bytes() + b'{"line": 4, "te')
    server.broken, server.asked = set(), []
    assert slender(*command, "--out", out).exit_code == slender(*command, "--out", out).exit_code == 0
    assert [text for text in server.asked if text in texts[:3]] == []
    assert [found["text"] for found in lines(out.read_text())] == texts

    before = out.read_bytes()
    assert "not written with this set-up" in slender(*command, "--format", "json", "--out", out).output
    assert "is the input" in slender(*command, "--out", tmp_path / "in").output
    (tmp_path / "in").write_text("another text")
    assert "another text for line 1" in slender(*command, "--out", out).output
    assert out.read_bytes() == before


def test_answers_that_came_out_of_turn_are_kept_on_ctrl_c(monkeypatch, tmp_path):
    from slender_tasks.backends.base import Completion

    def last_first(self, requests, on_progress):
        yield len(requests) - 1, Completion("None")
        raise KeyboardInterrupt

    monkeypatch.setattr("slender_tasks.backends.other.Other.generate", last_first)
    found = []
    with pytest.raises(KeyboardInterrupt):
        for one in extract(["a", "b", "c"], model="m", backend="dummy", types="X", out=tmp_path / "out"):
            found.append(one["line"])
    assert found == [one["line"] for one in lines((tmp_path / "out").read_text())] == [3]


def test_a_pipe_gets_each_answer_before_it_ends(server):
    command = [sys.executable, "-m", "slender_tasks", "extract", "-", *server.options]
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as process:
        for town in "Lima", "Oslo":
            print(f"in {town}", file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["entities"][0]["text"] == town
    assert process.returncode == 0


def test_a_sentence_is_no_path():
    with pytest.raises(SlenderError, match="put it in a list"):
        extract("Ama flew to Lima.", model="m")


def test_a_file_that_is_cut_inside_a_character_gets_a_message(slender, server):
    result = slender(
        "extract", Path(__file__).parents[1] / "corpora/readers/files/utf16_truncated.txt", *server.options
    )
    assert (result.exit_code, "cut short" in result.output) == (2, True)
