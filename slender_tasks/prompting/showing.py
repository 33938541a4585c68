"""`slender prompt`: what a model is asked, before its own chat template is applied."""

from collections.abc import Mapping
from typing import Any

from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.errors import SlenderError
from slender_tasks.prompting.prompter import Prompter
from slender_tasks.prompting.settings import Options, Settings
from slender_tasks.prompting.template import BUILTIN_TEMPLATE, as_plain_text


def prompt(
    dataset: str,
    *,
    format: str | None = None,
    template: bool = False,
    shots: int | None = None,
    row: int = 1,
    system_instruction: str | None = None,
    options: Mapping[str, Any] | None = None,
) -> str:
    """The whole prompt for a row, counted from 1, or with `template` the Jinja template behind it.

    A prompt with examples is shown as a model with no chat template gets it.
    """
    data, chosen = find_dataset(dataset).parts[0], Options.parse(options or {})
    settings = Settings.of(data, format=format, shots=shots, options=chosen, system_instruction=system_instruction)
    if template:
        return chosen.template or BUILTIN_TEMPLATE
    rows = data.rows(chosen.split, chosen.labels)
    if not 1 <= row <= len(rows):
        raise SlenderError(f"{data.name} has the rows 1 to {len(rows):,}, and no row {row}.")
    turns = Prompter.on(data, settings).questions(rows[row - 1])[0].turns()
    return as_plain_text(turns) if turns[1:] else turns[0]["content"]
