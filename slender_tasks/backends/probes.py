"""Short requests before a run, which find out what a service takes, whether it reasons and what it enforces."""

import logging
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from slender_tasks.backends.clients import Rejected
from slender_tasks.backends.exchanges import Response
from slender_tasks.errors import SlenderError
from slender_tasks.formats.marks import after_reasoning
from slender_tasks.prompting.settings import Settings

if TYPE_CHECKING:
    from slender_tasks.backends.service import Service

logger = logging.getLogger("lm_eval.slender_tasks")

HARMLESS_TEXT = "Ama went from Accra to Lima."
_WORD, _CAP = "zq7", 24
# Tokens for the reasoning in a probe. A server of one's own may have a short context.
_HOSTED_THOUGHTS, _OWN_THOUGHTS = 2048, 1024


class Probes:
    """What is found out is kept, by the reasoning and the sampling of a set-up."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._agreed: dict[str, Settings] = {}
        self._neutral: dict[str, dict[str, Any]] = {}
        self._engines: dict[str, str | None] = {}

    def agreed(self, settings: Settings) -> Settings:
        """The settings with what the service forces upon them, and with its reasoning switched off or paid for."""
        if (key := _key(settings)) not in self._agreed:
            agreed, reasons = self._negotiate(settings)
            if reasons and not settings.options.reasoning:
                agreed = self._without_reasoning(agreed) or self._negotiate(agreed.with_default_budget())[0]
            self._agreed[key] = agreed
        return settings.with_changes(self._agreed[key].options.reasoning, self._agreed[key].generation.sampling)

    def neutral_fields(self, settings: Settings) -> dict[str, Any]:
        """Those that the service took."""
        taken = self._neutral.get(_key(settings), {})
        return {name: value for name, value in self._service.neutral_fields(settings).items() if taken.get(name)}

    def engine(self, settings: Settings) -> str | None:
        if (key := _key(settings)) not in self._engines:
            self._engines[key] = next((name for name in self._service.dialects if self._enforces(name, settings)), None)
        return self._engines[key]

    def question(self, settings: Settings) -> tuple[str, int]:
        """A short prompt, and its cap. Reasoning services refuse a small cap, or answer it with nothing."""
        template, budget = self._service.template(settings.options), settings.options.reasoning
        content = f"Name the towns in this sentence, and write nothing else: {HARMLESS_TEXT}"
        prompt = template.prompt([{"role": "user", "content": content}])
        if template.opens_reasoning:
            return template.continued(prompt, ""), _CAP
        least = _HOSTED_THOUGHTS if self._service.is_hosted else _OWN_THOUGHTS if budget else 0
        return prompt, _CAP + max(budget, least)

    def _ask(self, settings: Settings, fields: dict[str, Any]) -> Response:
        return self._service.ask(settings, *self.question(settings), fields)

    def _negotiate(self, settings: Settings) -> tuple[Settings, bool]:
        """Give way field by field until a probe goes through. Returns the settings, and whether the model reasons."""
        service, asked = self._service, settings.generation.sampling
        neutral = service.neutral_fields(settings)
        choices = service.choices(settings) | {name: [value, None] for name, value in neutral.items()}
        choices = {name: values for name, values in choices.items() if name not in asked}
        while True:
            fields = {name: values[0] for name, values in choices.items()}
            try:
                reasons = _reasons(self._ask(settings, fields)) and service.applies_the_template
                break
            except Rejected as error:
                if not (others := [name for name, values in choices.items() if values[1:]]):
                    raise
                del choices[next((name for name in others if name in str(error)), others[-1])][0]
        forced = {name: value for name, value in fields.items() if name not in neutral}
        if forced.pop("temperature", 0) != 0:
            forced |= {"do_sample": True, "temperature": fields["temperature"]}
            logger.warning("%s cannot decode greedily, so it samples, as the signature says.", service.lm.model)
            reasons |= service.only_reasoners_sample
        agreed = settings.with_changes(settings.options.reasoning, asked | forced)
        self._neutral[_key(agreed)] = {name: fields.get(name) is not None for name in neutral}
        return agreed, reasons

    def _without_reasoning(self, settings: Settings) -> Settings | None:
        """Ollama takes no arguments for the template, and has this field for it."""
        with suppress(Rejected):
            if not self._service.is_hosted:
                sampling = {"reasoning_effort": "none"} | settings.generation.sampling
                agreed, reasons = self._negotiate(settings.with_changes(0, sampling))
                return None if reasons else agreed
        return None

    def _enforces(self, engine: str, settings: Settings) -> bool:
        """Whether the service then writes a word that it would never write by itself, after any reasoning."""
        properties = {_WORD: {"type": "integer", "enum": [1]}}
        schema = {"type": "object", "properties": properties, "required": [_WORD], "additionalProperties": False}
        try:
            held = self._ask(settings, self._service.dialects[engine](f'root ::= "{_WORD}"', schema))
        except Rejected:
            return False
        may_stifle = settings.options.reasoning and self._service.applies_the_template and not self._service.is_hosted
        may_stifle = may_stifle and not settings.options.thinks_aloud  # Its thoughts are asked for apart.
        if _WORD in held.text and may_stifle and not _reasons(held) and _reasons(self._ask(settings, {})):
            raise SlenderError(
                f"The server at {self._service.address} cannot start a grammar after the reasoning. Start it with a"
                " reasoning parser, use local-completions, or run the task without a constraint."
            )
        return _WORD in held.text


def _reasons(response: Response) -> bool:
    return response.thoughts is not None or after_reasoning(response.text, "") != response.text


def _key(settings: Settings) -> str:
    return repr([settings.options.reasoning, settings.options.chat_template, settings.generation.sampling])
