"""The mistakes that have names: for each, how it is made, how it is undone, and what to say.

A sentence may quote `{was}`, what a rewrite found, `{now}`, what it put there, and its `{detail}`.
The rows are in the order in which they are tried, so a particular mistake comes before a general one.
"""

from typing import NamedTuple

from derivant.explain.rewrites import Rewrite, equations, matrices, moments, operations, sums, symbols, terms
from derivant.explain.rewrites.operators import (
    call,
    exchange,
    exponential,
    exponents_confused,
    fractions_added,
    function,
    gathering,
    series_product,
    spreading,
    square,
    squared_norm,
    summation,
    under_one_bar,
    under_one_root,
    whole_power,
)
from derivant.explain.trees import plus, times
from derivant.notation.tree import Add, Div, Mul, Pow


class Rule(NamedTuple):
    kind: str
    # `{wrong}` and `{right}` are `{was}` and `{now}`, in whichever order the rewrite ran.
    # So are `{summed}`, the one that is a sum, and `{other}`.
    sentence: str
    # Tried on the line before, to see whether this line is what they give.
    makes: tuple[Rewrite, ...] = ()
    # Tried on this line, to see whether it then follows.
    mends: tuple[Rewrite, ...] = ()
    # They spoil a line that is right, but are no evidence of what was done.
    spoils: tuple[Rewrite, ...] = ()
    # Marking finds a handout's slip again from its seed, so the rules that handouts draw on must not change.
    is_seeded: bool = True


def _confusion(kind: str, sentence: str, *rewrites: Rewrite) -> Rule:
    """Two things are taken for each other, so the same rewrites make the mistake and mend it."""
    return Rule(kind, sentence, rewrites, rewrites)


def _miscopy(kind: str, sentence: str, *rewrites: Rewrite) -> Rule:
    return Rule(kind, sentence, mends=rewrites, spoils=rewrites)


def _unseeded(kind: str, sentence: str, *makes: Rewrite) -> Rule:
    return Rule(kind, sentence, makes, is_seeded=False)


_E, _LOG = call("E"), call("log")
_DIFFERENT = "{wrong} is not the same as {right}: "

STRAY_SYMBOLS = (
    Rule(
        "missing-index",
        "{was} should be {now}: with and without its index, these are two different symbols{detail}",
        mends=(symbols.indices_restored,),
        spoils=(symbols.index_dropped,),
    ),
    Rule(
        "wrong-symbol",
        "this line has {was} for {now}, and they are different symbols{detail}",
        mends=(symbols.marks_restored,),
    ),
    Rule(
        "wrong-symbol",
        "a numbered letter is a symbol of its own, so list the roots as {now}",
        mends=(symbols.roots_unnumbered,),
    ),
)

_TERM_BY_TERM = (
    _DIFFERENT + "a power, root, logarithm or other function of a sum cannot be taken term by term"
)
_MEANS_FIRST = "{was} works on each value and then adds; {now} averages first"
_COMMON_DENOMINATOR = "{was} is not {now}: each fraction must first be brought to the common denominator"
_VARIES = "{was} changes with {detail}, so it cannot be taken out of {now}"
_REPEATED = "{was} is there once for each of the {detail} values of the index, which makes {now}"
_SUM_AND_MEAN = _DIFFERENT + "the sum is {detail} times the mean"

PARTICULAR = (
    Rule(
        "and-for-or", "{was} asks for all of these at once; it should be {now}", mends=(symbols.or_for_and,)
    ),
    Rule("not-constant", _VARIES, mends=(sums.pushed_in,)),
    _confusion(
        "sum-of-squares",
        "{summed} squares each value and then adds; {other} adds first",
        exchange(summation, square),
    ),
    _confusion(
        "sum-of-squares",
        "{summed} takes the power of each value and then adds; {other} adds first",
        exchange(summation, whole_power),
    ),
    _confusion(
        "sum-of-products",
        "{summed} multiplies pair by pair and then adds; {other} adds first",
        spreading(summation, Mul),
        gathering(summation, Mul),
    ),
    _confusion(
        "sum-of-products",
        "{summed} divides pair by pair and then adds; {other} adds first",
        spreading(summation, Div),
        gathering(summation, Div),
    ),
    Rule("sum-of-squares", _MEANS_FIRST, (sums.means_for_data(Pow),)),
    Rule("sum-of-products", _MEANS_FIRST, (sums.means_for_data(Mul), sums.means_for_data(Div))),
    _confusion(
        "expectation-of-product",
        _DIFFERENT + "an expectation can be taken inside a function only if that is linear",
        exchange(_E, function),
        spreading(_E, Div),
        gathering(_E, Div),
    ),
    _confusion(
        "expectation-of-product",
        _DIFFERENT + "the mean of a product is the product of the means only if the factors are uncorrelated",
        spreading(_E, Mul),
        gathering(_E, Mul),
    ),
    Rule(
        "expectation-of-product",
        "{was} is not {now}: the mean of each variable cannot simply be put in its place",
        (moments.means_plugged_in,),
    ),
    Rule(
        "variance-rule",
        "{was} is not {now}: variances add, even when the variables are subtracted",
        (moments.variances_subtracted,),
    ),
    Rule(
        "variance-rule",
        "the constant {now} comes out of a variance {detail}",
        (moments.not_squared,),
        (moments.squared,),
        (moments.square_dropped,),
    ),
    Rule(
        "variance-rule",
        "adding the constant {detail} moves a variable but does not change its variance",
        (moments.constant_kept,),
    ),
    Rule(
        "variance-rule",
        "{was} is not {now}: a variance is not linear, since it squares factors and drops added constants",
        (moments.taken_as_linear,),
    ),
    Rule(
        "variance-rule",
        "the covariance is left out: {was} also has {now}",
        mends=(moments.covariance_restored,),
    ),
    Rule(
        "variance-rule",
        "{was} is {now} only if the terms are uncorrelated: their covariances are left out",
        (moments.covariance_dropped,),
    ),
    _unseeded(
        "variance-rule",
        "{was} is not {now}: to add {detail} variables is not to multiply one by {detail}",
        moments.sum_as_multiple,
    ),
    Rule(
        "variance-rule",
        "the covariance {detail} is 0 only for uncorrelated variables",
        (moments.covariance_struck,),
    ),
    Rule(
        "commuted",
        "{was} is not {now}: the factors must come out in the reverse order",
        (matrices.order_kept,),
    ),
    _unseeded(
        "entrywise",
        "{was} is not {now}: matrices are not multiplied or inverted entry by entry",
        matrices.entry_by_entry,
    ),
    _confusion("commuted", _DIFFERENT + "matrices cannot change places in a product", matrices.swapped),
    _miscopy(
        "inequality-direction",
        "the inequality points the wrong way: only a negative factor or a decreasing function reverses it, "
        "and those always do",
        equations.direction_reversed,
    ),
    _confusion(
        "power-of-sum",
        _TERM_BY_TERM,
        spreading(function, Add),
        gathering(function, Add),
        exchange(summation, function),
    ),
    Rule("power-of-sum", _TERM_BY_TERM, mends=(under_one_root, under_one_bar)),
    _unseeded("power-of-sum", _TERM_BY_TERM, spreading(squared_norm, Add)),
    Rule("fraction-sum", _COMMON_DENOMINATOR, (fractions_added(plus),)),
    _unseeded("fraction-sum", _COMMON_DENOMINATOR, fractions_added(times)),
    _confusion(
        "log-law",
        _DIFFERENT
        + "a logarithm turns products into sums, quotients into differences and powers into multiples",
        spreading(_LOG, Mul),
        spreading(_LOG, Div),
        spreading(_LOG, Add, Mul),
        gathering(_LOG, Mul),
        gathering(_LOG, Div),
        exchange(_LOG, whole_power),
        exchange(_LOG, series_product),
    ),
    _confusion(
        "power-law",
        _DIFFERENT + "exponents add when powers are multiplied, and multiply in a power of a power",
        exponents_confused,
        spreading(exponential, Mul),
        exchange(series_product, exponential),
    ),
    Rule("not-constant", _VARIES, (sums.pulled_out,)),
    Rule(
        "not-constant",
        "{was} changes with {detail}, so it is no common factor and cannot be cancelled from {now}",
        (sums.cancelled_across,),
    ),
    Rule(
        "missing-sum",
        "the Σ is lost: {wrong} is a single term, and {right} adds them all",
        (sums.sum_dropped,),
        (sums.sum_restored,),
    ),
    Rule("constant-sum", _REPEATED, (sums.constant_not_repeated,)),
    Rule(
        "constant-sum",
        "in a product {was} is a factor {detail} times over, which makes {now} and not a multiple of it",
        (sums.constant_times_count,),
    ),
    Rule("mean-for-sum", _SUM_AND_MEAN, (sums.sum_as_mean, sums.mean_as_sum), (sums.new_mean_as_sum,)),
    _unseeded("mean-for-sum", "{was} is not {now}: each sum is {detail} times its mean", sums.sums_as_means),
    Rule("constant-sum", _REPEATED, mends=(sums.constant_repeated,), spoils=(sums.count_removed,)),
    Rule(
        "absolute-value",
        "{wrong} should be {right}: they differ where {wrong} is negative",
        (terms.absolute_value_dropped,),
        (terms.absolute_value_restored,),
    ),
)

SIGN = _miscopy("sign", "{detail} has the wrong sign", terms.sign_flipped, terms.signs_flipped)
OMISSION = Rule("dropped-term", "the term {detail} of the line before is left out", (terms.term_dropped,))

GENERAL = (
    Rule(
        "sign",
        "the minus sign before ({detail}) belongs to every term in the bracket, not only the first",
        (terms.minus_not_distributed,),
    ),
    _unseeded(
        "zero-product",
        "a product can be split into its factors like this only where it equals 0",
        equations.factors_equated,
    ),
    SIGN,
    Rule("sign", "each root has the wrong sign: x − a is 0 at x = a", mends=(equations.roots_negated,)),
    Rule(
        "one-side",
        "the other side {detail}, but {was} was left as it was",
        mends=(equations.other_side_too,),
        spoils=(equations.side_left_behind,),
    ),
    Rule("mean-for-sum", _SUM_AND_MEAN, mends=(sums.sum_as_mean, sums.mean_as_sum)),
    Rule(
        "mean-for-sum",
        "{was} should be {now}: it is out by a factor of {detail}, as a sum is from a mean",
        mends=(sums.count_changed,),
    ),
    _miscopy("missing-index", "{was} has the wrong index: it should be {now}", symbols.index_changed),
    _miscopy(
        "wrong-symbol",
        "this line has {was} where it needs {now}",
        symbols.symbol_changed,
        symbols.symbol_changed_throughout,
    ),
    _miscopy("inverted", "{was} is upside down: it should be {now}", terms.inverted),
    _miscopy("transpose", "{was} should be {now}: a matrix is not its own transpose", matrices.transposed),
    _unseeded("wrong-operation", "{was} {detail}", operations.wrongly_undone),
    Rule("factor", "{was} applies to every term of {now}, not only to one", (terms.factor_not_distributed,)),
    OMISSION,
    _unseeded(
        "cancelled-term",
        "{detail} is a term of {was}, and only a factor of the whole top and bottom can be cancelled",
        operations.term_cancelled,
    ),
    _unseeded(
        "sign",
        "{detail} has moved to the other side without changing its sign",
        equations.moved_with_its_sign,
    ),
    _miscopy("exponent", "{was} has the wrong power: it should be {now}", terms.exponent_changed),
    _miscopy("factor", "{was}{detail} should be {now}", terms.factor_changed),
    Rule("factor", "the factor {detail} is lost", (terms.factor_dropped,)),
    Rule("factor", "the factor {detail} does not belong here", mends=(terms.factor_dropped,)),
    Rule("factor", "{was} is out by a factor: it should be {now}", mends=(terms.factor_restored,)),
    Rule("sign", "{detail} of the line before has changed its sign", (terms.sign_flipped,)),
    Rule("dropped-factor", "the factor {detail} of the line before is lost", (terms.variable_dropped,)),
    _unseeded(
        "exponent",
        "{was} is not {now}: the power or root covers {detail} as well",
        operations.power_of_one_factor,
    ),
    _unseeded(
        "power-law",
        "{was} is not {now}: a negative exponent makes a reciprocal",
        operations.minus_for_reciprocal,
    ),
    _unseeded(
        "inverted",
        "{was} is not {now}: to divide by something, multiply by its reciprocal",
        operations.divisor_raised,
    ),
    _unseeded(
        "wrong-operation",
        "{was} is not {now}: adding and multiplying are taken for each other",
        operations.multiplied_for_added,
    ),
    Rule("dropped-term", "the term for {was} = {now} is left out", (sums.end_dropped,)),
    _miscopy("range", "the range is wrong: {was} should be {now}", sums.range_moved),
    Rule("dropped-term", "a term {detail} is missing", mends=(terms.term_restored,)),
    Rule("dropped-term", "the term {detail} is left out of {now}", mends=(terms.bracket_completed,)),
    Rule("extra-term", "the term {detail} does not come from the line before", mends=(terms.term_dropped,)),
    _miscopy("factor", "the number {was} should be {now}", terms.number_changed, terms.number_solved),
    Rule("missing-index", "{was} of the line before has become {now}", (symbols.index_changed,)),
    Rule(
        "wrong-symbol",
        "{was} of the line before has become {now}, which is a different symbol",
        (symbols.symbol_changed,),
    ),
    Rule("exponent", "{was} of the line before has become {now}", (terms.exponent_changed,)),
    Rule("factor", "the number {was} of the line before has become {now}", (terms.number_changed,)),
)

# For each rule of differentiation, the kind and the sentence of its classic misuse.
DERIVATIVE_SLIPS = {
    "chain rule": (
        "chain-rule",
        "the derivative of {node} must also be multiplied by that of {inner}, which is {slope}",
    ),
    "product rule": (
        "product-rule",
        "the derivative of {node} is not the product of the derivatives: (fg)′ = f′g + fg′",
    ),
    "rule for exponentials": (
        "power-law",
        "in {node} it is the exponent that varies, so the rule for xⁿ does not apply: (aˣ)′ = aˣ log a",
    ),
    "quotient rule": (
        "product-rule",
        "the derivative of {node} is not the quotient of the derivatives: (f/g)′ = (f′g − fg′)/g²",
    ),
}

RULES = (*STRAY_SYMBOLS, *PARTICULAR, *GENERAL)
