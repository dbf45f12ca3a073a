"""A small distribution with rational values and chances, and any first four moments that one can have."""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from math import floor, lcm

from derivant.evaluate.functions import sqrt
from derivant.evaluate.limits import Unknown, Value
from derivant.evaluate.reals import RATIONALS, approximate, simplest
from derivant.evaluate.scalars import Random, Source

_GRIDS = (1, 2, 4, 16, 256)


def centred(key: Hashable, variance: Value, lean: Value, tails: Value) -> Random:
    """Its mean is 0, its third moment variance × lean, and its fourth variance × (lean² + variance + tails).

    Three values would do: 0, −s and s + lean, where s(s + lean) = variance + tails. That s is seldom
    rational, so this is a mixture for two simple numbers on either side of it.
    """
    if any(type(number) not in RATIONALS for number in (variance, lean, tails)) or variance <= 0 or tails < 0:
        raise Unknown
    wanted = variance + tails
    root = approximate(simplest(sqrt(lean * lean + 4 * wanted) - lean)) / 2
    for grid in _GRIDS:
        low = Fraction(floor(root * grid), grid)
        high = low + Fraction(1, grid)
        least, most = low * (low + lean), high * (high + lean)
        if low <= 0 or not 0 < least <= wanted <= most:
            continue
        chances: defaultdict[Fraction, Fraction] = defaultdict(Fraction)
        for s, share in ((low, most - wanted), (high, wanted - least)):
            mass = variance * share / (most - least) / (2 * s + lean)
            chances[-s] += mass / s
            chances[s + lean] += mass / (s + lean)
        chances[Fraction()] = 1 - sum(chances.values(), Fraction())
        if chances[Fraction()] >= 0:
            values = sorted(value for value, chance in chances.items() if chance)
            scale = lcm(*(chance.denominator for chance in chances.values()))
            weights = tuple(int(chances[value] * scale) for value in values)
            return Random({(Source(key, weights),): list(map(simplest, values))})
    raise Unknown
