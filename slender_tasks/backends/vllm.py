"""lm-eval's `vllm` model. Its engine is stepped from here, so that each answer is saved, or stopped, as it ends."""

import uuid
from collections.abc import Iterator, Sequence
from typing import Any

from slender_tasks import lm_eval_internals
from slender_tasks.backends.base import Capabilities, Completion, Request
from slender_tasks.backends.exchanges import Call, Response, Watcher, exchange
from slender_tasks.backends.other import describe
from slender_tasks.backends.tokenized import TokenizedBackend
from slender_tasks.decoding.progress import OnProgress
from slender_tasks.errors import SlenderError
from slender_tasks.prompting.prompter import Prompter


class Vllm(TokenizedBackend):
    capabilities = Capabilities(grammar=True)

    @property
    def hardware(self) -> str:
        import torch

        gpus = torch.cuda.device_count()
        return f"{gpus} × {torch.cuda.get_device_name()}" if gpus else super().hardware

    def identify(self) -> dict[str, Any]:
        lora = getattr(self.lm.lora_request, "lora_path", "")
        return describe({**self.lm.model_args, "lora": lora})

    def engine(self, prompter: Prompter) -> str:
        return "vllm's structured_outputs"

    def generate(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Completion]]:
        self.encode_within_context(requests)
        exchanges = [exchange(request, self.template(request.settings.options)) for request in requests]
        waiting = {index: next(steps) for index, steps in enumerate(exchanges)}
        for index, response in (self._by_replicas if self.lm.data_parallel_size > 1 else self._by_steps)(waiting):
            try:
                waiting[index] = exchanges[index].send(response)
            except StopIteration as end:
                yield index, end.value

    def _by_steps(self, waiting: dict[int, Call]) -> Iterator[tuple[int, Response]]:
        """Take the calls out of `waiting`, also those that are added meanwhile, and yield the response to each."""
        engine = self.lm.model.llm_engine
        live: dict[str, tuple[int, _Output]] = {}
        try:
            while waiting or live:
                for index, call, prompt in self._take(waiting):
                    live[name := uuid.uuid4().hex] = index, _Output(self._watcher(call))
                    tokens = {"type": "token", "prompt_token_ids": prompt}
                    engine.add_request(name, tokens, _sampling_params(call), lora_request=self.lm.lora_request)
                for output in engine.step():
                    if output.request_id in live and (response := live[output.request_id][1].read(output)):
                        if not output.finished:
                            engine.abort_request([output.request_id])
                        yield live.pop(output.request_id)[0], response
        finally:
            engine.abort_request(list(live))

    def _by_replicas(self, waiting: dict[int, Call]) -> Iterator[tuple[int, Response]]:
        """lm-eval starts its replicas anew for each call and waits for all, so an answer is cut only afterwards."""
        while taken := self._take(waiting):
            settings = [_sampling_params(call) for _, call, _ in taken]
            prompts = [prompt for *_, prompt in taken]
            outputs = lm_eval_internals.model_generate(
                self.lm, requests=prompts, generate=True, sampling_params=settings
            )
            for (index, call, _), output in zip(taken, outputs, strict=True):
                if response := _Output(self._watcher(call)).read(output):
                    yield index, response

    def _take(self, waiting: dict[int, Call]) -> list[tuple[int, Call, list[int]]]:
        taken = list(
            zip(waiting, waiting.values(), self.encode([call.prompt for call in waiting.values()]), strict=True)
        )
        waiting.clear()
        return taken

    def _watcher(self, call: Call) -> Watcher | None:
        return Watcher(call, self.template(call.request.settings.options)) if call.watched else None


class _Output:
    """Follows one call through vLLM's outputs, each of which holds all that was written so far."""

    def __init__(self, watcher: Watcher | None) -> None:
        self._watcher, self._characters, self._tokens = watcher, 0, 0

    def read(self, output: Any) -> Response | None:
        """The response, once there is one."""
        reply, watcher = output.outputs[0], self._watcher
        if reply.finish_reason not in (None, "stop", "length"):
            raise SlenderError(f"vLLM ended a request with {reply.finish_reason!r}. Its log has the cause.")
        prompt_tokens = len(output.prompt_token_ids)
        if not watcher:
            return reply.finish_reason and Response(
                reply.text, reply.finish_reason, len(reply.token_ids), prompt_tokens
            )
        new = (reply.logprobs[place][reply.token_ids[place]] for place in range(self._tokens, len(reply.token_ids)))
        watcher.read(reply.text[self._characters :], [(token.decoded_token or "", token.logprob) for token in new])
        self._characters, self._tokens = len(reply.text), len(reply.token_ids)
        is_done = watcher.stopped or reply.finish_reason
        return watcher.response(reply.finish_reason)._replace(prompt_tokens=prompt_tokens) if is_done else None


def _sampling_params(call: Call) -> Any:
    from vllm.sampling_params import SamplingParams, StructuredOutputsParams

    sampling = {"temperature": 0.0, **call.request.sampling}
    if sampling.pop("do_sample", False):
        sampling.setdefault("seed", call.request.settings.seed)
    sampling |= {"structured_outputs": StructuredOutputsParams(grammar=call.grammar)} if call.grammar else {}
    sampling |= {"logprobs": 0} if call.watched else {}
    sampling |= {"skip_special_tokens": False} if call.shows_special_tokens else {}
    return SamplingParams(max_tokens=call.cap, stop=list(call.stop), **sampling)
