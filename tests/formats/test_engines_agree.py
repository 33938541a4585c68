"""Every grammar takes the same answers in llguidance, in xgrammar, which vLLM and SGLang use, and in llama.cpp."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from real_servers import tool
from shortcuts import prompter_for
from small_models import tokenizer

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.corpora.rows import Entity, Row
from slender_tasks.decoding.grammars import accepts
from slender_tasks.formats.registry import FORMATS

NAMES = ["Accra", "a\x0bcafé", "tab\tbed", 'A "B" \\ C', "x|y; z", "Ọ̀yọ́", "東京", "1940"]
AWKWARD = Row(" and\n".join(NAMES), tuple(Entity(name, "BRAND") for name in NAMES))


@pytest.fixture(scope="module")
def cases():
    """Grammars with a gold answer or a spoiled one, and llguidance's verdict."""
    found = []
    for name in "demo", "demo_arabic", "demo_arabic_nested":
        dataset = find_dataset(name)
        for row in [*dataset.rows()[::8], *[AWKWARD] * (name == "demo")]:
            for format in "slender", "json", "csv", "inline":
                gold = FORMATS[format].write(row, dataset.schema)
                constrained, grounded = (
                    prompter_for(dataset.schema, format, constraint).questions(row)[0]
                    for constraint in ("constrained", "grounded")
                )
                for grammar in {constrained.grammar(), grounded.grammar("</response>"), grounded.opening_grammar("")}:
                    found += [(grammar, answer, accepts(grammar, answer)) for answer in (gold, "Sure: " + gold + ";")]
    assert sum(verdict for *_, verdict in found) > 0.49 * len(found)
    return found


def test_xgrammar(cases):
    xgrammar = pytest.importorskip("xgrammar")
    compiler = xgrammar.GrammarCompiler(xgrammar.TokenizerInfo([]))
    for grammar, answer, verdict in cases:
        matcher = xgrammar.GrammarMatcher(compiler.compile_grammar(grammar), terminate_without_stop_token=True)
        assert (matcher.accept_string(answer) and matcher.is_terminated()) is verdict, answer


def test_llama_cpp(cases):
    program = [
        sys.executable,
        Path(__file__).with_name("llama_grammar.py"),
        tool("llama/lib/libllama.so"),
        tool("model.gguf"),
    ]
    given = [(grammar, [*tokenizer().encode(answer), tokenizer().eos_token_id]) for grammar, answer, _ in cases]
    done = subprocess.run(program, input=json.dumps(given), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    assert json.loads(done.stdout) == [verdict for *_, verdict in cases]
