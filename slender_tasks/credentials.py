"""Keeps keys and passwords out of results and messages."""

import re
from typing import Any
from urllib.parse import unquote

_SECRET = re.compile(r"key(?!word)|secret|passw|auth|header|credential|cookie|token$", re.IGNORECASE)
_TOKENIZERS = re.compile(r"(eos|bos|pad|stop|start|end)_token$")
# The keys in these are a tokenizer's tokens or a schema's properties, which may be called anything.
_FREELY_NAMED = ("logit_bias", "sequence_bias", "properties", "$defs")
_ADDRESS = re.compile(r"(url|base|endpoint|address|proxy|proxies)s?$", re.IGNORECASE)
_LOGIN = re.compile(r"\w+://[^/\s]*@")
_WORD = re.compile(r"""[^\s?&=:@/#'",{}\[\]]{4,}""")


def without_secrets(arguments: Any, under: str = "") -> Any:
    """A copy of nested arguments without those that are named like a secret, and without credentials in addresses."""
    if isinstance(arguments, list | tuple):
        return type(arguments)(without_secrets(value, under) for value in arguments)
    if isinstance(arguments, str):
        return without_credentials(arguments) if _ADDRESS.search(under) or _LOGIN.match(arguments) else arguments
    if not isinstance(arguments, dict) or under in _FREELY_NAMED:
        return arguments
    return {
        name: without_secrets(value, str(name))
        for name, value in arguments.items()
        if _TOKENIZERS.search(str(name)) or not _SECRET.search(str(name))
    }


def without_credentials(url: str) -> str:
    """The URL without its user, password and query. It may lack its scheme."""
    return re.sub(r"[?#].*", "", re.sub(r"^(\w+://)?[^?#]*@", r"\1", url))


def masked(text: str, arguments: dict[str, Any]) -> str:
    """The text with `***` for each secret of these arguments that it echoes."""
    for secret in sorted(_words(arguments) - _words(without_secrets(arguments)), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


def _words(value: Any) -> set[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return set().union(*map(_words, value))
    return set(_WORD.findall(f"{value} {unquote(str(value))}"))
