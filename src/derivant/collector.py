"""How a process of ours sets Python's garbage collector. The library leaves it to its caller."""

import gc


def collect_less_often() -> None:
    """At the usual thresholds, up to an eighth of the time goes on searching the caches for cycles."""
    gc.set_threshold(100_000, 20, 50)
