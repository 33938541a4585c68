"""One request as a few calls, for the backends that take a grammar but give no say in each token.

Reasoning that the prompt opens is one call, and the answer under its grammar the next. A grounded list is held to the
input only as far as its first item. After that the model writes freely, with its own probabilities, and a `Watcher`
ends the answer by the same rule as on any backend.
"""

import math
from collections.abc import Generator, Iterable
from typing import Literal, NamedTuple

from slender_tasks.backends.base import Completion, Request
from slender_tasks.backends.templates import Template
from slender_tasks.decoding.grammars import byte_matcher
from slender_tasks.errors import SlenderError
from slender_tasks.formats.marks import with_reasoning

Finish = Literal["stop", "length", "refused"] | None


class Call(NamedTuple):
    """A `watched` call is streamed with each token's log-probability, and is dropped where its watcher says so."""

    request: Request
    prompt: str
    cap: int
    stop: tuple[str, ...] = ()
    grammar: str | None = None
    watched: bool = False
    shows_special_tokens: bool = False


class Response(NamedTuple):
    """`thoughts` is reasoning that came apart from the text, and is empty where the service keeps it to itself."""

    text: str
    finish: Finish
    tokens: int | None = None
    prompt_tokens: int | None = None
    thoughts: str | None = None
    seconds: float | None = None


Exchange = Generator[Call, Response, Completion]


def exchange(request: Request, template: Template) -> Exchange:
    call, earlier = Call(request, request.prompt, request.cap, request.until), []
    if template.opens_reasoning or (template.thinks_aloud and request.question.has_grammar):
        opens, closes = template.reasoning
        first = yield call._replace(stop=(closes,), shows_special_tokens=True) if template.opens_reasoning else call
        if not template.opens_reasoning:
            first = first._replace(text=first.text.partition(closes)[0].lstrip().removeprefix(opens))
        left = request.cap - (first.tokens or 0)
        if first.finish != "stop" or left < 1:
            return _completion([first._replace(text="", thoughts=first.text, finish=first.finish or "length")])
        call, earlier = call._replace(prompt=template.continued(call.prompt, first.text), cap=left), [first]
    response = yield from _answer(call, template)
    return _completion([*earlier, response._replace(thoughts=earlier[0].text) if earlier else response])


def _answer(call: Call, template: Template) -> Generator[Call, Response, Response]:
    question, closing = call.request.question, template.wrapper.closes
    if not (grounding := question.grounding()):
        response = yield call._replace(grammar=question.grammar(closing) if question.has_grammar else None)
        return response._replace(text=template.unwrapped(response.text))
    call = call._replace(watched=bool(grounding.separator))
    response = yield call._replace(grammar=question.opening_grammar(closing))
    if response.text.strip() == grounding.nothing or response.text.startswith("\n"):
        # The grammar may have put these in place of a first token that it refused, which grounding never does.
        lead = len(response.text) - len(response.text.lstrip("\n"))
        own = yield call._replace(cap=lead + 1, watched=False)
        if not response.text.startswith(own.text):
            response = yield call._replace(grammar=question.opening_grammar(closing, steered=True))
    text = template.unwrapped(response.text)
    return response._replace(text=grounding.close(text) if response.finish == "length" and text else text)


def _completion(responses: list[Response]) -> Completion:
    text, finish, _, _, thoughts, _ = responses[-1]
    if thoughts is not None and finish != "refused":
        text = with_reasoning(thoughts, text or None)
    counts = [response.tokens for response in responses]
    return Completion(
        text,
        None if finish is None else finish == "length",
        None if None in counts else sum(filter(None, counts)),
        responses[0].prompt_tokens,
        finish == "refused",
        sum(response.seconds or 0 for response in responses) or None,
    )


class Watcher:
    """Follows one streamed list through its whole grammar and its `Grounding`."""

    def __init__(self, call: Call, template: Template) -> None:
        grounding = call.request.question.grounding()
        assert grounding
        self._grounding, self._template = grounding, template
        self._matcher = byte_matcher(call.request.question.grammar(template.wrapper.closes))
        self.text, self._tokens, self.stopped = "", 0, False

    def read(self, text: str, tokens: Iterable[tuple[str, float]]) -> None:
        """More text, with the tokens that it came from and their log-probabilities."""
        for piece, logprob in _pieces(text, list(tokens)) if not self.stopped else ():
            self._tokens += 1
            encoded, longer = list(piece.encode()), self.text + piece
            is_refused = self._matcher.try_consume_tokens(encoded) < len(encoded)
            if is_refused and not (self._grounding.ends_at_refusal or self._grounding.separator in piece):
                raise SlenderError(f"wrote an answer that breaks its grammar: {longer[:200]!r}.")
            self.stopped = is_refused or self._grounding.ends_before(piece, longer.__str__, math.exp(logprob))
            if self.stopped:
                return
            self.text = longer

    def response(self, finish: Finish) -> Response:
        """The answer, once the watcher has stopped or the stream has ended in this way."""
        text, finish = self._template.unwrapped(self.text), "stop" if self.stopped else finish
        if finish == "stop" and (self.stopped or not self._matcher.is_accepting()):
            text = self._grounding.close(text)
        return Response(text, finish, self._tokens)


def _pieces(text: str, tokens: list[tuple[str, float]]) -> Iterable[tuple[str, float]]:
    """Each token's part of the text. A token's own name may lack its space, or be part of a character."""
    for number, (name, logprob) in enumerate(tokens or [("", 0.0)] * bool(text), 1):
        spaced = text[: len(text) - len(text.lstrip())] + name.strip()
        piece = text if number >= len(tokens) else next((one for one in (name, spaced) if text.startswith(one)), "")
        yield piece, logprob
        text = text[len(piece) :]
