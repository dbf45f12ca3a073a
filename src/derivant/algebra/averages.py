"""Inequalities that sums and expectations obey."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from typing import NamedTuple

from derivant.algebra import signs as sign
from derivant.algebra.budget import OutOfReach
from derivant.algebra.context import Context
from derivant.algebra.expectation import Expected, expectation
from derivant.algebra.forms import ONE, ZERO, Atom, Form, inside_any, product, total
from derivant.algebra.formulas import Every, Formula, Literal, literal
from derivant.algebra.instances import instances
from derivant.algebra.leaves import Index, Value, delta, fresh_index, in_range, substitution
from derivant.algebra.lemmas import roots_of
from derivant.algebra.matrices import is_matrix
from derivant.algebra.matrix_lemmas import of_inner_products
from derivant.algebra.powers import Abs, Exp, Log, exp, log
from derivant.algebra.signs import ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE
from derivant.algebra.sums import Moment, summed

_MAX_FACTS = 40


class Averages(NamedTuple):
    """The sums over one index, or else the expectations: each term, and what it comes to."""

    of: dict[Form, Form]
    over: Index | None

    def taken(self, context: Context, term: Form) -> Form:
        return expectation(context, term) if self.over is None else summed(context, term, self.over)


def averages_among(context: Context, atoms: frozenset[Atom]) -> list[Averages]:
    groups: dict[Form | None, Averages] = {}
    for atom in sorted(atoms):
        if isinstance(atom, Expected):
            group, term = groups.setdefault(None, Averages({ONE: ONE}, None)), atom.parts[0]
        elif isinstance(atom, Moment) and len(atom.tag) == 1 and context.shows(n := atom.parts[1], POSITIVE):
            group = groups.get(n) or groups.setdefault(n, Averages({ONE: n}, fresh_index(context, ONE, n)))
            assert group.over is not None
            term = substitution(context, {atom.tag[0]: group.over.form})(atom.parts[0])
        else:
            continue
        # A moment may run past the range in which its term is defined, and x·(1/x) is not 1 out there.
        if context.is_defined(term):
            group.of[term] = atom.form
    return list(groups.values())


def _under(groups: list[Averages], form: Form) -> Iterator[Form]:
    """Each term of which the form is the sum or the expectation."""
    for means, _ in () if form.random else groups:
        terms = {mean.atom: term for term, mean in means.items() if term != ONE}
        parts = form.split(terms.__contains__)
        if len(parts) > 1:
            yield total(c * (terms[t.atom] if t.atom in terms else t / means[ONE]) for t, c in parts.items())


def signs_kept(context: Context, groups: list[Averages], forms: list[Form]) -> Iterator[Formula]:
    """A sum or an expectation has the sign of what is under it."""
    for form in forms:
        for term in _under(groups, form):
            if (signs := sign.of_average(context.signs(term))) != ANY:
                yield literal(form, signs)


def of_two_bounds(
    context: Context, groups: list[Averages], facts: Sequence[Formula], atoms: frozenset[Atom]
) -> Iterator[Formula]:
    """Two bounds multiply under a sum or E: wᵢ ≥ 0 and xᵢ ≤ M make Σwᵢ(M − xᵢ) ≥ 0."""
    universal = [fact for fact in context.facts if isinstance(fact, Every)]
    for group in groups:
        inside = frozenset(*term.inside for term in group.of)
        stated = (*instances(context, fact, inside) for fact in universal) if group.over else facts
        gaps = dict.fromkeys(
            fact.form if fact.signs & POSITIVE else -fact.form
            for fact in stated
            if isinstance(fact, Literal) and fact.signs not in (NULL, NONZERO)
        )
        varying = [gap for gap in gaps if (group.over in gap.inside if group.over else gap.random)]
        for pair in islice(combinations(filter(context.is_defined, varying), 2), _MAX_FACTS):
            with suppress(OutOfReach, ZeroDivisionError):
                mean = group.taken(context, product(pair))
                if mean.atoms <= atoms and all(context.shows(gap, NONNEGATIVE) for gap in pair):
                    yield literal(mean, NONNEGATIVE)


def term_by_term(groups: list[Averages], goal: Literal) -> Iterator[Formula]:
    """Each is enough for the goal. It brings absolute values out from under sums, to where z3 sees them."""
    if sign.of_average(goal.signs) == goal.signs:
        for term in _under(groups, goal.form):
            if has_absolute_value(term):
                yield literal(term, goal.signs)


def by_mean_square(context: Context, goal: Literal) -> Iterator[Formula]:
    """Enough for the goal: a random variable is 0 if the mean of its square is."""
    if goal.signs == NULL and goal.form.random and not is_matrix(goal.form) and context.is_defined(goal.form):
        with suppress(OutOfReach):
            yield literal(expectation(context, goal.form**2), NULL)


def by_listed_values(context: Context, facts: Sequence[Formula], atoms: frozenset[Atom]) -> Iterator[Formula]:
    """Any function of a variable with listed values is the polynomial that agrees with it at those."""
    for fact in facts:
        roots = roots_of(fact)
        variable = roots[0].shifted(-roots[0].offset).atom if roots else None
        if not isinstance(variable, Value):
            continue
        values = dict.fromkeys(variable.form - root for root in roots)
        for atom in sorted(atoms) if all(value.number is not None for value in values) else ():
            if isinstance(atom, Expected) and variable in atom.inside:
                with suppress(OutOfReach, ZeroDivisionError):
                    polynomial = total(
                        substitution(context, {variable: value})(atom.parts[0])
                        * product(
                            (variable.form - other) / (value - other) for other in values if other != value
                        )
                        for value in values
                    )
                    if context.has_value(polynomial):
                        yield literal(atom.form - expectation(context, polynomial), NULL)


def has_absolute_value(form: Form) -> bool:
    return any(isinstance(atom, Abs) for atom in form.atoms)


def _cauchy_schwarz(context: Context, groups: list[Averages], atoms: frozenset[Atom]) -> Iterator[Formula]:
    for group in groups:
        means = group.of | _single_terms(context, group, atoms)
        yield from _minors([term for term in means if context.shows(term, NONNEGATIVE)], means)
    yield from of_inner_products(context, atoms)


def _single_terms(context: Context, group: Averages, atoms: frozenset[Atom]) -> dict[Form, Form]:
    """xₖ is the sum of δᵢₖxᵢ, for the entries that are written."""
    found, index = {}, group.over
    entries = (atom for atom in sorted(atoms) if isinstance(atom, Value))
    for place in dict.fromkeys(*entry.parts for entry in entries):
        if index is not None and in_range(context, place, *index.parts):
            for term in group.of:
                value = substitution(context, {index: place})(term)
                if value.atoms <= atoms and context.has_value(value):
                    found[delta(context, index.form - place) * term] = value
    return found


def _minors(squares: list[Form], means: dict[Form, Form]) -> Iterator[Formula]:
    """The determinants of Gram matrices of size 2 and 3 are not negative."""
    roots = {term * term: term for term in means}
    cross = {(a, b): roots[a * b] for a, b in combinations(squares, 2) if a * b in roots}
    for (a, b), ab in islice(cross.items(), _MAX_FACTS):
        yield literal(means[a] * means[b] - means[ab] ** 2, NONNEGATIVE)
    for a, b, c in islice(combinations(squares, 3), _MAX_FACTS):
        ab, ac, bc = (cross.get(pair, ZERO) for pair in ((a, b), (a, c), (b, c)))
        if ab and ac and bc and ab * bc == ac * b and ab * ac == bc * a and ac * bc == ab * c:
            p, q, r, pq, pr, qr = (means[term] for term in (a, b, c, ab, ac, bc))
            yield literal(
                p * q * r + (pq * pr * qr).scaled(2) - p * qr**2 - q * pr**2 - r * pq**2, NONNEGATIVE
            )


def _jensen(context: Context, groups: list[Averages], atoms: frozenset[Atom]) -> Iterator[Formula]:
    """No mean is below the geometric mean, with any positive weights."""
    inside = inside_any(atoms)
    for group in groups if _has_exp_or_log(inside) else ():
        means = group.of
        positive = [term for term in means if context.shows(term, POSITIVE)]
        pairs = (
            (w, term) for w in positive if not _has_exp_or_log(w.inside) for term in positive if term != w
        )
        for weight, term in islice(pairs, _MAX_FACTS):
            with suppress(OutOfReach, ZeroDivisionError):
                logs = group.taken(context, weight * log(context, term / weight))
                if weight == ONE or logs.atoms <= inside:
                    yield literal(
                        means[term] - means[weight] * exp(context, logs / means[weight]), NONNEGATIVE
                    )


def _has_exp_or_log(atoms: frozenset[Atom]) -> bool:
    return any(isinstance(atom, (Exp, Log)) for atom in atoms)


NAMED = {"the Cauchy–Schwarz inequality": _cauchy_schwarz, "Jensen's inequality": _jensen}
