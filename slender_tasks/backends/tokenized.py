"""Backends whose tokenizer is at hand: the chat template, exactly one BOS token, and the room in the context."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from slender_tasks.backends.base import Generator, Request
from slender_tasks.decoding.encoding import encode_all
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.reading import REASONING_OPENS
from slender_tasks.prompting.prompter import Prompter, Question
from slender_tasks.prompting.settings import Options
from slender_tasks.prompting.template import as_plain_text


class PromptTooLong(SlenderError):
    def __init__(self, message: str, requests: Sequence[Request] = ()) -> None:
        super().__init__(message)
        self.requests = requests


class TokenizedBackend(Generator):
    @property
    def context(self) -> int | None:
        """The most tokens that a prompt and its answer may have together, where that is known."""
        return getattr(self.lm, "max_length", None)

    def chat_template(self, options: Options) -> str | None:
        if getattr(self.lm, "enable_thinking", None) and not options.reasoning:
            raise SlenderError("enable_thinking=True needs a budget of tokens: add --metadata '{\"reasoning\": 2048}'.")
        template = self._template(options)
        return digest([template, self._template_arguments(options)]) if template else None

    def prompt(self, question: Question) -> str:
        options = question.prompter.settings.options
        if not (template := self._template(options)):
            return as_plain_text(question.turns())
        arguments = {"chat_template": template, **self._template_arguments(options)}
        return self.lm.tokenizer.apply_chat_template(
            question.turns(), tokenize=False, add_generation_prompt=True, **arguments
        )

    def encode(self, prompts: Sequence[str]) -> list[list[int]]:
        """The tokenizer adds its BOS token only to a prompt whose template has not."""
        doubled = [self.lm.tokenizer.bos_token_id] * 2
        return [tokens[1:] if tokens[:2] == doubled else tokens for tokens in encode_all(self.lm.tokenizer, prompts)]

    def encode_within_context(self, requests: Sequence[Request]) -> list[list[int]]:
        """lm-eval would cut a long prompt from the left, where the instructions are."""
        prompts = self.encode([request.prompt for request in requests])
        needs = [self._need(len(tokens), request.cap) for tokens, request in zip(prompts, requests, strict=True)]
        if self.context and needs and max(needs) > self.context:
            too_long = [request for request, need in zip(requests, needs, strict=True) if need > self.context]
            raise self._too_long(too_long, max(needs), self.context)
        return prompts

    def _need(self, prompt: int, cap: int) -> int:
        return prompt + cap

    def _too_long(self, requests: list[Request], need: int, context: int) -> SlenderError:
        prompters = {request.question.prompter for request in requests}

        def overflows(shots: int) -> bool:
            fewer = {
                one: Prompter(one.settings.model_copy(update={"shots": shots}), one.schema, one.pool)
                for one in prompters
            }
            questions = [request.question._replace(prompter=fewer[request.question.prompter]) for request in requests]
            prompts = self.encode([self.prompt(question) for question in questions])
            return any(
                self._need(len(one), request.cap) > context for one, request in zip(prompts, requests, strict=True)
            )

        shots = max(prompter.settings.shots for prompter in prompters)
        fitting = bisect_right(range(shots), False, key=overflows) - 1
        remedy = (
            f"{fitting} of the {shots} examples would fit: use --num_fewshot {fitting}, or" if fitting >= 0 else "Use"
        )
        return PromptTooLong(
            f"The prompt is too long: with room for its answer it needs {need:,} tokens, and the model's context has"
            f" {context:,}. {remedy} a model with a longer context, a higher max_length where the model allows it,"
            " a smaller reasoning budget, or a lower cap (--gen_kwargs max_gen_toks=N).",
            requests,
        )

    def _template(self, options: Options) -> str | None:
        tokenizer = self.lm.tokenizer
        return tokenizer.get_chat_template() if options.chat_template and tokenizer.chat_template else None

    def _template_arguments(self, options: Options) -> dict[str, Any]:
        return {**(getattr(self.lm, "chat_template_args", None) or {}), "enable_thinking": options.reasoning > 0}


def opens_reasoning(prompt: str) -> bool:
    return prompt.rstrip().endswith(REASONING_OPENS)


def with_opening(prompt: str, answer: str) -> str:
    """The answer with the mark of the reasoning block that the template opened, so that it reads alone."""
    return REASONING_OPENS + answer if opens_reasoning(prompt) else answer
