"""Products over a range, factor by factor. Those of positive factors become sums of logarithms."""

from derivant.algebra.alignment import realigned
from derivant.algebra.budget import OutOfReach
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, ZERO, Change, Form, constant, product, total
from derivant.algebra.leaves import Bound, Index, delta, substitution
from derivant.algebra.powers import Multiplicative, Power, exp, log, power
from derivant.algebra.signs import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, Signs
from derivant.algebra.sums import MAX_WRITTEN_OUT, Moment, summed


class Chain(Multiplicative):
    """Its first part, multiplied over the Bound index of its tag."""

    tag: Bound
    topic = "products of factors that may be 0 or negative"

    def opened(self, context: Context, change: Change = lambda form: form) -> tuple[Form, Index]:
        index = context.make(Index, ("factor of", self), tuple(map(change, self.parts[1:])))
        return change(substitution(context, {self.tag: index.form})(self.parts[0])), index

    def rebuilt(self, context: Context, change: Change) -> Form:
        return multiplied(context, *self.opened(context, change))

    def derivative(self, context: Context, derive: Change) -> Form:
        factor, index = self.opened(context)
        if any(map(derive, self.parts[1:])) or not context.shows(factor, NONZERO):
            return super().derivative(context, derive)
        return self.form * summed(context, derive(factor) / factor, index)

    def has_value(self, context: Context) -> bool:
        return context.has_value(self.opened(context)[0])

    def logarithm(self, context: Context) -> Form:
        factor, index = self.opened(context)
        return summed(context, log(context, factor), index)

    def signs(self, context: Context) -> Signs:
        signs = context.signs(self.opened(context)[0])
        return signs | (NONZERO if signs & NEGATIVE else POSITIVE)


def multiplied(context: Context, form: Form, index: Index) -> Form:
    count = index.upper - index.lower + ONE
    if any(atom.is_matrix for atom in form.atoms):
        raise OutOfReach("a product of matrices over a range")
    if count.number is not None and -MAX_WRITTEN_OUT <= count.number <= MAX_WRITTEN_OUT:
        return _factors_from(context, form, index, index.lower, int(count.number))
    if not form:
        return delta(context, count)
    scale, factors = form.factors()
    return product(
        _product_of_factor(context, factor, index, count) ** k
        for factor, k in (*factors.items(), (constant(scale), 1))
    )


def as_product(context: Context, term: Form) -> tuple[Form, Index] | None:
    """The factor and the index, if a random term is one product over a range."""
    if isinstance(term.atom, Chain):
        return term.atom.opened(context)
    if not any(isinstance(atom, Moment) for atom in term.inside) or not context.shows(term, POSITIVE):
        return None
    tag, indices, logs = context.fresh_tag(), set(), []
    for moment, coefficient in log(context, term).split(lambda atom: atom.random).items():
        if not isinstance(moment.atom, Moment):
            return None
        own, inner = moment.atom.opened(context, tag=tag)
        indices.update(own)
        logs.append(coefficient * inner)
    return (exp(context, total(logs)), indices.pop()) if len(indices) == 1 else None


def _factors_from(context: Context, form: Form, index: Index, first: Form, count: int) -> Form:
    """A negative count divides by the factors before `first`, as it takes terms away from a sum."""
    steps = range(min(count, 0), max(count, 0))
    found = product(substitution(context, {index: first.shifted(k)})(form) for k in steps)
    return ONE / found if count < 0 else found


def _product_of_factor(context: Context, factor: Form, index: Index, count: Form) -> Form:
    if index not in factor.inside:
        return power(context, factor, count)
    if context.shows(factor, NEGATIVE):
        return power(context, -ONE, count) * _product_of_factor(context, -factor, index, count)
    if context.shows(factor, POSITIVE):
        return exp(context, summed(context, log(context, factor), index))
    if isinstance(factor.atom, Power):
        base, exponent = factor.atom.parts
        splits = context.asks(base, NONZERO) if index not in base.inside else False
        if splits or (index not in base.inside and context.shows(exponent, NONNEGATIVE)):
            return power(context, base, summed(context, exponent, index))
        if index not in exponent.inside and exponent.integer:
            return power(context, multiplied(context, base, index), exponent)
    return _chain(context, *realigned(context, factor, index) or (factor, index))


def _chain(context: Context, factor: Form, index: Index) -> Form:
    """Ends are peeled off down to a range from 2 to a plain limit, dividing only by what is not 0."""
    lower, upper, ends = index.lower, index.upper, ONE
    extra = int(upper.offset)
    if 0 < extra < MAX_WRITTEN_OUT and context.shows(upper.shifted(1 - extra) - lower, NONNEGATIVE):
        upper = upper.shifted(-extra)
        ends = _factors_from(context, factor, index, upper + ONE, extra)
    elif -MAX_WRITTEN_OUT < extra < 0:
        missing = _factors_from(context, factor, index, upper + ONE, -extra)
        if context.is_defined(missing) and context.shows(missing, NONZERO):
            upper, ends = upper.shifted(-extra), ONE / missing
    while lower in (ZERO, ONE) and context.shows(upper - lower, NONNEGATIVE):
        ends *= _factors_from(context, factor, index, lower, 1)
        lower += ONE
    height = max((atom.tag for atom in factor.inside if isinstance(atom, Bound)), default=0)
    bound = context.make(Bound, height + 1, (lower, upper))
    return (
        ends
        * context.make(Chain, bound, (substitution(context, {index: bound.form})(factor), lower, upper)).form
    )
