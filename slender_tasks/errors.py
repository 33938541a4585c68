"""The one error that a user can mend, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class SlenderError(ValueError):
    """A user's mistake. The message names the cause and the way out; `slender` prints it and exits with 2."""


class NeedsOption(SlenderError):
    """A file can be read in several ways, and the message names the option that settles it."""


def unknown(kind: str, name: str, known: Iterable[str]) -> SlenderError:
    """The error for a mistyped name, with the nearest known one."""
    known = sorted(known)
    nearest = get_close_matches(name, known, n=1)
    hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(known)}."
    return SlenderError(f"Unknown {kind} {name!r}. {hint}")
