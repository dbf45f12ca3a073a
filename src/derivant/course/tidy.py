"""A line without its padding: order, signs, `+ 0`, `· 1`, `+ t − t` and `· t / t` leave no trace.

This serves only to measure steps, and never decides a verdict. So it may take matrices to commute.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from derivant.course.entries import determinant
from derivant.notation import tree
from derivant.notation.symbols import Symbols, name_of
from derivant.notation.tree import Family, Name, Node

# What a factor may depend on, beside symbols and the depths of the sums around it.
RANDOM, MATRIX = "random", "matrix"
_MAX_LAYERS = 50
_AVERAGED = {"E": RANDOM, "Var": RANDOM, "Cov": RANDOM, "tr": MATRIX, "det": MATRIX}


class Factor(NamedTuple):
    kind: str
    label: Hashable
    parts: tuple[Terms, ...]
    depends: frozenset[Hashable]


class Term(NamedTuple):
    coefficient: float
    powers: frozenset[tuple[Factor, float]] = frozenset()


type Terms = tuple[Term, ...]
UNIT: Terms = (Term(1.0),)


def depends(terms: Terms) -> frozenset[Hashable]:
    return frozenset().union(*(factor.depends for term in terms for factor, _ in term.powers))


def lone(factor: Factor) -> Terms:
    return (Term(1.0, frozenset({(factor, 1.0)})),)


def applied(kind: str, label: Hashable, *parts: Terms, binding: Hashable = None) -> Terms:
    inside = frozenset().union(*map(depends, parts))
    return lone(Factor(kind, label, parts, inside - {binding}))


def scaled(terms: Terms, by: float) -> Terms:
    return tuple(Term(_rounded(term.coefficient * by), term.powers) for term in terms)


def added(terms: Iterable[Term]) -> Terms:
    """To collect like terms is work, so they stay apart, unless they come to nothing or all are repeated."""
    alike: dict[frozenset[tuple[Factor, float]], list[float]] = {}
    for coefficient, powers in terms:
        others = alike.setdefault(powers, [])
        if -coefficient in others:
            others.remove(-coefficient)
        else:
            others.append(coefficient)
    kept = {powers: sizes for powers, sizes in alike.items() if abs(sum(sizes)) > 1e-9 * sum(map(abs, sizes))}
    if all(len(sizes) > 1 for sizes in kept.values()):
        kept = {powers: [_rounded(sum(sizes))] for powers, sizes in kept.items()}
    return tuple(Term(size, powers) for powers in sorted(kept, key=hash) for size in sorted(kept[powers]))


def multiplied(pieces: Iterable[tuple[Terms, float]]) -> Terms:
    """The product of powers. Only numbers are multiplied into a bracket."""
    coefficient, powers = 1.0, dict[Factor, float]()
    for terms, exponent in pieces:
        if not terms:
            return ()
        if not any(term.powers for term in terms):
            terms = (Term(sum(term.coefficient for term in terms)),)
        (term,) = terms if len(terms) == 1 else _bracket(terms)
        coefficient *= (term.coefficient if exponent % 1 == 0 else abs(term.coefficient)) ** exponent
        for factor, power in term.powers:
            powers[factor] = powers.get(factor, 0) + power * exponent
    kept = frozenset(pair for pair in powers.items() if pair[1])
    if len(kept) == 1:
        ((factor, power),) = kept
        if factor.kind == "bracket" and power == 1:
            return scaled(factor.parts[0], coefficient)
    return (Term(_rounded(coefficient), kept),)


def _normalised(terms: Terms) -> tuple[Terms, float]:
    """The terms with the first positive and the largest of size 1, and the number that was taken out."""
    size = max(abs(term.coefficient) for term in terms)
    size = size if terms[0].coefficient > 0 else -size
    return added(scaled(terms, 1 / size)), size


def _bracket(terms: Terms) -> Terms:
    inside, size = _normalised(terms)
    return scaled(applied("bracket", None, inside), size)


def _rounded(value: float) -> float:
    return value if value % 1 == 0 else float(f"{value:.12g}")


def without_common_factors(left: Terms, right: Terms, unknowns: frozenset[Family]) -> tuple[Terms, Terms]:
    """The sides of an equation, without whatever was added to both or multiplies both."""
    for _ in range(_MAX_LAYERS):
        shared = Counter(left) & Counter(right) if left and right else None
        if shared:
            left, right = (tuple((Counter(side) - shared).elements()) for side in (left, right))
        terms = left + right
        common = frozenset.intersection(*(term.powers for term in terms)) if terms else frozenset()
        if len(terms) == 1:
            vanishing = {
                pair for pair in common if pair[0].kind == "derivative" or pair[0].depends & unknowns
            }
            common = common - vanishing if vanishing else frozenset()
            if not common and len(terms[0].powers) == 1 and (power := next(iter(terms[0].powers))[1]) > 1:
                return multiplied([(terms, 1 / power)]), ()
        if not common:
            return left, right
        left, right = (
            added(*multiplied([((term._replace(powers=term.powers - common),), 1)]) for term in side)
            for side in (left, right)
        )
    return left, right


@dataclass(frozen=True)
class Tidier:
    symbols: Symbols
    # The names that the exercise defines, and whether each is a mean. Any other is the student's shorthand.
    names: Mapping[Family, bool]
    # What earlier parts have found a symbol to be.
    results: Mapping[Family, Node]

    def __call__(self, node: Node, bound: tuple[Name, ...] = ()) -> Terms:
        match node:
            case tree.Symbol():
                return self._symbol(node, bound)
            case tree.Number(value):
                return (Term(float(value)),) if value else ()
            case tree.Add(args):
                return added(*self(arg, bound) for arg in args)
            case tree.Neg(arg):
                return scaled(self(arg, bound), -1)
            case tree.Mul(args):
                return _with_means(multiplied((self(arg, bound), 1) for arg in args))
            case tree.Div(numerator, denominator):
                return _with_means(multiplied([(self(numerator, bound), 1), (self(denominator, bound), -1)]))
            case tree.Pow(base, exponent):
                return self._power(self(base, bound), self(exponent, bound))
            case tree.Named():
                return self._named(node, bound)
            case tree.Series():
                return self._series(node, bound)
            case tree.Call():
                return self._call(node, bound)
            case tree.Derivative(body, variable):
                return _linear("derivative", None, self(body, bound), self(variable, bound))
            case tree.At(body):
                return applied("definition", "at", self(body, bound))
            case tree.Identity():
                return UNIT
        parts = (self(child, bound) for child in node.children)
        return applied(type(node).__name__, getattr(node, "name", None), *parts)

    def _symbol(self, node: tree.Symbol, bound: tuple[Name, ...]) -> Terms:
        name = node.family
        if not node.indices and node.name in bound:
            depth = max(k for k, index in enumerate(bound) if index == node.name)
            return lone(Factor("symbol", None, (), frozenset({depth})))
        if name in self.results:
            others = {key: value for key, value in self.results.items() if key != name}
            return applied("result", name, Tidier(self.symbols, self.names, others)(self.results[name]))
        indices = tuple(self(index, bound) for index in node.indices)
        marks: set[Hashable] = {name, *(*depends(index) for index in indices)}
        if name in self.symbols.random:
            marks.add(RANDOM)
        if node.family in self.symbols.shapes:
            marks.add(MATRIX)
        places = tuple(
            None if any(isinstance(m, int) for m in depends(index)) else index for index in indices
        )
        return lone(Factor("symbol", (node.name, places), (), frozenset(marks)))

    def _named(self, node: tree.Named, bound: tuple[Name, ...]) -> Terms:
        name = name_of(node)
        is_mean = self.names.get(name, "bar" in name.name.accents or None)
        if is_mean is None:
            return self(node.body, bound)
        body = self(node.body, bound if name.rank or not is_mean else ())
        is_plain = is_mean and [factor.kind for term in body for factor, _ in term.powers] == ["mean"]
        return body if is_plain else applied("mean" if is_mean else "definition", name, body)

    def _power(self, base: Terms, exponent: Terms) -> Terms:
        if any(term.powers for term in exponent):
            return applied("exp", None, exponent) if base == _E else applied("power", None, base, exponent)
        value = sum(term.coefficient for term in exponent)
        if value < 0 and MATRIX in depends(base):
            base, value = applied("inverse", None, base), -value
        return multiplied([(base, value)]) if value else UNIT

    def _series(self, node: tree.Series, bound: tuple[Name, ...]) -> Terms:
        lower, upper, *excluded = (self(limit, bound) for limit in node.children[1:])
        count = added([*upper, *scaled(lower, -1), Term(1.0 - len(excluded))])
        body, depth = self(node.body, (*bound, node.index.name)), len(bound)
        if isinstance(node, tree.Sum):
            return _linear("sum", depth, body, count, binding=depth)
        return applied("product", depth, body, count, binding=depth)

    def _call(self, node: tree.Call, bound: tuple[Name, ...]) -> Terms:
        if node.function == "det" and (written_out := determinant(node.args[0])) is not None:
            return applied("definition", "det", self(written_out, bound))
        args = [self(arg, bound) for arg in node.args]
        if node.function == "sqrt":
            return multiplied([(args[0], 0.5)])
        if node.function == "Var":
            args *= 2
        kind = "Cov" if node.function == "Var" else node.function
        return applied(kind, None, *args, binding=_AVERAGED.get(kind))


_E = applied("Constant", "e")


def _with_means(terms: Terms) -> Terms:
    """A total over its count is the mean, with or without the bar."""
    powers = dict(terms[0].powers) if len(terms) == 1 else {}
    totals = [(factor, power) for factor, power in powers.items() if factor.kind == "sum" and power > 0]
    if len(totals) != 1:
        return terms
    ((total, power),) = totals
    body, count = total.parts
    data, counted = ([*term.powers for term in part] for part in (body, count))
    is_total = [(factor.kind, own) for factor, own in data] == [("symbol", 1)] and len(body + count) == 2
    if not is_total or len(counted) != 1 or powers.get(counted[0][0], 0) > -power or total.label:
        return terms
    quotient = multiplied([(lone(total), 1), (count, -1)])
    return multiplied([(terms, 1), (quotient, -power), (applied("mean", None, quotient), power)])


def _linear(kind: str, label: Hashable, body: Terms, other: Terms, binding: Hashable = None) -> Terms:
    """A number may stand inside the operator or outside."""
    if not body:
        return ()
    inside, size = _normalised(body)
    return scaled(applied(kind, label, inside, other, binding=binding), size)
