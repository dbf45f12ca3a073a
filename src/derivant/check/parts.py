"""Checking a derivation part by part, and what one part hands to the next."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from derivant.check.chain import Chain
from derivant.check.flaws import Outcome, other_range, unreached_label, unrelated_entries, unrelated_means
from derivant.check.goals import reaches, unsolved
from derivant.check.hypotheses import UNUSABLE, consistent, handed_on, hypotheses_of
from derivant.check.opening import Role, defines, definition_by, is_general, role_of_first
from derivant.check.sample_size import (
    IS_POSITIVE,
    asks_for_a_fraction,
    asks_for_a_negative,
    counts_nothing,
    with_real_n,
)
from derivant.check.setting import Hypothesis, Setting, Tools, Unreadable
from derivant.check.unstated import as_meant
from derivant.check.verdicts import PartReport, StepReport
from derivant.check.wording import step_report
from derivant.document.model import Definition, Definitions, Derivation, Part, Step
from derivant.document.source import Preamble
from derivant.document.unfold import TooLarge
from derivant.notation import tree
from derivant.notation.reading.drafts import N
from derivant.notation.shapes import ShapeError
from derivant.notation.symbols import ONES
from derivant.notation.tree import Node, relation
from derivant.notation.walk import every_node, free_symbols, walk

# Flaws that leave the next line with nothing to be compared with, through no slip of the author.
_UNCHECKED = ("unreadable", "our fault", "base not positive", "binomial out of range", "gamma of a negative")
type Settle = Callable[[Setting, Part], Setting]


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
    tools: Tools


def check(derivation: Derivation) -> tuple[CheckedPart, ...]:
    """Raises InvalidFile where assumptions cannot be used or contradict each other."""
    done: dict[str, CheckedPart] = {}
    for part in derivation.parts:
        done[part.name] = check_part(part, done)
    return tuple(done.values())


def check_part(
    part: Part,
    earlier: dict[str, CheckedPart],
    settle: Settle | None = None,
    check_one: Callable[[Step, Chain, Role, Outcome | None], CheckedStep] | None = None,
) -> CheckedPart:
    """`settle` and `check_one` stand in for `consistent` and `check_step`, to remember their results."""
    last = next((other.tools for other in reversed(earlier.values())), None)
    chain, role, named = opened(part, [earlier[name] for name in part.using], settle, last)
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
    return CheckedPart(part, tuple(steps), report, handed_on(part, chain, steps), named, chain.base.tools)


def opened(
    part: Part, used: Sequence[CheckedPart], settle: Settle | None = None, earlier: Tools | None = None
) -> tuple[Chain, Role, Definitions]:
    """The chain before the first line, that line's role, and the names that first lines have given."""
    named = {name: d for other in used for name, d in other.named.items() if name not in part.definitions}
    trees = [step.math.body for step in part.steps if step.math] + [a.statement for a in part.assumptions]
    definitions = (*named.values(), *part.definitions.values())
    kinds = set(map(type, every_node([*trees, *(d.body for d in definitions if not d.is_mean)])))
    trees += [definition.body for definition in definitions]
    tools = Tools(part.symbols, {**named, **part.definitions}, kinds, earlier)
    hypotheses = hypotheses_of(part, tools, used)
    said = [*hypothesis.holds for hypothesis in hypotheses if hypothesis.kind == "result"]
    is_free = tree.Sum not in kinds and counts_nothing((*trees, *said), part.symbols)
    role: Role = "given"
    with suppress(*UNUSABLE):
        role = role_of_first(part.steps, with_real_n(tools) if is_free else tools, hypotheses)
    first = part.steps[0].math.body if role == "naming" and part.steps[0].math else None
    definition = definition_by(first) if isinstance(first, tree.Relation) and defines(first) else None
    if definition and is_general(definition, tools):
        named[definition.head.family] = definition
        tools = tools.changed(more=named)
        role = role if part.steps[1:] else "claim"  # `z = 10/4 = 2.5` alone has a link to check
    if is_free and (N.family in named or (role == "given" and asks_for_a_negative(part.steps, tools))):
        tools = with_real_n(tools)
    elif is_free and asks_for_a_fraction(part.steps, hypotheses, tools):
        tools, hypotheses = with_real_n(tools), tuple(dict.fromkeys((*hypotheses, IS_POSITIVE)))
    base = (settle or consistent)(Setting(tools, hypotheses), part)
    return Chain(base, base, frozenset(free_symbols(node)[0].family for node in part.solve_for)), role, named


def check_step(step: Step, chain: Chain, role: Role, previous: Outcome | None) -> CheckedStep:
    try:
        outcome, following = Outcome("blank"), None
        if step.math is not None:
            chain, outcome, following = as_meant(chain, step.math, step.at, role)
    except ShapeError as error:
        outcome, following = _misfit(error), None
    except (Unreadable, TooLarge) as error:
        outcome, following = Outcome("unproved", flaw="unreadable", detail=str(error)), None
    except Exception as error:
        outcome, following = Outcome("unproved", flaw="our fault", detail=repr(error)[:200]), None
    if outcome.verdict == "wrong" and outcome.decision and outcome.decision.open and not outcome.flaw:
        setting, refuted = chain.setting, outcome.decision.open
        doubt = unrelated_means(setting, refuted, step.at) or unrelated_entries(setting, refuted)
        doubt = doubt or unreached_label(setting, refuted, chain.put + step.at)
        outcome = doubt or other_range(setting, refuted) or outcome
    if outcome.verdict == "wrong" and step.math and step.math.proviso:
        outcome = Outcome("unproved", outcome.conditions, flaw="proviso", detail=step.math.proviso)
    if outcome.verdict == "given" and previous is not None and previous.flaw in _UNCHECKED:
        outcome = outcome._replace(verdict="unproved", flaw="after unreadable")
    report = step_report(step, outcome, None if chain.broken else chain.before)
    return CheckedStep(step, chain, following or chain._replace(broken=True), role, outcome, report)


def _misfit(error: ShapeError) -> Outcome:
    if tree.Symbol(tree.Name(ONES)) in walk(error.node):  # Its length was our guess.
        detail = f"{error.message}; if 𝟏 has another length than n, write it below"
        return Outcome("unproved", flaw="unreadable", detail=detail)
    return Outcome("wrong", flaw="shapes", detail=error.message, culprit=error.node)


def unfinished(part: Part, chain: Chain) -> str:
    if not part.steps:
        return "this part has no steps"
    if part.goal is None and not part.solve_for:
        return ""
    if chain.broken:
        return "the goal is not reached"
    try:
        if part.goal is not None and not reaches(chain, chain.setting.tools.prepared(part.goal)):
            return "the last line does not have the form of the goal"
    except UNUSABLE as error:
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
    return definitions, tuple(a.shown for a in part.assumptions if a.source in preamble.assume)


def _equation(definition: Definition) -> Node:
    given = tuple(tree.Pow(p, tree.TWO) if p in definition.squares else p for p in definition.parameters)
    head = tree.Apply(definition.head.name, given) if given else definition.head
    return relation(tree.Pow(head, tree.TWO) if definition.squared else head, "=", definition.body)
