"""One step of a chain: what it claims, where it is compared, and how that turns out."""

from typing import NamedTuple

from derivant.algebra.prover import Claims
from derivant.check import flaws
from derivant.check.edges import met_too_seldom
from derivant.check.flaws import Outcome
from derivant.check.opening import Role
from derivant.check.setting import Hypothesis, Obligation, Setting
from derivant.check.statements import (
    COMPARISONS,
    continued,
    extended,
    families,
    for_both_signs,
    guarded_like,
    is_statement,
    is_worked_out,
    listed_roots,
    right_end,
    unguarded,
)
from derivant.check.vacuous import for_no_reason
from derivant.check.values import (
    Substitutions,
    assumed_values,
    changes_variables,
    recalled_values,
    with_values,
)
from derivant.notation import tree
from derivant.notation.tree import Family, Line, Node, Relation
from derivant.notation.walk import links, moments, walk

_OF_A_GIVEN = (flaws.hidden_claims, flaws.false_of_the_constants, flaws.ruled_out)


class Chain(NamedTuple):
    """The lines since the latest given, unfolded."""

    base: Setting  # before any line
    setting: Setting
    unknowns: frozenset[Family] = frozenset()
    first: Node | None = None
    # What the lines say by now: the last statement, or "first relates to last" of expressions.
    result: Node | None = None
    of_expressions: bool = False
    # A line has only followed from the one before, so it may have let in values at which `first` fails.
    weakened: bool = False
    # The first line was a claim or a definition, so the lines are identities and have no unknown.
    claimed: bool = False
    # The next line has nothing to be compared with.
    broken: bool = True
    # What the steps since the first line have needed.
    used: tuple[Hypothesis, ...] = ()
    # The values that `at` has put into the lines.
    put: Substitutions = ()
    # The last line was wrong.
    slipped: bool = False
    # The symbols of the last line that it, or one before it, was said for all values of.
    general: tuple[Node, ...] = ()

    @property
    def before(self) -> Node:
        assert self.result is not None
        return right_end(self.result) if self.of_expressions else self.result

    def then(self, line: Line, at: Substitutions = (), role: Role = "given") -> tuple[Outcome, Chain]:
        """Raises what `Tools.prepared` raises."""
        first, *others = self._readings()
        outcome, following = first._then(line, at, role)
        for chain in others if outcome.verdict == "wrong" else ():
            if (other := chain._then(line, at, role))[0].verdict == "proved":
                outcome, following = other
                break
        if general := tuple(dict.fromkeys(self.general + line.general)):
            outcome = flaws.not_for_all(outcome, general) or outcome
            general = tuple(symbol for symbol in general if symbol in walk(line.body))
        ending = outcome.verdict == "wrong", general
        if ending != (following.slipped, following.general):
            following = following._replace(slipped=ending[0], general=ending[1])
        return outcome, following

    def _readings(self) -> list[Chain]:
        """From a wrong A = B = C its author goes on with two of the three. The slip is not to count twice."""
        said = self.result
        if not self.slipped or self.of_expressions or self.broken or said is None:
            return [self]
        if len(readings := _two_of_the_sides(said)) == 1:
            return [self]
        return [self._replace(result=r) for r in readings if not self.setting.excludes(r)] or [self]

    def _then(self, line: Line, at: Substitutions, role: Role) -> tuple[Outcome, Chain]:
        body = self.setting.tools.prepared(line.body)
        if self.broken:
            return self._begin(line, body, role)
        chain, needed = self._admitting(at, body)
        obligations, following = chain.advanced(line, body)
        narrower, more = chain.setting.admitting(following.newest(body))
        following, needed = following._replace(setting=narrower), needed + more
        if needed and (nowhere := flaws.defined_nowhere(narrower, needed)):
            return nowhere, following._replace(broken=True)
        solving = not self.of_expressions and line.opener not in COMPARISONS
        may_lose = more and (solving or (line.opener == "=" and not (self.of_expressions or self.claimed)))
        outcome = chain._lost_solutions(following.before, more) if may_lose else None
        if outcome is None or outcome.verdict != "wrong":
            compared = Outcome.of(narrower.decide(obligations), obligations)
            outcome = compared if outcome is None or compared.verdict == "wrong" else outcome
        solved = () if self.of_expressions or not more else (chain.before,)
        if outcome.verdict == "proved" and (doubt := met_too_seldom(chain.setting, narrower, more, solved)):
            afresh = chain.setting._replace(conditions=(), defined=()).admitting(following.newest(body))[0]
            outcome, following = doubt, following._replace(setting=afresh)
        if solving and outcome.decision and outcome.verdict == "proved":
            outcome = for_no_reason(narrower, obligations, outcome.decision.effort) or outcome
        if at and outcome.verdict == "proved":
            outcome = self._unfit(chain.put) or flaws.no_index(narrower, chain.before) or outcome
        if outcome.decision and outcome.decision.used:
            following = following._replace(used=tuple(dict.fromkeys((*self.used, *outcome.decision.used))))
        if outcome.verdict == "wrong" and self.of_expressions and self.setting.tools.has_signs:
            outcome = flaws.signs_swapped(narrower, chain.before, line, body) or outcome
        if outcome.verdict != "wrong" and solving and not (following.weakened or listed_roots(chain.before)):
            outcome = flaws.excluded_root(self.base, chain.setting, body) or outcome
        return outcome._replace(conditions=needed, obligations=obligations), following

    def _unfit(self, at: Substitutions) -> Outcome | None:
        if self.first is None or self.first is self.result:
            return None
        return flaws.unfit_value(self.base._replace(hypotheses=self.used), self.first, at)

    def _admitting(self, at: Substitutions, body: Node) -> tuple[Chain, Claims]:
        """With the values put in, and what the lines so far then need."""
        chain = self.putting(at, body)
        if chain is self:
            return self, ()
        # After −x is put for x, what the lines needed of the old x no longer applies.
        setting = self.base if changes_variables(at) else self.setting
        if setting.hypotheses != chain.setting.hypotheses:
            setting = setting._replace(hypotheses=chain.setting.hypotheses).witnessed()
        needed: Claims = ()
        for node in (*chain.setting.defined, chain.before):
            setting, more = setting.admitting(node)
            needed += more
        return chain._replace(setting=setting), needed

    def _lost_solutions(self, body: Node, needed: Claims) -> Outcome | None:
        assert self.first is not None
        solved = (self.before, self.first) if self.weakened else (self.before,)
        symbols = families(self.before, body)
        # To divide by S(t) or E[X] is no step towards t or X.
        divisors = tree.And(tuple(claim.statement for claim in needed))
        is_argument = moments(divisors) or tree.Apply in map(type, walk(divisors))
        lone = len(symbols) == 1 and not min(symbols).rank and not (self.claimed or is_argument)
        return flaws.lost_solutions(
            self.setting, solved, body, needed, self.unknowns or (symbols if lone else set())
        )

    def holds_quickly(self, line: Line) -> bool:
        """Whether the prover's cheap methods show the line to follow. Conditions go unexamined."""
        body = self.setting.tools.prepared(line.body)
        obligations, following = self.advanced(line, body)
        setting = self.setting.requiring(following.newest(body))
        return all(setting.attempt(obligation, 0, setting.hypotheses).proved for obligation in obligations)

    def newest(self, body: Node) -> Node:
        """The body of the last line, with any identity matrix sized by the line before."""
        return self.before if self.setting.tools.has_matrices and not is_statement(body) else body

    def advanced(self, line: Line, body: Node) -> tuple[tuple[Obligation, ...], Chain]:
        """What must hold for the line to follow, and the chain with the line added."""
        before = self.before
        assert self.result is not None and self.first is not None
        opener = COMPARISONS.get(line.opener, None if is_statement(body) else "=")
        if opener is not None:
            said = self.setting.tools.fitted(continued(right_end(before), opener, body))
            assert isinstance(said, Relation)
            result = extended(self.result, said) if is_statement(self.result) else _ends_of(said)
            weakened = self.weakened or set(said.operators) != {"="}
            obligations = self.setting.tools.identities(said)
            if self.setting.tools.has_signs and opener == "=" and self._lists_values():
                obligations = (Obligation(for_both_signs(links(said)[0], may_swap=True)), *obligations[1:])
            obligations = tuple(Obligation(guarded_like(before, goal)) for goal, _ in obligations)
            return obligations, self._replace(result=result, weakened=weakened)
        before = self.result
        following = self._replace(
            result=body, of_expressions=False, weakened=self.weakened or line.opener == "⇒"
        )
        forward = Obligation(
            body, (before, self.first) if self.weakened and line.opener != "⇒" else (before,)
        )
        return ((forward,) if line.opener == "⇒" else (forward, Obligation(before, (body,)))), following

    def _lists_values(self) -> bool:
        """Whether the line before is a statement like `x = a ± b`, with no ± but at its right-hand end."""
        count = [
            sum(type(n) is tree.PlusMinus for n in walk(node))
            for node in (self.before, right_end(self.before))
        ]
        return not (self.of_expressions or self.claimed) and count[0] == count[1]

    def putting(self, at: Substitutions, *coming: Node) -> Chain:
        """With values put into all the lines so far. Conditions are not yet taken from the new trees."""
        chain = self._with_values(at) if at else self
        if not chain.put:
            return chain
        setting = chain.setting
        unseen = (*coming, *(setting.tools.prepared(node) for pair in at for node in pair))
        recalled = tuple(recalled_values(chain.put, unseen, setting, self.base))
        hypotheses = (*setting.hypotheses, *recalled)
        return chain._replace(setting=setting._replace(hypotheses=hypotheses)) if recalled else chain

    def _with_values(self, at: Substitutions) -> Chain:
        tools = self.setting.tools
        given = {symbol: tools.prepared(value) for symbol, value in at}
        assumed = dict(assumed_values(given, self.before, self.setting, self.base))
        values = {symbol: value for symbol, value in given.items() if symbol not in assumed}
        assert self.result is not None and self.first is not None
        first, result, *defined = (
            with_values(node, values, tools) for node in (self.first, self.result, *self.setting.defined)
        )
        hypotheses = (*self.setting.hypotheses, *assumed.values())
        setting = self.setting._replace(hypotheses=hypotheses, defined=tuple(defined))
        put = () if changes_variables(at) else tuple({**dict(self.put), **given}.items())
        return self._replace(setting=setting, first=first, result=result, put=put)

    def _begin(self, line: Line, body: Node, role: Role) -> tuple[Outcome, Chain]:
        setting, needed = self.base.admitting(body)
        result, of_expressions = body, not is_statement(body)
        if line.opener in COMPARISONS:
            of_expressions = self.of_expressions or self.result is None
            if self.result is not None:
                said = continued(right_end(self.result), COMPARISONS[line.opener], body)
                result = extended(self.result, said) if is_statement(self.result) else _ends_of(said)
        chain = Chain(self.base, setting, self.unknowns, result, result, of_expressions, broken=False)
        if needed and (nowhere := flaws.defined_nowhere(setting, needed)):
            return nowhere, chain._replace(broken=True)
        outcome = Outcome("given")
        if role != "given" and isinstance(stated := unguarded(body), Relation):
            identities = setting.tools.identities(stated)[role == "naming" :]
            obligations = tuple(Obligation(guarded_like(body, goal)) for goal, _ in identities)
            decision = setting.decide(obligations)
            if role == "claim" or (obligations and decision.verdict != "proved"):
                outcome = flaws.no_index(setting, body) or Outcome.of(decision, obligations)
            if outcome.verdict == "proved":
                outcome = met_too_seldom(self.base, setting, needed, ()) or outcome
            claimed = role == "claim" or isinstance(stated.args[0], tree.Named)
            chain = chain._replace(result=guarded_like(body, _ends_of(stated)), claimed=claimed)
        elif is_statement(body) and line.opener not in COMPARISONS:
            found = (flaw(setting, body) for flaw in _OF_A_GIVEN)
            outcome = next(filter(None, found), outcome)
        return outcome._replace(conditions=needed), chain


def _two_of_the_sides(said: Node) -> list[Node]:
    """The statement whole, by its ends, and by each link from the last. A system is taken in one way."""
    if isinstance(said, tree.And):
        ways = [_two_of_the_sides(part) for part in said.args]
        rows = range(max(map(len, ways)))
        return [said.rebuilt([own[min(k, len(own) - 1)] for own in ways]) for k in rows]
    return [said, _ends_of(said), *links(said)[::-1]] if is_worked_out(said) else [said]


def _ends_of(said: Relation) -> Node:
    return extended(links(said)[0], Relation(said.args[1:], said.operators[1:])) if said.args[2:] else said
