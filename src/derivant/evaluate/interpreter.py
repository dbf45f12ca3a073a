"""The value of an expression, computed as it is written."""

from collections.abc import Callable
from fractions import Fraction
from math import perm
from typing import Any, cast

from derivant.evaluate import functions, grids
from derivant.evaluate.facts import Facts
from derivant.evaluate.grids import Grid
from derivant.evaluate.limits import MAX_BITS, Bound, Budget, Undefined, Unknown, Value
from derivant.evaluate.reals import Real, bit_size, sign, simplest
from derivant.evaluate.scalars import Dual, Random, covariance, expectation, pointwise, standing
from derivant.evaluate.world import Indices, World, owner
from derivant.notation import tree
from derivant.notation.substitute import varied_symbol
from derivant.notation.symbols import ONES
from derivant.notation.tree import ONE, ZERO, Family, Name, Node, Symbol

_LONGEST_RECURRENCE = 20

type Reader = Callable[[Indices], Value]


def _work(value: Value) -> int:
    """What one operation with this result costs."""
    kind = type(value)
    if kind is int or kind is Fraction:
        bits = bit_size(value)
        if bits > MAX_BITS:
            raise Unknown
        return (1 if kind is int else 3) + (bits >> 7)
    if kind is Real:
        return 25
    if kind is Dual:
        return 1 + _work(value.value) + _work(value.slope)
    if kind is Random:
        return 6 + sum(len(table) * _work(table[-1]) for table in value.tables.values()) // 2
    return 3 + sum(map(_work, grids.entries(value))) // 2


class Evaluation:
    """Expressions at one point. Raises Undefined or Unknown where there is no value to give."""

    def __init__(self, world: World, facts: Facts, budget: Budget) -> None:
        self.world = world
        self.facts = facts
        self.budget = budget
        # If it is a list, it gathers the operations met that are not defined everywhere.
        self.partial: list[tuple[Node, Bound]] | None = None
        self._shapes = facts.symbols.shapes
        self._known: dict[tuple[Value, ...], Value] = {}
        self._tags = 0
        self._is_in_model = False

    def value(self, node: Node, bound: Bound) -> Value:
        return _RULES.get(type(node), Evaluation._unsupported)(self, node, bound)

    def shared(self, node: Node, bound: Bound) -> Value:
        """The value of a tree that is likely to be asked for again."""
        try:
            return self._remembered(node, bound, self.value)
        except RecursionError:
            raise Unknown from None

    def whole(self, node: Node, bound: Bound) -> int:
        value = self.value(node, bound)
        if type(value) is not int and type(value := simplest(value)) is not int:
            raise Unknown
        return value

    def _paid(self, value: Value, operations: int = 1) -> Value:
        if type(value) is int and value.bit_length() < 128:
            self.budget.spend(operations)
            return value
        self.budget.spend(operations * _work(value))
        return simplest(value) if type(value) is Fraction else value

    def _unsupported(self, node: Node, bound: Bound) -> Value:
        raise Unknown

    def _number(self, node: tree.Number, bound: Bound) -> Value:
        return node.value if node.whole is None else node.whole

    def _constant(self, node: tree.Constant, bound: Bound) -> Value:
        return functions.exp(1) if node.name == "e" else functions.pi()

    def _symbol(self, node: Symbol, bound: Bound) -> Value:
        name = node.name
        if self._shapes and self.facts.symbols.is_shaped(node.family):
            return self._shaped(node, bound)
        local = bound.get((name, len(node.indices)))  # type: ignore[call-overload]
        if not node.indices:
            return self._entry(name, ()) if local is None else local
        indices = tuple([self.whole(index, bound) for index in node.indices])
        return self._entry(name, indices) if local is None else local(indices)

    def _reader(self, member: Family, bound: Bound) -> Reader:
        if member.name.base == ONES:
            return lambda _: 1
        local: Reader | None = bound.get(self.facts.symbols.whole(member))
        return local or (lambda indices: self._entry(member.name, indices))

    def _entry(self, name: Name, indices: Indices) -> Value:
        """A variable with a model is computed from it. The search still checks that assumption."""
        world, models = self.world, self.facts.models
        model = models.get(owner(name, indices, world.symbols)) if models else None
        if not model or (name, indices) in world.entries:
            return world.entry(name, indices)
        head, body = model
        if head.family in self.facts.recurrences:
            if indices[0] > _LONGEST_RECURRENCE:
                raise Unknown
            if (
                indices[0] < 0
            ):  # It starts from chance, and is held to the assumptions only if a line reads it.
                return world.new_entry(name, indices) if self._is_in_model else world.entry(name, indices)
        letters = (cast(Symbol, letter).family for letter in head.indices)
        outer, self._is_in_model = self._is_in_model, True
        try:
            value = self.value(body, dict(zip(letters, indices, strict=False)))
        finally:
            self._is_in_model = outer
        place = indices[len(head.indices) :]
        return world.entries.setdefault(
            (name, indices), self._entries_of(head.family, value)(place) if place else value
        )

    def _places(self, whole: Family, member: Indices = ()) -> list[list[Indices]]:
        """The indices of each entry of a declared matrix, after its own; those of a vector are single."""
        shape = self._shapes[whole]
        height, width = (self.whole(size, {}) for size in shape)
        work = height * width * (2 + height * (whole in self.facts.symbols.positive_definite))
        if min(height, width) < 1 or work > self.budget.left:
            raise Unknown
        self.budget.spend(work)
        rows, columns = range(1, height + 1), range(1, width + 1)
        return [
            [member + ((i,) if shape[1] == ONE else (j,) if shape[0] == ONE else (i, j)) for j in columns]
            for i in rows
        ]

    def _indices(self, node: Symbol, bound: Bound) -> Indices:
        indices = tuple(self.whole(index, bound) for index in node.indices)
        whole = self.facts.symbols.whole(node.family)
        if whole != node.family and not any(indices in row for row in self._places(whole)):
            raise Unknown
        return indices

    def _shaped(self, node: Symbol, bound: Bound) -> Value:
        family = node.family
        read, indices = self._reader(family, bound), self._indices(node, bound)
        if family not in self._shapes:
            return read(indices)
        key = (family, indices, bound.get(family))
        if key not in self._known:
            self._known[key] = grids.grid([list(map(read, row)) for row in self._places(family, indices)])
        return self._known[key]

    def _add(self, node: tree.Add, bound: Bound) -> Value:
        total = 0
        for term in node.args:
            if type(term) is tree.Neg:
                total = total - self.value(term.arg, bound)
            else:
                total = total + self.value(term, bound)
        return self._paid(total, len(node.args))

    def _neg(self, node: tree.Neg, bound: Bound) -> Value:
        return -self.value(node.arg, bound)

    def _mul(self, node: tree.Mul, bound: Bound) -> Value:
        factors = [self.value(factor, bound) for factor in node.args]
        if Grid in map(type, factors):
            return 0 if ZERO in node.args else self._paid(grids.product(factors, self.budget), len(factors))
        result = factors[0]
        for factor in factors[1:]:
            result = self._paid(result * factor)
        return result

    def _partial(self, node: Node, bound: Bound, operation: Callable[..., Value], *operands: Value) -> Value:
        """Carries out an operation that may be undefined, and notes where."""
        if self.partial is not None:
            self.partial.append((node, dict(bound)))
        try:
            return self._paid(operation(*operands), 2)
        except Undefined as undefined:
            undefined.place = undefined.place or (node, dict(bound))
            raise

    def _scalar(self, node: Node, bound: Bound) -> Value:
        value = self.value(node, bound)
        if type(value) is Grid or (self._shapes and self.facts.is_matrix(node)):
            raise Unknown
        return value

    def _div(self, node: tree.Div, bound: Bound) -> Value:
        top, bottom = self.value(node.numerator, bound), self._scalar(node.denominator, bound)
        return self._partial(node, bound, grids.each, lambda x: _quotient(x, bottom), top)

    def _pow(self, node: tree.Pow, bound: Bound) -> Value:
        exponent = self._scalar(node.exponent, bound)
        if type(node.base) is tree.Constant and node.base.name == "e":
            return self._paid(pointwise(functions.exp, exponent), 3)
        is_whole = self.facts.is_whole_by_form(node.exponent, bound)
        base = self.value(node.base, bound) if is_whole else self._scalar(node.base, bound)
        if type(base) is Grid:
            return self._partial(node, bound, self._matrix_power, base, exponent)
        if exponent == 2 and is_whole:
            return self._paid(base * base)
        return self._partial(node, bound, pointwise, functions.power, base, exponent, is_whole)

    def _matrix_power(self, base: Grid, exponent: Value) -> Value:
        if type(exponent) is not int or abs(exponent) > 100:
            raise Unknown
        factor = grids.inverse(base, self.budget) if exponent < 0 else base
        result = factor if exponent else grids.identity(len(base.rows))
        for _ in range(abs(exponent) - 1):
            result = self._paid(grids.product([result, factor], self.budget))
        return result

    def _remembered(self, node: Node, bound: Bound, rule: Callable[[Any, Bound], Value]) -> Value:
        key = (id(node), *map(bound.get, self.facts.inputs(node)))
        if key not in self._known:
            self._known[key] = rule(node, bound)
        self.budget.spend(2)
        return self._known[key]

    def _named(self, node: tree.Named, bound: Bound) -> Value:
        return self._remembered(node.body, bound, self.value)

    def _series(self, node: tree.Series, bound: Bound) -> Value:
        return self._remembered(node, bound, self._run)

    def _run(self, node: tree.Series, bound: Bound) -> Value:
        lower, upper = self.whole(node.lower, bound), self.whole(node.upper, bound)
        if self._partial(node, bound, _length, lower, upper) > self.budget.left:
            raise Unknown
        skipped = [self.whole(index, bound) for index in node.excluded]
        inner, key = dict(bound), node.index.family
        is_sum = type(node) is tree.Sum
        total = 0 if is_sum else 1
        irrational = []  # added last, so that the other terms are added exactly and cheaply
        for inner[key] in range(lower, upper + 1):
            if inner[key] not in skipped:
                term = self.value(node.body, inner)
                if is_sum and type(term) is Random:  # Its tables are added, and the others left alone.
                    total += self._paid(term, 2)
                elif is_sum and type(term) is Real:
                    irrational.append(self._paid(term, 2))
                else:
                    total = self._paid(total + term if is_sum else total * term, 2)
        return simplest(sum(irrational, total)) if irrational else total

    def _call(self, node: tree.Call, bound: Bound) -> Value:
        return self._remembered(node, bound, self._function)

    def _function(self, node: tree.Call, bound: Bound) -> Value:
        if function := functions.FUNCTIONS.get(node.function):
            arguments = [self._scalar(argument, bound) for argument in node.args]
            if node.function == "binom" and type(node.args[1]) is tree.Number and type(arguments[1]) is int:
                function = functions.falling_binomial
            return self._paid(self._partial(node, bound, pointwise, function, *arguments))
        arguments = [self.value(argument, bound) for argument in node.args]
        return self._partial(node, bound, self._operator, node.function, arguments[0], arguments[-1])

    def _operator(self, operator: str, first: Value, last: Value) -> Value:
        match operator:
            case "transpose":
                return grids.transpose(first)
            case "tr":
                return grids.trace(first)
            case "det":
                return grids.determinant_and_adjugate(first, self.budget)[0]
            case "norm" if 1 in grids.size(first):
                return pointwise(functions.sqrt, sum(entry * entry for entry in grids.entries(first)))
            case "E":
                return grids.each(expectation, self._paid(first))
            case "Var" | "Cov" if grids.size(first)[1] == grids.size(last)[1] == 1:
                across = grids.entries(self._paid(last, 3 * grids.size(first)[0]))
                return grids.grid([[covariance(a, b) for b in across] for a in grids.entries(first)])
        raise Unknown

    def _power_or_norm(self, node: tree.Pow, bound: Bound) -> Value:
        """‖v‖² and |x|² are rational, and smooth at 0."""
        if (
            type(node.base) is tree.Call
            and node.base.function in ("norm", "abs")
            and node.exponent == tree.TWO
        ):
            vector = self.value(node.base.args[0], bound)
            if 1 in grids.size(vector):
                return self._paid(sum(entry * entry for entry in grids.entries(vector)), 4)
        return self._pow(node, bound)

    def _apply(self, node: tree.Apply, bound: Bound) -> Value:
        arguments = [self._scalar(argument, bound) for argument in node.args]
        if node.primes and len(arguments) != 1:
            raise Unknown
        total = 0
        for exponents, term in self.world.polynomial(node.name, len(arguments)):
            for argument, exponent in zip(arguments, exponents, strict=True):
                term = term * perm(exponent, node.primes)
                for _ in range(exponent - node.primes):
                    term = term * argument
            total = self._paid(total + term, 3)
        return total

    def _derivative(self, node: tree.Derivative, bound: Bound) -> Value:
        symbol = varied_symbol(node)
        shape, symbols = self._shapes.get(symbol.family), self.facts.symbols
        if symbols.whole(symbol.family) in symbols.symmetric:
            raise Unknown  # Books differ on whether the mirrored entry moves too.
        indices = self._indices(symbol, bound)
        if shape is None:
            return self._slope(node, symbol, indices, bound)
        places = self._places(symbol.family, indices)
        slopes = [[self._slope(node, symbol, place, bound) for place in row] for row in places]
        if type(slopes[0][0]) is not Grid:
            return grids.grid(slopes)
        if shape[1] != ONE or 1 not in grids.size(slopes[0][0]):
            raise Unknown
        return grids.grid([grids.entries(slope) for (slope,) in slopes])

    def _slope(self, node: tree.Derivative, symbol: Symbol, indices: Indices, bound: Bound) -> Value:
        tag = self._tags = self._tags + 1
        read = self._reader(symbol.family, bound)
        start = read(indices) if indices else self.value(symbol, bound)
        rate = 1 if symbol is node.variable else self._partial(node, bound, pointwise, _rate_of_root, start)
        moving = pointwise(Dual, tag, start, rate)
        local = (lambda place: moving if place == indices else read(place)) if indices else moving
        result = self.value(node.body, {**bound, self.facts.symbols.whole(symbol.family): local})
        return grids.each(lambda entry: pointwise(_slope_by, entry, tag), result)

    def _at(self, node: tree.At, bound: Bound) -> Value:
        inner = dict(bound)
        for variable, value in zip(node.variables, node.values, strict=True):
            key = self.facts.symbols.whole(variable.family)
            if variable.indices:
                inner[key] = self._replacing(variable, value, bound, self._reader(variable.family, inner))
            elif key in self._shapes:
                inner[key] = self._entries_of(key, self.value(value, bound))
            else:
                inner[key] = self.value(value, bound)
        return self.value(node.body, inner)

    def _entries_of(self, whole: Family, matrix: Value) -> Reader:
        places = self._places(whole)
        if matrix == 0:
            return lambda _: 0
        if grids.size(matrix) != (len(places), len(places[0])):
            raise Unknown
        table = dict(zip((*row for row in places), grids.entries(matrix), strict=True))
        return lambda place: table[place]

    def _replacing(self, variable: Symbol, value: Node, bound: Bound, others: Reader) -> Reader:
        symbols, rank = self.facts.symbols, len(variable.indices)

        def read(indices: Indices) -> Value:
            letters: dict[Family, int] = {}
            for pattern, index in zip(variable.indices, indices[:rank], strict=True):
                if (
                    isinstance(pattern, Symbol)
                    and not pattern.indices
                    and (pattern.name in symbols.ranges or pattern.family not in symbols.counts)
                ):
                    wanted = letters.setdefault(pattern.family, index)
                else:
                    wanted = self.whole(pattern, bound)
                if wanted != index:
                    return others(indices)
            new = self.value(value, {**bound, **letters})
            return self._entries_of(variable.family, new)(indices[rank:]) if indices[rank:] else new

        return read

    def _matrix(self, node: tree.Matrix, bound: Bound) -> Value:
        cells = [self._scalar(entry, bound) for entry in node.args]
        return grids.grid([cells[k : k + node.columns] for k in range(0, len(cells), node.columns)])

    def _element(self, node: tree.Element, bound: Bound) -> Value:
        found = self._remembered(node.args[0], bound, self.value)
        found = grids.rows_of(found) if node.args[2:] else grids.entries(found)
        for index in node.args[1:]:
            if not 1 <= (place := self.whole(index, bound)) <= len(found):
                raise Unknown
            found = found[place - 1]
        return found

    def _identity(self, node: tree.Identity, bound: Bound) -> Value:
        order = 0 if node.size is None else self.whole(node.size, {})
        if order < 1 or order * order > self.budget.left:
            raise Unknown
        return self._paid(grids.identity(order))


def _quotient(top: Value, bottom: Value) -> Value:
    if type(top) is Random:  # A product keeps its tables apart.
        return top * pointwise(functions.reciprocal, bottom)
    return pointwise(functions.divide, top, bottom)


def _length(lower: int, upper: int) -> int:
    if upper < lower - 1:
        raise Undefined
    return upper - lower + 1


def _rate_of_root(root: Value) -> Value:
    """How fast s moves with s². Such an s is positive by convention."""
    if sign(standing(root)) <= 0:
        raise Undefined(certain=False)
    return functions.reciprocal(2 * root)


def _slope_by(scalar: Value, tag: int) -> Value:
    return scalar.slope if type(scalar) is Dual and scalar.tag == tag else 0


_RULES: dict[type[Node], Callable[[Evaluation, Any, Bound], Value]] = {
    tree.Number: Evaluation._number,
    tree.Constant: Evaluation._constant,
    tree.Symbol: Evaluation._symbol,
    tree.Add: Evaluation._add,
    tree.Neg: Evaluation._neg,
    tree.Mul: Evaluation._mul,
    tree.Div: Evaluation._div,
    tree.Pow: Evaluation._power_or_norm,
    tree.Named: Evaluation._named,
    tree.Sum: Evaluation._series,
    tree.Product: Evaluation._series,
    tree.Call: Evaluation._call,
    tree.Apply: Evaluation._apply,
    tree.Derivative: Evaluation._derivative,
    tree.At: Evaluation._at,
    tree.Matrix: Evaluation._matrix,
    tree.Element: Evaluation._element,
    tree.Identity: Evaluation._identity,
}
