"""lm-eval's `vllm` model, given each row's own grammar and asked why each answer ended."""

from collections.abc import Iterator, Sequence
from typing import Any

from slender_tasks import lm_eval_internals
from slender_tasks.backends.base import Capabilities, Completion, Request
from slender_tasks.backends.other import describe
from slender_tasks.backends.tokenized import TokenizedBackend, with_opening
from slender_tasks.decoding.progress import OnProgress
from slender_tasks.errors import SlenderError
from slender_tasks.prompting.prompter import Prompter
from slender_tasks.prompting.settings import Options

# vLLM batches by itself, but returns nothing until a call ends, so this is what a kill can lose.
_PROMPTS_AT_ONCE = 2048


class Vllm(TokenizedBackend):
    name = "vllm"
    capabilities = Capabilities(grammar=True)

    @property
    def hardware(self) -> str:
        import torch

        gpus = torch.cuda.device_count()
        return f"{gpus} × {torch.cuda.get_device_name()}" if gpus else super().hardware

    def engine(self, prompter: Prompter) -> str:
        return "vllm's structured_outputs"

    def generate(self, requests: Sequence[Request], on_progress: OnProgress) -> Iterator[tuple[int, Completion]]:
        prompts = self.encode_within_context(requests)
        for start in range(0, len(requests), _PROMPTS_AT_ONCE):
            part = slice(start, start + _PROMPTS_AT_ONCE)
            settings = [_sampling_params(request) for request in requests[part]]
            outputs = lm_eval_internals.model_generate(
                self.lm, requests=prompts[part], generate=True, sampling_params=settings
            )
            for place, (request, output) in enumerate(zip(requests[part], outputs, strict=True), start):
                reply = output.outputs[0]
                if reply.finish_reason not in ("stop", "length"):
                    raise SlenderError(f"vLLM ended a request with {reply.finish_reason!r}. Its log has the cause.")
                text = with_opening(request.prompt, reply.text)
                yield place, Completion(text, reply.finish_reason == "length", len(reply.token_ids))

    def _template(self, options: Options) -> str | None:
        return (options.chat_template and getattr(self.lm, "hf_chat_template", None)) or super()._template(options)

    def identify(self) -> dict[str, Any]:
        return describe(
            {**self.lm.model_args, "lora": getattr(getattr(self.lm, "lora_request", None), "lora_path", "")}
        )


def _sampling_params(request: Request) -> Any:
    from vllm.sampling_params import SamplingParams, StructuredOutputsParams

    question = request.question
    sampling = {"temperature": 0.0, **{key: value for key, value in request.sampling.items() if key != "do_sample"}}
    if request.sampling.get("do_sample"):
        sampling.setdefault("seed", question.prompter.settings.seed)
    grammar = StructuredOutputsParams(grammar=question.grammar()) if question.prompter.constraint.has_grammar else None
    return SamplingParams(max_tokens=request.cap, stop=list(request.until), structured_outputs=grammar, **sampling)
