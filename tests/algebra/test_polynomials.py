"""Our arithmetic of forms against sympy's, on random rational functions."""

import random
from fractions import Fraction
from itertools import product
from math import prod

import pytest
import sympy

from derivant.algebra.budget import STEP_WORK, allowing
from derivant.algebra.context import Context, Table
from derivant.algebra.forms import constant, total
from derivant.algebra.leaves import Value
from derivant.algebra.polynomials import prime_powers
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Family, Name

FIELD, *GENERATORS = sympy.field("a,b,c", sympy.QQ)


def as_sympy(form, generators):
    def monomial(atoms):
        return prod(
            (generators[a] if a > 0 else 1 / generators[a.reciprocal] for a in atoms), start=FIELD.one
        )

    above = sum((monomial(m) * c.numerator / c.denominator for m, c in form.terms.items()), FIELD.zero)
    return above / prod(
        (as_sympy(factor, generators) ** k for factor, k in form.below.items()), start=FIELD.one
    )


def random_pair(rng, generators, depth):
    if not depth:
        atom, whole = rng.choice(list(generators)), rng.randint(-3, 3)
        return (atom.form, generators[atom]) if rng.random() < 0.8 else (constant(whole), FIELD(whole))
    (f, p), (g, q) = (random_pair(rng, generators, depth - 1) for _ in range(2))
    options = [(f + g, p + q), (f - g, p - q), (f * g, p * q), (f * (f + g), p * (p + q))]
    return rng.choice(options + ([(f / g, p / q)] if q else []))


@pytest.mark.parametrize("seed", range(60))
def test_forms_agree_with_sympy_and_are_fully_factored(seed):
    context = Context(Table(Symbols()))
    generators = {context.make(Value, Family(Name(str(g)))): g for g in GENERATORS}
    with allowing(STEP_WORK):
        form, expected = random_pair(random.Random(seed), generators, 3)
        assert as_sympy(form, generators) - expected == 0
        factors = form.factors()[1] if form else {}
    theirs = [
        k * sign
        for sign, part in ((1, expected.numer), (-1, expected.denom))
        for _, k in part.factor_list()[1]
    ]
    assert sorted(factors.values()) == sorted(theirs)


def test_short_quadratics_factor_as_sympy_has_them():
    context = Context(Table(Symbols()))
    generators = {context.make(Value, Family(Name(str(g)))): g for g in GENERATORS}
    a, b, c = (atom.form for atom in generators)
    with allowing(STEP_WORK):
        shapes = [(a * a, a * b, b * b), (a * a * c * c, a * b * c, b * b), (a * a * c, a * b, b * b * c * c)]
        for terms, scales in product(shapes, product((1, 4), (0, -4, 5), (1, 4, -1, -6))):
            form = total(term.scaled(scale) for term, scale in zip(terms, scales, strict=True))
            ours = {as_sympy(f, generators).numer: k for f, k in form.factors()[1].items()}
            theirs = as_sympy(form, generators).numer.factor_list()[1]
            assert {f.monic(): k for f, k in ours.items()} == {f.monic(): k for f, k in theirs}


def test_prime_powers():
    assert dict(prime_powers(Fraction(-360, 77))) == {2: 3, 3: 2, 5: 1, 7: -1, 11: -1}
    assert dict(prime_powers(2 * (10**30 + 57))) == {2: 1, 10**30 + 57: 1}


def test_factors_keep_their_atoms_when_the_first_has_the_highest_degree():
    context = Context(Table(Symbols()))
    p, q = (context.make(Value, Family(Name(letter))).form for letter in "pq")
    with allowing(STEP_WORK):
        base, one = p * p * p + p * q - q * q, constant(1)
        scale, factors = (base * base - one).factors()
        assert len(factors) == 2
        assert prod(factors, start=constant(scale)) == base * base - one
