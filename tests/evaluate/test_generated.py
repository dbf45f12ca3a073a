"""Trees that nobody would write must still end in an answer, and never refute an identity."""

import random
from fractions import Fraction

import pytest

from derivant.evaluate.functions import FUNCTIONS
from derivant.evaluate.search import Query, search
from derivant.notation import tree
from derivant.notation.symbols import Symbols
from derivant.notation.tree import (
    ONE,
    Add,
    Call,
    Derivative,
    Family,
    Mul,
    Name,
    Neg,
    Symbol,
    number,
    relation,
)

a, b, i, n, R, A, v = (Symbol(Name(letter)) for letter in "abinRAv")
PLAIN = Symbols({i.name: (ONE, n)}, counts=frozenset({Family(n.name)}))
RICH = Symbols(
    PLAIN.ranges,
    counts=PLAIN.counts,
    random=frozenset({Family(R.name)}),
    shapes={A.family: (n, n), v.family: (n, ONE)},
)
ONE_ARGUMENT = sorted(FUNCTIONS.keys() - {"root", "binom", "equal"})


def expression(chance, depth, symbols):
    def part():
        return expression(chance, depth - 1, symbols)

    if depth == 0 or chance.random() < 0.15:
        numbers = [number(chance.choice((0, 1, 2, -3, 50, Fraction(1, 2)))), tree.Constant("π")]
        return chance.choice(
            [a, a, b, n, Symbol(Name("x"), (i,)), *numbers, *[R, R, A, v] * (symbols is RICH)]
        )
    makers = [
        lambda: Add((part(), Neg(part()))),
        lambda: Add((part(), part())),
        lambda: Mul((part(), part())),
        lambda: tree.Div(part(), part()),
        lambda: tree.Pow(part(), chance.choice((part(), number(2), number(-1)))),
        lambda: Call(chance.choice(ONE_ARGUMENT), (part(),)),
        lambda: Call(chance.choice(("root", "binom", "log")), (part(), part())),
        lambda: chance.choice((tree.Sum, tree.Product))(i, ONE, n, part()),
        lambda: Derivative(part(), chance.choice((a, tree.Pow(b, number(2))))),
        lambda: tree.At(part(), (a,), (part(),)),
        lambda: tree.Apply(Name("f"), (part(),), chance.randint(0, 1)),
    ]
    operators = [lambda: Call(chance.choice(("E", "Var", "transpose", "det", "tr", "norm")), (part(),))]
    return chance.choice(makers + operators * 3 * (symbols is RICH))()


@pytest.mark.parametrize("seed", range(15))
def test_the_product_rule_is_never_refuted(seed):
    chance = random.Random(seed)
    f, g = (expression(chance, 2, PLAIN) for _ in range(2))
    rule = relation(
        Derivative(Mul((f, g)), a), "=", Add((Mul((Derivative(f, a), g)), Mul((f, Derivative(g, a)))))
    )
    assert search(Query(PLAIN, false=rule)).point is None


@pytest.mark.parametrize("seed", range(40))
def test_a_point_is_what_was_asked_for(seed):
    chance = random.Random(seed)
    symbols = chance.choice((PLAIN, PLAIN, RICH))
    true, goal = (
        relation(expression(chance, 3, symbols), chance.choice("===<≤≠"), expression(chance, 1, symbols))
        for _ in range(2)
    )
    is_about_domain = seed % 4 == 0
    query = Query(symbols, true=(true,), **{"undefined" if is_about_domain else "false": goal})
    if point := search(query).point:
        assert point.holds(true)
        assert (point.is_defined if is_about_domain else point.holds)(goal) is False
        assert point.show(goal).endswith("undefined" if is_about_domain else "is false")
        assert all(name for name, _ in point.values)
