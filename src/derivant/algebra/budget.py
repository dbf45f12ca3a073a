"""Limits on work. They count operations, so a busy machine changes no verdict."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

STEP_WORK = 400_000  # about one unit for each product of two terms
MAX_DEGREE = 2_000
MAX_BITS = 200_000

_remaining: ContextVar[list[int]] = ContextVar("remaining")


class OutOfReach(Exception):
    """The prover has no rule for this. The message names it for the reader."""


class OverBudget(Exception):
    """The attempt needs more work than it is allowed."""


@contextmanager
def allowing(work: int) -> Iterator[None]:
    """Within another allowance, it is taken out of that one."""
    outer = _remaining.get([work])
    own = [share := min(work, outer[0])]
    token = _remaining.set(own)
    try:
        yield
    finally:
        _remaining.reset(token)
        outer[0] -= share - own[0]


def spend(work: int) -> None:
    remaining = _remaining.get()
    remaining[0] -= work
    if remaining[0] < 0:
        raise OverBudget
