"""Whether a part's first line is given, is a claim to check, or gives a name to something."""

from collections.abc import Iterator, Sequence
from typing import Literal

from derivant.check.setting import Hypothesis, Tools
from derivant.check.statements import COMPARISONS, families, unguarded
from derivant.document.model import Definition, Step
from derivant.notation import tree
from derivant.notation.shapes import shape_of
from derivant.notation.substitute import substitute
from derivant.notation.tree import Family, Node, Relation
from derivant.notation.walk import sign_choices, walk

type Role = Literal["given", "claim", "naming"]


def role_of_first(steps: Sequence[Step], tools: Tools, hypotheses: Sequence[Hypothesis]) -> Role:
    line = steps[0].math if steps else None
    first = unguarded(line.body) if line and line.opener is None else None
    if line is None or not isinstance(first, Relation):
        return "given"
    is_new = _is_new(first, tools, hypotheses)
    if is_new and first is not line.body:
        return "given"
    if len(steps) == 1:
        return "naming" if is_new and len(first.args) > 2 and defines(first) else "claim"
    left, right = first.args[0], first.args[-1]
    later = [step.math for step in steps[1:] if step.math is not None]
    continued = bool(later) and all(line.opener in COMPARISONS for line in later)
    repeated = bool(later) and _is_repeated(left, steps[1:])
    if is_new:
        continued |= repeated and isinstance(left, tree.Apply)
        is_matrix = tools.has_matrices and shape_of(tools.prepared(first.args[1]), tools.symbols) is not None
        has_shape = tools.has_matrices and shape_of(left, tools.symbols) is not None
        return "naming" if continued or (is_matrix and not has_shape) else "given"
    if continued:
        return "given" if left == tree.ZERO else "claim"
    if not repeated or not _has_a_value_of_its_own(left, tools) or _is_plain_number(right):
        return "given"
    return "given" if _awaits_values(first, steps, tools, hypotheses) else "claim"


def _awaits_values(
    line: Relation, steps: Sequence[Step], tools: Tools, hypotheses: Sequence[Hypothesis]
) -> bool:
    """F(m) = p, and Var(X) = (b − a)²/12 of an unknown X, are formulas for `at` to put numbers in."""
    left, right = line.args[0], line.args[-1]
    own, told = families(tools.unfold(left)), families(*(*hypothesis.holds for hypothesis in hypotheses))
    valued = families(right) & {symbol.family for step in steps for symbol, _ in step.at}
    is_open = isinstance(right, tree.Symbol) or (own & tools.symbols.random and own.isdisjoint(told))
    return bool(is_open and valued - own - told - tools.definitions.keys())


def _is_repeated(left: Node, steps: Sequence[Step]) -> bool:
    """Whether each line continues the one before or has this left side, with the values so far put in."""
    spellings = [left]
    values: dict[tree.Symbol, Node] = {}
    for step, spelling in zip(steps, with_values_so_far(left, steps), strict=True):
        spellings.append(spelling)
        values = _plain_values(step) or values
        line = step.math
        if line is None or line.opener in COMPARISONS:
            continue
        if not isinstance(line.body, Relation):
            return False
        if line.body.args[0] not in spellings and substitute(line.body.args[0], values) not in spellings:
            return False
    return True


def with_values_so_far(node: Node, steps: Sequence[Step]) -> Iterator[Node]:
    """The node as it reads at each step, once every `at` up to there is put in."""
    for step in steps:
        node = substitute(node, _plain_values(step))
        yield node


def _plain_values(step: Step) -> dict[tree.Symbol, Node]:
    """Empty if the `at` has an entry of data, which cannot be substituted."""
    return {} if any(symbol.indices for symbol, _ in step.at) else dict(step.at)


def definition_by(line: Relation) -> Definition | None:
    """What the line would define, if its left side is a name."""
    head, body = line.args[:2]
    squared = isinstance(head, tree.Pow) and head.exponent == tree.TWO
    head = head.children[0] if squared else head
    letters = tuple(child for child in head.children if isinstance(child, tree.Symbol) and not child.indices)
    if len(set(letters)) < len(head.children):
        return None
    if type(head) is tree.Apply and not head.primes:
        return Definition(tree.Symbol(head.name), body, letters, squared)
    return Definition(head, body, (), squared) if isinstance(head, tree.Symbol) else None


def is_general(definition: Definition, tools: Tools) -> bool:
    """Whether it says what a function is everywhere. `f(x_0) = 6` is about one point."""
    used = {family.name for family in families(tools.unfold(definition.body))}
    return all(p.name in used or p.name == tree.Name(p.name.base) for p in definition.parameters)


def defines(line: Relation) -> bool:
    return line.operators[0] == "=" and len(sign_choices(line)) == 1


def _is_new(line: Relation, tools: Tools, hypotheses: Sequence[Hypothesis]) -> bool:
    definition = definition_by(line)
    if definition is None:
        return False
    head, symbols = definition.head, tools.symbols
    if head.family in tools.definitions or head.family in symbols.counts or head.name in symbols.ranges:
        return False
    if any(not isinstance(index, tree.Symbol) or index.name not in symbols.ranges for index in head.indices):
        return False
    if head.indices and isinstance(tools.unfold(head), tree.Element):
        return False
    elsewhere = [d.body for d in tools.definitions.values() if not d.is_mean]
    elsewhere += map(tools.unfold, line.args[1:])
    elsewhere += (*hypothesis.holds for hypothesis in hypotheses)
    applied = {Family(n.name) for root in elsewhere for n in walk(root) if isinstance(n, tree.Apply)}
    return head.family not in families(*elsewhere) | applied


def _has_a_value_of_its_own(node: Node, tools: Tools) -> bool:
    if isinstance(node, tree.Call):
        return node.function in ("E", "Var", "Cov")
    if isinstance(node, tree.Apply) and node.primes:
        return True
    named = tools.unfold(node)
    if isinstance(named, tree.Named) and isinstance(node, tree.Symbol):
        return not tools.definitions[node.family].is_mean
    return isinstance(named, (tree.Named, tree.Derivative, tree.At)) or (
        type(node) is tree.Symbol and type(named) is tree.Element
    )


def _is_plain_number(node: Node) -> bool:
    return all(isinstance(piece, (tree.Number, tree.Neg, tree.Div, tree.Matrix)) for piece in walk(node))
