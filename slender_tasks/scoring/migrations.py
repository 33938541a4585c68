"""Headers that earlier releases saved, in today's fields. The files themselves are never rewritten."""

from typing import Any

from slender_tasks.credentials import without_secrets
from slender_tasks.prompting.settings import Generation, Options, Settings


def from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    """It had the settings only as the signature shows them, no mark of a run, and may hold a secret."""
    if not fields.get("backend"):
        return fields
    signature, model = fields["signature"], without_secrets(fields["model"])
    known = {key: value for key, value in signature.items() if value is not None}
    options = {key: known[key] for key in known.keys() & Options.model_fields.keys()}
    options["chat_template"] = known.get("chat_template") != "none"
    options["engine"] = "lm-format-enforcer" if known.get("engine") == "lm-format-enforcer" else "llguidance"
    cap = {"max_gen_toks": int(known["cap"])} if known.get("cap", "").isdigit() else {}
    settings = Settings(
        **{key: known[key] for key in known.keys() & Settings.model_fields.keys()},
        options=Options(**options),
        generation=Generation.parse(cap | without_secrets(known.get("sampling", {}))),
    )
    loading = fields.get("loading") or {"model": model["name"], "backend": fields["backend"], "args": {}}
    args = ({"dtype": model["dtype"]} if "dtype" in model else {}) | without_secrets(loading["args"])
    loading = {"model": loading["model"], "backend": loading["backend"], "args": args}
    return fields | {"settings": settings, "model": model, "loading": loading}
