"""Checking a derivation part by part, and what one part hands to the next."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from derivant.algebra.claims import Claim
from derivant.check.chain import Chain, Substitutions, changes_variables
from derivant.check.flaws import Outcome, unrelated_means
from derivant.check.goals import reaches, unsolved
from derivant.check.opening import Role, defines, definition_by, is_general, role_of_first
from derivant.check.setting import Hypothesis, Obligation, Setting, Tools, Unreadable
from derivant.check.statements import families, is_statement
from derivant.check.verdicts import PartReport, StepReport
from derivant.check.wording import PI_AS_A_NAME, step_report
from derivant.document.interpret.kinds import is_restriction
from derivant.document.model import Assumption, Definition, Definitions, Derivation, Part, Step
from derivant.document.source import InvalidFile, Place, Preamble, Problem, Text
from derivant.document.unfold import TooLarge
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.shapes import ShapeError
from derivant.notation.symbols import ONES
from derivant.notation.tree import Node, relation
from derivant.notation.walk import every_node, free_symbols, moments, walk

_UNUSABLE = (Unreadable, TooLarge, ShapeError)
# Flaws that leave the next line with nothing to be compared with, through no slip of the author.
_UNCHECKED = ("unreadable", "our fault", "base not positive", "binomial out of range", "gamma of a negative")
Settle = Callable[[Setting, Part], Setting]


class CheckedStep(NamedTuple):
    step: Step
    # The chain before the step, which can be asked about other lines in its place, and the chain after.
    chain: Chain
    following: Chain
    role: Role
    outcome: Outcome
    report: StepReport


@dataclass(frozen=True)
class CheckedPart:
    part: Part
    steps: tuple[CheckedStep, ...]
    report: PartReport
    # What a part that uses this one gets: assumptions and then the result, and the names from a first line.
    hypotheses: tuple[Hypothesis, ...]
    named: Definitions


def check(derivation: Derivation) -> tuple[CheckedPart, ...]:
    """Raises InvalidFile where assumptions cannot be used or contradict each other."""
    done: dict[str, CheckedPart] = {}
    for part in derivation.parts:
        done[part.name] = check_part(part, done)
    return tuple(done.values())


def check_part(
    part: Part,
    earlier: Mapping[str, CheckedPart],
    settle: Settle | None = None,
    check_one: Callable[[Step, Chain, Role, Outcome | None], CheckedStep] | None = None,
) -> CheckedPart:
    """`settle` and `check_one` stand in for `consistent` and `check_step`, to remember their results."""
    chain, role, named = opened(part, [earlier[name] for name in part.using], settle)
    steps: list[CheckedStep] = []
    for step in part.steps:
        previous = steps[-1].outcome if steps else None
        steps.append((check_one or check_step)(step, chain, role if not steps else "given", previous))
        chain = steps[-1].following
    report = PartReport(
        part.name,
        tuple(step.report for step in steps),
        part.source.preamble.title,
        part.source.preamble.text,
        *_written(part, part.source.preamble),
        using=part.using,
        constants=_constants(part, steps),
        goal=part.goal,
        solve_for=part.solve_for,
        unfinished=unfinished(part, chain),
        hints=part.source.hints,
    )
    return CheckedPart(part, tuple(steps), report, handed_on(part, chain, steps), named)


def opened(
    part: Part, used: Sequence[CheckedPart], settle: Settle | None = None
) -> tuple[Chain, Role, Definitions]:
    """The chain before the first line, that line's role, and the names that first lines have given."""
    named = {name: d for other in used for name, d in other.named.items() if name not in part.definitions}
    trees = [step.math.body for step in part.steps if step.math] + [a.statement for a in part.assumptions]
    trees += [definition.body for definition in (*named.values(), *part.definitions.values())]
    kinds = set(map(type, every_node(trees)))
    tools = Tools(part.symbols, {**named, **part.definitions}, kinds)
    hypotheses = _hypotheses(part, tools, used)
    role: Role = "given"
    with suppress(*_UNUSABLE):
        role = role_of_first(part.steps, tools, hypotheses)
    first = part.steps[0].math.body if role == "naming" and part.steps[0].math else None
    definition = definition_by(first) if isinstance(first, tree.Relation) and defines(first) else None
    if definition and is_general(definition, tools):
        named[definition.head.family] = definition
        tools = tools.changed(more=named)
        role = role if part.steps[1:] else "claim"  # `z = 10/4 = 2.5` alone has a link to check
    base = (settle or consistent)(Setting(tools, hypotheses), part)
    return Chain(base, base, frozenset(free_symbols(node)[0].family for node in part.solve_for)), role, named


def check_step(step: Step, chain: Chain, role: Role, previous: Outcome | None) -> CheckedStep:
    try:
        outcome, following = (
            (Outcome("blank"), None) if step.math is None else chain.then(step.math, step.at, role)
        )
    except ShapeError as error:
        outcome, following = _misfit(error), None
    except (Unreadable, TooLarge) as error:
        outcome, following = Outcome("unproved", flaw="unreadable", detail=str(error)), None
    except Exception as error:
        outcome, following = Outcome("unproved", flaw="our fault", detail=repr(error)[:200]), None
    if outcome.verdict == "wrong" and outcome.decision and outcome.decision.open and not outcome.flaw:
        outcome = unrelated_means(chain.setting, outcome.decision.open) or outcome
    if outcome.verdict == "given" and previous is not None and previous.flaw in _UNCHECKED:
        outcome = outcome._replace(verdict="unproved", flaw="after unreadable")
    report = step_report(step, outcome, None if chain.broken else chain.before)
    return CheckedStep(step, chain, following or chain._replace(broken=True), role, outcome, report)


def _misfit(error: ShapeError) -> Outcome:
    if tree.Symbol(tree.Name(ONES)) in walk(error.node):  # Its length was our guess.
        detail = f"{error.message}; if 𝟏 has another length than n, write it below"
        return Outcome("unproved", flaw="unreadable", detail=detail)
    return Outcome("wrong", flaw="shapes", detail=error.message, culprit=error.node)


def _hypotheses(part: Part, tools: Tools, used: Sequence[CheckedPart]) -> tuple[Hypothesis, ...]:
    roots = [relation(node.base, "≥", tree.ZERO) for node in part.solve_for if isinstance(node, tree.Pow)]
    assumptions = (*part.assumptions, *(Assumption(root, Text(to_unicode(root))) for root in roots))
    found = [_assumed(a, tools) for a in assumptions]
    for other in used:
        found += (*_inherited(other, part), *_links_to_definitions(part, other, tools))
    return tuple({(h.kind, h.name, h.holds): h for h in reversed(found)}.values())[::-1]


def _inherited(used: CheckedPart, part: Part) -> list[Hypothesis]:
    """Raises InvalidFile where a name has changed its kind, since what was shown of it may no longer hold."""
    old, new = used.part.symbols, part.symbols
    # Those about indices alone are among this part's restrictions.
    kept = [
        h
        for h in used.hypotheses
        if not (h.kind == "assumption" and h.holds and is_restriction(h.holds[0], new))
    ]
    said = [holds for hypothesis in kept for holds in hypothesis.holds]
    free = {name for h in kept if h.kind == "result" for name, _ in families(*h.holds)}
    random = new.random - old.random if any(map(moments, said)) else ()
    for name, rank in sorted(families(*said)):
        if (name, rank) in random:
            was, now = "constant", "random"
        elif name in new.shapes.keys() - old.shapes.keys():
            was, now = "a number", "a vector or matrix"
        elif not rank and name in new.ranges.keys() - old.ranges.keys():
            was, now = "a number", "an index"
        elif not rank and name in old.ranges and old.ranges[name] != new.ranges.get(name) and name in free:
            was, now = (_index_words(symbols.ranges.get(name)) for symbols in (old, new))
        else:
            continue
        message = f"`{to_unicode(tree.Symbol(name))}` is {now} here, but was {was} in “{used.part.name}”"
        cure = "declare it for both parts, or give one of the two another letter"
        raise InvalidFile(_problem(part.source.using[0], message, cure))
    return kept


def _index_words(limits: tuple[Node, Node] | None) -> str:
    return "an index from {} to {}".format(*map(to_unicode, limits)) if limits else "a number"


def _links_to_definitions(part: Part, used: CheckedPart, tools: Tools) -> Iterator[Hypothesis]:
    """What an earlier part says of a name still holds of it once this part defines it."""
    said = families(*(holds for hypothesis in used.hypotheses for holds in hypothesis.holds))
    for name in sorted(said & part.definitions.keys()):
        head = part.definitions[name].head
        with suppress(*_UNUSABLE):
            value = tools.prepared(head)
            if families(value).isdisjoint(part.symbols.random) or name in part.symbols.random:
                statement = tools.fitted(relation(head, "=", value))
                words = to_unicode(relation(head, "=", value.children[0]))
                yield Hypothesis("assumption", words, (Claim(statement, anywhere=True),), (statement,))


def _assumed(assumption: Assumption, tools: Tools) -> Hypothesis:
    try:
        statement = tools.prepared(assumption.statement)
    except ShapeError as error:
        raise InvalidFile(
            _problem(assumption.source, error.message, "mend the assumption, or the shapes under `declare`")
        ) from None
    except (Unreadable, TooLarge):
        return Hypothesis("assumption", assumption.source.value, (), (), sound=False, known=False)
    guarded = isinstance(statement, tree.ForAll)
    claims = (
        *(() if guarded else tools.conditions_of(statement)),
        Claim(statement, anywhere=True),
    )
    return Hypothesis("assumption", to_unicode(assumption.statement), claims, (statement,))


def _problem(text: Text, message: str, help: str) -> Problem:
    return Problem(text.place(), message, help, len(text.value))


def consistent(setting: Setting, part: Part) -> Setting:
    if not setting.sound and not part.symbols.restrictions:
        return setting
    setting = setting.witnessed()
    if setting.inhabited or not setting.rules_out():
        return setting
    clashing = list(setting.sound)
    for hypothesis in setting.sound:
        rest = tuple(other for other in clashing if other is not hypothesis)
        if setting._replace(hypotheses=rest).rules_out():
            clashing = list(rest)
    names = [h.name if h.kind == "assumption" else f"the result of “{h.name}”" for h in clashing]
    sources = [a.source for a in part.assumptions if to_unicode(a.statement) in names] or part.source.using
    message = f"{' and '.join(names) or 'the assumptions'} cannot {'hold together' if names[1:] else 'hold'}"
    source = sources[-1] if sources else Text(" ", ((0, Place(1, 1)),))
    has_pi = tree.Constant("π") in every_node(node for hypothesis in clashing for node in hypothesis.holds)
    cure = PI_AS_A_NAME if has_pi else "anything would follow from that; remove or mend one of them"
    raise InvalidFile(_problem(source, message, cure))


def handed_on(part: Part, chain: Chain, steps: Sequence[CheckedStep]) -> tuple[Hypothesis, ...]:
    tools, setting = chain.setting.tools, chain.setting
    sound = all(step.outcome.verdict in ("given", "proved") for step in steps)
    holds: list[Node] = []
    with suppress(*_UNUSABLE):
        if not chain.broken:
            holds = [chain.result] if chain.result is not None and is_statement(chain.result) else []
        elif part.goal is not None and chain.result is not None:
            goal = tools.prepared(part.goal)
            holds = [goal if is_statement(goal) else relation(chain.before, "=", goal)]
        for checked in (step for step in steps if step.step.at):
            at = tuple((symbol, tools.prepared(value)) for symbol, value in checked.step.at)
            if changes_variables(at) or any(symbol.name in part.symbols.ranges for symbol, _ in at):
                sound &= _stays_true(checked.chain.setting, at)
            else:
                holds += [relation(tools.prepared(symbol), "=", value) for symbol, value in at]
    inherited = [h for h in setting.hypotheses if h.kind == "result" and h.sound]
    defined = (*(node for hypothesis in inherited for node in hypothesis.defined), *setting.defined)
    conditions = (claim for node in defined for claim in tools.conditions_of(node))
    claims = (*dict.fromkeys(conditions), *map(Claim, holds))
    is_identity = (
        sound
        and (chain.of_expressions or chain.claimed)
        and all(hypothesis.is_identity for hypothesis in inherited)
        and not any(step.at for step in part.steps)
    )
    result = Hypothesis(
        "result", part.name, claims, tuple(holds), defined, sound, sound or bool(holds), is_identity
    )
    return (*(h for h in setting.hypotheses if h.kind == "assumption"), result)


def _stays_true(setting: Setting, at: Substitutions) -> bool:
    """Whether what was shown so far still holds with an index chosen, or a variable changed."""
    symbols = setting.tools.symbols
    assumed = families(*(holds for hypothesis in setting.hypotheses for holds in hypothesis.holds))
    for symbol, value in at:
        if limits := symbols.ranges.get(symbol.name):
            within = Obligation(tree.Relation((limits[0], value, limits[1]), ("≤", "≤")))
            if symbol.family in families(*symbols.restrictions) or not setting.attempt(within, 1).proved:
                return False
        elif symbol.family in assumed:
            return False
    return True


def unfinished(part: Part, chain: Chain) -> str:
    if part.goal is None and not part.solve_for:
        return ""
    if chain.broken:
        return "the goal is not reached"
    try:
        if part.goal is not None and not reaches(chain, chain.setting.tools.prepared(part.goal)):
            return "the last line does not have the form of the goal"
    except _UNUSABLE as error:
        return f"the goal cannot be used: {error}"
    return unsolved(chain, part.solve_for) if part.solve_for else ""


def _constants(part: Part, steps: Sequence[CheckedStep]) -> tuple[Node, ...]:
    """What is not random inside E, Var and Cov, since a forgotten declaration changes the meaning."""
    symbols = part.symbols
    if not symbols.random:
        return ()

    def inside() -> Iterator[tree.Symbol]:
        for step in steps:
            for node in walk(step.following.result) if step.following.result else ():
                if isinstance(node, tree.Call) and node.function in ("E", "Var", "Cov"):
                    yield from free_symbols(node)

    others = symbols.random | symbols.counts
    found = {s.family: s for s in inside() if s.family not in others and s.name not in symbols.ranges}
    return tuple(found.values())


def written_preamble(derivation: Derivation) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The definitions, as equations, and the assumptions at the top of the file."""
    return _written(derivation.parts[0], derivation.source.preamble) if derivation.parts else ((), ())


def _written(part: Part, preamble: Preamble) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    definitions = tuple(_equation(d) for d in part.definitions.values() if d.source in preamble.define)
    return definitions, tuple(a.statement for a in part.assumptions if a.source in preamble.assume)


def _equation(definition: Definition) -> Node:
    given = tuple(tree.Pow(p, tree.TWO) if p in definition.squares else p for p in definition.parameters)
    head = tree.Apply(definition.head.name, given) if given else definition.head
    return relation(tree.Pow(head, tree.TWO) if definition.squared else head, "=", definition.body)
