"""Keeps keys and passwords out of results and messages."""

import re
from typing import Any
from urllib.parse import unquote

_SECRET = re.compile(r"key(?!word)|secret|passw|auth|header|credential|cookie|token$", re.IGNORECASE)
# These hold a tokenizer's tokens or a schema's properties, which may be called anything.
_HARMLESS = re.compile(r"(eos|bos|pad|stop|start|end)_token$|bias|schema|format")
_ADDRESS = re.compile(r"(url|base|endpoint|address|proxy)$", re.IGNORECASE)
_WORD = re.compile(r"""[^\s?&=:@/#'",{}\[\]]{4,}""")


def without_secrets(arguments: Any) -> Any:
    """A copy of nested arguments without those that are named like a secret, and without credentials in addresses."""
    if not isinstance(arguments, dict):
        return arguments
    public = {}
    for name, value in arguments.items():
        if _HARMLESS.search(str(name)):
            public[name] = value
        elif not _SECRET.search(str(name)):
            is_address = isinstance(value, str) and _ADDRESS.search(str(name))
            public[name] = without_credentials(value) if is_address else without_secrets(value)
    return public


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
        return set().union(*map(_words, value.values()))
    return set(_WORD.findall(f"{value} {unquote(str(value))}"))
