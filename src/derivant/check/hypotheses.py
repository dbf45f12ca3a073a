"""What a part may take as true, and what it hands on to the parts that use it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from derivant.algebra.claims import Claim
from derivant.check.chain import Chain
from derivant.check.general import for_all
from derivant.check.setting import Hypothesis, Obligation, Setting, Tools, Unreadable
from derivant.check.statements import families, is_random, is_statement
from derivant.check.values import Substitutions, changes_variables
from derivant.check.wording import PI_AS_A_NAME
from derivant.document.interpret.kinds import is_restriction
from derivant.document.model import Assumption, Part
from derivant.document.source import InvalidFile, Place, Problem, Text
from derivant.document.unfold import TooLarge
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.shapes import ShapeError
from derivant.notation.tree import Node, relation
from derivant.notation.walk import every_node, moments
lazy from derivant.check.parts import CheckedPart, CheckedStep

UNUSABLE = (Unreadable, TooLarge, ShapeError)


def hypotheses_of(part: Part, tools: Tools, used: Sequence[CheckedPart]) -> tuple[Hypothesis, ...]:
    roots = [relation(node.base, "≥", tree.ZERO) for node in part.solve_for if isinstance(node, tree.Pow)]
    assumptions = (*part.assumptions, *(Assumption(root, Text(to_unicode(root))) for root in roots))
    found = [_assumed(a, tools) for a in assumptions]
    found = [for_all(h, a, part, tools) for h, a in zip(found, assumptions, strict=True)]
    for other in used:
        found += (_with_functions(hypothesis, part, tools) for hypothesis in _inherited(other, part))
        found += _links_to_definitions(part, other, tools)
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
    said = [*hypothesis.holds for hypothesis in kept]
    free = {name for h in kept if h.kind == "result" for name, _ in families(*h.holds)}
    worked = [step.following.result for step in used.steps if step.following.result]
    averaged = families(*said) if any(map(moments, worked)) else families(*(*moments(s) for s in said))
    # What holds for every real k holds for an index k.
    limited = families(*(*h.holds for h in kept if h.defined or not h.is_identity))
    for name, rank in sorted(families(*said)):
        if (name, rank) in averaged & new.random - old.random:
            was, now = "constant", "random"
        elif (name, rank) in new.shapes.keys() - old.shapes.keys():
            was, now = "a number", "a vector or matrix"
        elif not rank and (name, rank) in limited and name in new.ranges.keys() - old.ranges.keys():
            was, now = "a number", "an index"
        elif not rank and name in old.ranges and old.ranges[name] != new.ranges.get(name) and name in free:
            was, now = (_index_words(symbols.ranges.get(name)) for symbols in (old, new))
        else:
            continue
        message = f"`{to_unicode(tree.Symbol(name))}` is {now} here, but was {was} in “{used.part.name}”"
        cure = "declare it for both parts, or give one of the two another letter"
        raise InvalidFile(_problem(part.source.using[0], message, cure))
    return kept


def _with_functions(hypothesis: Hypothesis, part: Part, tools: Tools) -> Hypothesis:
    """What an earlier part assumes of f is assumed of the f that this part defines."""
    applied = {tree.Family(n.name) for n in every_node(hypothesis.holds) if isinstance(n, tree.Apply)}
    if hypothesis.is_identity or applied.isdisjoint(tools.definitions):
        return hypothesis
    if hypothesis.kind == "assumption":
        return _assumed(Assumption(hypothesis.holds[0], part.source.using[0]), tools)
    # The steps to that result took f to be a number, which the definition need not be.
    return Hypothesis("result", hypothesis.name, (), (), sound=False, known=False)


def _index_words(limits: tuple[Node, Node] | None) -> str:
    return "an index from {} to {}".format(*map(to_unicode, limits)) if limits else "a number"


def _links_to_definitions(part: Part, used: CheckedPart, tools: Tools) -> Iterator[Hypothesis]:
    """What an earlier part says of a name still holds of it once this part defines it."""
    said = families(*(*hypothesis.holds for hypothesis in used.hypotheses))
    for name in sorted(said & part.definitions.keys()):
        head = part.definitions[name].head
        with suppress(*UNUSABLE):
            value = tools.prepared(head)
            if not is_random(value, part.symbols.random) or name in part.symbols.random:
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
    except Unreadable, TooLarge:
        return Hypothesis("assumption", assumption.source.value, (), (), sound=False, known=False)
    # A `for` that no index meets asks nothing, not even that the statement be defined.
    conditions = () if isinstance(statement, tree.ForAll) else tools.conditions_of(statement)
    claims = (*conditions, Claim(statement, anywhere=True))
    return Hypothesis("assumption", to_unicode(assumption.shown), claims, (statement,))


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
    sources = [a.source for a in part.assumptions if to_unicode(a.shown) in names] or part.source.using
    message = f"{' and '.join(names) or 'the assumptions'} cannot {'hold together' if names[1:] else 'hold'}"
    source = sources[-1] if sources else Text(" ", ((0, Place(1, 1)),))
    has_pi = tree.Constant("π") in every_node(*hypothesis.holds for hypothesis in clashing)
    cure = PI_AS_A_NAME if has_pi else "anything would follow from that; remove or mend one of them"
    raise InvalidFile(_problem(source, message, cure))


def handed_on(part: Part, chain: Chain, steps: Sequence[CheckedStep]) -> tuple[Hypothesis, ...]:
    tools, setting = chain.setting.tools, chain.setting
    sound = all(step.outcome.verdict in ("given", "proved") for step in steps)
    holds: list[Node] = []
    with suppress(*UNUSABLE):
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
    defined = (*(*hypothesis.defined for hypothesis in inherited), *setting.defined)
    conditions = (*tools.conditions_of(node) for node in defined)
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
    assumed = setting.told
    for symbol, value in at:
        if limits := symbols.ranges.get(symbol.name):
            within = Obligation(tree.Relation((limits[0], value, limits[1]), ("≤", "≤")))
            if symbol.family in families(*symbols.restrictions) or not setting.attempt(within, 1).proved:
                return False
        elif symbol.family in assumed:
            return False
    return True
