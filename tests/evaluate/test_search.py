from fractions import Fraction

import pytest

from derivant.evaluate.search import search
from derivant.notation.tree import Name, Symbol

RANDOM = {"random": ["X", "Y"]}
MOMENTS = [r"E[X_i] = \mu", r"Var(X_i) = \sigma^2"]
REGRESSION = {"matrix": {"X": ["n", "p"]}, "vector": {"y": "n", "b": "p"}}
SQUARE = {"matrix": {"A": ["n", "n"], "B": ["n", "n"]}, "vector": {"v": "n"}}
NOISE = {"matrix": {"X": ["n", "p"]}, "vector": {"u": "n"}, "random": ["u"], "constant": ["X"]}
WHITE = ["E[u] = 0", r"Var(u) = \sigma^2 I"]


def case(*true, **rest):
    return pytest.param(true, rest, id=" ; ".join((*true, rest.get("false", ""), rest.get("undefined", ""))))


REFUTABLE = [
    case(false=r"\sum (x_i - \bar{x})^3 = 0"),
    case(false=r"(n-1)(n-2)(n-3)(n-4) \sum x_i = 0"),
    case(false=r"e^{10x} = e^{10x} + 10^{-7}"),
    case(false=r"x + e^{-800} = x", assume="x > 0"),
    case(false=r"\log(t - 50) = \log(t - 49)"),
    case(false=r"\sqrt{(t - 50)(50.5 - t)} = 0"),
    case(false=r"\arcsin(1000 t - 7000) = 0"),
    case(false=r"|x - 300| = 300 - x"),
    case(false=r"\sum (x_i - c)^2 > \sum (x_i - \bar{x})^2"),
    case(false=r"(x - 17.5)^2 > 0"),
    case(false=r"\sum x_i^2 = n \bar{x}^2", assume="n > 20"),
    case(false=r"\sum x_i^2 = n \bar{x}^2", assume=["n > 2m + 10", "m > 3"]),
    case(false=r"\sum x_i y_i e_i = 0", assume=[r"\sum e_i = 0", r"\sum x_i e_i = 0"]),
    case(false=r"\sum x_i = n", assume="x_i^2 = x_i"),
    case(false=r"\sum w_i^2 = 1/n", assume=["w_i > 0", r"\sum w_i = 1"]),
    case(false=r"\frac{d}{dx} f(g(x)) = f'(g(x))"),
    case(false=r"\frac{d}{da} \log \Gamma(a) = 1/a"),
    case(false=r"\sin(2x) = 2 \sin(x)"),
    case("s \\le 40.001", false="s \\le 40"),
    case("x^2 = 2", false=r"x = \sqrt{2}"),
    case("x^3 - 7x + 6 = 0", false="x = 1 or x = 2"),
    case("x^4 - 5x^2 + 6 = 0", false="x^2 = 2"),
    case("x^2 - x - 1 = 0", false=r"x = \frac{1 + \sqrt{5}}{2}"),
    case(r"\log(x^2) = \log(4)", undefined=r"2 \log(x) = 2 \log(2)"),
    case(r"1 - \exp(-\lambda m) = 1/2", false=r"\exp(-\lambda m) = -1/2", assume=r"\lambda > 0"),
    case(r"\log(x) + \log(x - 3) = \log(28)", false="2x - 3 = 28"),
    case(r"\sqrt{x + 7} = x - 5", false="x = 2"),
    case(r"\cos(x) = x", false=r"\cos(x) + x = 0"),
    case("x^3 - 3x + 1 = 0", false="x > 0"),
    case("x^3 = 2x", false="x = 0"),
    case(r"\sin(x) = 0", false="x = 0"),
    case(r"1.05^t = 2", false=r"t = \log(2/1.05)"),
    case(false=r"\sum_{i=1}^n 1/i < 3"),
    case(r"2^x = 7", false=r"x = 7/2"),
    case(r"\sin(x) = 1/2", false=r"x = \pi/6"),
    case(r"|2x - 37| = 5", false="x = 21"),
    case(r"\frac{1}{x - 45} > 2", false="x > 45.25"),
    case("x^2 = 37x", undefined=r"\frac{x^2}{x} = 37"),
    case("(x - 13) y = 0", undefined=r"\frac{(x - 13) y}{x - 13} = 0"),
    case(r"b \sum (x_i - \bar{x})^2 = 0", false="b = 0", assume="n > 2"),
    case("3a + 7b - c = 11", "a - 5b + 2c = 13", "2a + b + 9c = 17", false="a = 4"),
    case("x^2 + y^2 = 25", "x - y = 1", false="x = 4"),
    case("x y = 12", "x + y = 7", false="x = 4"),
    case(r"\sum (y_i - a - b x_i) = 0", r"\sum x_i (y_i - a - b x_i) = 0", false="y_1 = a + b x_1"),
    case(false="E[X Y] = E[X] E[Y]", declare=RANDOM),
    case(false="Cov(X, Y)^2 = Var(X) Var(Y)", declare=RANDOM),
    case(false="E[X^3] = 0", declare=RANDOM, assume=["E[X] = 0", "Var(X) = 1"]),
    case(false="E[X^4] = 4", declare=RANDOM, assume=["E[X] = 0", "Var(X) = 2"]),
    case(false="Var(X + Y) = 13", declare=RANDOM, assume=["Var(X) = 4", "Var(Y) = 9", "Cov(X, Y) = 2"]),
    case(false="E[X^2 Y] = E[X^2] E[Y]", declare={"uncorrelated": ["X", "Y"]}),
    case(false="E[X Y Z] = E[X] E[Y] E[Z]", declare={"uncorrelated": ["X", "Y", "Z"]}),
    case(
        false=r"E[X_1^2 X_2^2] = (\mu^2 + \sigma^2)^2",
        declare={"uncorrelated": ["X_i"]},
        assume=[*MOMENTS, "n > 1"],
    ),
    case(false=r"Var(\bar{X}) = \sigma^2/n", declare={"random": ["X_i"]}, assume=MOMENTS),
    case(
        false=r"Var(\bar{X}) = \sigma^2/n + c",
        declare={"random": ["X_i"]},
        assume=[*MOMENTS, r"Cov(X_i, X_j) = c \text{ for } i \neq j"],
    ),
    case(
        false=r"E[\sum (Y_i - \bar{Y})^2] = (n - 1) \sigma^2",
        declare={"independent": ["Y_i"]},
        assume=["E[Y_i] = a + b x_i", r"Var(Y_i) = \sigma^2"],
    ),
    case(false="Var(X) = p", declare=RANDOM, assume=["X^2 = X", "E[X] = p"]),
    case(false="Cov(X_1, Y) = 0", declare={"independent": ["X_i"], "random": ["Y"]}),
    case(false="(A B)^T = A^T B^T", declare=SQUARE),
    case("A v = B v", false="A = B", declare=SQUARE),
    case("A B = 0", false="B A = 0", declare=SQUARE),
    case(false="A = I", declare=SQUARE, assume=["A A = A", "A^T = A"]),
    case(false="A^T = A", declare=SQUARE, assume="A^T A = I"),
    case("X^T X b = X^T y", false="X b = y", declare=REGRESSION),
    case(false="X (X^T X)^{-1} X^T = I", declare=REGRESSION),
    case(false=r"Var((X^T X)^{-1} X^T u) = \sigma^2 X^T X", declare=NOISE, assume=WHITE),
]

IRREFUTABLE = [
    case(false=r"\sin(x)^2 + \cos(x)^2 = 1"),
    case(false=r"\log(e^{10x} + 1) = 10x + \log(1 + e^{-10x})"),
    case(false=r"\sqrt{a b} = \sqrt{a} \sqrt{b}"),
    case(false=r"\sqrt[3]{x^3} = x"),
    case(false=r"\Gamma(a + 1) = a \Gamma(a)"),
    case(false=r"\binom{a}{2} = a(a - 1)/2"),
    case(false=r"\frac{d}{dx} |x| = x/|x|"),
    case(false=r"\frac{d}{dx} \arcsin(x) = 1/\sqrt{1 - x^2}"),
    case(false=r"\frac{d^2}{dx^2} x^x = x^x ((\log(x) + 1)^2 + 1/x)"),
    case(false=r"\frac{d}{dx} f(g(x)) = f'(g(x)) g'(x)"),
    case(false=r"\frac{\partial}{\partial \sigma^2} \sigma = \frac{1}{2 |\sigma|}"),
    case(false=r"\frac{\partial}{\partial x_j} \sum_{i=1}^n x_i^2 = 2 x_j"),
    case(false=r"|x_{n+1}| + |x_0| = x_{n+1} + x_0", assume="x_i > 0"),
    case(false=r"|x_{n+1}| = x_{n+1}", assume=["c_i > 0", "x_i > c_i"]),
    case(false=r"\frac{\partial x_k}{\partial x_j} + 0 \sum x_i = 0", assume=r"j \neq k"),
    case("x^2 = 2", false=r"x = \pm \sqrt{2}"),
    case(r"e^{-\lambda m} = 1/2", false=r"m = \log(2)/\lambda"),
    case(r"\cos(x) = a x", false=r"\cos(x) - a x = 0"),
    case("X^2 = X", false="X = 0 or X = 1", declare=RANDOM),
    case(false="E[X^2 Y] = E[X^2] E[Y]", declare={"independent": ["X", "Y"]}),
    case(false=r"Var(\bar{X}) = \sigma^2/n", declare={"uncorrelated": ["X_i"]}, assume=MOMENTS),
    case(false=r"Var(X^T u) = \sigma^2 X^T X", declare=NOISE, assume=WHITE),
    case(false=r"\nabla_b \|y - X b\|^2 = 2 X^T (X b - y)", declare=REGRESSION),
    case(false=r"\nabla_b (\nabla_b \|y - X b\|^2) = 2 X^T X", declare=REGRESSION),
    case(false=r"\nabla_b (X b) = X^T", declare=REGRESSION),
    case(false=r"\nabla_A \det(A) = \det(A) (A^{-1})^T", declare=SQUARE),
    case(false=r"A v^T v = v^T v A", declare=SQUARE),
    case(false=r"v^T A v \ge 0", declare={**SQUARE, "positive_definite": ["A"]}),
    case(false="A = A^T", declare={**SQUARE, "symmetric": ["A"]}),
]


@pytest.mark.parametrize(("true", "rest"), REFUTABLE)
def test_finds_a_counterexample(ask, true, rest):
    query = ask(*true, **rest)
    point = search(query).point
    assert point is not None
    assert all(point.holds(statement) for statement in (*query.assumed, *query.true))
    assert point.holds(query.false) is False if query.false else point.is_defined(query.undefined) is False
    assert point.values == search(query).point.values


@pytest.mark.parametrize(("true", "rest"), IRREFUTABLE)
def test_tries_points_and_refutes_nothing_true(ask, true, rest):
    point, tried = search(ask(*true, **rest))
    assert point is None
    assert tried >= 2


@pytest.mark.parametrize(
    ("true", "rest"),
    [
        case(assume=["0 < p < 0.001", "q > 1/p"]),
        case(assume=[r"\sum (x_i - \bar{x})^3 > 0"]),
        case(assume=[r"\sum x_i = 0", r"\sum x_i^2 = n", r"\sum x_i y_i = 1", r"\sum y_i = 0"]),
        case(assume=[r"\sum w_i = 1", r"\sum w_i x_i = 0", "w_i > 0", r"\sum x_i^2 > 0"]),
        case(assume=[*MOMENTS, r"\sigma > 0", "n > 30"], declare={"independent": ["X_i"]}),
        case(
            assume=[r"E[X] = 0", r"Var(X) = \sigma^2", r"E[X^4] = 3 \sigma^4", r"\sigma > 0"], declare=RANDOM
        ),
        case(assume=["Var(X) = 1", "Var(Y) = 1", "Cov(X, Y) = 0.3", "E[X] = 0", "E[Y] = 0"], declare=RANDOM),
        case(assume=[*WHITE, r"\sigma > 0", "n > p", r"\det(X^T X) \neq 0"], declare=NOISE),
        case(assume=["X^T X = I", "n > p"], declare=REGRESSION),
        case(r"b = (X^T X)^{-1} X^T y", declare=REGRESSION),
        case(r"m = \log(2)/\lambda", r"e^{-\lambda m} = 1/2"),
    ],
)
def test_finds_a_witness(ask, true, rest):
    query = ask(*true, **rest)
    point = search(query).point
    assert point is not None
    assert all(point.holds(statement) for statement in (*query.assumed, *query.true))


@pytest.mark.parametrize(
    "statement",
    [
        r"9^{9^{9^9}} = 1",
        r"\sum_{i=1}^{10^9} i = 1",
        r"(10^9)! = 1",
        r"e^{e^{e^{100}}} = 1",
        r"\prod_{i=1}^{9000} (10^{4000} + i) = 1",
        r"\binom{10^{30}}{10^{20}} = 1",
        r"\sin(10^{10000}) = 2",
    ],
)
def test_what_is_too_large_is_unknown(ask, statement):
    assert search(ask(false=statement)) == (None, 0)


def test_entrywise_functions_are_not_taken_for_scalar_ones_at_size_one(ask):
    assert search(ask(false=r"\sqrt{A A} = A", declare=SQUARE)) == (None, 0)


@pytest.mark.parametrize("equation", [r"\frac{1}{\cos(x) - x} = 0", r"\frac{|x^3 - x - 1|}{x^3 - x - 1} = 0"])
def test_a_jump_is_not_taken_for_a_root(ask, equation):
    assert search(ask(equation)).point is None


def test_a_restriction_needs_an_index(ask):
    assert search(ask(r"\sum x_i = x_j + x_k", assume=[r"j \neq k", "n < 2"])).point is None


def test_counterexamples_are_small(ask):
    query = ask(false=r"\sum x_i^2 = (\sum x_i)^2")
    point = search(query).point
    assert point.values == (("n", "2"), ("x", ("1", "1")))
    assert point.show(query.false) == "2 = 4 is false"


def test_matrices_are_not_square_by_accident(ask):
    values = dict(search(ask(false="X^T X b = X^T y", declare=REGRESSION)).point.values)
    assert values["n"] != values["p"]


def test_a_distribution_is_a_table(ask):
    values = dict(search(ask(false="E[X^2] = (E[X])^2", declare=RANDOM)).point.values)
    assert sorted(values["X"]) == ["0", "1"]
    assert values["probability"] == ("1/2", "1/2")


def test_data_and_a_symbol_of_one_name_are_told_apart(ask):
    values = dict(search(ask(false=r"\sum x_i = n x + x_0 + x_j")).point.values)
    assert set(values) == {"n", "x", "xᵢ", "x₀", "j"}


@pytest.mark.parametrize("tiny", ["10^{-7}", "10^{-400}", "e^{-80}"])
def test_close_values_are_shown_apart(ask, tiny):
    query = ask(false=rf"\sin(x) = \sin(x) + {tiny}", assume="x > 0")
    point = search(query).point
    assert len({point.show(side) for side in query.false.args}) == 2


def test_a_hint_is_tried_first(ask):
    query = ask(r"x^5 + \sin(x - 1234) = 1234^5", false="y = 0")
    assert search(query, effort=0).point is None
    assert dict(search(query, [{Symbol(Name("x")): Fraction(1234)}], effort=0).point.values)["x"] == "1234"
