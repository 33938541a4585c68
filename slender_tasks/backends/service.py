"""What all servers and hosted APIs share: finding out what one takes, asking it in parallel, and its refusals.

lm-eval's own clients drop `finish_reason` and `usage`, score an unreadable reply as an empty answer, mix up rows'
grammars and choose a temperature by a model's name. So they supply only the address, the key and the limits.
"""

import json
import logging
import re
import threading
import time
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from multiprocessing.pool import ThreadPool
from typing import Any
from urllib.parse import urlsplit

from slender_tasks import lm_eval_internals
from slender_tasks.backends.base import SCHEMA_ENGINES, STRICT_SCHEMA, Capabilities, Completion, Request
from slender_tasks.backends.clients import Client, Rejected, Unanswered
from slender_tasks.backends.exchanges import Call, Response, exchange
from slender_tasks.backends.templates import Template
from slender_tasks.backends.tokenized import TokenizedBackend
from slender_tasks.corpora.readers.source import shown
from slender_tasks.corpora.rows import Row
from slender_tasks.credentials import without_credentials
from slender_tasks.decoding.progress import OnProgress
from slender_tasks.errors import SlenderError
from slender_tasks.formats.marks import after_reasoning
from slender_tasks.prompting.prompter import Prompter
from slender_tasks.prompting.settings import Options, Settings
from slender_tasks.prompting.template import Turn

logger = logging.getLogger("lm_eval.slender_tasks")

# From a grammar and a JSON schema to the fields that ask for one of them. Servers ignore fields that they do not know.
Dialect = Callable[[str, Any], dict[str, Any]]
Fields = dict[str, Any]

MORE_CONTEXT = "Start the server with a longer context for each slot, or use fewer examples (--num_fewshot)."
_ADDRESS = re.compile(r"https?://([^/?#]*@)?(\[[\w:.%]+\]|[^/?#:@]+)(:\d+)?([/?#]|$)", re.IGNORECASE)
_TOO_LONG = re.compile(r"context|too long|too many tokens|maximum.*length", re.IGNORECASE)
_HARMLESS_ROW = Row("Ama went from Accra to Lima.")
_PROBE_WORD, _PROBE_CAP = "zq7", 24
# Tokens for the reasoning in a probe. A server of one's own may have a short context.
_HOSTED_THOUGHTS, _OWN_THOUGHTS = 2048, 1024


class ChatTurns(Template):
    """The service applies its own template, so a prompt is the turns as JSON."""

    name = "server"

    def prompt(self, turns: Sequence[Turn]) -> str:
        return json.dumps(turns, ensure_ascii=False)


class Service(TokenizedBackend):
    """`dialects` are the ways to ask for a constraint, by the engine's name. Those of a schema hold only JSON."""

    capabilities, uses_hub = Capabilities(grammar=True), False
    # lm-eval assumes 2,048 tokens. Only the service knows, and its replies are checked instead.
    context = None
    vendor, is_hosted = "OpenAI", True
    seed_field: str | None = "seed"
    # A reasoning model may answer a probe without thought. Then its fixed temperature may give it away.
    only_reasoners_sample = False
    dialects: dict[str, Dialect]

    def __init__(self, lm: Any) -> None:
        super().__init__(lm)
        if (lm.base_url or self.vendor) and not _ADDRESS.match(str(lm.base_url)):
            raise SlenderError(
                "The server's address must be in --model_args, as base_url=http://HOST:PORT/PATH or with https."
                " In a password, write /, ? and # as %2F, %3F and %23."
            )
        self.address = without_credentials(lm.base_url or lm.model)
        self._tokenizing = threading.Lock()
        # What the probes found out, by the reasoning and the sampling of a set-up.
        self._neutral: dict[str, Fields] = {}
        self._engines: dict[str, str | None] = {}
        self._resolved: dict[str, tuple[int, Fields]] = {}

    @abstractmethod
    def body(self, prompt: Any, cap: int, stop: Sequence[str], fields: Fields) -> Fields: ...

    @abstractmethod
    def parse(self, reply: Any) -> Response:
        """Raises a lookup or type error where the reply is unreadable."""

    def choices(self, options: Options) -> dict[str, list[Any]]:
        """Fields that change the answers, each with its values in order of preference. None leaves a field out."""
        return {"temperature": [0, 1, None]}

    def neutral_fields(self, options: Options) -> Fields:
        """Fields that keep the service from changing the answers. Any that it rejects is left out."""
        return {}

    def special_token_fields(self, mark: str) -> Fields:
        """Fields under which the special tokens of this mark are written out, so that it can be a stop string."""
        return {}

    @cached_property
    def client(self) -> Client:
        return Client(self.lm, self.vendor)

    @property
    def hardware(self) -> str:
        return f"the server at {urlsplit(self.address).netloc or self.address}"

    def identify(self) -> dict[str, Any]:
        return {"name": self.lm.model or self.address, "address": self.address}

    def make_template(self, options: Options) -> Template:
        if not options.chat_template:
            raise SlenderError("A chat server always applies its template. For plain text use local-completions.")
        return ChatTurns()

    def resolve(self, settings: Settings) -> Settings:
        settings = super().resolve(settings)
        if (key := _key(settings)) not in self._resolved:
            agreed, response = self.negotiate(settings)
            if not settings.options.reasoning and self.reasons(agreed, response):
                agreed = self.without_reasoning(agreed) or self.negotiate(agreed.with_default_budget())[0]
            self._resolved[key] = agreed.options.reasoning, agreed.generation.sampling
        return settings.with_changes(*self._resolved[key])

    def reasons(self, settings: Settings, probed: Response) -> bool:
        return probed.thoughts is not None or after_reasoning(probed.text, "") != probed.text

    def without_reasoning(self, settings: Settings) -> Settings | None:
        """The settings under which a model that was seen to reason does not, if there are any."""
        return None

    def engine(self, prompter: Prompter) -> str:
        settings, where = prompter.settings, f"The server at {self.address}"
        if (key := _key(settings)) not in self._engines:
            self._engines[key] = next((name for name in self.dialects if self._enforces(name, settings)), None)
        if (engine := self._engines[key]) is None:
            raise SlenderError(
                f"{where} ignores grammars, so it cannot run {settings.constraint} tasks."
                " Use llama.cpp's or vLLM's server, or run the task without a constraint."
            )
        if engine in SCHEMA_ENGINES and (settings.format, settings.constraint) != ("json", "constrained"):
            raise SlenderError(
                f"{where} takes a JSON schema but no grammar, so it can constrain only JSON, and ground nothing."
                " Run the `json_constrained` task, or use llama.cpp's or vLLM's server."
            )
        if prompter.ends_lists and not self.streams_probabilities(settings):
            raise SlenderError(
                f"{where} could only approximate `{settings.constraint}`, since it streams no log-probabilities."
                " Use llama.cpp's or vLLM's server, or run the `constrained` task."
            )
        return engine

    def streams_probabilities(self, settings: Settings) -> bool:
        return False

    def generate(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Completion]]:
        at_once = min(lm_eval_internals.concurrency(self.lm), len(requests))

        def answer(index: int) -> tuple[int, Completion]:
            completion = self._answer(requests[index])
            return index, completion._replace(seconds=(completion.seconds or 0) / at_once)

        # These threads are daemons, so Ctrl-C ends a run though the service hangs.
        with ThreadPool(at_once) as threads:
            yield from threads.imap_unordered(answer, range(len(requests)))

    def as_sent(self, prompt: str) -> Any:
        return json.loads(prompt)

    def send(self, body: Fields, call: Call | None) -> Response:
        """One try, but for those that the client makes by itself."""
        reply = self.client.post(body)
        try:
            return self.parse(reply)._replace(seconds=self.client.seconds)
        except (AttributeError, LookupError, TypeError):
            raise Unanswered(f"an unreadable reply, {self.client.masked(reply, body)!r}") from None

    def ask(self, settings: Settings, prompt: str, cap: int, fields: Fields, call: Call | None = None) -> Response:
        sampling = dict(settings.generation.sampling)
        seed = {self.seed_field: settings.seed} if sampling.pop("do_sample", False) and self.seed_field else {}
        fields = {"temperature": 0, **self._neutral.get(_key(settings), {}), **seed, **sampling, **fields}
        with self._tokenizing:
            sent = self.as_sent(prompt)
        body = self.body(sent, cap, call.stop if call else (), {k: v for k, v in fields.items() if v is not None})
        for tries in range(1, 2 + self.lm.max_retries):
            try:
                response = self.send(body, call)
                break
            except Unanswered as error:
                if tries >= self.lm.max_retries:
                    message = f"The server at {self.address} gave no answer in {tries} tries: {error}"
                    raise SlenderError(message) from None
                time.sleep(error.wait)
            except SlenderError as error:
                raise type(error)(f"The server at {self.address} {error}") from None
        if isinstance(sent[0], int) and 0 < (response.prompt_tokens or 0) < len(sent):
            raise SlenderError(
                f"The server cut a prompt of {len(sent):,} tokens to {response.prompt_tokens:,}. {MORE_CONTEXT}"
            )
        # A JSON escape can hold half a character, which no file can.
        text, thoughts = (one and one.encode(errors="replace").decode() for one in (response.text, response.thoughts))
        return response._replace(text=text or "", thoughts=thoughts)

    def probe_question(self, settings: Settings) -> tuple[str, int]:
        """A short prompt, and its cap. Reasoning services refuse a small cap, or answer it with nothing."""
        template, budget = self.template(settings.options), settings.options.reasoning
        question = f"Name the towns in this sentence, and write nothing else: {_HARMLESS_ROW.text}"
        prompt = template.prompt([{"role": "user", "content": question}])
        if template.opens_reasoning:
            return template.continued(prompt, ""), _PROBE_CAP
        return prompt, _PROBE_CAP + (
            max(budget, _HOSTED_THOUGHTS) if self.is_hosted else budget and max(budget, _OWN_THOUGHTS)
        )

    def probe(self, settings: Settings, fields: Fields) -> Response:
        return self.ask(settings, *self.probe_question(settings), fields)

    def negotiate(self, settings: Settings) -> tuple[Settings, Response]:
        """The settings that the service accepts, with what it forced upon them, and its answer to a probe."""
        asked, neutral = settings.generation.sampling, self.neutral_fields(settings.options)
        choices = self.choices(settings.options) | {name: [value, None] for name, value in neutral.items()}
        choices = {name: values for name, values in choices.items() if name not in asked}
        while True:
            fields = {name: values[0] for name, values in choices.items()}
            try:
                response = self.probe(settings, fields)
                break
            except Rejected as error:
                if not (others := [name for name, values in choices.items() if values[1:]]):
                    raise
                del choices[next((name for name in others if name in str(error)), others[-1])][0]
        forced = {name: value for name, value in fields.items() if name not in neutral}
        if forced.pop("temperature", 0) != 0:
            forced |= {"do_sample": True, "temperature": fields["temperature"]}
            logger.warning("%s cannot decode greedily, so it samples, as the signature says.", self.lm.model)
            response = response._replace(thoughts="") if self.only_reasoners_sample else response
        agreed = settings.with_changes(settings.options.reasoning, asked | forced)
        self._neutral[_key(agreed)] = {name: fields[name] for name in neutral.keys() & fields.keys()}
        return agreed, response

    def _enforces(self, engine: str, settings: Settings) -> bool:
        """Whether the service then writes a word that it would never write by itself, after any reasoning."""
        properties = {_PROBE_WORD: {"type": "integer", "enum": [1]}}
        schema = {"type": "object", "properties": properties, "required": [_PROBE_WORD], "additionalProperties": False}
        try:
            held = self.probe(settings, self.dialects[engine](f'root ::= "{_PROBE_WORD}"', schema))
        except Rejected:
            return False
        if _PROBE_WORD not in held.text:
            return False
        may_stifle = settings.options.reasoning and not self.is_hosted
        if may_stifle and not self.reasons(settings, held) and self.reasons(settings, self.probe(settings, {})):
            raise SlenderError(
                f"The server at {self.address} cannot start a grammar after the reasoning. Start it with a reasoning"
                " parser, use local-completions, or run the task without a constraint."
            )
        return True

    def _answer(self, request: Request) -> Completion:
        steps = exchange(request, self.template(request.settings.options))
        try:
            call = next(steps)
            while True:
                call = steps.send(self._call(call))
        except StopIteration as end:
            if end.value.refused:
                logger.warning("The row %s was refused: %s", shown(request.row.text), shown(end.value.text))
            return end.value
        except SlenderError as error:
            raise SlenderError(f"{error} The row was {shown(request.row.text)}.") from None

    def _call(self, call: Call) -> Response:
        question, settings, cap = call.request.question, call.request.settings, call.cap
        fields = self.special_token_fields(call.stop[0]) if call.shows_special_tokens else {}
        if call.grammar and (engine := self._engines[_key(settings)]):
            schema = question.json_schema() or {}
            if engine == STRICT_SCHEMA:  # It has no optional keys, so each must be written with its empty list.
                optional = schema["properties"].keys() - schema["required"]
                cap += 0 if settings.generation.cap else sum(len(key) // 2 + 4 for key in optional)
                schema = schema | {"required": list(schema["properties"])}
            fields = self.dialects[engine](call.grammar, schema)
        try:
            response = self.ask(settings, call.prompt, cap, fields, call)
        except Rejected as error:
            if _TOO_LONG.search(str(error)):
                raise SlenderError(f"{error} {MORE_CONTEXT}") from None
            # The fault is this row's only if the same request goes through with another text.
            self.ask(
                settings, self.prompt(question._replace(row=_HARMLESS_ROW)), cap, fields, call._replace(watched=False)
            )
            return Response(str(error).partition("request: ")[2], "refused")
        if (
            not self.is_hosted
            and not call.watched
            and response.finish == "length"
            and (response.tokens or cap) < cap - 1
        ):
            raise SlenderError(f"The server ran out of room after {response.tokens} of {cap} tokens. {MORE_CONTEXT}")
        if response.finish is None and response.tokens is not None:
            return response._replace(finish="length" if response.tokens >= cap else "stop")
        return response


def _key(settings: Settings) -> str:
    return repr([settings.options.reasoning, settings.options.chat_template, settings.generation.sampling])
