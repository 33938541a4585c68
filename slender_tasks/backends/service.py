"""What all servers and hosted APIs share: asking in parallel, trying again, and refusals.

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
from slender_tasks.backends.probes import HARMLESS_TEXT, Probes
from slender_tasks.backends.templates import Template, WholeTurns
from slender_tasks.backends.tokenized import TokenizedBackend
from slender_tasks.corpora.readers.source import shown
from slender_tasks.corpora.rows import Row
from slender_tasks.credentials import without_credentials
from slender_tasks.decoding.progress import OnProgress
from slender_tasks.errors import SlenderError
from slender_tasks.formats.marks import with_reasoning
from slender_tasks.prompting.prompter import Prompter
from slender_tasks.prompting.settings import Options, Settings
from slender_tasks.prompting.template import Turn

logger = logging.getLogger("lm_eval.slender_tasks")

# From a grammar and a JSON schema to the fields that ask for one of them. Servers ignore fields that they do not know.
Dialect = Callable[[str, Any], dict[str, Any]]
Fields = dict[str, Any]

MORE_CONTEXT = "Start the server with a longer context for each slot, or use fewer examples (--num_fewshot)."
_ADDRESS = re.compile(r"https?://([^/?#]*@)?(\[[\w:.%]+\]|[^/?#:@]+)(:\d+)?([/?#]|$)", re.IGNORECASE)
_TOO_LONG = re.compile(r"context.(length|size|window|limit)|too long|too many tokens|maximum.*length", re.IGNORECASE)


class ChatTurns(WholeTurns):
    """The service applies its own template, so a prompt is the turns as JSON."""

    name = "server"

    def prompt(self, turns: Sequence[Turn]) -> str:
        return json.dumps(turns, ensure_ascii=False)

    def continued(self, prompt: str, thoughts: str) -> str:
        """The reasoning is a turn of its own, after which the question is put again."""
        turns = json.loads(prompt)
        return self.prompt([*turns, {"role": "assistant", "content": with_reasoning(thoughts, "")}, turns[-1]])


class Service(TokenizedBackend):
    """`dialects` are the ways to ask for a constraint, by the engine's name. Those of a schema hold only JSON."""

    capabilities, uses_hub = Capabilities(grammar=True), False
    # lm-eval assumes 2,048 tokens. Only the service knows, and its replies are checked instead.
    context = None
    vendor, is_hosted, applies_the_template = "OpenAI", True, True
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
        self.probes = Probes(self)

    @abstractmethod
    def body(self, prompt: Any, cap: int, stop: Sequence[str], fields: Fields) -> Fields: ...

    @abstractmethod
    def parse(self, reply: Any) -> Response:
        """Raises a lookup or type error where the reply is unreadable."""

    def choices(self, settings: Settings) -> dict[str, list[Any]]:
        """Fields that change the answers, each with its values in order of preference. None leaves a field out."""
        return {"temperature": [0, 1, None]}

    def neutral_fields(self, settings: Settings) -> Fields:
        """Fields that keep the service from changing the answers by itself. Any that it rejects is left out."""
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
        return self.probes.agreed(super().resolve(settings))

    def engine(self, prompter: Prompter) -> str:
        settings, where = prompter.settings, f"The server at {self.address}"
        if (engine := self.probes.engine(settings)) is None:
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
        except AttributeError, LookupError, TypeError:
            raise Unanswered(f"an unreadable reply, {self.client.masked(reply, body)!r}") from None

    def ask(self, settings: Settings, prompt: str, cap: int, fields: Fields, call: Call | None = None) -> Response:
        sampling = {name: value for name, value in settings.generation.sampling.items() if name != "do_sample"}
        fields = {"temperature": 0, **self.probes.neutral_fields(settings), **sampling, **fields}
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
        if call.grammar and (engine := self.probes.engine(settings)):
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
            harmless = self.prompt(question._replace(row=Row(HARMLESS_TEXT)))
            self.ask(settings, harmless, cap, fields, call._replace(watched=False))
            return Response(str(error).partition("request: ")[2], "refused")
        stopped_short = response.finish == "length" and (response.tokens or cap) < cap - 1
        if stopped_short and not self.is_hosted and not call.watched:
            raise SlenderError(f"The server ran out of room after {response.tokens} of {cap} tokens. {MORE_CONTEXT}")
        if response.finish is None and response.tokens is not None:
            return response._replace(finish="length" if response.tokens >= cap else "stop")
        return response
