"""Grammar engines behind one interface. A guide follows one answer and says which tokens may come next."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import llguidance.hf
import numpy as np
import torch

from slender_tasks.decoding import grammars
from slender_tasks.errors import SlenderError


class Guide(ABC):
    @abstractmethod
    def allowed_count(self, tokens: Sequence[int]) -> int:
        """How many of these tokens, in a row, may come next. An engine may stop counting after the first."""

    @abstractmethod
    def allowed(self) -> torch.Tensor:
        """The ids of the tokens that may come next."""

    @abstractmethod
    def advance(self, token: int) -> None: ...

    def forced(self) -> list[int]:
        """The next tokens, as far as the grammar leaves no choice of text."""
        return []


class Engines:
    """Makes guides for one tokenizer. Each engine reads the vocabulary once, on first use."""

    def __init__(self, tokenizer: Any, end_tokens: Sequence[int]) -> None:
        self.tokenizer = tokenizer
        self.end_tokens = list(end_tokens)

    def for_grammar(self, gbnf: str) -> Guide:
        return _Llguidance(grammars.matcher(self._vocabulary, gbnf), self.end_tokens)

    def for_json_schema(self, json_schema: dict[str, Any]) -> Guide:
        try:
            import lmformatenforcer
        except ImportError:
            raise SlenderError("lm-format-enforcer is not installed. Install the `enforcer` extra.") from None
        parser = lmformatenforcer.JsonSchemaParser(json_schema)
        return _Enforcer(lmformatenforcer.TokenEnforcer(self._enforcer_vocabulary, parser))

    @cached_property
    def _vocabulary(self) -> llguidance.LLTokenizer:
        try:
            return llguidance.hf.from_tokenizer(self.tokenizer, eos_token=self.end_tokens)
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


class _Llguidance(Guide):
    def __init__(self, state: llguidance.LLMatcher, end_tokens: list[int]) -> None:
        self.state = state
        self.end_tokens = end_tokens

    def allowed_count(self, tokens: Sequence[int]) -> int:
        if tokens and tokens[0] in self.end_tokens:
            return int(self.state.is_accepting())
        return self.state.validate_tokens(list(tokens))

    def allowed(self) -> torch.Tensor:
        bits = np.frombuffer(self.state.compute_bitmask(), dtype=np.uint8)
        grammars.raise_on_error(self.state)
        return torch.from_numpy(np.flatnonzero(np.unpackbits(bits, bitorder="little")))

    def advance(self, token: int) -> None:
        self.state.consume_token(token)
        grammars.raise_on_error(self.state)

    def forced(self) -> list[int]:
        return self.state.compute_ff_tokens()


class _Enforcer(Guide):
    def __init__(self, enforcer: Any) -> None:
        self.enforcer = enforcer
        self.tokens: list[int] = []

    def _next(self) -> list[int]:
        return self.enforcer.get_allowed_tokens(self.tokens).allowed_tokens

    def allowed_count(self, tokens: Sequence[int]) -> int:
        return int(bool(tokens) and tokens[0] in self._next())

    def allowed(self) -> torch.Tensor:
        return torch.tensor(sorted(self._next()))

    def advance(self, token: int) -> None:
        self.tokens.append(token)
