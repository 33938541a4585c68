"""`--model slender`: `hf`'s arguments and `hf`'s greedy answers, from the packed loop."""

from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.models.utils import handle_stop_sequences, normalize_gen_kwargs

from slender_tasks import lm_eval_internals
from slender_tasks.backends.fitted import FittedHFLM
from slender_tasks.backends.packed import Packed
from slender_tasks.backends.registry import backend_of
from slender_tasks.decoding.replies import Reply
from slender_tasks.running.progress import progress_bar

# Generation settings that leave greedy decoding as it is.
_HARMLESS = ("_token_id", "_version", "_config", "_cache", "max_length", "max_new_tokens", "cache_implementation")
_SAMPLING_ONLY = ("do_sample", "temperature", "top_k", "top_p", "min_p")


class SlenderLM(FittedHFLM):
    def __init__(self, pretrained: Any, **arguments: Any) -> None:
        super().__init__(pretrained, **arguments)
        if hasattr(self, "accelerator"):
            # `hf` takes a rank only where it sees several GPUs.
            lm_eval_internals.set_rank(self, self.accelerator.process_index, self.accelerator.num_processes)

    @property
    def _packed(self) -> Packed:
        return backend_of(self)

    def generate_until(self, requests: list[Instance], disable_tqdm: bool = False) -> list[str]:
        """Other people's tasks. This package's own come through `harness.requests`."""
        replies = [self._reply(*request.args) for request in requests]
        pending = {reply: request for reply, request in zip(replies, requests, strict=True) if reply}
        with progress_bar(len(pending), quiet=disable_tqdm or self.rank != 0) as progress:
            for reply in self._packed.generate_packed(list(pending), progress.share_done):
                self.cache_hook.add_partial("generate_until", pending[reply].args, reply.answer())
                progress.row_done()
        left = [request for reply, request in zip(replies, requests, strict=True) if not (reply and reply.done)]
        slow = iter(super().generate_until(left, disable_tqdm) if left else ())
        return [reply.answer() if reply and reply.done else next(slow) for reply in replies]

    def loglikelihood(self, *args: Any, **kwargs: Any) -> Any:
        self._packed.hand_over("log-likelihoods are asked for")
        return super().loglikelihood(*args, **kwargs)

    def _reply(self, context: str, given: dict[str, Any]) -> Reply | None:
        arguments = normalize_gen_kwargs(given, self.max_gen_toks)
        until, cap = handle_stop_sequences(arguments.pop("until"), eos=None), arguments.pop("max_gen_toks")
        settings = self.model.generation_config.to_diff_dict() | arguments
        non_greedy = [name for name, value in settings.items() if _changes_greedy_decoding(name, value)]
        non_greedy += [name for name in ("do_sample", "max_length") if arguments.get(name)]
        non_greedy += ["think_end_token"] if self.think_end_token else []
        if non_greedy:
            self._packed.hand_over(f"a task asks for {', '.join(non_greedy)}")
        if non_greedy or not 0 < cap < self.max_length:
            return None
        prompt = self.tok_encode(context, left_truncate_len=self.max_length - cap)
        return Reply(self._packed.vocabulary, prompt, cap, [stop for stop in until if stop]) if prompt else None


def _changes_greedy_decoding(name: str, value: Any) -> bool:
    neutral = name.endswith(("_penalty", "num_beams")) and value == 1
    return not (neutral or name.endswith(_HARMLESS) or name in _SAMPLING_ONLY)
