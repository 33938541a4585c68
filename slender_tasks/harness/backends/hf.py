"""lm-eval's `hf` model, asked through transformers' own `generate` with a hand on each token."""

import hashlib
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache

from slender_tasks.decoding.grounding import Grounding
from slender_tasks.decoding.guides import Engines
from slender_tasks.decoding.replies import Reasoning, Reply, Vocabulary
from slender_tasks.decoding.support import obstacle
from slender_tasks.digests import digest
from slender_tasks.errors import SlenderError
from slender_tasks.formats.answers import Answer
from slender_tasks.formats.reading import REASONING_CLOSES, REASONING_OPENS
from slender_tasks.formats.slender import NO_ENTITY
from slender_tasks.harness.backends.base import Request
from slender_tasks.harness.backends.tokenized import TokenizedBackend, opens_reasoning
from slender_tasks.prompting.protocol import Protocol

logger = logging.getLogger("lm_eval.slender_tasks")

_WEIGHTS_SAMPLED = 1024
_TOKEN_SETTINGS = ("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id")


class HuggingFace(TokenizedBackend):
    name = "hf"
    _mentioned_slender = False

    @property
    def hardware(self) -> str:
        device = self.lm.device
        if device.type == "cuda":
            return torch.cuda.get_device_name(device)
        return super().hardware + ("" if device.type == "cpu" else f", {device.type}")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        configured = self.lm.model.generation_config.eos_token_id
        ends = [self.lm.tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])]
        return Vocabulary(self.lm.tokenizer, [token for token in dict.fromkeys(ends) if token is not None])

    def engine(self, protocol: Protocol, sampling: Mapping[str, Any]) -> str:
        if sampling:
            raise SlenderError(
                f"On {self.name}, {protocol.constraint} tasks decode greedily, and cannot take {', '.join(sampling)}."
                " Leave those out of --gen_kwargs, or run the task without a constraint."
            )
        return protocol.options.engine

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Answer]]:
        prompts = self.encode_within_context(requests)
        replies = [self._reply(request, prompt) for request, prompt in zip(requests, prompts, strict=True)]
        places = {reply: place for place, reply in enumerate(replies)}
        for sampling, same in groupby(replies, key=lambda reply: requests[places[reply]].sampling):
            for reply in self._generate(list(same), sampling):
                question = requests[places[reply]].question
                closed = reply.grounding and not reply.thinking and (reply.cut_off or reply.stopped)
                text = reply.thoughts() + (question.close(reply.answer()) if closed else reply.answer())
                yield places[reply], Answer(text, reply.cut_off and not closed, len(reply.tokens))

    def _generate(self, replies: list[Reply], sampling: Mapping[str, Any]) -> Iterator[Reply]:
        if not (sampling or self._mentioned_slender or obstacle(self.lm.model)):
            logger.warning("`--model slender` takes the same arguments and gives these answers many times sooner.")
            self._mentioned_slender = True
        return self._generate_in_batches(replies, sampling)

    def _generate_in_batches(self, replies: list[Reply], sampling: Mapping[str, Any]) -> Iterator[Reply]:
        """Rows of like cap and length go together. Each keeps its own cap and grammar, so batches stay whole."""
        replies = sorted(replies, key=lambda reply: (-reply.cap, -len(reply.prompt)))
        size = self.lm._detect_batch_size() if self.lm.batch_size == "auto" else self.lm.batch_size
        # Beams are not rows, so they cannot be steered one by one, and the whole batch needs one cap.
        beams = sampling.get("num_beams", 1) > 1
        for _, group in groupby(replies, key=lambda reply: beams and reply.cap):
            alike = list(group)
            for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
                self._fill(batch, sampling, steered=not beams)
                yield from batch

    def _fill(self, batch: list[Reply], sampling: Mapping[str, Any], steered: bool) -> None:
        causal = self.lm.backend == "causal"
        prompts = [torch.tensor(reply.prompt, device=self.lm.device) for reply in batch]
        pad = partial(torch.nn.utils.rnn.pad_sequence, batch_first=True, padding_side="left" if causal else "right")
        context = pad(prompts, padding_value=self.lm.tokenizer.pad_token_id)
        start = context.shape[1] if causal else 1
        with self._neutral_generation_config():
            output = self.lm._model_generate(
                context=context,
                attention_mask=pad([torch.ones_like(prompt) for prompt in prompts]),
                max_length=start + max(reply.cap for reply in batch),
                stop=[],
                logits_processor=transformers.LogitsProcessorList([partial(_steer, batch, start)] if steered else []),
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

    def _reply(self, request: Request, prompt: list[int]) -> Reply:
        question, protocol = request.question, request.question.protocol
        opened = opens_reasoning(request.prompt)
        may_reason = opened or protocol.options.reasoning or not protocol.engine
        guides = {
            "llguidance": lambda: self._engines.for_grammar(question.grammar()),
            "lm-format-enforcer": lambda: self._engines.for_json_schema(question.json_schema() or {}),
        }
        return Reply(
            self.vocabulary,
            prompt,
            request.cap,
            request.until,
            make_guide=guides.get(protocol.engine or ""),
            grounding=Grounding(question.items, NO_ENTITY) if protocol.steers_the_end else None,
            reasoning=Reasoning(REASONING_OPENS, REASONING_CLOSES, opened) if may_reason else None,
            sketch=self.lm.tokenizer.encode(question.sketch(), add_special_tokens=False),
        )

    def _need(self, prompt: int, cap: int) -> int:
        return prompt + cap if self.lm.backend == "causal" else prompt

    @cached_property
    def _engines(self) -> Engines:
        return Engines(self.lm.tokenizer, self.vocabulary.end_tokens)

    def _identify(self) -> dict[str, Any]:
        """A sample of every tensor tells apart what a name cannot: a retrained folder, an adapter, a quantisation."""
        model = self.lm.model
        weights = hashlib.sha256()
        for tensor in model.state_dict().values():
            if isinstance(tensor, torch.Tensor) and not tensor.is_meta:
                values = tensor.reshape(-1)[:: tensor.numel() // _WEIGHTS_SAMPLED + 1]
                weights.update(values.cpu().double().numpy().tobytes())
        config = {
            key: value for key, value in model.config.to_dict().items() if not key.startswith(("_", "transformers"))
        }
        return {
            "name": model.config.name_or_path or type(model).__name__,
            "revision": _commit(model.config.name_or_path, self.lm.revision),
            "dtype": str(self.lm.mixed_precision_dtype or model.dtype).removeprefix("torch."),
            "weights": weights.hexdigest()[:12],
            "config": digest([config, self.lm.tokenizer.name_or_path, self.lm.add_bos_token]),
        }


def _commit(name: str, revision: str | None) -> str | None:
    """The Hub commit that a model was loaded from, which names its folder in the cache."""
    with suppress(ValueError):  # a folder's path is no name on the Hub
        if isinstance(config := try_to_load_from_cache(name, "config.json", revision=revision), str):
            return Path(config).parent.name
    return None


def _steer(batch: list[Reply], start: int, sequences: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
    """A logits processor that ends the rows that are done, and leaves a guided row only its reply's choice."""
    _catch_up(batch, sequences[:, start:])
    for row, reply in enumerate(batch):
        if reply.done or reply.make_guide:
            best = int(scores[row].max(0).indices)
            token = reply.vocabulary.end_tokens[0] if reply.done else reply.choose(best, scores[row])
            scores[row] = -torch.inf
            scores[row, token] = 0
    return scores


def _catch_up(batch: list[Reply], generated: torch.Tensor) -> None:
    for reply, tokens in zip(batch, generated, strict=True):
        for token in () if reply.done else tokens[len(reply.tokens) :].tolist():
            if not reply.done:
                reply.append(token)
