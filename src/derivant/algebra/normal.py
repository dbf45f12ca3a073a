"""From a tree to its normal form, which equals it wherever the tree is defined."""

from collections.abc import Callable, Sequence
from typing import Any

from derivant.algebra import functions, matrices
from derivant.algebra.budget import OutOfReach, spend
from derivant.algebra.calculus import along, derivative, moves_with
from derivant.algebra.context import Context
from derivant.algebra.determinants import determinant
from derivant.algebra.expectation import covariance, expectation
from derivant.algebra.forms import ONE, Atom, Change, Form, constant, product, total
from derivant.algebra.formulas import Formula, atoms_inside, literals
from derivant.algebra.leaves import ARBITRARY, Index, Replacement, Slot, Value, delta, entry, substitution
from derivant.algebra.powers import absolute, exp, power, root
from derivant.algebra.products import multiplied
from derivant.algebra.signs import NONZERO, NULL, POSITIVE
from derivant.algebra.sums import summed
from derivant.notation import tree
from derivant.notation.shapes import shape_of
from derivant.notation.substitute import varied_symbol
from derivant.notation.symbols import ONES
from derivant.notation.tree import Name, Node
from derivant.notation.walk import free_symbols, moments, walk

_MAX_MATRIX_POWER = 20


class TwoValued(OutOfReach):
    """The tree has a ±, so only a whole statement gives it a meaning."""


class Normaliser:
    __slots__ = ("_known", "bound", "context", "role")

    def __init__(self, context: Context, bound: tuple[tuple[Name, Index], ...] = (), role: str = ARBITRARY):
        """A free index is one arbitrary index in a goal, and a pattern for every index in a hypothesis."""
        self.context, self.bound, self.role = context, bound, role
        self._known = context.table.trees[bound, role]

    def under(self, context: Context) -> Normaliser:
        return Normaliser(context, self.bound, self.role)

    def form(self, node: Node) -> Form:
        if (form := self._known.get(node.key)) is None:
            table = self.context.table
            consulted = table.consulted
            form = _FORMS[type(node)](self, node)
            if table.consulted == consulted:
                self._known[node.key] = form
        return form

    def forms(self, nodes: Sequence[Node]) -> list[Form]:
        known = self._known
        return [known[key] if (key := node.key) in known else self.form(node) for node in nodes]

    def cached(self, node: Node) -> Form:
        """Also keeps a form that rests on facts, for what recurs from line to line."""
        form = self._known.get(node.key)
        return self.context.cached((node.key, id(self._known)), self.form, node) if form is None else form

    def binding(self, series: tree.Series, role: object = "summed") -> tuple[Normaliser, Index]:
        lower, upper = self.forms((series.lower, series.upper))
        name = series.index.name
        index = self.context.make(Index, (role, name, len(self.bound)), (lower, upper))
        if not index.has_whole_limits:
            raise OutOfReach("a limit or index that may not be a whole number")
        return Normaliser(self.context, ((name, index), *self.bound), self.role), index

    def putting(self, node: tree.At) -> tuple[Normaliser, Change]:
        """How to read the body, where nothing is known of the variables, and how to put the values in."""
        context = self.context
        rules: list[tuple[Atom, list[Atom], Form]] = []
        for variable, value in zip(node.variables, node.values, strict=True):
            reader, every = self, list[Atom]()
            for index in variable.indices:
                if isinstance(index, tree.Symbol) and index.name in context.symbols.ranges:
                    limits = context.symbols.ranges[index.name]
                    reader, atom = reader.binding(tree.Sum(index, *limits, variable), context.fresh_tag())
                    every.append(atom)
            target = reader.form(variable).atom
            if (
                target is None
                or isinstance(target, matrices.Trace)
                or len(every) not in (0, len(variable.indices))
            ):
                raise OutOfReach("this substitution")
            new = reader.form(value)
            rules.append((target.slot if isinstance(target, matrices.Member) else target, every, new))
            if not _may_stand_for(context, new, target, node.body):
                raise OutOfReach("a substitution of something that is of another kind")
        moves = [moves_with(target) for target, _, _ in rules]

        def touched(atoms: frozenset[Atom]) -> bool:
            return any(test(atom) for test in moves for atom in atoms)

        def new_value(atom: Atom, change: Change) -> Form | None:
            for target, every, value in rules:
                if atom is target:
                    return value
                if every and isinstance(atom, Value) and atom.tag == target.tag:
                    return substitution(context, dict(zip(every, map(change, atom.parts), strict=True)))(
                        value
                    )
            if isinstance(atom, matrices.Member):
                return None
            if touched(frozenset((atom,))) and not all(part.number is not None for part in atom.parts):
                raise OutOfReach("a substitution for one entry of data")
            return None

        inner = self.under(context.keeping(lambda fact: not touched(atoms_inside(fact))))
        # Atoms are rebuilt on the way in, when what is known of the variables must not yet apply.
        put = Replacement(inner.context, lambda atom: touched(atom.inside), new_value)
        return inner, lambda form: self._taken_over(put(form), inner.context)

    def _taken_over(self, form: Form, lesser: Context) -> Form:
        """A form that was made with fewer facts, as it is with all of them."""
        if lesser is self.context:
            return form
        return Replacement(self.context, lambda atom: bool(atom.topic), lambda *_: None)(form)

    def shape(self, node: Node) -> tuple[Form, Form]:
        shape = shape_of(node, self.context.symbols)
        if shape is None and matrices.is_matrix(self.form(node)):
            raise OutOfReach("an identity matrix whose size nothing gives")
        return (ONE, ONE) if shape is None else (self.form(shape[0]), self.form(shape[1]))

    def _symbol(self, node: tree.Symbol) -> Form:
        context, name, symbols = self.context, node.name, self.context.symbols
        if node.indices:
            if element := self._as_element(node):
                return self._element(element)
            shape, place = self._declared_shape(node), tuple(self.forms(node.indices))
            if shape is None:
                return entry(context, node.family, place)
            slot = context.make(Slot, node.family, place)
            return context.make(matrices.Member, node.family, (*shape, slot.form)).form
        for letter, index in self.bound:
            if letter == name:
                return index.form
        if name in symbols.ranges and node.family not in symbols.counts:
            limits = tuple(map(Normaliser(context, role=self.role).form, symbols.ranges[name]))
            return context.make(Index, (self.role, name), limits).form
        if shape := self._declared_shape(node):
            kind, tag = (matrices.Ones, None) if name.base == ONES else (matrices.Declared, node.family)
            return context.make(kind, tag, shape).form
        return ONE if name.base == ONES else context.make(Value, node.family).form

    def _as_element(self, node: Node) -> tree.Element | None:
        """An entry of a declared vector or matrix, where those are read as products."""
        table = self.context.table
        if not isinstance(node, tree.Symbol) or table.symbols.whole(node.family) == node.family:
            return None
        table.has_entries = True
        return tree.Element((tree.Symbol(node.name), *node.indices)) if table.entries_as_products else None

    def _element(self, node: tree.Element) -> Form:
        row, column = self._bases(node)
        factors = matrices.transpose(self.context, row), self.cached(node.args[0]), column
        return matrices.multiply(self.context, factors)

    def _bases(self, node: tree.Element) -> tuple[Form, Form]:
        """The columns that pick its row and its column. Where there is only one of those, that is 1."""
        sizes, places = self.shape(node.args[0]), self.forms(node.args[1:])
        if len(places) != len(sizes) - sizes.count(ONE):
            raise OutOfReach("this entry")
        row, column = (
            ONE if size == ONE else matrices.basis(self.context, size, places.pop(0)) for size in sizes
        )
        return row, column

    def _declared_shape(self, node: tree.Symbol) -> tuple[Form, ...] | None:
        """None for a number, which a 1×1 matrix also is."""
        sizes = self.context.symbols.shapes.get(node.family)
        return shape if sizes and (shape := tuple(map(self.form, sizes))) != (ONE, ONE) else None

    def _constant(self, node: tree.Constant) -> Form:
        return exp(self.context, ONE) if node.name == "e" else functions.pi(self.context)

    def _product(self, node: tree.Mul, sign: int = 1) -> Form:
        factors = self.forms(node.args)
        if self.context.table.has_words:
            return matrices.multiply(self.context, factors).scaled(sign)
        return product(factors, sign)

    def _negative(self, node: tree.Neg) -> Form:
        return self._product(node.arg, -1) if type(node.arg) is tree.Mul else -self.form(node.arg)

    def _quotient(self, node: tree.Div) -> Form:
        return self.form(node.numerator) * self._reciprocal(node.denominator)

    def _reciprocal(self, node: Node) -> Form:
        """Factor by factor as written, which saves multiplying out and factoring again."""
        if isinstance(node, tree.Named):
            return self.context.cached(("1/", self.cached(node.body)), lambda: self._reciprocal(node.body))
        if not self.context.table.has_words and not self.context.symbols.shapes:
            if isinstance(node, tree.Mul):
                return product(map(self._reciprocal, node.args))
            if isinstance(node, tree.Pow) and isinstance(node.exponent, tree.Number):
                whole = node.exponent.value
                if whole.denominator == 1 and whole:
                    return self._reciprocal(node.base) ** whole.numerator
        form = self.form(node)
        if self.context.table.has_words and matrices.is_matrix(form):
            raise OutOfReach("division by a matrix")
        return self.context.cached(("1/", form), form.inverse)

    def _power(self, node: tree.Pow) -> Form:
        context, exponent = self.context, self.form(node.exponent)
        if context.table.has_words and matrices.is_matrix(exponent):
            raise OutOfReach("a matrix as an exponent")
        if isinstance(node.base, tree.Constant) and node.base.name == "e":
            return exp(context, exponent)
        whole = exponent.number
        whole = whole if whole is not None and whole.denominator == 1 else None
        if isinstance(node.base, tree.Call) and node.base.function == "norm" and whole and whole % 2 == 0:
            return self._squared_norm(node.base.args[0]) ** int(whole // 2)
        base = self.form(node.base)
        if not (context.table.has_words and matrices.is_matrix(base)):
            return power(context, base, exponent)
        if whole is None or abs(int(whole)) > _MAX_MATRIX_POWER:
            raise OutOfReach("this power of a matrix")
        if whole < 0:
            base = matrices.inverse(context, base, self.shape(node.base)[0])
        return matrices.multiply(context, [matrices.word(context, ()), *[base] * abs(int(whole))])

    def _squared_norm(self, node: Node) -> Form:
        context, form, shape = self.context, self.form(node), self.shape(node)
        if ONE not in shape:
            raise OutOfReach("the norm of a matrix")
        return matrices.squared_length(context, form, ONE)

    def _call(self, node: tree.Call) -> Form:
        context, arguments = self.context, [self.form(argument) for argument in node.args]
        first = arguments[0]
        match node.function:
            case "E":
                return expectation(context, first)
            case "Var" | "Cov":
                if any(self.shape(arg)[1] != ONE for arg in node.args if context.table.has_words):
                    raise OutOfReach("the variance of a row or a matrix")
                return covariance(context, first, arguments[-1])
            case "transpose":
                return matrices.transpose(context, first)
            case "tr":
                return matrices.trace(context, first, self.shape(node.args[0])[0])
            case "det":
                return determinant(context, first, self.shape(node.args[0])[0])
            case "norm" if matrices.is_matrix(first):
                return root(context, self._squared_norm(node.args[0]), 2)
            case "norm":
                return absolute(context, first)
        return functions.call(context, node.function, arguments)

    def _apply(self, node: tree.Apply) -> Form:
        arguments = tuple(map(self.form, node.args))
        if any(map(matrices.is_matrix, arguments)) or (node.primes and len(arguments) != 1):
            raise OutOfReach("this use of an unknown function")
        return self.context.make(
            functions.Unknown, (node.name, (node.primes,) * len(arguments)), arguments
        ).form

    def _sum(self, node: tree.Sum) -> Form:
        inner, index = self.binding(node)
        term = inner.cached(node.body)
        for skipped in node.excluded:
            term *= ONE - delta(self.context, index.form - self.form(skipped))
        return summed(self.context, term, index)

    def _series_product(self, node: tree.Product) -> Form:
        inner, index = self.binding(node)
        context, factor = self.context, inner.form(node.body)
        for skipped in node.excluded:
            if not (context.is_defined(factor) and context.shows(factor, NONZERO)):
                raise OutOfReach("a product that skips a factor which may be 0")
            factor = power(context, factor, ONE - delta(context, index.form - self.form(skipped)))
        return multiplied(context, factor, index)

    def _derivative(self, node: tree.Derivative) -> Form:
        squared = isinstance(node.variable, tree.Pow)
        varied = varied_symbol(node)
        element = self._as_element(varied)
        variable = self.form(element.args[0] if element else varied)
        # At whole numbers sin(πk) is 0, which says nothing of its slope.
        if variable.atom is None or (variable.atom.integer and _has_angle(node.body)):
            raise OutOfReach("a derivative by this kind of variable")
        moves = moves_with(variable.atom)

        def holds_nearby(fact: Formula) -> bool:
            return not any(
                piece.signs & NULL and any(map(moves, piece.form.inside)) for piece in literals(fact)
            )

        nearby = self.under(self.context.keeping(holds_nearby))
        context, body = nearby.context, nearby.cached(node.body)
        if element:
            row, column = nearby._bases(element)
            direction = matrices.multiply(context, (row, matrices.transpose(context, column)))
            slope = along(context, body, variable.atom, direction)
        else:
            slope = derivative(context, body, variable)
        slope = self._taken_over(slope, context)
        return slope / self.form(varied).scaled(2) if squared else slope

    def _at(self, node: tree.At) -> Form:
        inner, put = self.putting(node)
        return put(inner.form(node.body))

    def _matrix(self, node: tree.Matrix) -> Form:
        cells = [self.form(cell) for cell in node.args]
        spend(len(cells))
        return matrices.written_out(
            self.context, [cells[k : k + node.columns] for k in range(0, len(cells), node.columns)]
        )

    def _unsupported(self, node: Node) -> Form:
        raise (
            OutOfReach(f"this line: {node.reason}")
            if isinstance(node, tree.Unsupported)
            else TwoValued("± in this place")
        )


def _has_angle(root: Node) -> bool:
    calls = (
        node for node in walk(root) if isinstance(node, tree.Call) and node.function not in ("log", "sqrt")
    )
    return any(tree.Constant("π") in walk(call) for call in calls)


def _may_stand_for(context: Context, value: Form, target: Atom, body: Node) -> bool:
    """The body is read by what the target is declared to be, so the value must be no less than that."""
    if (target.integer and not value.integer) or getattr(target, "symmetric", False):
        return False
    if isinstance(target, Value) and target.is_count and not context.shows(value, POSITIVE):
        return False
    name = target.tag.name if isinstance(target, (Value, matrices.Declared)) else target.tag
    if not any(symbol.name == name for moment in moments(body) for symbol in free_symbols(moment)):
        return True
    listed = (*unit for group in context.symbols.independence for unit in group.units)
    return all(family.name != name for family in listed) if target.random else not value.random


_FORMS: dict[type[Node], Callable[[Normaliser, Any], Form]] = {
    tree.Number: lambda _, node: constant(node.whole or node.value),
    tree.Constant: Normaliser._constant,
    tree.Symbol: Normaliser._symbol,
    tree.Add: lambda self, node: total(self.forms(node.args)),
    tree.Neg: Normaliser._negative,
    tree.Mul: Normaliser._product,
    tree.Div: Normaliser._quotient,
    tree.Pow: Normaliser._power,
    tree.Call: Normaliser._call,
    tree.Apply: Normaliser._apply,
    tree.Shorthand: Normaliser._apply,
    tree.Sum: lambda self, node: self.context.cached(("Σ", node.key, id(self._known)), self._sum, node),
    tree.Product: Normaliser._series_product,
    tree.Derivative: Normaliser._derivative,
    tree.At: Normaliser._at,
    tree.Named: lambda self, node: self.cached(node.body),
    tree.Matrix: Normaliser._matrix,
    tree.Element: Normaliser._element,
    tree.Identity: lambda self, _: matrices.word(self.context, ()),
    tree.PlusMinus: Normaliser._unsupported,
    tree.Unsupported: Normaliser._unsupported,
}
