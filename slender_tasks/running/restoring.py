"""From a saved result back to the set-up that gave it."""

import logging
from collections.abc import Sequence
from typing import Any

from slender_tasks.backends.loading import ModelSpec, parse_arguments
from slender_tasks.corpora.datasets import find_dataset
from slender_tasks.corpora.rows import rows_digest
from slender_tasks.errors import SlenderError
from slender_tasks.prompting.prompter import Prompter
from slender_tasks.running.setups import Setup, scoring_unit
from slender_tasks.scoring.matching import Unit
from slender_tasks.scoring.results import Result

logger = logging.getLogger("lm_eval.slender_tasks")


class _Changed(SlenderError):
    pass


def restore_first(runs: Sequence[Sequence[Result]], dataset: str | None, **overrides: Any) -> tuple[Setup, Unit]:
    """The first of these runs that is still as it was measured, with the unit that it is scored by."""
    for number, members in enumerate(runs, 1):
        result = next((member for member in members if member.header.signature.dataset == dataset), members[0])
        try:
            return _restore(result, dataset, **overrides)
        except _Changed as error:
            if number == len(runs):
                way_out = "Run it again with `slender run`, or give the set-up yourself with --model."
                raise SlenderError(f"{error} {way_out}") from None
            logger.warning("%s Another run with the same settings is tried.", error)
    raise AssertionError("there is always a run")


def _restore(
    result: Result, dataset: str | None, model: str | None, backend: str | None, args: Any
) -> tuple[Setup, Unit]:
    header, settings = result.header, result.header.settings
    if not (settings and header.loading):
        raise SlenderError(
            f"{header.system} is a file of predictions, which cannot be run. Choose another with --system."
        )
    loaded = ModelSpec(**header.loading).overridden(model, backend, args).load()
    unchanged = {}
    if dataset not in (None, settings.dataset, header.group):
        other = find_dataset(dataset or "").parts[0]
        setup, unit = Setup.on(other, loaded, **dict(settings)), scoring_unit(other, settings.options)
    elif header.format_version == 1:  # It kept no examples.
        pool = find_dataset(settings.dataset).rows("train") if settings.shots else []
        setup, unit = Setup(loaded, Prompter(settings, header.label_schema, pool)), result.unit
        unchanged["examples"] = not pool or rows_digest(pool) == header.signature.pool
    else:
        examples = list(result.examples)
        setup, unit = (
            Setup(loaded, Prompter(settings, header.label_schema, examples, examples, header.priors)),
            result.unit,
        )
        unchanged["examples"] = len(examples) >= settings.shots
    if unchanged:
        unchanged["prompt"] = setup.prompt_digest == header.signature.prompt
    if not (model or backend or parse_arguments(args).keys() & {"dtype", "base_url"}):
        # A config's digest also moves with the version of transformers. Format 1 took only a sample of the weights.
        unsure = {"config", "weights", "settings"} if header.format_version == 1 else {"config"}
        known = header.identity.keys() - unsure
        unchanged["model"] = all(loaded.identity.get(key) == header.model[key] for key in known)
        unchanged["chat template"] = (setup.template or "none") == (header.signature.chat_template or "none")
    if changed := [name for name, same in unchanged.items() if not same]:
        raise _Changed(f"The {' and the '.join(changed)} of {header.system} changed since it was measured.")
    return setup, unit
