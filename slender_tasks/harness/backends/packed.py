"""The `slender` model: the packed loop where it is exact, and `hf`'s code for the rest."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from slender_tasks.decoding import packed, support
from slender_tasks.decoding.forward import PackedModel
from slender_tasks.decoding.replies import Reply
from slender_tasks.harness.backends.hf import HuggingFace

logger = logging.getLogger("lm_eval.slender_tasks")

_CHECK_TEXT = "On 9 March, Ama Owusu of the Tamale Water Board flew from Accra to Lima for a talk. " * 4


class Packed(HuggingFace):
    name = "slender"

    def __init__(self, lm: Any) -> None:
        super().__init__(lm)
        self.packed_replies = 0
        self._checked = False
        self._obstacle = "it uses mixed precision" if lm.mixed_precision_dtype else support.obstacle(lm.model)
        self._reasons_told: set[str] = set()

    def hand_over(self, reason: str) -> None:
        if reason not in self._reasons_told:
            logger.warning("--model slender uses hf's slower code here: %s.", reason)
            self._reasons_told.add(reason)

    def generate_packed(self, replies: list[Reply]) -> Iterator[Reply]:
        """Fill the replies that the packed loop can, and say why it leaves any."""
        by_position = defaultdict(list)
        config = self.lm.model.config.get_text_config()
        for reply in () if self._obstacle else replies:
            by_position[support.least_position(config, len(reply.prompt), reply.cap)].append(reply)
        for position, alike in by_position.items():
            if position is None:
                self.hand_over("a row's rotary scaling would change during its answer")
            elif not self._obstacle:
                yield from self._run(PackedModel(self.lm.model, position), alike)
        if self._obstacle:
            self.hand_over(self._obstacle)

    def _generate(self, replies: list[Reply], sampling: Mapping[str, Any]) -> Iterator[Reply]:
        if sampling:
            self.hand_over(f"it decodes greedily, and {', '.join(sampling)} was asked for")
        else:
            yield from self.generate_packed(replies)
        yield from self._generate_in_batches([reply for reply in replies if not reply.done], sampling)

    def _run(self, model: PackedModel, replies: list[Reply]) -> Iterator[Reply]:
        tokens = self.encode([_CHECK_TEXT])[0][: support.CHECKED_TOKENS]
        expected = None if self._checked else support.plain_logits(model, tokens)
        with model.switched_over():
            if expected is not None:
                self._obstacle, self._checked = support.disagreement(model, tokens, expected), True
            if not self._obstacle:
                logger.info("Decoding %d prompts in the packed loop.", len(replies))
                for reply in packed.generate(model, replies):
                    self.packed_replies += 1
                    yield reply
