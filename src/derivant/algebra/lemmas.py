"""Facts that the normal form has lost sight of."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice
from types import UnionType

from derivant.algebra import signs as sign
from derivant.algebra.budget import OutOfReach
from derivant.algebra.context import Context
from derivant.algebra.expectation import Expected, expectation
from derivant.algebra.forms import ONE, ZERO, Atom, Form, product, total
from derivant.algebra.formulas import Either, Every, Formula, Literal, literal, literals
from derivant.algebra.leaves import Index, Value, delta, fresh_index, in_range, indices_of, substitution
from derivant.algebra.matrices import definiteness, is_matrix, multiply, word
from derivant.algebra.matrix_lemmas import of_inner_products
from derivant.algebra.normal import Normaliser
from derivant.algebra.powers import Abs, Exp, Log, Root, exp, log
from derivant.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs
from derivant.algebra.sums import Moment, summed, summed_over
from derivant.notation import tree
from derivant.notation.tree import Node

CAUCHY_SCHWARZ, JENSEN = NAMED = "the Cauchy–Schwarz inequality", "Jensen's inequality"

_MAX_MINORS = 40


def as_written(reader: Normaliser, node: Node, found: list[Formula]) -> Signs:
    """The sign that the written form shows, as of Σ(xᵢ − x̄)². Those of its pieces are added to `found`."""
    if isinstance(node, tree.Derivative | tree.At | tree.Product | tree.Symbol | tree.Number):
        signs = ANY
    elif isinstance(node, tree.Sum):
        signs = _of_sum(reader, node, found)
    else:
        signs = _combined(node, [as_written(reader, child, found) for child in node.children])
    if is_quadratic := bool(reader.context.symbols.shapes) and isinstance(node, tree.Mul):
        with suppress(OutOfReach, ZeroDivisionError):
            signs &= _of_quadratic_form(reader, node.children)
    if isinstance(node, tree.Call) and node.function == "log" and len(node.args) == 1:
        with suppress(OutOfReach, ZeroDivisionError):
            signs = reader.context.signs(reader.cached(node.args[0]) - ONE)
    if not isinstance(node, tree.STATEMENTS):
        with suppress(OutOfReach, ZeroDivisionError):
            form = reader.cached(node)
            if is_matrix(form):
                return ANY
            core = node.base if isinstance(node, tree.Pow) and isinstance(node.base, tree.Call) else node
            if signs != ANY and (is_quadratic or isinstance(core, tree.Sum | tree.Call | tree.Add)):
                found.append(literal(form, signs))
            is_product = isinstance(node, tree.Mul | tree.Div | tree.Pow | tree.Sum | tree.Named)
            if signs not in (NEGATIVE, POSITIVE) and len(form.terms) < (2 if is_product else 5):
                signs &= reader.context.signs(form)
    return signs


def _of_sum(reader: Normaliser, node: tree.Sum, found: list[Formula]) -> Signs:
    with suppress(OutOfReach, ZeroDivisionError):
        inner, index = reader.binding(node)
        each = as_written(inner, node.body, [])
        if not node.excluded and not reader.bound and each in (NONNEGATIVE, POSITIVE):
            inner, index = reader.binding(node, "every")
            found.append(Every((index,), literal(reader.cached(node) - inner.cached(node.body), NONNEGATIVE)))
        never_empty = not node.excluded and reader.context.shows(index.upper - index.lower, NONNEGATIVE)
        return sign.of_average(each) | (0 if never_empty else NULL)
    return ANY


def _of_quadratic_form(reader: Normaliser, factors: tuple[Node, ...]) -> Signs:
    """cuᵀMu, where M may be left out."""
    context, last = reader.context, factors[-1]
    transposed = tree.Call("transpose", (last,))
    if transposed not in factors or reader.shape(last)[1] != ONE:
        return ANY
    start = factors.index(transposed)
    before = reader.forms(factors[:start])
    middle = multiply(context, [word(context, ()), *before, *reader.forms(factors[start + 1 : -1])])
    return ANY if any(map(is_matrix, before)) else definiteness(context, middle) | NULL


def _combined(node: Node, children: list[Signs]) -> Signs:
    match node:
        case tree.Add():
            return sign.of_sum(children)
        case tree.Mul() | tree.Named():
            return sign.of_product(children)
        case tree.Neg():
            return sign.of_product((NEGATIVE, *children))
        case tree.Div():
            return sign.of_product((children[0], sign.of_power(children[1], -1)))
        case tree.Pow(_, tree.Number(value)) if value.denominator == 1:
            return sign.of_power(children[0], value.numerator)
        case tree.Call("E"):
            return sign.of_average(children[0])
        case tree.Call("Var" | "norm" | "abs" | "sqrt"):
            return NONNEGATIVE
    return ANY


def about_means(
    context: Context, forms: list[Form], atoms: frozenset[Atom], without: str
) -> Iterator[Formula]:
    """Sums and E keep the sign of what is under them, and obey Cauchy–Schwarz and Jensen."""
    groups: dict[Form | None, dict[Form, Form]] = {}
    indices: dict[Form, Index] = {}
    for atom in sorted(atoms):
        if isinstance(atom, Expected):
            groups.setdefault(None, {ONE: ONE})[atom.parts[0]] = atom.form
        elif (
            isinstance(atom, Moment) and len(atom.tag) == 1 and context.shows(size := atom.parts[1], POSITIVE)
        ):
            index = indices.setdefault(size, fresh_index(context, ONE, size))
            groups.setdefault(size, {ONE: size})[
                substitution(context, {atom.tag[0]: index.form})(atom.parts[0])
            ] = atom.form
    for count, group in groups.items():
        # A moment may run past the range in which its term is defined, and x·(1/x) is not 1 out there.
        means = {term: mean for term, mean in group.items() if context.is_defined(term)}
        terms = {mean.atom: term for term, mean in means.items() if term != ONE}
        for form in forms:
            parts = form.split(terms.__contains__)
            under = total(
                c * (terms[t.atom] if t.atom in terms else t / means[ONE]) for t, c in parts.items()
            )
            if len(parts) > 1 and not form.random and (signs := sign.of_average(context.signs(under))) != ANY:
                yield literal(form, signs)
        if without != CAUCHY_SCHWARZ:
            more = means if count is None else means | _single_terms(context, means, indices[count], atoms)
            squares = [term for term in more if context.shows(term, NONNEGATIVE)]
            yield from _minors(squares, more.__getitem__, _geometric_means(squares, list(more)))
        if without != JENSEN and any(isinstance(inner, Exp | Log) for atom in atoms for inner in atom.inside):
            yield from _jensen(context, means, None if count is None else indices[count], atoms)
    if without != CAUCHY_SCHWARZ:
        yield from of_inner_products(context, atoms)


def _single_terms(
    context: Context, means: dict[Form, Form], index: Index, atoms: frozenset[Atom]
) -> dict[Form, Form]:
    """xₖ is the sum of δᵢₖxᵢ, for the entries that are written."""
    found = {}
    for place in dict.fromkeys(
        part for atom in sorted(atoms) if isinstance(atom, Value) for part in atom.parts
    ):
        if in_range(context, place, *index.parts):
            for term in means:
                if (value := substitution(context, {index: place})(term)).atoms <= atoms:
                    found[delta(context, index.form - place) * term] = value
    return found


def _jensen(
    context: Context, means: dict[Form, Form], index: Index | None, atoms: frozenset[Atom]
) -> Iterator[Formula]:
    """No mean is below the geometric mean, with any positive weights."""
    positive = [term for term in means if context.shows(term, POSITIVE)]
    weights = [term for term in positive if not any(isinstance(atom, Exp | Log) for atom in term.inside)]
    pairs = ((weight, term) for weight in weights for term in positive if term != weight)
    for weight, term in islice(pairs, _MAX_MINORS):
        with suppress(OutOfReach, ZeroDivisionError):
            each = weight * log(context, term / weight)
            logs = expectation(context, each) if index is None else summed(context, each, index)
            if weight == ONE or all(any(atom in outer.inside for outer in atoms) for atom in logs.atoms):
                yield literal(means[term] - means[weight] * exp(context, logs / means[weight]), NONNEGATIVE)


def _geometric_means(squares: list[Form], terms: list[Form]) -> dict[tuple[Form, Form], Form]:
    roots = {term * term: term for term in terms}
    return {(a, b): roots[a * b] for a, b in combinations(squares, 2) if a * b in roots}


def _minors(
    squares: list[Form], mean: Callable[[Form], Form], cross: dict[tuple[Form, Form], Form]
) -> Iterator[Formula]:
    """The determinants of Gram matrices of size 2 and 3 are not negative."""
    for (a, b), ab in islice(cross.items(), _MAX_MINORS):
        yield literal(mean(a) * mean(b) - mean(ab) ** 2, NONNEGATIVE)
    for a, b, c in islice(combinations(squares, 3), _MAX_MINORS):
        ab, ac, bc = (cross.get(pair, ZERO) for pair in ((a, b), (a, c), (b, c)))
        if ab and ac and bc and ab * bc == ac * b and ab * ac == bc * a and ac * bc == ab * c:
            p, q, r, pq, pr, qr = map(mean, (a, b, c, ab, ac, bc))
            yield literal(
                p * q * r + (pq * pr * qr).scaled(2) - p * qr**2 - q * pr**2 - r * pq**2, NONNEGATIVE
            )


def added_up(context: Context) -> Iterator[Formula]:
    """What holds at every index can be summed, which may telescope."""
    for fact in context.facts:
        if isinstance(fact, Every) and isinstance(fact.body, Literal) and not fact.guards:
            form, indices = fact.body.form, [index for index in fact.indices if isinstance(index, Index)]
            is_square = all(not indices_of(limit.inside) for index in indices for limit in index.parts)
            are_in_order = all(context.shows(i.upper - i.lower + ONE, NONNEGATIVE) for i in indices)
            if len(form.terms) > 1 and is_square and are_in_order and not is_matrix(form):
                with suppress(OutOfReach, ZeroDivisionError):
                    yield literal(
                        summed_over(context, form, indices), sign.of_average(fact.body.signs) | NULL
                    )


def of_constant_terms(context: Context) -> Iterator[Formula]:
    """What holds at every index may give the sign of its part without one: e^xᵢ = c makes c positive."""
    for fact in context.facts:
        if isinstance(fact, Every) and isinstance(fact.body, Literal) and not fact.guards:
            form, indices = fact.body.form, indices_of(frozenset(fact.indices))
            fixed = form.split(lambda atom: bool(indices_of(atom.inside))).get(ONE)
            if not fixed or is_matrix(form) or not all(index.has_a_value for index in indices):
                continue
            if (signs := sign.of_sum((fact.body.signs, context.signs(fixed - form)))) != ANY:
                yield literal(fixed, signs)


def pinched(context: Context) -> Iterator[Formula]:
    """A whole number between two bounds may have one value left: j < 1 makes j = 0 if it runs from 0."""
    for fact in context.facts:
        if isinstance(fact, Literal) and fact.signs not in (NULL, NONZERO) and fact.form.integer:
            gap = fact.form.shifted({NEGATIVE: 1, POSITIVE: -1}.get(fact.signs, 0))
            if context.signs(gap) == NULL:
                yield literal(gap, NULL)


def as_one_equation(context: Context) -> Iterator[Formula]:
    """x = 0 or x = 1 is x(x − 1) = 0, which also reaches under sums and E."""
    for fact in context.facts:
        body = fact.body if isinstance(fact, Every) else fact
        if isinstance(body, Either) and (body is not fact or any(p.form.random for p in literals(body))):
            roots = [p.form for p in body.parts if isinstance(p, Literal) and p.signs == NULL]
            if len(roots) == len(body.parts) and not any(map(is_matrix, roots)):
                equation = literal(product(roots), NULL)
                yield replace(fact, body=equation) if isinstance(fact, Every) else equation


def of_the_same_sign(context: Context, form: Form) -> Iterator[Form]:
    """From exp, log and squaring, which keep the order of positive numbers."""
    with suppress(OutOfReach, ZeroDivisionError):
        for atom in [atom for atom in sorted(form.atoms) if isinstance(atom, Log)][:3]:
            slope = form.coefficient(atom)
            for direction, signs in ((1, POSITIVE), (-1, NEGATIVE)):
                if slope and context.shows(slope, signs):
                    yield exp(context, (form / slope).scaled(direction)) - ONE
        for plus, minus in _sides(context, form, Exp, POSITIVE):
            yield log(context, plus) - log(context, minus)
        for plus, minus in _sides(context, form, Root | Abs, NONNEGATIVE):
            yield plus * plus - minus * minus


def _sides(context: Context, form: Form, kind: type | UnionType, signs: Signs) -> Iterator[tuple[Form, Form]]:
    """The form as a difference of two with these signs, if it has an atom of this kind."""
    terms = form.split(lambda atom: any(isinstance(inner, kind) for inner in atom.inside))
    if terms.keys() <= {ONE}:
        return
    first = next(term * coefficient for term, coefficient in terms.items())
    upward = Form({m: c for m, c in form.terms.items() if c > 0}, form.below)
    for plus in (first, form - first) if len(terms) == 2 else (upward, form - upward):
        if context.shows(plus, signs) and context.shows(plus - form, signs):
            yield plus, plus - form
