"""Undoing the operations around an unknown, so that exp(−λm) = 1/2 becomes m = log(2)/λ."""

from collections.abc import Callable
from functools import reduce
from operator import mul

from derivant.evaluate import functions
from derivant.evaluate.functions import divide
from derivant.evaluate.interpreter import Evaluation
from derivant.evaluate.limits import Bound, NoValue, Unknown, Value
from derivant.evaluate.reals import NUMBERS, sign, simplest
from derivant.evaluate.roots import real_roots
from derivant.evaluate.world import Cell
from derivant.notation.substitute import substitute
from derivant.notation.tree import Add, Call, Div, Mul, Named, Neg, Node, Pow, Sum, number

_INVERSES: dict[str, Callable[[Value], list[Value]]] = {
    "exp": lambda y: [functions.log(y)],
    "log": lambda y: [functions.exp(y)],
    "sqrt": lambda y: [y * y],
    "abs": lambda y: [y, -y],
    "tanh": lambda y: [functions.FUNCTIONS["artanh"](y)],
    "artanh": lambda y: [functions.FUNCTIONS["tanh"](y)],
    "arctan": lambda y: [functions.FUNCTIONS["tan"](y)],
}


class Isolation:
    def __init__(self, evaluation: Evaluation, unknown: Cell, bound: Bound) -> None:
        self._evaluation = evaluation
        self._unknown = unknown
        self._bound = bound

    def targets(self, node: Node, target: Value) -> list[tuple[Node, Value]]:
        """Smaller pieces of `node`, each with a value that may give it the value `target`."""
        moving = [k for k, child in enumerate(node.children) if self._moves(child)]
        try:
            if isinstance(node, Sum) and isinstance(node.body, Call) and len(self._unknown.indices) == 1:
                # Σ log xᵢ = 12 is met by one entry, once the other terms are taken from it.
                term = substitute(node.body, {node.index: number(self._unknown.indices[0])})
                others = self._evaluation.value(Add((node, Neg(term))), self._bound)
                return self.targets(term, target - others) if type(others) in NUMBERS else [(node, target)]
            if isinstance(node, (Mul, Div)) and len(moving) > 1 and not sign(target):
                factors = [k for k in moving if isinstance(node, Mul) or k == 0]
                return [*self.targets(node.children[k], 0) for k in factors]
            if len(moving) != 1:
                return [(node, target)]
            inner = self._undone(node, moving[0], target)
        except Unknown:
            return [(node, target)]
        except NoValue:
            return []
        return [*self.targets(node.children[moving[0]], simplest(value)) for value in inner]

    def _moves(self, node: Node) -> bool:
        return any(member.name == self._unknown.name for member in self._evaluation.facts.free(node))

    def _undone(self, node: Node, place: int, target: Value) -> list[Value]:
        if not isinstance(node, (Named, Neg, Add, Mul, Div, Pow, Call)):
            raise Unknown
        others = [self._evaluation.value(c, self._bound) for k, c in enumerate(node.children) if k != place]
        if any(type(other) not in NUMBERS for other in others):
            raise Unknown
        match node, place, others:
            case Named(), _, _:
                return [target]
            case Neg(), _, _:
                return [-target]
            case Add(), _, _:
                return [target - sum(others)]
            case Mul(), _, _:
                return [divide(target, reduce(mul, others, 1))]
            case Div(), _, [other]:
                return [divide(other, target) if place else target * other]
            case Pow(), 0, [int(exponent)]:
                return real_roots(target if exponent > 0 else divide(1, target), abs(exponent))
            case (Pow(), 0, [exponent]):
                return [functions.power(target, divide(1, exponent))]
            case Pow(), 1, [base]:
                return [functions.log(target, base)]
            case Call("log"), 0, [base]:
                return [functions.power(base, target)]
            case Call("root"), 0, [int(degree)]:
                return [functions.whole_power(target, degree)]
            case Call(function), 0, [] if function in _INVERSES:
                return _INVERSES[function](target)
        raise Unknown
