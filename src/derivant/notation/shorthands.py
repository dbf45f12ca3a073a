"""Functions that only abbreviate others. They unfold as definitions do, so neither engine knows them."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from derivant.notation.shapes import shape_of
from derivant.notation.symbols import Symbols
from derivant.notation.tree import ONE, TWO, Add, Call, Div, Mul, Neg, Node, Shorthand
from derivant.notation.walk import free_symbols


class Meaning(NamedTuple):
    takes: Literal["numbers", "random variables", "vectors or matrices"]
    body: Callable[..., Node]


def _root(*factors: Node) -> Node:
    return Call("sqrt", (Mul(factors) if factors[1:] else factors[0],))


def _variance(x: Node) -> Node:
    return Call("Var", (x,))


def _distance(a: Node, b: Node) -> Node:
    return Call("abs", (Add((a, Neg(b))),))


def _inner(a: Node, b: Node) -> Node:
    return Call("tr", (Mul((Call("transpose", (a,)), b)),))


MEANINGS = {
    "max": Meaning("numbers", lambda a, b: Div(Add((a, b, _distance(a, b))), TWO)),
    "min": Meaning("numbers", lambda a, b: Div(Add((a, b, Neg(_distance(a, b)))), TWO)),
    "logit": Meaning("numbers", lambda p: Call("log", (Div(p, Add((ONE, Neg(p)))),))),
    "expit": Meaning("numbers", lambda z: Div(ONE, Add((ONE, Call("exp", (Neg(z),)))))),
    "sech": Meaning("numbers", lambda x: Div(ONE, Call("cosh", (x,)))),
    "csch": Meaning("numbers", lambda x: Div(ONE, Call("sinh", (x,)))),
    "Γ": Meaning("numbers", lambda x: Call("gamma", (x,))),  # It is a shorthand only with primes.
    "SD": Meaning("random variables", lambda x: _root(_variance(x))),
    "Corr": Meaning(
        "random variables", lambda x, y: Div(Call("Cov", (x, y)), _root(_variance(x), _variance(y)))
    ),
    "inner product": Meaning("vectors or matrices", _inner),
    "Frobenius norm": Meaning("vectors or matrices", lambda a: _root(_inner(a, a))),
}


def applies(use: Shorthand, symbols: Symbols) -> bool:
    """Of other things it may mean something else, as `sd(x)` does of data. The arguments are unfolded."""
    takes = MEANINGS[use.name.base].takes
    if any((shape_of(arg, symbols) is None) == (takes == "vectors or matrices") for arg in use.args):
        return False
    return takes != "random variables" or any(s.family in symbols.random for s in free_symbols(use))
