"""The grammar engines, llguidance and lm-format-enforcer, as matchers."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import llguidance.hf
import numpy as np

from slender_tasks.decoding import grammars
from slender_tasks.decoding.encoding import is_mistral
from slender_tasks.decoding.matchers import GrammarMatcher
from slender_tasks.errors import SlenderError


class Engines:
    """Makes matchers for one tokenizer. Each engine reads the vocabulary once, on first use."""

    def __init__(self, tokenizer: Any, end_tokens: Sequence[int]) -> None:
        self.tokenizer = tokenizer
        self.end_tokens = list(end_tokens)
        # Rows that are not grounded mostly share one grammar.
        self._compiled = lru_cache(1)(lambda gbnf, forcing: grammars.compiled(self._vocabulary, gbnf, forcing))

    def for_grammar(self, gbnf: str, *, forcing: bool = True) -> GrammarMatcher:
        return LlguidanceMatcher(self._compiled(gbnf, forcing).deep_copy(), self._vocabulary, self.end_tokens)

    def for_json_schema(self, json_schema: dict[str, Any]) -> GrammarMatcher:
        try:
            import lmformatenforcer
        except ImportError:
            raise SlenderError("lm-format-enforcer is not installed. Install the `enforcer` extra.") from None
        parser = lmformatenforcer.JsonSchemaParser(json_schema)
        return _EnforcerMatcher(lmformatenforcer.TokenEnforcer(self._enforcer_vocabulary, parser))

    @cached_property
    def _vocabulary(self) -> llguidance.LLTokenizer:
        if is_mistral(self.tokenizer):
            return _mistral_vocabulary(self.tokenizer)
        try:
            # Slices speed up masks, which are seldom needed here, and slow down the compiling of every grammar.
            return llguidance.hf.from_tokenizer(self.tokenizer, eos_token=self.end_tokens, slices=[])
        except ValueError as error:
            raise SlenderError(
                f"llguidance cannot read this model's tokenizer: {error}. Run the task without a constraint."
            ) from error

    @cached_property
    def _enforcer_vocabulary(self) -> Any:
        """The package's own adapter does not import on transformers 5."""
        from lmformatenforcer import TokenEnforcerTokenizerData

        tokenizer = self.tokenizer
        special = set(tokenizer.all_special_ids)
        ids = [token for token in range(len(tokenizer)) if token not in special]
        # A token's leading space shows only when it follows another token.
        zero = tokenizer.encode("0", add_special_tokens=False)[-1]
        following = [text[1:] for text in tokenizer.batch_decode([[zero, token] for token in ids])]
        alone = tokenizer.batch_decode([[token] for token in ids])
        tokens = [(token, text, len(text) > len(bare)) for token, text, bare in zip(ids, following, alone, strict=True)]

        alphabet = {text[:1] for text in following}

        def decode(sequence: list[int]) -> str:
            """The enforcer ends an answer at any character that starts no token, so it is shown a stand-in."""
            text = tokenizer.decode(sequence).rstrip("\N{REPLACEMENT CHARACTER}")
            return "".join(character if character in alphabet else "x" for character in text)

        return TokenEnforcerTokenizerData(tokens, decode, self.end_tokens, False, len(tokenizer))


def _mistral_vocabulary(tokenizer: Any) -> llguidance.LLTokenizer:
    from mistral_common.guidance.tokenizer import from_mistral_tokenizer

    try:
        return from_mistral_tokenizer(tokenizer.tokenizer)
    except TypeError as error:
        raise SlenderError(f"llguidance cannot read this tokenizer: {error}. Run without a constraint.") from error


class LlguidanceMatcher(GrammarMatcher):
    def __init__(self, state: llguidance.LLMatcher, vocabulary: llguidance.LLTokenizer, end_tokens: list[int]) -> None:
        self.state, self.vocabulary = state, vocabulary
        self.end_tokens = end_tokens

    def allowed_count(self, tokens: Sequence[int]) -> int:
        return self.state.validate_tokens(list(tokens))

    def allowed(self) -> np.ndarray:
        bits = np.frombuffer(self.state.compute_bitmask(), dtype=np.uint8)
        grammars.raise_on_error(self.state)
        return np.unpackbits(bits, bitorder="little").view(bool)

    def allowed_pieces(self) -> dict[int, bytes]:
        tokens = np.flatnonzero(self.allowed()).tolist()
        return {token: b"" if token in self.end_tokens else self.vocabulary.decode_bytes([token]) for token in tokens}

    def take(self, token: int) -> bool:
        taken = self.state.is_accepting() if token in self.end_tokens else self.state.try_consume_tokens([token])
        if not taken:
            grammars.raise_on_error(self.state)
        return bool(taken)

    def forced(self) -> list[int]:
        return self.state.compute_ff_tokens()

    def accepts(self, text: str, *, whole: bool) -> bool:
        self.state.reset()
        return grammars.runs_through(self.state, self.vocabulary.greedy_tokenize(text), whole=whole)


class _EnforcerMatcher(GrammarMatcher):
    def __init__(self, enforcer: Any) -> None:
        self.enforcer = enforcer
        self.tokens: list[int] = []

    def _next(self) -> list[int]:
        return self.enforcer.get_allowed_tokens(self.tokens).allowed_tokens

    def allowed_count(self, tokens: Sequence[int]) -> int:
        return int(bool(tokens) and tokens[0] in self._next())

    def allowed(self) -> np.ndarray:
        return np.bincount(self._next()).astype(bool)

    def take(self, token: int) -> bool:
        if taken := token in self._next():
            self.tokens.append(token)
        return taken
