"""How much of a run's work is done, in tokens. Rows are no measure: many start together, and end much later."""

from collections.abc import Callable, Sequence

from slender_tasks.decoding.replies import Reply

# Until answers end, they are taken to fill this share of their caps, with the weight of so many answers.
_FIRST_GUESS, _FIRST_WEIGHT = 0.3, 3

OnProgress = Callable[[float], None]


def ignore_progress(share: float) -> None:
    pass


def part_of(on_progress: OnProgress, before: float, size: float) -> OnProgress:
    """For one stretch of a larger piece of work."""
    return lambda share: on_progress(before + size * share)


class Forecast:
    """`unread` is the prompt tokens still to read."""

    def __init__(self, replies: Sequence[Reply], unread: float) -> None:
        self.done, self.unread = 0.0, unread
        self._open_caps = sum(reply.cap for reply in replies)
        self._filled, self._ended = _FIRST_GUESS * _FIRST_WEIGHT, _FIRST_WEIGHT

    def count(self, tokens: float, read: float = 0) -> None:
        """More tokens are done, of which some were a prompt's."""
        self.done += tokens
        self.unread -= read

    def end(self, reply: Reply) -> None:
        self._open_caps -= reply.cap
        self._filled += len(reply.tokens) / reply.cap
        self._ended += 1

    def total(self, live: Sequence[Reply]) -> float:
        """Short answers end first, so those still going count with what they have written so far."""
        fill = min(1.0, (self._filled + sum(len(reply.tokens) / reply.cap for reply in live)) / self._ended)
        waiting = fill * (self._open_caps - sum(reply.cap for reply in live))
        going = sum(min(fill * reply.cap, reply.cap - len(reply.tokens)) for reply in live if not reply.done)
        return max(1.0, self.done + self.unread + waiting + going)
