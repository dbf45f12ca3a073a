import random
from fractions import Fraction

import mpmath
import pytest

from derivant.evaluate.functions import FUNCTIONS, divide, exp, log, pi, power, sin, sqrt
from derivant.evaluate.limits import NoValue, Undefined, Unknown
from derivant.evaluate.reals import approximate, sign, simplest
from derivant.evaluate.scalars import Dual

ORACLES = {
    name: getattr(mpmath, name.replace("arc", "a").replace("ar", "a"))
    for name in FUNCTIONS.keys() - {"root", "binom", "abs", "arcosh", "sign", "equal"}
} | {"abs": abs, "arcosh": mpmath.acosh}


def is_close(number, expected):
    return float(approximate(number)) == pytest.approx(float(expected), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("name", sorted(ORACLES))
def test_values_and_two_derivatives_agree_with_mpmath(name):
    compared = 0
    for x in (Fraction(-7, 3), Fraction(-2, 5), Fraction(1, 3), Fraction(3, 2), 4):
        try:
            found = FUNCTIONS[name](Dual(2, Dual(1, x, 1), 1))
        except Undefined:
            continue
        curvature = found.slope.slope if type(found.slope) is Dual else 0
        for order, number in enumerate((found.value.value, found.value.slope, curvature)):
            assert is_close(
                number, mpmath.diff(ORACLES[name], mpmath.mpf(x.numerator) / x.denominator, order)
            )
        compared += 1
    assert compared >= 2


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("log", (0,)),
        ("log", (2, 1)),
        ("sqrt", (-1,)),
        ("root", (-8, 2)),
        ("factorial", (Fraction(-1, 2),)),
        ("gamma", (0,)),
        ("binom", (2, 3)),
        ("tan", (pi() * Fraction(1, 2),)),
        ("coth", (0,)),
        ("arcsin", (2,)),
        ("arcosh", (-2,)),
        ("artanh", (1,)),
        ("abs", (Dual(1, 0, 1),)),
        ("arcsin", (Dual(1, 1, 1),)),
    ],
)
def test_outside_the_domain(name, arguments):
    with pytest.raises(Undefined):
        FUNCTIONS[name](*arguments)


def test_a_negative_base_needs_an_exponent_that_is_whole_by_form():
    assert power(-2, 3, whole_by_form=True) == -8
    assert power(0, 0, whole_by_form=True) == 1
    with pytest.raises(Undefined):
        power(-2, 3)


def test_common_zeros_are_exact():
    golden = (1 + sqrt(5)) * Fraction(1, 2)
    zeros = [
        sqrt(8) - 2 * sqrt(2),
        golden * golden - golden - 1,
        divide(1, golden) - golden + 1,
        log(12) - 2 * log(2) - log(3),
        exp(-3 * divide(log(2), 3)) - Fraction(1, 2),
        exp(2) * exp(-5) - divide(1, exp(3)),
        sin(pi() * Fraction(4, 3)) + sqrt(3) * Fraction(1, 2),
    ]
    assert [sign(zero) for zero in zeros] == [0] * len(zeros)


def test_a_tiny_number_is_not_zero_and_an_unrecognised_zero_is_not_signed():
    assert sign(log(1 + exp(-800)) - exp(-800)) == -1
    with pytest.raises(Unknown):
        sign(sin(2) - 2 * sin(1) * FUNCTIONS["cos"](1))


def test_exact_forms_agree_with_intervals():
    chance = random.Random(1)
    operations = [lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b, divide, power]
    operations += [lambda a, _, f=f: f(a) for f in (sqrt, log, exp, sin)]
    recognised = 0
    for _ in range(400):
        numbers = [2, 3, Fraction(1, 2), -1, pi(), sqrt(2), log(2), exp(1)]
        for _ in range(8):
            try:
                number = chance.choice(operations)(chance.choice(numbers[-6:]), chance.choice(numbers))
                exact = simplest(number)
            except NoValue:
                continue
            numbers.append(number)
            if type(exact) is not type(number):
                recognised += 1
                assert abs(approximate(number, 300) - exact) < 1e-20
    assert recognised > 50
