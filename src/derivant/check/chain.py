"""One step of a chain: what it claims, where it is compared, and how that turns out."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derivant.algebra.prover import Claims
from derivant.check.opening import Role
from derivant.check.setting import Decision, Obligation, Setting
from derivant.check.statements import (
    COMPARISONS,
    continued,
    extended,
    families,
    for_both_signs,
    is_statement,
    listed_roots,
    right_end,
)
from derivant.check.verdicts import StepVerdict
from derivant.evaluate.search import Point
from derivant.notation import tree
from derivant.notation.substitute import substitute
from derivant.notation.symbols import Family
from derivant.notation.tree import Line, Node, Relation, relation
from derivant.notation.walk import links, walk

Substitutions = tuple[tuple[tree.Symbol, Node], ...]


@dataclass(frozen=True)
class Outcome:
    """`flaw` says what is amiss where that is not simply a point at which the lines differ."""

    verdict: StepVerdict
    conditions: Claims = ()
    obligations: tuple[Obligation, ...] = ()
    decision: Decision | None = None
    flaw: str = ""  # a key of `wording.FLAWS`
    detail: str = ""
    culprit: Node | None = None
    point: Point | None = None


@dataclass(frozen=True)
class Chain:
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
    # The next line has nothing to be compared with.
    broken: bool = True

    @property
    def before(self) -> Node:
        assert self.result is not None
        return right_end(self.result) if self.of_expressions else self.result

    def then(self, line: Line, at: Substitutions = (), role: Role = "given") -> tuple[Outcome, Chain]:
        """Raises what `Tools.prepared` raises."""
        body = self.setting.tools.prepared(line.body)
        if self.broken:
            return self._begin(line, body, role)
        chain = self.putting(at)
        setting, needed = self.setting, Claims()
        for node in (*chain.setting.defined, chain.before) if at else ():
            setting, more = setting.admitting(node)
            needed += more
        obligations, following = chain.advanced(line, body)
        narrower, more = setting.admitting(following.newest(body))
        needed += more
        following = replace(following, setting=narrower)
        if needed and (nowhere := _defined_nowhere(narrower, needed)) is not None:
            return nowhere, replace(following, broken=True)
        chain = replace(chain, setting=setting)
        compares_statements = not self.of_expressions and line.opener not in COMPARISONS
        flawed = chain._lost_by(narrower, body, more) if more and compares_statements else None
        if flawed is None or flawed.verdict == "unproved":
            decision = narrower.decide(obligations)
            outcome = Outcome(decision.verdict, decision=decision, point=decision.point)
            if outcome.verdict != "wrong" and compares_statements and not following.weakened:
                flawed = (not listed_roots(chain.before) and chain.excluded_root(body)) or flawed
            flawed = outcome if flawed is None or outcome.verdict == "wrong" else flawed
        return replace(flawed, conditions=needed, obligations=obligations), following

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
            return self.setting.tools.identities(said), replace(self, result=result, weakened=weakened)
        before = self.result
        following = replace(
            self, result=body, of_expressions=False, weakened=self.weakened or line.opener == "⇒"
        )
        forward = Obligation(
            body, (before, self.first) if self.weakened and line.opener != "⇒" else (before,)
        )
        return ((forward,) if line.opener == "⇒" else (forward, Obligation(before, (body,)))), following

    def putting(self, at: Substitutions) -> Chain:
        """With values put into all the lines so far. Conditions are not yet taken from the new trees."""
        if not at:
            return self
        tools = self.setting.tools
        values = {symbol: tools.prepared(value) for symbol, value in at}

        def put(node: Node) -> Node:
            if is_statement(node):
                return node.rebuilt([put(child) for child in node.children])
            if any(symbol.indices or symbol.name in tools.symbols.shapes for symbol in values):
                return tree.At(node, tuple(values), tuple(values.values()))
            return substitute(node, values)

        assert self.result is not None and self.first is not None
        setting = replace(self.setting, defined=tuple(map(put, self.setting.defined)))
        return replace(self, setting=setting, first=put(self.first), result=put(self.result))

    def _begin(self, line: Line, body: Node, role: Role) -> tuple[Outcome, Chain]:
        setting, needed = self.base.admitting(body)
        result, of_expressions = body, not is_statement(body)
        if line.opener in COMPARISONS:
            of_expressions = self.of_expressions or self.result is None
            if self.result is not None:
                said = continued(right_end(self.result), COMPARISONS[line.opener], body)
                result = extended(self.result, said) if is_statement(self.result) else _ends_of(said)
        chain = Chain(self.base, setting, self.unknowns, result, result, of_expressions, broken=False)
        if needed and (nowhere := _defined_nowhere(setting, needed)) is not None:
            return nowhere, replace(chain, broken=True)
        outcome = Outcome("given")
        if role != "given" and isinstance(body, Relation):
            obligations = setting.tools.identities(body)[role == "naming" :]
            decision = setting.decide(obligations)
            if role == "claim" or (obligations and decision.verdict != "proved"):
                outcome = Outcome(decision.verdict, (), obligations, decision, point=decision.point)
            chain = replace(chain, result=_ends_of(body))
        elif is_statement(body) and line.opener not in COMPARISONS:
            outcome = _hidden_claims(setting, body) or _ruled_out(setting, body) or outcome
        return replace(outcome, conditions=needed), chain

    def _lost_by(self, narrower: Setting, body: Node, needed: Claims) -> Outcome | None:
        """Whether the new conditions throw away all the solutions so far, or any value of the unknown."""
        assert self.first is not None
        solved = (self.before, self.first) if self.weakened else (self.before,)
        if narrower.excludes(*solved):
            point = self.setting.search(solved, undefined=body).point
            if point is not None:
                return Outcome(
                    "wrong", flaw="undefined at every solution", culprit=needed[-1].statement, point=point
                )
        symbols = families(self.before, body)
        unknowns = self.unknowns or (symbols if len(symbols) == 1 and not min(symbols).rank else set())
        risky = [claim for claim in needed if families(claim.statement) & unknowns]
        if not risky:
            return None
        others = tuple(claim for claim in needed if claim not in risky)
        tools, premises = self.setting.tools, self.setting.premises() + others
        for claim in risky:
            given = tuple(map(tools.claim, solved))
            if not any(tools.prover.attempt(premises, given, claim, effort).proved for effort in (0, 2)):
                granted = tuple(other.statement for other in others)
                point = self.setting.search(solved + granted, undefined=body).point
                flaw = "may lose a solution" if point is None else "loses a solution"
                return Outcome(
                    "unproved" if point is None else "wrong", flaw=flaw, culprit=claim.statement, point=point
                )
            premises += (claim,)
        return None

    def excluded_root(self, body: Node) -> Outcome | None:
        """A value that the line lists although an earlier line is undefined there."""
        setting = self.setting
        for root in listed_roots(body) if setting.defined else ():
            if setting.excludes(root):
                for earlier in setting.defined:
                    if (point := self.base.search((root,), undefined=earlier).point) is not None:
                        return Outcome("wrong", flaw="lists an excluded root", culprit=root, point=point)
        return None


def _ends_of(said: Relation) -> Node:
    return extended(links(said)[0], Relation(said.args[1:], said.operators[1:]))


def _defined_nowhere(setting: Setting, needed: Claims) -> Outcome | None:
    if setting.inhabited or replace(setting, hypotheses=setting.sound).search().point is not None:
        return None
    for claim in needed:
        if claim.statement == relation(tree.ZERO, "≠", tree.ZERO):
            return Outcome("wrong", flaw="division by zero", culprit=claim.statement)
        so_far = replace(setting, conditions=setting.conditions[: setting.conditions.index(claim) + 1])
        if so_far.rules_out():
            alone = replace(setting, hypotheses=(), conditions=(claim,)).rules_out()
            flaw = "defined nowhere" if alone else "undefined with the rest"
            return Outcome("wrong", flaw=flaw, culprit=claim.statement)
    return None


def _hidden_claims(setting: Setting, statement: Node) -> Outcome | None:
    """In `A = B = C` one link is the given. Any other must be an identity."""
    for chained in (node for node in walk(statement) if isinstance(node, Relation) and len(node.args) > 2):
        claims = [
            Obligation(for_both_signs(link))
            for link in links(chained)
            if link.operators == ("=",)
            and not any(
                all(isinstance(side, kind) for side in link.args) for kind in (tree.Symbol, tree.Derivative)
            )
        ]
        failed = [
            d
            for d in (setting.decide([claim]) for claim in claims[len(claims) < 2 :])
            if d.verdict != "proved"
        ]
        refuted = [decision for decision in failed if decision.verdict == "wrong"]
        if len(failed) > 1:
            decision = refuted[0] if len(refuted) > 1 else next(d for d in failed if d.verdict == "unproved")
            obligations = (decision.open,) if decision.open else ()
            return Outcome(decision.verdict, (), obligations, decision, point=decision.point)
    return None


def _ruled_out(setting: Setting, statement: Node) -> Outcome | None:
    if not (setting.sound and setting.inhabited and setting.excludes(statement)):
        return None
    has_solutions = replace(setting, hypotheses=()).search((statement,)).point is not None
    return Outcome("wrong", flaw="ruled out") if has_solutions else None
