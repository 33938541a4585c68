"""Backends whose tokenizer is at hand: the chat template, exactly one BOS token, and the room in the context."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from slender_tasks.backends.base import Generator, Request
from slender_tasks.backends.templates import JinjaTemplate, MistralTemplate, Template, Tokenized
from slender_tasks.decoding.encoding import encode_all, is_mistral
from slender_tasks.errors import SlenderError
from slender_tasks.prompting.settings import Options


class PromptTooLong(SlenderError):
    def __init__(self, message: str, requests: Sequence[Request] = ()) -> None:
        super().__init__(message)
        self.requests = requests


class TokenizedBackend(Generator):
    @property
    def context(self) -> int | None:
        """The most tokens that a prompt and its answer may have together, where that is known."""
        return getattr(self.lm, "max_length", None)

    @property
    def tokenizer(self) -> Any:
        """vLLM wraps transformers' tokenizer of a Mistral model in its own."""
        tokenizer = vars(self.lm).get("tokenizer")
        return getattr(tokenizer, "transformers_tokenizer", tokenizer)

    @property
    def has_tokenizer(self) -> bool:
        return hasattr(self.tokenizer, "apply_chat_template")

    def make_template(self, options: Options) -> Template:
        tokenizer, thinks = self.tokenizer, options.reasoning > 0
        if getattr(self.lm, "enable_thinking", None) and not thinks:
            raise SlenderError("enable_thinking=True needs a budget of tokens: add --metadata '{\"reasoning\": 2048}'.")
        if not options.chat_template:
            return Template()
        if is_mistral(tokenizer):
            return MistralTemplate(tokenizer, thinks)
        source = getattr(self.lm, "hf_chat_template", None) or (
            tokenizer.chat_template and tokenizer.get_chat_template()
        )
        arguments = getattr(self.lm, "chat_template_args", None) or {}
        return JinjaTemplate(tokenizer, source, arguments, thinks) if source else Template()

    def encode(self, prompts: Sequence[str]) -> list[list[int]]:
        """The tokenizer adds its BOS token only to a prompt whose template has not."""
        doubled = [self.tokenizer.bos_token_id] * 2
        texts = iter(encode_all(self.tokenizer, [prompt for prompt in prompts if not isinstance(prompt, Tokenized)]))
        encoded = (prompt.tokens if isinstance(prompt, Tokenized) else next(texts) for prompt in prompts)
        return [tokens[1:] if tokens[:2] == doubled else tokens for tokens in encoded]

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
            fewer = {one: one.with_fewer_examples(shots) for one in prompters}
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
