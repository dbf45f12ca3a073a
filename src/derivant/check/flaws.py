"""How a step turns out, and the flaws that comparing two lines where both are defined would miss."""

import re
from collections.abc import Set
from itertools import permutations
from typing import NamedTuple

from derivant.algebra.claims import Claim
from derivant.algebra.prover import Claims
from derivant.check.setting import Decision, Obligation, Setting
from derivant.check.statements import families, for_both_signs, is_random, listed_roots
from derivant.check.values import Substitutions, assuming
from derivant.check.verdicts import StepVerdict
from derivant.evaluate.search import Point
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.reading.folding import calculated
from derivant.notation.reading.ranges import is_lagged, takes_a_shortened_range, widest
from derivant.notation.reading.scope import unbarred
from derivant.notation.shapes import shape_of
from derivant.notation.substitute import substitute
from derivant.notation.tree import Comparison, Family, Line, Name, Node, Relation, relation
from derivant.notation.walk import free_symbols, links, map_children, moments, walk

_NEGATED: dict[Comparison, Comparison] = {"=": "≠", "≠": "=", "<": "≥", "≤": ">", ">": "≤", "≥": "<"}
_PLACE = re.compile(r"[0-9]{1,2}|[a-z]{1,2}")


class Outcome(NamedTuple):
    """`flaw` says what is amiss where that is not simply a point at which the lines differ."""

    verdict: StepVerdict
    conditions: Claims = ()
    obligations: tuple[Obligation, ...] = ()
    decision: Decision | None = None
    flaw: str = ""  # a key of `wording.FLAWS`
    detail: str = ""
    culprit: Node | None = None
    point: Point | None = None

    @classmethod
    def of(cls, decision: Decision, obligations: tuple[Obligation, ...]) -> Outcome:
        return cls(decision.verdict, (), obligations, decision, point=decision.point)


def defined_nowhere(setting: Setting, needed: Claims) -> Outcome | None:
    if setting.inhabited or setting._replace(hypotheses=setting.sound).search().point is not None:
        return None
    for claim in needed:
        if claim.statement == relation(tree.ZERO, "≠", tree.ZERO):
            return Outcome("wrong", flaw="division by zero", culprit=claim.statement)
        earlier = setting.conditions[: setting.conditions.index(claim)]
        if (culprit := _failing_term(setting._replace(conditions=earlier), claim)) is not None:
            return _by_convention(setting, (claim,)) or Outcome(
                "wrong", flaw="undefined term", detail=to_unicode(culprit), culprit=claim.statement
            )
        so_far = setting._replace(conditions=(*earlier, claim))
        if so_far.rules_out():
            alone = setting._replace(hypotheses=(), conditions=(claim,)).rules_out()
            flaw = "defined nowhere" if alone else "undefined with the rest"
            doubt = _by_convention(setting, (claim,) if alone else so_far.conditions)
            return doubt or Outcome("wrong", flaw=flaw, culprit=claim.statement)
    return None


def _by_convention(setting: Setting, unmet: Claims) -> Outcome | None:
    """Other books give (−1)ᵐ, (−8)^(1/3), Γ(−½) and binom(n, n + 1) values, so to lack them is no slip."""
    origins = setting.tools.conditions.origins
    for node, need in (*origins(line, unmet) for line in reversed(setting.defined)):
        match node:
            case tree.Pow(_, exponent) if isinstance(need, Relation) and need.operators != ("≠",):
                value = calculated(exponent)
                is_even_root = isinstance(value, tree.Number) and value.value.denominator % 2 == 0
                if not is_even_root and not isinstance(exponent, tree.Number):
                    return Outcome("unproved", flaw="base not positive", culprit=node)
            case tree.Call("binom", _):
                return Outcome("unproved", flaw="binomial out of range", culprit=node)
            case tree.Call("gamma" | "factorial", (value,)):
                if any(isinstance(n, tree.Div) or getattr(n, "value", 0) % 1 for n in walk(value)):
                    return Outcome("unproved", flaw="gamma of a negative", culprit=node)
    return None


def _failing_term(setting: Setting, claim: Claim) -> Node | None:
    """A value, such as k = 0, that the index of a sum is proved to take and to fail the condition at."""
    match claim:
        case Claim(Relation((left, right), (operator,)), (tree.Series(index, lower, upper, _, ()),)):
            ranges = setting.tools.symbols.ranges
            free = [s for s in free_symbols(claim.statement) if s.name in ranges and s != index]
            for value in dict.fromkeys((lower, upper, *free)):
                failure = substitute(relation(left, _NEGATED[operator], right), {index: value})
                within = Relation((lower, value, upper), ("≤", "≤"))
                has_indices = [relation(ranges[s.name][0], "≤", ranges[s.name][1]) for s in free]
                if all(
                    setting.attempt(Obligation(goal), 0).proved for goal in (failure, within, *has_indices)
                ):
                    return relation(index, "=", value)
    return None


def unrelated_means(setting: Setting, refuted: Obligation, at: Substitutions) -> Outcome | None:
    """ȳ is tied to ȳᵢ, and to y₁ and y₂, by the data. Without that, values for them may be impossible."""
    told = setting.told
    lines = refuted.goal, *refuted.given
    used = families(*lines, *(symbol for symbol, _ in at))
    summed = families(*(node for line in lines for node in walk(line) if isinstance(node, tree.Series)))
    for whole in sorted(used - told):
        if data := unbarred(whole.name):
            has_groups = any(
                same_but_for_label(part.name, whole.name) and part.rank > whole.rank for part in summed
            )
            is_listed = {Family(data._replace(label=label)) for label in "12"} <= used | told
            if has_groups or (is_listed and not refuted.given):
                return Outcome("unproved", flaw="means without data", culprit=tree.Symbol(whole.name))
    return None


def same_but_for_label(one: Name, other: Name) -> bool:
    return one.base == other.base and one.accents == other.accents


def _in_one_line_only(refuted: Obligation) -> frozenset[Family]:
    lines = (refuted.goal, *refuted.given) if refuted.given else refuted.goal.children
    return frozenset(families(lines[0]) ^ families(lines[-1]))


def unrelated_entries(setting: Setting, refuted: Obligation) -> Outcome | None:
    """Beside a defined vector b, b₀ is a number of its own, though its author counts entries from 0."""
    tools = setting.tools
    if not tools.has_matrices:
        return None
    for name, rank in sorted(_in_one_line_only(refuted) - setting.told):
        whole = tree.Symbol(name._replace(label=""))
        is_numbered = not rank and _PLACE.fullmatch(name.label) and Family(name) not in tools.symbols.shapes
        if (
            is_numbered
            and whole.family in tools.definitions
            and shape_of(tools.prepared(whole), tools.symbols)
        ):
            return Outcome("unproved", flaw="no entry", detail=to_unicode(whole), culprit=tree.Symbol(name))
    return None


def other_range(setting: Setting, refuted: Obligation) -> Outcome | None:
    """Beside a sum from 2 to n, Σxᵢ is read so too, but it may well be meant to be whole."""
    shortened: list[tree.Series] = []

    def widened(node: Node) -> Node:
        node = map_children(node, widened)
        if not takes_a_shortened_range(node) or any(
            is_lagged(s, {node.index.name}) for s in free_symbols(node)
        ):
            return node
        shortened.append(node)
        return node.rebuilt([node.body, *widest((node.lower, node.upper)), *node.excluded])

    whole = Obligation(widened(refuted.goal), tuple(map(widened, refuted.given)))
    if not shortened or setting.decide([whole]).verdict == "wrong":
        return None
    ends = f"{to_unicode(shortened[0].lower)} to {to_unicode(shortened[0].upper)}"
    return Outcome("unproved", flaw="limits left out", detail=ends)


def unreached_label(setting: Setting, refuted: Obligation, at: Substitutions) -> Outcome | None:
    """`at` puts no value for the α of z_{α/2}, which the other line calls z_{0.025}."""
    lone = sorted(_in_one_line_only(refuted))
    letters = {symbol.name.base for symbol, _ in at if not symbol.name.label}
    for (name, _), (other, _) in permutations(lone, 2):
        if (
            same_but_for_label(name, other)
            and not letters.isdisjoint(name.label)
            and other.label[:1].isdigit()
        ):
            culprit = relation(tree.Symbol(name), "=", tree.Symbol(other))
            as_one = setting._replace(hypotheses=(*setting.hypotheses, assuming(culprit)))
            if as_one.decide([refuted]).verdict != "wrong":
                return Outcome("unproved", flaw="value in a label", culprit=culprit)
    return None


def unfit_value(relied_on: Setting, first: Node, at: Substitutions) -> Outcome | None:
    """The steps since the first line say nothing of a value that they took to be impossible."""
    tools = relied_on.tools
    constants = families(*moments(first)) - tools.symbols.random
    together: list[Node] = []
    for symbol, value in at:
        said = tools.prepared(relation(symbol, "=", value))
        if symbol.family in constants and is_random(said, tools.symbols.random):
            return Outcome("unproved", flaw="random for constant", culprit=symbol)
        if relied_on.hypotheses and symbol.name not in tools.symbols.ranges:
            together.append(said)
            if relied_on.excludes(*together):
                culprit = tree.And(tuple(together)) if len(together) > 1 else said
                return Outcome("unproved", flaw="value ruled out", culprit=culprit)
    return None


def no_index(setting: Setting, line: Node) -> Outcome | None:
    """Anything is true of every index that meets a `for`, if none does."""
    if not isinstance(line, tree.ForAll):
        return None
    met = setting.search(false=tree.ForAll(relation(tree.ZERO, "=", tree.ONE), line.guard)).point
    return None if met else Outcome("unproved", flaw="no index", culprit=line.guard)


def not_for_all(outcome: Outcome, general: tuple[Node, ...]) -> Outcome | None:
    """Statements are compared point by point, so aμ = μ for all μ would differ from a = 1 at μ = 0."""
    if outcome.verdict != "wrong" or not any(obligation.given for obligation in outcome.obligations):
        return None
    return Outcome("unproved", outcome.conditions, flaw="for all", culprit=general[0])


def signs_swapped(setting: Setting, before: Node, line: Line, body: Node) -> Outcome | None:
    """Some read a ± b as two values in any order, and some tie its signs to those of the line before."""
    if line.opener not in (None, "=") or isinstance(body, tree.STATEMENTS):
        return None
    either_way = Obligation(for_both_signs(relation(before, "=", body), may_swap=True))
    is_proved = setting.decide([either_way]).verdict == "proved"
    return Outcome("unproved", flaw="signs swapped") if is_proved else None


def hidden_claims(setting: Setting, statement: Node) -> Outcome | None:
    """In `A = B = C` one link is the given. Any other must be an identity."""
    for chained in (node for node in walk(statement) if isinstance(node, Relation) and len(node.args) > 2):
        claims = [Obligation(for_both_signs(link)) for link in links(chained) if _may_be_identity(link)]
        if len(claims) < 2:
            continue
        failed = [d for claim in claims if (d := setting.decide([claim])).verdict != "proved"]
        refuted = [decision for decision in failed if decision.verdict == "wrong"]
        if len(failed) > 1:
            refuted.sort(key=lambda d: d.open is not None and tree.ZERO in d.open.goal.children)
            decision = refuted[0] if len(refuted) > 1 else next(d for d in failed if d.verdict == "unproved")
            return Outcome.of(decision, (decision.open,) if decision.open else ())
    return None


def _may_be_identity(link: Relation) -> bool:
    """An equation between two bare symbols, or two derivatives, can only be meant as given."""
    kinds = tree.Symbol, tree.Derivative
    is_given = any(all(isinstance(side, kind) for side in link.args) for kind in kinds)
    return link.operators == ("=",) and not is_given


def false_of_the_constants(setting: Setting, statement: Node) -> Outcome | None:
    """Anything would follow from 4π = 1, whose author takes π for a symbol."""
    constants = [node for node in walk(statement) if isinstance(node, tree.Constant)]
    if not constants or families(statement) or setting.decide([Obligation(statement)]).verdict != "wrong":
        return None
    return Outcome("wrong", flaw="false of the constant", culprit=constants[0])


def ruled_out(setting: Setting, statement: Node) -> Outcome | None:
    if not (setting.sound and setting.inhabited and setting.excludes(statement)):
        return None
    has_solutions = setting._replace(hypotheses=()).search((statement,)).point is not None
    return Outcome("wrong", flaw="ruled out") if has_solutions else None


def lost_solutions(
    setting: Setting, solved: tuple[Node, ...], line: Node, needed: Claims, unknowns: Set[Family]
) -> Outcome | None:
    """Whether what the line needs throws away all that solves the lines so far, or a value of an unknown."""
    narrower = setting.requiring(line)
    if narrower.excludes(*solved) and (point := setting.search(solved, undefined=line).point):
        doubt = _by_convention(narrower, needed)
        return doubt or Outcome(
            "wrong", flaw="undefined at every solution", culprit=needed[-1].statement, point=point
        )
    others = tuple(claim for claim in needed if families(claim.statement).isdisjoint(unknowns))
    tools, premises = setting.tools, setting.premises() + others
    given = tuple(map(Claim, solved))
    for claim in (claim for claim in needed if claim not in others):
        if not any(tools.prover.attempt(premises, given, claim, effort).proved for effort in (0, 2)):
            granted = tuple(other.statement for other in others)
            if point := setting.search(solved + granted, undefined=line).point:
                return Outcome("wrong", flaw="loses a solution", culprit=claim.statement, point=point)
            return Outcome("unproved", flaw="may lose a solution", culprit=claim.statement)
        premises += (claim,)
    return None


def excluded_root(base: Setting, setting: Setting, line: Node) -> Outcome | None:
    """A value that the line lists although an earlier line, which narrowed `base`, is undefined there."""
    excluded = [root for root in listed_roots(line) if setting.defined and setting.excludes(root)]
    for root in excluded:
        for earlier in setting.defined:
            if point := base.search((root,), undefined=earlier).point:
                return Outcome("wrong", flaw="lists an excluded root", culprit=root, point=point)
    doubt = next((root for root in excluded if not base.excludes(root)), None)
    return None if doubt is None else Outcome("unproved", flaw="may list an excluded root", culprit=doubt)
