"""One part that is set as work, and the marks for a student's working of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from math import inf

from derivant.check.hypotheses import handed_on
from derivant.check.parts import CheckedPart
from derivant.check.statements import is_statement, listed_roots, right_end
from derivant.course.following import Follower
from derivant.course.habits import left_end
from derivant.course.marking import Credit
from derivant.course.marks import MarkedPart
from derivant.course.remarks import UNMEASURED, leap_note, reasons_to_review, summary
from derivant.course.route import Stage, stages_of
from derivant.course.seeding import seeded
from derivant.course.stretches import Route, Stretches
from derivant.course.submission import Working, WorkingReader
from derivant.course.taken import Taken
from derivant.document.model import Derivation
from derivant.document.source import ExerciseKind, InvalidFile
from derivant.explain import explained_step
from derivant.notation.tree import Node, Relation, relation
from derivant.notation.walk import is_equation

# The part with a solution that later ones assume, or an identity whose right side they put for its left.
type WrongResult = CheckedPart | Relation


class Task:
    def __init__(self, model: Derivation, done: Mapping[str, CheckedPart], name: str, points: float) -> None:
        self.model, self.name, self.points = done[name], name, points
        part = self.model.part
        self.part = part if part.goal or part.solve_for else part._replace(goal=_last_line(self.model))
        self.hidden = frozenset(k for k, step in enumerate(part.source.steps) if step.hide and k)
        self.last = len(part.steps) - 1
        self._derivation = model
        self.seeded = lru_cache(maxsize=1024)(partial(seeded, self.model))
        self._used = {other: done[other] for other in part.using}
        self._follower = Follower(self.model, self.part, list(self._used.values()))
        self._first = explained_step(self.model.steps[0])
        surveyor = self._follower.surveyor
        later = stages_of([(step, surveyor.stops(step)) for step in self.model.steps[1:]], surveyor)
        stages = [Stage(0, surveyor.start, "proved"), *later]
        self._stretches = Stretches(stages, self.last, self.part.goal is not None, part.source.stride)

    @cached_property
    def reader(self) -> WorkingReader:
        return WorkingReader(self._derivation, self.model.part)

    def scale(self) -> tuple[int, ...]:
        """What a handout needs in order to point out leaps. With a lone 0, only a bare answer is one."""
        ruler, *finer = self._stretches.rulers(0, self.last)
        if ruler.pace.limit == inf:
            return ()
        return (0,) if finer else ruler.pace.scale()

    def mark(
        self,
        working: Working,
        earlier: Mapping[str, WrongResult],
        *,
        has_gaps: bool = False,
        slip: int | None = None,
    ) -> tuple[MarkedPart, WrongResult | None]:
        """`earlier` are the student's wrong results, and `slip` is the step that was handed out wrong.

        With the marks comes this part's own wrong result, if a later part can be built on it.
        """

        def credit_for(route: Route) -> Credit:
            given = frozenset(range(self.last + 1)) - self.hidden
            usual = self._stretches.filled(route, given) if has_gaps else self._stretches.derived(route)
            if slip is None:
                return usual
            return min(self._stretches.mended(route, slip), usual, key=lambda credit: credit.share)

        taken = self._follower.follow(working)
        route = self._route(taken)
        credit = credit_for(route)
        if slip is None and (theirs := self._followed_through(working, earlier, len(route.slips))):
            other = self._route(theirs, astray=True)
            if (better := credit_for(other)).share >= credit.share:
                taken, route, credit = theirs, other, better
        first = self._first
        if len(working.steps) > len(taken):
            first = first._replace(place=working.steps[0].source.math[0].place())
        steps = (
            step.report._replace(leap=leap_note(credit.leaps[k])) if k in credit.leaps else step.report
            for k, step in enumerate(taken, 1)
        )
        ends = [step.checked.following for step in taken if not step.checked.following.broken]
        unfinished = self._follower.unfinished(ends[-1]) if ends else "the goal is not reached"
        report = self.model.report._replace(
            steps=(first, *steps), goal=self.part.goal, unfinished=unfinished, hints=()
        )
        kind: ExerciseKind = "mistake" if slip is not None else "gaps" if has_gaps else "derive"
        marked = MarkedPart(
            self.name,
            self.points if credit.share > 0.999 else round(self.points * credit.share, 2),
            self.points,
            report,
            summary(report, credit.share, kind, route.astray),
            reasons_to_review(working, taken, self.part) + (UNMEASURED,) * credit.is_doubtful,
        )
        return marked, self._result(taken) if route.slips or route.astray else None

    def _followed_through(
        self, working: Working, earlier: Mapping[str, WrongResult], slips: int
    ) -> list[Taken]:
        """The steps on the student's own earlier results, if fewer of them are wrong that way."""
        if not slips or earlier.keys().isdisjoint(self._used):
            return []
        results = [(earlier.get(name), part) for name, part in self._used.items()]
        used = [theirs if isinstance(theirs, CheckedPart) else part for theirs, part in results]
        identities = [theirs for theirs, _ in results if isinstance(theirs, Relation)]
        try:
            taken = self._follower.follow(working, used, identities)
        except InvalidFile:  # The student's result contradicts the assumptions.
            return []
        return taken if sum(step.verdict == "wrong" for step in taken) < slips else []

    def _result(self, taken: Sequence[Taken]) -> WrongResult | None:
        chain = taken[-1].checked.following
        if chain.broken or chain.result is None or (self.part.goal and not self._follower.unfinished(chain)):
            return None
        if self._follower.surveyor.of_expressions:
            result = chain.result
            return result if is_equation(result) else None
        if not listed_roots(chain.result):
            return None
        *assumed, own = handed_on(self.part, chain, [])
        return replace(self.model, hypotheses=(*assumed, replace(own, is_identity=False)))

    def _route(self, taken: Sequence[Taken], astray: bool = False) -> Route:
        follower = self._follower
        withdrawn = {k - 1 for k, step in enumerate(taken) if step.takes_back}
        steps = [(step.checked, () if k in withdrawn else step.known.stops) for k, step in enumerate(taken)]
        stages = self._stretches.in_step(stages_of(steps, follower.surveyor), astray)
        for k, stage in enumerate(stages):
            step = taken[stage.step - 1]
            if not follower.is_on_course(step.checked.following):
                stages[k] = stage._replace(standing="open")
            else:
                standing = "named slip" if stage.standing == "slip" and step.report.mended else stage.standing
                stages[k] = stage._replace(standing=standing, is_one_move=step.known.is_one_move)
        ends = {stage.step: stage for stage in stages}

        def arrives(stage: Stage) -> bool:
            """To ask the checker costs more than all the measuring, so it is asked only of likely lines."""
            goal, tasks = follower.surveyor.goal, stage.stop.works[0].tasks
            is_likely = goal.works[0].tasks == tasks if goal else all(kind != "isolate" for kind, _ in tasks)
            is_asked = ends[stage.step] is stage and (is_likely or stage is stages[-1])
            return is_asked and not follower.unfinished(taken[stage.step - 1].checked.following)

        slips = [k for k, step in enumerate(taken, 1) if step.verdict == "wrong"]
        return Route(stages, slips, arrives, astray)


def _last_line(model: CheckedPart) -> Node:
    """As written. Of a chain of expressions it is the right-hand end or, for a bound, the inequality."""
    first, last = model.steps[0], model.steps[-1]
    assert first.step.math is not None and last.step.math is not None
    line, result = last.step.math, last.following.result
    if not first.following.of_expressions and first.role == "given":
        return (
            line.body if is_statement(line.body) and line.opener in (None, "⇒", "⇔") else right_end(line.body)
        )
    if isinstance(result, Relation) and len(result.operators) == 1 and result.operators != ("=",):
        return relation(left_end(first.step.math.body), result.operators[0], right_end(line.body))
    return right_end(line.body)
