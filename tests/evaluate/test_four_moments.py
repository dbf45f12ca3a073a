from fractions import Fraction
from itertools import product

import pytest

from derivant.evaluate.four_moments import centred
from derivant.evaluate.limits import Unknown
from derivant.evaluate.scalars import expectation


@pytest.mark.parametrize(
    ("variance", "lean", "tails"), list(product((Fraction(1, 12), 1, 100), (-3, 0, Fraction(1, 2)), (1, 40)))
)
def test_it_has_the_moments_asked_for(variance, lean, tails):
    x = centred("X", variance, lean, tails)
    assert min(x.sources[0].weights) > 0
    assert [expectation(power) for power in (x, x * x, x * x * x, x * x * x * x)] == [
        0,
        variance,
        variance * lean,
        variance * (lean**2 + variance + tails),
    ]


@pytest.mark.parametrize(("variance", "tails"), [(0, 1), (-1, 5), (1, -1)])
def test_moments_that_nothing_has_give_no_distribution(variance, tails):
    with pytest.raises(Unknown):
        centred("X", variance, 0, tails)
