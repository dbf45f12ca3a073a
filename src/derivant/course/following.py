"""Follows a student's lines from the model's first one. No line after that is ever taken as given."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice

from derivant.algebra.claims import Claim
from derivant.check.chain import Chain
from derivant.check.parts import CheckedPart, CheckedStep, check_step, opened, unfinished
from derivant.check.sample_size import counts_nothing, is_met_only_by_fractions
from derivant.check.setting import Setting
from derivant.check.statements import COMPARISONS, families, is_statement, listed_roots
from derivant.check.values import Substitutions
from derivant.course.carrying import excused
from derivant.course.habits import Habits
from derivant.course.route import Surveyor
from derivant.course.submission import Working
from derivant.course.taken import Known, Taken
from derivant.document.model import Part, Step
from derivant.document.source import StepSource, Text
from derivant.notation import tree
from derivant.notation.symbols import called, name_of
from derivant.notation.tree import Line, Node, Relation
from derivant.notation.walk import conjuncts, free_symbols, map_children, walk

_NO_SOURCE = StepSource((Text(""),))
_MAX_SETTINGS = 32
_LOOK_AHEAD = 6  # lines
# The prover's caches grow with each new step, so after this many they are given up.
_MAX_STEPS = 3000


class Follower:
    def __init__(self, model: CheckedPart, goal: Part, used: Sequence[CheckedPart]) -> None:
        """`goal` is the model's part with a goal or `solve_for`, whether or not its author wrote one."""
        self.model, self.part, self._used = model, goal, tuple(used)
        self._names = model.steps[0].following.setting.tools.definitions
        self.surveyor = Surveyor(goal, model.steps[0], self._names)
        unknowns = self.surveyor.unknowns.union(*(families(*part.part.solve_for) for part in used))
        self._habits = Habits(model, (unknown.name for unknown in unknowns))
        self._substitutions = [step.at for step in goal.steps if step.at]
        tools = model.steps[0].chain.base.tools
        self._may_free_n = counts_nothing(self.surveyor.start.pieces, goal.symbols)
        self._needs_fraction = lru_cache(maxsize=256)(partial(is_met_only_by_fractions, tools=tools))
        self._starts: dict[object, Chain] = {}
        self._step = lru_cache(maxsize=None)(self._checked)
        self._claim = lru_cache(maxsize=256)(_claimed)
        self.unfinished = lru_cache(maxsize=256)(self._unfinished)

    def follow(
        self, working: Working, used: Sequence[CheckedPart] | None = None, own: Sequence[Relation] = ()
    ) -> list[Taken]:
        """A step that cannot be used is passed over.

        `used` stands in for the model's earlier parts, and `own` are the student's wrong identities.
        """
        chain = self._start(working, used)
        taken: list[Taken] = []
        # The chain of the lines beside the work, while those go on.
        aside: Chain | None = None
        steps = working.steps
        if steps and steps[0].math == self.part.steps[0].math:
            steps = steps[1:]
        meant = list(self._habits.as_meant(steps, working.definitions))
        for number, (written, (step, identity)) in enumerate(zip(steps, meant, strict=True), 1):
            attempt = self._attempt(step, chain)
            ahead = [later.step for later in meant[number : number + _LOOK_AHEAD]]
            if identity:
                claim = self._claim(identity, chain.setting, aside if identity.opener else None)
                attempt, aside = attempt.as_claimed(claim), claim.following
            elif found := self._beside(attempt, chain, aside, ahead):
                known, aside = found
                taken.append(Taken(written, known))
                continue
            else:
                aside = None
            if attempt.verdict == "wrong" and all(other.verdict != "wrong" for other in taken):
                attempt = self._from_the_system(step, chain) or attempt
            if own and attempt.verdict == "wrong" and (carried := excused(attempt.checked, own)):
                attempt = Taken(step, replace(attempt.known, checked=carried))
            slip = taken[-1].checked if taken and taken[-1].verdict == "wrong" else None
            if slip and attempt.verdict != "proved" and not identity:
                again = self._attempt(step, slip.chain)
                attempt = replace(again, takes_back=True) if again.verdict == "proved" else attempt
            taken.append(replace(attempt, step=written))
            if attempt.verdict == "wrong" or not attempt.checked.following.broken:
                chain = attempt.checked.following
        return taken

    def _beside(
        self, attempt: Taken, chain: Chain, aside: Chain | None, later: Sequence[Step]
    ) -> tuple[Known, Chain] | None:
        """A line that always holds is no slip, and leaves the chain alone. It may go on from `aside`.

        Among expressions it is a slip with its arithmetic, unless the work uses it or goes on past it.
        """
        line, of_expressions = attempt.step.math, self.surveyor.of_expressions
        assert line is not None
        if aside and line.opener in COMPARISONS and not (of_expressions and attempt.verdict == "proved"):
            claim = self._claim(line, chain.setting, aside)
        elif (
            isinstance(line.body, Relation) and line.opener not in COMPARISONS and attempt.verdict == "wrong"
        ):
            claim = self._claim(Line(line.body), chain.setting, None)
        else:
            return None
        if claim.outcome.verdict != "proved":
            return None
        stops = self.surveyor.stops_with(chain.result, claim.following.result)
        goes_on = (self._attempt(step, chain).verdict == "proved" for step in later)
        if of_expressions and not (stops or claim.chain is aside or any(goes_on)):
            return None
        return Known(line, claim._replace(following=chain), stops, False), claim.following

    def _from_the_system(self, step: Step, chain: Chain) -> Taken | None:
        """A system is often solved one equation at a time, with no arrow. A bare value is no start."""
        line, first = step.math, chain.first
        if line is None or chain.result is None or not isinstance(first, tree.And):
            return None
        kept = conjuncts(line.body)
        is_bare = chain.result is first and len(families(line.body)) == 1 and listed_roots(line.body)
        if (
            is_bare
            or len(kept) >= len(first.args)
            or any(getattr(k, "operators", ()) != ("=",) for k in kept)
        ):
            return None
        so_far = chain._replace(
            result=tree.And((*dict.fromkeys(conjuncts(first) + conjuncts(chain.result)),))
        )
        attempt = self._attempt(step._replace(math=line._replace(opener="⇒")), so_far)
        return attempt if attempt.verdict == "proved" else None

    def _start(self, working: Working, used: Sequence[CheckedPart] | None) -> Chain:
        if self._step.cache_info().currsize > _MAX_STEPS or len(self._starts) > _MAX_SETTINGS:
            self._starts.clear()
            self._step.cache_clear()
            self.unfinished.cache_clear()
        symbols = working.symbols
        lines = [step.math.body for step in working.steps if step.math]
        special = [*_special_in(line) for line in lines]
        if self._may_free_n:
            special += islice(filter(self._needs_fraction, lines), 1)
        key = (
            frozenset(symbols.ranges.items()),
            symbols.counts,
            symbols.integers,
            frozenset(
                replace(d, source=None) for name, d in working.definitions.items() if name not in self._names
            ),
            frozenset(map(type, special)),
            tuple(h.holds for part in used or () for h in part.hypotheses),
        )
        if key not in self._starts:
            # The model's lines settle the role of the first. The others ask for matrices, ± or a real n.
            steps = (
                *self.part.steps,
                *(Step(self.part.steps[0].source, Line(node, "=")) for node in special),
            )
            part = self.part._replace(steps=steps, symbols=symbols, definitions=working.definitions)
            chain, role, _ = opened(part, used or self._used)
            self._starts[key] = check_step(steps[0], chain, role, None).following
        return self._starts[key]

    def _attempt(self, step: Step, chain: Chain) -> Taken:
        """Only the model's own substitutions may be made, since any other changes the question."""
        assert step.math is not None
        at = step.at if step.at in self._substitutions else ()
        unsaid = (pairs for pairs in self._substitutions if not at and not _still_has(step.math.body, pairs))
        for values in (at, *unsaid):
            known = self._step(chain, step.math, values, "")
            if known.checked.outcome.verdict == "proved":
                return Taken(step, known)
        # A fault is placed in the text, so only the same spelling can share it.
        known, spelling = self._step(chain, step.math, at, ""), [node.span for node in walk(step.math.body)]
        if spelling != [node.span for node in walk(known.line.body)]:
            known = self._step(chain, step.math, at, tuple(spelling))
        return Taken(step, known)

    def _checked(self, chain: Chain, line: Line, at: Substitutions, spelling: Hashable) -> Known:
        """`spelling` serves only as part of the key in the cache."""
        checked = check_step(Step(_NO_SOURCE, self._continuing(line, chain), at), chain, "given", None)
        is_narrower = not all(self._model_needs(claim, chain) for claim in checked.outcome.conditions)
        return Known(line, checked, self.surveyor.stops(checked), is_narrower)

    def _continuing(self, line: Line, chain: Chain) -> Line:
        """In a chain of expressions, `A = B` goes on to B, by way of A unless the chain began with A."""
        body, opener = line.body, line.opener if line.opener in COMPARISONS else None
        if not is_statement(body):
            return Line(body, opener or (None if chain.of_expressions else "="))
        if opener or not self.surveyor.of_expressions or not isinstance(body, Relation):
            return line
        if not self._habits.is_the_subject(body.args[0], chain.setting.tools):
            return Line(body, "=")
        so_far = chain.result.operators if isinstance(chain.result, Relation) else ()
        # `A ≥ B` and then `A ≥ C` is most often B = C, and never less than B ≥ C.
        sign = "=" if body.operators[0] in so_far and _holds(chain, body.args[1]) else body.operators[0]
        return Line(Relation(body.args[1:], body.operators[1:]) if len(body.args) > 2 else body.args[1], sign)

    def _model_needs(self, claim: Claim, chain: Chain) -> bool:
        premises = (*chain.base.premises(), *self.model.steps[-1].following.setting.conditions)
        return any(chain.base.tools.prover.attempt(premises, (), claim, effort).proved for effort in (0, 2))

    def _unfinished(self, chain: Chain) -> str:
        """Why the chain has not arrived. The student's own names count as what they stand for."""
        if chain.result is not None:
            chain = chain._replace(result=self._spelled_out(chain.result))
        if not chain.broken and not self.is_on_course(chain):
            return "the first line does not stand to the last as the goal asks"
        return unfinished(self.part, chain)

    def is_on_course(self, chain: Chain) -> bool:
        """Whether a chain of expressions can still come to relate first to last as the model does."""
        ours, theirs = chain.result, self.model.steps[-1].following.result
        if not (self.surveyor.of_expressions and isinstance(ours, Relation) and isinstance(theirs, Relation)):
            return True
        allowed: set[str] = {"=", *theirs.operators}
        for pair in ({"<", "≤"}, {">", "≥"}):
            allowed |= pair if allowed & pair else set()
        return set(ours.operators) <= allowed

    def _spelled_out(self, node: Node) -> Node:
        if (
            isinstance(node, tree.Named)
            and name_of(node) not in self._names
            and not name_of(node).name.accents
            and not isinstance(called(node), tree.Shorthand)
        ):
            return self._spelled_out(node.body)
        return map_children(node, self._spelled_out)


def _claimed(line: Line, setting: Setting, before: Chain | None) -> CheckedStep:
    """The line as an identity, or as the next in a chain of them."""
    return check_step(
        Step(_NO_SOURCE, line), before or Chain(setting, setting), "given" if before else "claim", None
    )


def _holds(chain: Chain, expression: Node) -> bool:
    checked = check_step(Step(_NO_SOURCE, Line(expression, "=")), chain, "given", None)
    return checked.outcome.verdict == "proved"


def _still_has(line: Node, at: Substitutions) -> bool:
    """Whether it shows a letter that the values would have taken away."""
    gone = {symbol for symbol, _ in at}.difference(*(free_symbols(value) for _, value in at))
    return any(symbol.span and symbol in gone for symbol in free_symbols(line))


def _special_in(root: Node) -> list[Node]:
    return [node for node in walk(root) if isinstance(node, (tree.Matrix, tree.PlusMinus))]
