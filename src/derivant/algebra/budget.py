"""Limits on work. They count operations, so a busy machine changes no verdict."""

from contextvars import ContextVar

STEP_WORK = 400_000  # about one unit for each product of two terms
MAX_DEGREE = 2_000
MAX_BITS = 200_000


class OutOfReach(Exception):
    """The prover has no rule for this. The message names it for the reader."""


class OverBudget(Exception):
    """The attempt needs more work than it is allowed."""


class allowing:
    """A `with` block that may do so much work. Within another, it is taken out of that one's."""

    def __init__(self, work: int) -> None:
        self._outer = _current.get(None)
        self.left: int = min(work, self._outer.left) if self._outer else work
        self._share = self.left

    def __enter__(self) -> None:
        self._token = _current.set(self)

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)
        if self._outer:
            self._outer.left -= self._share - self.left


_current: ContextVar[allowing] = ContextVar("allowance")


def spend(work: int) -> None:
    allowance = _current.get()
    allowance.left -= work
    if allowance.left < 0:
        raise OverBudget
