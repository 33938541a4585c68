"""GBNF in llguidance, and the check of a finished answer against its grammar."""

import json
import re
import threading
import unicodedata
from functools import cache, lru_cache

from llguidance import LLMatcher, LLParserLimits, LLTokenizer, TokenizerWrapper

from slender_tasks.errors import SlenderError

_COPYING = threading.Lock()
_QUOTED = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*"|\[[^\]\\]*(?:\\.[^\]\\]*)*\])')
# A grammar grows with its row, and the defaults are set for a server that takes grammars from strangers.
_LIMITS = LLParserLimits(
    initial_lexer_fuel=10**9,
    step_lexer_fuel=10**9,
    max_lexer_states=10**7,
    max_grammar_size=10**8,
    precompute_large_lexemes=False,
    verbose_errors=False,
)


def compiled(vocabulary: LLTokenizer, gbnf: str, forcing: bool = True) -> LLMatcher:
    """With `forcing`, text that the grammar leaves no choice in is steered to the tokenizer's own tokens for it."""
    state = LLMatcher(vocabulary, _as_lark(gbnf, forcing), log_level=0, limits=_LIMITS)
    raise_on_error(state)
    return state


def raise_on_error(state: LLMatcher) -> None:
    """A matcher in error allows only the end of the text, which would read as "no entities"."""
    if state.is_error():
        raise SlenderError(
            f"The grammar failed in llguidance: {state.get_error()[:300]}\n"
            "Check the dataset's type names, or run the task without a constraint."
        )


def accepts(gbnf: str, text: str, *, whole: bool = True) -> bool:
    """Whether the text follows the grammar: to its end, or else as far as the text goes."""
    return runs_through(byte_matcher(gbnf), list(text.encode()), whole=whole)


def runs_through(state: LLMatcher, tokens: list[int], *, whole: bool) -> bool:
    return state.consume_tokens(tokens) and (state.is_accepting() or not whole)


def _as_lark(gbnf: str, forcing: bool) -> str:
    """Every rule as a terminal, which suits the regular grammars of the formats.

    llguidance's own converter gives the same language, but walks the text in Python, one character at a time.
    """
    parts = _QUOTED.split(gbnf)
    parts[::2] = "\0".join(parts[::2]).upper().replace("-", "_").replace("::=", ":").split("\0")
    parts[1::2] = [part if part[0] == '"' else "/" + part.replace("/", r"\/") + "/" for part in parts[1::2]]
    # llguidance tokenises forced text itself, which goes wrong where the tokenizer normalises Unicode, as Qwen's does.
    options = json.dumps({"no_forcing": not (forcing and unicodedata.is_normalized("NFKC", gbnf))})
    lark = f"%llguidance {options}\nstart: ROOT\n{''.join(parts)}"
    return json.dumps({"grammars": [{"lark_grammar": lark}]})


def byte_matcher(gbnf: str) -> LLMatcher:
    """A new matcher whose tokens are bytes."""
    with _COPYING:
        return _compiled_for_bytes(gbnf).deep_copy()


@lru_cache(maxsize=1)
def _compiled_for_bytes(gbnf: str) -> LLMatcher:
    return compiled(_bytes(), gbnf)


@cache
def _bytes() -> LLTokenizer:
    class Bytes:
        tokens = (*(bytes([value]) for value in range(256)), b"<end>")
        eos_token_id, bos_token_id, special_token_ids = 256, None, (256,)

        def __call__(self, text: bytes) -> list[int]:
            return list(text)

    return LLTokenizer(TokenizerWrapper(Bytes()), slices=[])
