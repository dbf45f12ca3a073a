"""The binomial theorem, with the moments that follow from it."""

from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, ZERO, Form, total
from derivant.algebra.functions import Factorial
from derivant.algebra.leaves import Index, fresh_index, solved_for, substitution
from derivant.algebra.powers import power
from derivant.algebra.signs import NONNEGATIVE, NONZERO

_MAX_LEFT_OUT = 10  # terms at either end of the full range


def binomial_sum(context: Context, term: Form, index: Index) -> Form | None:
    """Σ kᵈ g(k), where g(k) is c·zᵏ over (k − first)! (last − k)!."""
    below = [atom.parts[0] for divisor in term.divisors if isinstance(atom := divisor.atom, Factorial)]
    ends = {part.coefficient(index).number: solved_for(part, index) for part in below}
    first, last = ends.get(1), ends.get(-1)
    if first is None or last is None or not context.shows(last - first, NONNEGATIVE):
        return None
    before, after = index.lower - first, last - index.upper
    if any(gap.number not in range(_MAX_LEFT_OUT) for gap in (before, after)):
        return None
    degree, k = term.monomial.count(index), fresh_index(context, first, last)
    rest = term / index.form**degree

    def weight(value: Form) -> Form:
        return substitution(context, {index: value})(rest)

    at_k = weight(k.form)
    if not (context.is_defined(at_k) and context.shows(at_k, NONZERO)):
        return None
    z = weight(k.form + ONE) / at_k * (k.form + ONE - first) / (last - k.form)
    if k in z.inside or not context.is_defined(z) or (degree and not context.asks(ONE + z, NONZERO)):
        return None
    left_out = [first.shifted(j) for j in range(int(before.offset))]
    left_out += [last.shifted(-j) for j in range(int(after.offset))]
    whole = weight(first) * power(context, ONE + z, last - first) * _moment(degree, first, last, z)
    return whole - total(value**degree * weight(value) for value in left_out)


def _moment(degree: int, first: Form, last: Form, z: Form) -> Form:
    """The mean of kᵈ where k − first is binomial with odds z, as a polynomial in the probability."""
    coefficients = [ONE]
    for _ in range(degree):
        pairs = enumerate(zip([*coefficients, ZERO], [ZERO, *coefficients], strict=True))
        coefficients = [first.shifted(j) * c + (last - first).shifted(1 - j) * low for j, (c, low) in pairs]
    return total(c * (z / (ONE + z)) ** j if j else c for j, c in enumerate(coefficients))
