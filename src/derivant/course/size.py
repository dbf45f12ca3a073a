"""How much of an exercise a line has done, and so how large a step is.

The work of an exercise is what its first line has and its goal has not, and the other way round. Nothing
else counts, so no detour adds to a step or takes from it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import sqrt
from statistics import fmean

from derivant.course.work import Work

# For each kind of work, its weight and its words.
KINDS = {
    "derivative": (2.0, "differentiates"),
    "definition": (0.4, "puts in a definition"),
    "result": (1.2, "puts in an earlier result"),
    "logarithm": (1.5, "takes a logarithm apart"),
    "transpose": (0.8, "takes a transpose"),
    "expand": (1.0, "works on brackets"),
    "split": (1.0, "splits or joins sums"),
    "pull": (0.7, "moves constants past a sum"),
    "constant": (0.7, "sums a constant"),
    "mean": (1.0, "changes between sums and means"),
    "collect": (0.7, "collects terms"),
    "eliminate": (2.0, "eliminates an unknown"),
    "clear": (1.0, "clears denominators"),
    "separate": (0.7, "moves terms across"),
    "gather": (0.7, "gathers the unknown"),
    "isolate": (1.0, "solves for the unknown"),
    "term": (1.0, "replaces terms"),
    "piece": (0.7, "rewrites the line"),
}
# These are about what the line says, so a slip changes them for good.
CONTENT = ("term", "piece")
# The same move on several terms is only a little more work than on one.
_REPETITION = 0.3
# At 1 all steps of the model would weigh the same, and at 0 each would keep its bare size.
_EVENNESS = 0.7
_SMALL_STEP = 0.08

# The nth task of a kind that is to be got rid of or, if the flag is set, to be brought about.
type Unit = tuple[str, bool, int]
type Done = frozenset[Unit]


class Yardstick:
    def __init__(self, start: Work, goal: Work | None) -> None:
        """With no goal, as for an unknown to solve for, the work is to get rid of what the start has."""
        self._start = start
        self._old = start.tasks - goal.tasks if goal else start.tasks
        self._new = goal.tasks - start.tasks if goal else Counter()
        self._kept = start.tasks - self._old
        self._known = {subject for work in (start, goal or start) for _, subject in work.tasks}
        self._counts: Counter[tuple[str, bool]] = Counter()
        for is_new, tasks in ((False, self._old), (True, self._new)):
            for (kind, _), count in tasks.items():
                self._counts[kind, is_new] += count
        self._weights = {
            key: KINDS[key[0]][0] * count ** (_REPETITION - 1) for key, count in self._counts.items()
        }

    def calibrate(self, model: Sequence[Done]) -> None:
        """Work to which the author gives a step of its own weighs more than its bare size."""
        whole, total = model[-1], self.weight(model[-1])
        boosts: dict[tuple[str, bool], list[float]] = {key: [] for key in self._weights}
        for before, after in pairwise(model):
            gained = (after - before) & whole
            for kind, is_new, _ in gained:
                boosts[kind, is_new].append(max(self.weight(gained) / total, _SMALL_STEP) ** -_EVENNESS)
        self._weights = {key: weight * fmean(boosts[key] or [0]) for key, weight in self._weights.items()}

    @property
    def weights(self) -> list[float]:
        return [self._weights[key] for key in sorted(self._weights)]

    def reweigh(self, weights: Sequence[float]) -> bool:
        """Whether there are as many as are needed."""
        if fits := len(weights) == len(self._weights):
            self._weights = dict(zip(sorted(self._weights), weights, strict=True))
        return fits

    @property
    def units(self) -> Done:
        return frozenset((*key, number) for key, count in self._counts.items() for number in range(count))

    def reached(self, readings: Iterable[Work]) -> Done:
        return frozenset().union(*map(self._done, readings))

    def _done(self, line: Work) -> Done:
        old: Counter[str] = Counter()
        new: Counter[str] = Counter()
        strange: Counter[str] = Counter()
        for task, count in line.tasks.items():
            kind, subject = task
            if task in self._old:
                old[kind] += min(self._old[task], max(0, count - self._kept[task]))
            elif task in self._new:
                new[kind] += min(self._new[task], max(0, count - self._kept[task]))
            elif kind not in CONTENT and subject not in self._known and subject in line.terms:
                # A slip, a substitution or a factor has changed the term, but the move is still to be made.
                strange[kind] += count
        # A blend of the start and the goal, with each of them whole, is no nearer than the start.
        if old.total() == self._old.total() > 0 and new.total() == self._new.total():
            return frozenset()
        return frozenset(
            (kind, is_new, number)
            for (kind, is_new), count in self._counts.items()
            for number in range(min(count, new[kind] if is_new else count - old[kind] - strange[kind]))
        )

    def weight(self, units: Iterable[Unit]) -> float:
        return sum(self._weights[kind, is_new] for kind, is_new, _ in sorted(units))

    def size(self, step: Done) -> float:
        """Half of the line through every move is a larger step than all of it through half of them."""
        counts = sorted(Counter((kind, is_new) for kind, is_new, _ in step).items())
        return sum(self._weights[key] * sqrt(count * self._counts[key]) for key, count in counts)

    def words(self, units: Done) -> list[str]:
        kinds = {kind for kind, _, _ in units}
        named = [words for kind, (_, words) in KINDS.items() if kind in kinds and kind not in CONTENT]
        return named or [KINDS["piece"][1]]

    def largest(self, route: Sequence[Done], stride: int = 1) -> float:
        """The most that up to so many steps of the route do together."""
        pairs = (*zip(route, route[k:], strict=False) for k in range(1, stride + 1))
        return max((self.size((after - before) & route[-1]) for before, after in pairs), default=0)
