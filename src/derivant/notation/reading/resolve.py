"""A draft and a scope give the tree: names get their meaning, and sums their index and their reach."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from derivant.notation.reading.drafts import (
    DEFAULT_INDICES,
    DOT,
    Applied,
    Draft,
    Evaluated,
    Marked,
    Mean,
    Numbered,
    Ranged,
    Word,
    Written,
    is_usual_range,
    label_of,
    letter_of,
    places,
    unsquared,
)
from derivant.notation.reading.faults import Misread, Unchecked, limit_depth, two_readings
from derivant.notation.reading.marks import Marks
from derivant.notation.reading.scope import DIAGONAL, Scope, letters_in, unbarred
from derivant.notation.reading.series import Summed
from derivant.notation.symbols import ONES
from derivant.notation.tree import (
    STATEMENTS,
    Add,
    And,
    Apply,
    At,
    Call,
    Constant,
    Derivative,
    Div,
    Element,
    Family,
    ForAll,
    Identity,
    Line,
    Matrix,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Or,
    Pow,
    Relation,
    Symbol,
    Unsupported,
)
from derivant.notation.walk import conjuncts, free_symbols, is_equation, map_children, sign_choices

_E, _PI, _I = map(Name, "eπI")

# Beside these, I₁₂ is a piece of an information matrix, and no identity of that size.
_CORNERS = frozenset(Name("I", (), label) for label in ("11", "22"))


class Reading(NamedTuple):
    """A line that still lacks the limits which were left out."""

    line: Line
    sums: Sequence[Summed] = ()
    is_flat: bool = True  # no sum is inside another


def resolve(
    draft: Draft, scope: Scope, indices: Sequence[Name] = (), parameters: Sequence[Name] = ()
) -> Reading:
    """`indices` and `parameters` are those of the definition whose body this is."""
    line = draft.line
    try:
        if not scope.has_one_law and any(draft.facts.laws):
            raise Unchecked("subscripts on `E`, `Var` and `Cov`, unless all name the same fixed parameter,")
        resolver = _Resolver(draft.text, scope, indices, parameters, frozenset(indices))
        body = resolver.statement(line.body)
        general = resolver.general(line.general, body) if line.general else ()
        if resolver.paired:
            # Where i is free elsewhere in the line, a sum over i ≠ j is over j alone.
            free = resolver.paired & {symbol.name for symbol in free_symbols(body) if not symbol.indices}
            if free:
                resolver = _Resolver(draft.text, scope, indices, parameters, frozenset(indices) | free)
                body = resolver.statement(line.body)
    except Unchecked as unchecked:
        span = line.body.span
        text = draft.text[slice(*span)] if span else draft.text
        return Reading(Line(Unsupported(text, unchecked.reason, span=span), line.opener))
    if not resolver.is_flat:
        limit_depth(body, line.body.span)
    return Reading(Line(body, line.opener, line.proviso, general), resolver.sums, resolver.is_flat)


class _Resolver(Marks):
    def __init__(
        self,
        text: str,
        scope: Scope,
        indices: Sequence[Name],
        parameters: Sequence[Name],
        given: frozenset[Name],
    ) -> None:
        subscripts = scope.subscripts
        if indices or parameters:
            subscripts = subscripts._replace(
                indices=subscripts.indices | set(indices),
                positions=subscripts.positions | set(parameters),
            )
        super().__init__(
            text, subscripts, given, frozenset(parameters) | frozenset(indices) - DEFAULT_INDICES
        )
        self.scope = scope
        self.locals = {*indices, *parameters}
        self.symbols = {} if self.locals else scope.symbols

    def statement(self, node: Node) -> Node:
        if isinstance(node, Relation):
            read = Relation(self.expressions(node.args), node.operators, span=node.span)
            if node.operators == ("≠",) and len(choices := sign_choices(read)) > 1:
                return And(tuple(choices), node.span)  # x ≠ ±2 rules out both
            return read
        if isinstance(node, (And, Or)):
            return map_children(node, self.statement)
        if isinstance(node, ForAll):
            statement, guard = self.statement(node.statement), self.statement(node.guard)
            free = {symbol.name for symbol in free_symbols(statement)} & self.subscripts.indices
            if is_usual_range(guard) and letter_of(guard.children[1]) not in free:
                return statement  # It only repeats the limits of the sums.
            for piece in conjuncts(guard):
                symbols = free_symbols(piece)
                if any(
                    s.indices and s.name not in self.subscripts.positions
                    for s in symbols
                    if s.name.base != "n"
                ):
                    raise Unchecked("conditions on data after `for`")
                if not any(symbol.name in free for symbol in symbols):
                    message = "this condition is not about an index of the line"
                    cure = (
                        "for an index, write i, j or k; otherwise assume what you need at the values in hand"
                    )
                    raise Misread(piece.span or guard.span, message, cure)
            return ForAll(statement, guard, span=node.span)
        return self.expression(node)

    def general(self, names: Sequence[Node], body: Node) -> tuple[Node, ...]:
        """Those after `for all` that the line has, other than as indices."""
        symbols = free_symbols(body)
        indices = letters_in(*symbol.indices for symbol in symbols) & self.subscripts.indices
        return tuple(
            node for node in self.expressions(names) if node in symbols and letter_of(node) not in indices
        )

    def expression(self, node: Node) -> Node:
        return _RULES.get(type(node), _Resolver.compound)(self, node)

    def expressions(self, nodes: Sequence[Node]) -> tuple[Node, ...]:
        found = []
        for node in nodes:
            found.append(_RULES.get(type(node), _Resolver.compound)(self, node))
        return tuple(found)

    def compound(self, node: Node) -> Node:
        return map_children(node, self.expression)

    def misplaced_statement(self, node: Node) -> Node:
        raise Unchecked("probabilities and indicators of events")

    def misplaced_word(self, node: Word) -> Node:
        raise Misread(node.span, f"`{node.text}` cannot be an index")

    # Names

    def name(self, node: Written) -> Node:
        if known := self.symbols.get(node.lexeme):
            return known.placed(node.span)
        name, scope = node.name, self.scope
        if node.pieces:
            found = self._subscripted(node)
            if node.lexeme and type(found) is Symbol and len(found.indices) in (0, len(node.pieces)):
                self.symbols[node.lexeme] = found
            return found
        if name.base == ONES and Family(name) not in scope.matrices:
            raise Unchecked("vectors of ones whose length is no declared size, as in `\\mathbf{1}_n`,")
        if name not in (_E, _PI, _I) and not scope.unknown_functions.get(name):
            symbol = Symbol(name, (), node.span)
            return self.symbols.setdefault(node.lexeme, symbol) if node.lexeme else symbol
        if name in self.locals or name in self.bound:
            return Symbol(name, span=node.span)
        if scope.unknown_functions.get(name):
            variables = tuple(self.symbol(variable) for variable in scope.unknown_functions[name])
            return Apply(name, variables, span=node.span)
        if name in (_E, _PI) and name not in scope.variables:
            return Constant("e" if name == _E else "π", span=node.span)
        if name == _I and self._has_identity():
            return Identity(span=node.span)
        return Symbol(name, span=node.span)

    def _has_identity(self) -> bool:
        return self.scope.vocabulary.has_matrices and _I not in self.scope.variables

    def symbol(self, node: Node) -> Symbol:
        """A name that is a variable, whatever else it might be taken for."""
        found = self._subscripted(node) if isinstance(node, Written) else self.expression(node)
        if not isinstance(found, Symbol):
            raise Misread(node.span, "a symbol is needed here")
        return found

    def _variable(self, node: Node) -> Node:
        """A symbol, or its square."""
        return (
            node.rebuilt((self.symbol(node.base), node.exponent)) if type(node) is Pow else self.symbol(node)
        )

    def _subscripted(self, node: Written) -> Node:
        scope = self.scope
        name, pieces = self.subscripts.entry(node)
        is_square = len(node.pieces) == 1 or node.pieces[1:] == (DOT, *node.pieces[:1])
        is_sized = node.pieces and is_square and node.stem == _I and self._has_identity()
        is_sized = is_sized and _CORNERS.isdisjoint(scope.vocabulary.values)
        if is_sized and letter_of(node.pieces[0]) not in self.subscripts.indices - {Name("k")}:
            return Identity(self.expression(node.pieces[0]), span=node.span)
        if not pieces and self._is_numbered_entry(node):
            return Symbol(node.stem, tuple(map(self._index, places(node.pieces))), node.span)
        if not pieces:
            if node.style == "square" and not all(isinstance(piece, Number) for piece in node.pieces):
                whole, stem = self.written(node), self.written(node).partition("[")[0]
                raise two_readings(node.span, whole, f"{stem}_{{{name.label}}}", f"{stem} * ({name.label})")
            return Symbol(name, span=node.span)
        if scope.matrices.get(Family(name, 1)) and len(pieces) == 1 and len(places(pieces)) == 2:
            raise Unchecked("two digits on a vector that has an index, as against the entry `(x_1)_2`,")
        indices = tuple(map(self._index, pieces))
        if scope.matrices and scope.is_in_defined_matrix(Family(name, len(indices))):
            if name.base in scope.from_zero:
                raise Unchecked("entries that are numbered from 0")
            if scope.defined[Family(name)]:
                raise Unchecked("subscripts on the name of a function, as against on a bracket,")
        if len(indices) == 2 and indices[0] == indices[1]:
            diagonal = name._replace(label=name.label + DIAGONAL)
            if Family(diagonal, 1) in scope.defined:
                return Symbol(diagonal, indices[:1], span=node.span)
        self._check_indices(node, name, len(indices))
        if parameters := scope.defined.get(Family(name, len(indices))):  # f_i for f_i(x)
            return Apply(name, (*indices, *map(self._variable, parameters)), span=node.span)
        return Symbol(name, indices, span=node.span)

    def _is_numbered_entry(self, node: Written) -> bool:
        """As H₁₂ and eₙ are, if matrices define H and e, and nothing else gives those a meaning."""
        if not node.pieces or node.name.base in self.scope.from_zero:
            return False
        are_places = (type(p) is Number or letter_of(p) in self.subscripts.positions for p in node.pieces)
        return self.scope.is_in_defined_matrix(Family(node.name)) and all(are_places)

    def _index(self, piece: Node) -> Node:
        if type(piece) is Written and not piece.pieces:
            return Symbol(piece.name, (), piece.span)
        return self.expression(piece)

    def _check_indices(self, node: Written, name: Name, count: int) -> None:
        scope = self.scope
        if scope.matrices.get(Family(name, count)):
            return
        needed = scope.matrices.get(Family(name))
        is_in_data = any(scope.matrices.get(Family(name, rank)) == count - rank for rank in range(1, count))
        if scope.matrices and count != needed and not is_in_data:
            self._refuse_entry_of_data(name, count)
        if needed is None and Family(name, count) not in scope.defined and not unbarred(name):
            needed = next((rank for other, rank in scope.defined if other == name and rank), None)
        if needed is not None and needed != count:
            takes = "1 index" if needed == 1 else f"{needed} indices"
            kind = "declared" if scope.matrices.get(Family(name)) else "defined"
            message = f"`{self.written(node)}` has {count}, but that name is {kind} with {takes}"
            raise Misread(node.span, message, "use as many indices, or another name")

    def element(self, node: Element) -> Node:
        return Element((self.expression(node.args[0]), *map(self._index, node.args[1:])), node.span)

    def _refuse_entry_of_data(self, name: Name, count: int) -> None:
        shaped = {rank for (other, rank), size in self.scope.matrices.items() if other == name and size}
        if shaped - {0} and count not in shaped:
            raise Unchecked("subscripts of this form on a vector or matrix that has an index of its own")

    def numbered(self, node: Numbered) -> Node:
        written, above = node.args
        assert isinstance(written, Written)
        name, pieces = self.subscripts.entry(written)
        matrices, declared = self.scope.matrices, name._replace(label=name.label + label_of([above]))
        if not pieces and Family(declared) in matrices:  # as `W^{(l)}` is, if l is no index
            return Symbol(declared, span=node.span)
        if written.stem not in self.scope.numbered and Family(name, len(pieces) + 1) not in matrices:
            if written.pieces and Family(written.stem) in matrices:
                raise Unchecked("entries with a number in brackets above them")
            return Pow(self.name(written), self.expression(above), span=node.span)
        self._refuse_entry_of_data(written.stem, len(written.pieces) + 1)
        if Family(name, len(pieces) + 1) in self.subscripts.data:
            indices = (*pieces, above)
            return Symbol(name, tuple(map(self.expression, indices)), span=node.span)
        labelled = name._replace(label=f"{name.label}({label_of([above])})")
        return Symbol(labelled, tuple(map(self.expression, pieces)), span=node.span)

    def applied(self, node: Applied) -> Node:
        written, *args = node.args
        assert isinstance(written, Written)
        name, indices = self.subscripts.entry(written)
        parameters = self.scope.defined.get(Family(name, len(indices)))
        if parameters is not None and len(parameters) != len(args):
            takes = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
            message = f"`{self.written(written)}` is defined with {takes}, and here has {len(args)}"
            raise Misread(node.span, message, "give them all, or write the name alone")
        if node.primes and len(args) + len(indices) > 1:
            message = "a prime does not say which argument it differentiates by"
            raise Misread(node.span, message, r"write `\frac{\partial}{\partial x}` before the function")
        return Apply(name, tuple(map(self.expression, (*indices, *args))), node.primes, span=node.span)

    # Derivatives

    def derivative(self, node: Derivative) -> Node:
        body, variable = self.expression(node.body), node.variable
        symbol = self.symbol(variable.base if isinstance(variable, Pow) else variable)
        if isinstance(body, Symbol) and body.name != symbol.name and self._is_unknown(body):
            name, by = self.written(node.body), self.written(variable)
            message = f"nothing says whether `{name}` depends on `{by}`"
            cure = f"define `{name}`, or list it under `declare` as a `function` or a `constant`"
            raise Misread(node.body.span, message, cure)
        if isinstance(body, Apply) and self._is_at_a_point(body, symbol):
            whole, name, by = self.written(node), self.written(node.body), self.written(variable)
            message = f"`{name}` has no `{by}` in it, so `{whole}` could be 0, or a derivative at that point"
            cure = (
                rf"for the derivative at a point, keep `{by}` as the argument and add `\Big|_{{{by} = ...}}`"
            )
            raise Misread(node.span, message, cure)
        return Derivative(body, self._variable(variable), node.span)

    def _is_at_a_point(self, call: Apply, variable: Symbol) -> bool:
        """As in dM(0)/dt and ∂ℓ(θ̂)/∂θ."""
        if any(symbol.name == variable.name for symbol in free_symbols(call)):
            return False
        if (parameters := self.scope.defined.get(Family(call.name))) is not None:
            return any(isinstance(p, Written) and p.name == variable.name for p in map(unsquared, parameters))
        (value, *others), is_plain = call.args, variable.name == Name(variable.name.base)
        is_like = isinstance(value, Symbol) and value.name.base == variable.name.base
        return is_plain and not others and (is_like or isinstance(value, Number))

    def _is_unknown(self, symbol: Symbol) -> bool:
        """Data, its means and counts are constants without saying."""
        name, scope = symbol.name, self.scope
        if symbol.family in scope.defined or symbol.family in scope.known or name in self.locals:
            return False
        if symbol.indices:
            return "hat" in name.accents and scope.matrices.keys().isdisjoint((Family(name), symbol.family))
        return not (unbarred(name) or name in self.subscripts.positions or name in self.bound)

    def evaluated(self, node: Evaluated) -> Node:
        body, below = self.expression(node.args[0]), node.args[1]
        if (
            not isinstance(below, STATEMENTS)
            and isinstance(body, Derivative)
            and isinstance(body.variable, Symbol)
        ):
            return At(body, (body.variable,), (self.expression(below),), span=node.span)
        equations = conjuncts(below)
        if not all(is_equation(e) and isinstance(e.args[0], Written) for e in equations):
            raise Misread(
                below.span, "this does not say what is put for what", r"write it like `|_{a = \hat a}`"
            )
        variables = tuple(self.symbol(equation.children[0]) for equation in equations)
        return At(body, variables, tuple(self.expression(e.children[1]) for e in equations), span=node.span)

    def call(self, node: Call) -> Node:
        args = self.expressions(node.args)
        inside = args[0]
        is_square = isinstance(inside, Matrix) or (
            isinstance(inside, Symbol) and self.scope.matrices.get(inside.family) == 2
        )
        return Call("det" if node.function == "abs" and is_square else node.function, args, span=node.span)


def _itself(_: _Resolver, node: Node) -> Node:
    return node


_RULES: dict[type[Node], Callable[[_Resolver, Any], Node]] = {
    **dict.fromkeys((Number, Symbol, Unsupported), _itself),
    **dict.fromkeys(STATEMENTS, _Resolver.misplaced_statement),
    Written: _Resolver.name,
    Word: _Resolver.misplaced_word,
    Numbered: _Resolver.numbered,
    Applied: _Resolver.applied,
    Marked: _Resolver.marked,
    Derivative: _Resolver.derivative,
    Evaluated: _Resolver.evaluated,
    Call: _Resolver.call,
    Element: _Resolver.element,
    Add: _Resolver.terms,
    Ranged: _Resolver.series,
    Mean: _Resolver.mean,
    Mul: _Resolver.factors,
    Neg: lambda self, node: Neg(self.expression(node.arg), node.span),
    Div: lambda self, node: Div(
        self.expression(node.numerator), self.expression(node.denominator), span=node.span
    ),
    Pow: _Resolver.power,
}
