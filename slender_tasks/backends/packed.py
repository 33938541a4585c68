"""The `slender` model: the packed loop where it is exact, and `hf`'s code for the rest."""

import logging
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from slender_tasks.backends.hf import HuggingFace
from slender_tasks.decoding import kernels, packed, support
from slender_tasks.decoding.forward import PackedModel
from slender_tasks.decoding.probing import Unsupported
from slender_tasks.decoding.progress import OnProgress, part_of
from slender_tasks.decoding.replies import Reply

logger = logging.getLogger("lm_eval.slender_tasks")

_CHECK_TEXT = "On 9 March, Ama Owusu of the Tamale Water Board flew from Accra to Lima for a talk. " * 4


class Packed(HuggingFace):
    name = "slender"

    def __init__(self, lm: Any) -> None:
        super().__init__(lm)
        self.packed_replies = 0
        self._reasons_told: set[str] = set()
        self._passed_check: dict[Hashable, PackedModel] = {}

    def hand_over(self, reason: str) -> None:
        if reason not in self._reasons_told:
            logger.warning("--model slender uses hf's slower code here: %s.", reason)
            self._reasons_told.add(reason)

    def generate_packed(self, replies: list[Reply], on_progress: OnProgress) -> Iterator[Reply]:
        """Fill the replies that the packed loop can, and say why it leaves any."""
        by_position = defaultdict(list)
        config = self.lm.model.config.get_text_config()
        for reply in replies:
            by_position[support.least_position(config, len(reply.prompt), reply.cap)].append(reply)
        for position, alike in by_position.items():
            done = sum(reply.done for reply in replies) / len(replies)
            try:
                yield from self._run(alike, position, part_of(on_progress, done, len(alike) / len(replies)))
            except Unsupported as reason:
                self.hand_over(str(reason))

    def _generate(self, replies: list[Reply], sampling: Mapping[str, Any], on_progress: OnProgress) -> Iterator[Reply]:
        if sampling:
            self.hand_over(f"it decodes greedily, and {', '.join(sampling)} was asked for")
        else:
            yield from self.generate_packed(replies, on_progress)
        left = [reply for reply in replies if not reply.done]
        share = len(left) / len(replies)
        yield from self._generate_in_batches(left, sampling, part_of(on_progress, 1 - share, share))

    def _run(self, replies: list[Reply], position: int | None, on_progress: OnProgress) -> Iterator[Reply]:
        if position is None:
            raise Unsupported("a row's rotary scaling would change during its answer")
        if self.lm.mixed_precision_dtype:
            raise Unsupported("it uses mixed precision")
        if self.lm.backend != "causal":
            raise Unsupported("it has an encoder")
        model, reach = self.lm.model, max(len(reply.prompt) + reply.cap for reply in replies)
        # The prefix once, and a guess at each row's own text and answer.
        tokens = len(replies[0].prompt) + sum(reply.cap for reply in replies) / 2
        use_kernels = kernels.repay(2 * model.num_parameters() * tokens)
        text = self.encode([_CHECK_TEXT])[0][: support.CHECKED_TOKENS]
        conditions = (position, use_kernels, model.dtype, model.device)
        if (passed := self._passed_check.get(conditions)) and passed.reach >= reach:
            ready = passed.tuned()
        else:
            ready = support.checked(model, text, reach, position, use_kernels=use_kernels)
        with ready as packed_model:
            self._passed_check[conditions] = packed_model
            logger.info("Decoding %d prompts in the packed loop.", len(replies))
            for reply in packed.generate(packed_model, replies, on_progress):
                self.packed_replies += 1
                yield reply
