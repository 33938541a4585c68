"""lm-eval's `hf` model, asked through transformers' own `generate` with a hand on each token."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache

from slender_tasks import lm_eval_internals
from slender_tasks.backends.base import DEFAULT_DEVICE, Backend, Capabilities, Completion, Request
from slender_tasks.backends.checkpoints import require_generator
from slender_tasks.backends.encoders import hardware_of
from slender_tasks.backends.fitted import FittedHFLM
from slender_tasks.backends.tokenized import TokenizedBackend
from slender_tasks.collector import collector_narrowed
from slender_tasks.decoding import weights
from slender_tasks.decoding.choosing import Scores, Turn, advance
from slender_tasks.decoding.encoding import encode_distinct
from slender_tasks.decoding.engines import Engines
from slender_tasks.decoding.precision import dtype_name, fastest_dtype
from slender_tasks.decoding.progress import Forecast, OnProgress
from slender_tasks.decoding.replies import Reasoning, Reply, Vocabulary
from slender_tasks.digests import digest

logger = logging.getLogger("lm_eval.slender_tasks")

# Roughly, in time. Only the progress bar goes by it.
_TOKENS_READ_FOR_ONE_WRITTEN = 16
_TOKEN_SETTINGS = ("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id")


class HuggingFace(TokenizedBackend):
    name = "hf"
    capabilities = Capabilities(grammar=True, token_control=True, sampling_under_grammar=False)

    def __init__(self, lm: Any) -> None:
        super().__init__(lm)
        require_generator(lm.model.config, lm.model.config.name_or_path or "The model")
        self._advised = False

    @classmethod
    def load(cls, name: str, model: str, arguments: dict[str, Any]) -> Backend:
        return cls(FittedHFLM(**{"pretrained": model, "device": DEFAULT_DEVICE} | arguments))

    @property
    def pinned_arguments(self) -> dict[str, Any]:
        return {"dtype": weights.precision_of(self.lm.model)}

    @property
    def hardware(self) -> str:
        return hardware_of(self.lm.device, super().hardware)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        configured = self.lm.model.generation_config.eos_token_id
        ends = [self.lm.tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])]
        return Vocabulary(self.lm.tokenizer, [token for token in dict.fromkeys(ends) if token is not None])

    def generate(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Completion]]:
        with collector_narrowed():
            prompts = self.encode_within_context(requests)
            sources = [request.question.copy_source() for request in requests]
            replies = list(
                map(
                    self._reply,
                    requests,
                    prompts,
                    encode_distinct(self.lm.tokenizer, sources, specials=False),
                    strict=True,
                )
            )
            places = {reply: place for place, reply in enumerate(replies)}
            for sampling, same in groupby(replies, key=lambda reply: requests[places[reply]].sampling):
                alike = list(same)
                if sampling:
                    torch.manual_seed(requests[places[alike[0]]].settings.seed)
                for reply in self._generate(alike, sampling, on_progress):
                    text = self.template(requests[places[reply]].settings.options).saved(reply.text())
                    counts, matcher = (len(reply.tokens), len(reply.prompt)), reply.release_matcher()
                    yield places[reply], Completion(text, reply.cut_off, *counts, matcher=matcher)

    def _generate(self, replies: list[Reply], sampling: Mapping[str, Any], on_progress: OnProgress) -> Iterator[Reply]:
        if not self._advised:
            self._advised = True
            self._advise(sampling)
        return self._generate_in_batches(replies, sampling, on_progress)

    def _advise(self, sampling: Mapping[str, Any]) -> None:
        model = self.lm.model
        is_narrow = model.dtype.itemsize == 2 and not hasattr(model.config, "quantization_config")
        if self.lm.device.type == "cpu" and is_narrow and fastest_dtype() == torch.float32:
            logger.warning(
                "This processor runs %s slowly. Add dtype=float32 to --model_args, or use `--model slender`, which"
                " takes the same arguments, chooses the precision, and is many times faster again.",
                weights.precision_of(model),
            )
        elif not sampling and self.lm.backend == "causal":
            logger.warning("`--model slender` takes the same arguments, and runs most models many times faster.")

    def _generate_in_batches(
        self, replies: list[Reply], sampling: Mapping[str, Any], on_progress: OnProgress
    ) -> Iterator[Reply]:
        """Rows of like cap and length go together. Each keeps its own cap and grammar, so batches stay whole."""
        replies = sorted(replies, key=lambda reply: (-reply.cap, -len(reply.prompt)))
        size = lm_eval_internals.batch_size(self.lm) if replies else 1
        forecast = Forecast(replies, _reading_cost(replies))
        # Beams are not rows, so they cannot be steered one by one, and the whole batch needs one cap.
        beams = sampling.get("num_beams", 1) > 1
        for _, group in groupby(replies, key=lambda reply: beams and reply.cap):
            alike = list(group)
            for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
                on_progress(forecast.done / forecast.total([]))
                forecast.count(_reading_cost(batch), read=_reading_cost(batch))

                def on_step(batch: list[Reply] = batch) -> None:
                    forecast.count(sum(not reply.done for reply in batch))
                    on_progress(forecast.done / forecast.total(batch))

                self._fill(batch, sampling, on_step, steered=not beams)
                for reply in batch:
                    forecast.end(reply)
                    yield reply

    def _fill(
        self, batch: list[Reply], sampling: Mapping[str, Any], on_step: Callable[[], None], steered: bool
    ) -> None:
        causal = self.lm.backend == "causal"
        prompts = [torch.tensor(reply.prompt, device=self.lm.device) for reply in batch]
        pad = partial(torch.nn.utils.rnn.pad_sequence, batch_first=True, padding_side="left" if causal else "right")
        context = pad(prompts, padding_value=self.lm.tokenizer.pad_token_id)
        start = context.shape[1] if causal else 1
        with self._neutral_generation_config():
            output = lm_eval_internals.model_generate(
                self.lm,
                context=context,
                attention_mask=pad([torch.ones_like(prompt) for prompt in prompts]),
                max_length=start + max(reply.cap for reply in batch),
                stop=[],
                logits_processor=transformers.LogitsProcessorList(
                    [partial(_steer, batch, start, on_step)] if steered else []
                ),
                **sampling,
            )
        _catch_up(batch, output[:, start:])

    @contextmanager
    def _neutral_generation_config(self) -> Iterator[None]:
        """A model's own repetition penalty applies even to greedy decoding, and punishes the copying of names."""
        model = self.lm.model
        model = model.get_base_model() if hasattr(model, "get_base_model") else model
        own = model.generation_config
        settings = {name: getattr(own, name, None) for name in _TOKEN_SETTINGS}
        model.generation_config = transformers.GenerationConfig(
            **settings | {"eos_token_id": self.vocabulary.end_tokens}
        )
        try:
            yield
        finally:
            model.generation_config = own

    def _reply(self, request: Request, prompt: list[int], copy_source: list[int]) -> Reply:
        question, options = request.question, request.settings.options
        template = self.template(options)
        (opening, closing), reasoning = template.wrapper, None
        if template.opens_reasoning:
            reasoning = Reasoning(*template.reasoning, True, opening)
        elif options.reasoning or not question.has_grammar:
            reasoning = Reasoning(*template.reasoning, False)
        # Servers steer to any allowed token. A grounded list must be the same there as here.
        forcing = not question.prompter.ends_lists
        matchers = {
            "llguidance": lambda: self._engines.for_grammar(question.grammar(closing), forcing=forcing),
            "lm-format-enforcer": lambda: self._engines.for_json_schema(question.json_schema() or {}),
        }
        return Reply(
            self.vocabulary,
            prompt,
            request.cap,
            (*request.until, closing) if closing else request.until,
            make_matcher=matchers[options.engine] if question.has_grammar else None,
            grounding=question.grounding(),
            reasoning=reasoning,
            copy_source=copy_source,
            chooser=question.chooser(),
        )

    def _need(self, prompt: int, cap: int) -> int:
        return prompt + cap if self.lm.backend == "causal" else prompt

    @cached_property
    def _engines(self) -> Engines:
        return Engines(self.lm.tokenizer, self.vocabulary.end_tokens)

    def identify(self) -> dict[str, Any]:
        model, tokenizer = self.lm.model, self.lm.tokenizer
        if hasattr(tokenizer, "backend_tokenizer"):
            # What comes before is padding and truncation, which each call sets anew.
            rules = tokenizer.backend_tokenizer.to_str().partition('"added_tokens"')[2]
        else:
            rules = tokenizer.get_vocab()
        return {
            "name": model.config.name_or_path or type(model).__name__,
            "revision": _commit(model.config.name_or_path, self.lm.revision),
            "dtype": dtype_name(self.lm.mixed_precision_dtype or weights.precision_of(model)),
            "weights": weights.fingerprint(model),
            "generation_config": digest(_public(model.generation_config.to_diff_dict())),
            "tokenizer": digest([rules, self.vocabulary.end_tokens, self.lm.add_bos_token]),
            "config": digest(_public(model.config.to_dict())),
        }


def _public(config: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in config.items() if not key.startswith(("_", "transformers"))}


def _commit(name: str, revision: str | None) -> str | None:
    """The Hub commit that a model was loaded from, which names its folder in the cache."""
    with suppress(ValueError):  # a folder's path is no name on the Hub
        if isinstance(config := try_to_load_from_cache(name, "config.json", revision=revision), str):
            return Path(config).parent.name
    return None


def _reading_cost(replies: list[Reply]) -> float:
    return sum(len(reply.prompt) for reply in replies) / _TOKENS_READ_FOR_ONE_WRITTEN


def _steer(
    batch: list[Reply], start: int, on_step: Callable[[], None], sequences: torch.Tensor, scores: torch.Tensor
) -> torch.Tensor:
    """A logits processor that ends the rows that are done, and leaves a guided row only its reply's choice."""
    _catch_up(batch, sequences[:, start:])
    on_step()
    forced = {row: reply.vocabulary.end_tokens[0] for row, reply in enumerate(batch) if reply.done}
    if turns := [Turn(reply, row) for row, reply in enumerate(batch) if reply.is_steered and not reply.done]:
        advance(turns, Scores(scores))
        forced |= {row: reply.tokens[-1] for reply, row, _ in turns}
    if forced:
        scores[list(forced)] = -torch.inf
        scores[list(forced), list(forced.values())] = 0
    return scores


def _catch_up(batch: list[Reply], generated: torch.Tensor) -> None:
    for reply, tokens in zip(batch, generated, strict=True):
        for token in () if reply.done else tokens[len(reply.tokens) :].tolist():
            if not reply.done:
                reply.append(token)
