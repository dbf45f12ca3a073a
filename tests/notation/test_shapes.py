import pytest

from derivant.notation.shapes import ShapeError, fit_shapes, shape_of
from derivant.notation.symbols import Symbols
from derivant.notation.tree import (
    ONE,
    ZERO,
    Add,
    Call,
    Derivative,
    Div,
    Identity,
    Mul,
    Name,
    Neg,
    Pow,
    Symbol,
    relation,
)
from derivant.notation.walk import walk

X, y, b, c, n, p = (Symbol(Name(letter)) for letter in "Xybcnp")
SYMBOLS = Symbols(shapes={X.family: (n, p), y.family: (n, ONE), b.family: (p, ONE)})


def transposed(matrix):
    return Call("transpose", (matrix,))


@pytest.mark.parametrize(
    ("tree", "shape"),
    [
        (Mul((transposed(y), X, b)), None),
        (Mul((X, transposed(y), y)), (n, p)),
        (Mul((transposed(y), y, X)), (n, p)),
        (Add((y, Mul((X, ZERO)))), (n, ONE)),
        (Call("Cov", (y, b)), (n, p)),
        (Derivative(Mul((X, b)), b), (p, n)),
        (Derivative(Call("norm", (y,)), X), (n, p)),
        (Add((ONE, Call("exp", (y,)))), None),
    ],
)
def test_shapes(tree, shape):
    assert shape_of(tree, SYMBOLS) == shape


@pytest.mark.parametrize(
    ("tree", "sizes"),
    [
        (Mul((Identity(), X, Identity())), [n, p]),
        (Add((Mul((transposed(X), X)), Mul((c, Identity())))), [p]),
        (relation(Pow(Div(Identity(), c), Neg(ONE)), "=", Call("Var", (y,))), [n]),
        (Call("tr", (Identity(),)), [None]),
    ],
)
def test_identities_are_sized(tree, sizes):
    assert [node.size for node in walk(fit_shapes(tree, SYMBOLS)) if isinstance(node, Identity)] == sizes


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (Pow(X, Neg(ONE)), "X is n×p, so it has no inverse"),
        (Mul((X, y)), "X is n×p and y is n×1, so they cannot be multiplied"),
        (Mul((X, transposed(y))), "cannot be multiplied"),
        (Add((y, c)), "y is n×1 and c is a scalar, so they cannot be added"),
        (Add((X, Identity())), "cannot be added"),
        (relation(y, "=", b), "cannot be compared"),
        (Div(y, b), "no dividing"),
    ],
)
def test_misfits(tree, message):
    with pytest.raises(ShapeError, match=message) as error:
        fit_shapes(tree, SYMBOLS)
    assert error.value.node is tree


def test_bars_around_a_square_matrix_are_its_determinant():
    square = Mul((transposed(X), X))
    assert fit_shapes(Call("abs", (square,)), SYMBOLS) == Call("det", (square,))
