"""Precedence and brackets, decided once for every spelling."""

from collections.abc import Callable, Sequence
from decimal import Context, Decimal, Inexact
from enum import IntEnum
from typing import Any, NamedTuple

from derivant.notation import tree
from derivant.notation.printing.doubts import Surroundings, ends_in_twin_sums, free_names, shown
from derivant.notation.printing.spelling import Spelling
from derivant.notation.symbols import ONES
from derivant.notation.tree import TWO, Line, Name, Node, Span, Symbol


class Binding(IntEnum):
    """How tightly a piece holds together. A place that needs more puts it in brackets."""

    GUARDED, OR, AND, RELATION, SUM, SIGNED, QUOTIENT, PRODUCT, CALL, POWER, ATOM = range(11)


class Piece(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM
    tall: bool = False
    # Where the piece ends in an operator that would take in a further factor: the same, closed off.
    closed: Piece | None = None
    # The indices of the sums that are still open at its end, and would take in further terms.
    reach: frozenset[Name] = frozenset()
    bracket_first: bool = False
    digit_first: bool = False


_ALWAYS_BRACKETED = {
    "exp": "exp",
    "gamma": "Γ",
    "E": "E",
    "Var": "Var",
    "Cov": "Cov",
    "tr": "tr",
    "det": "det",
    "sign": "sign",
}


class Layout:
    def __init__(
        self, spelling: Spelling, math: Node | Line, highlight: Span | None = None, limits: bool = False
    ) -> None:
        self.limits = limits or spelling.stacked
        self.spell = spelling
        self.line = math if isinstance(math, Line) else Line(math)
        self.highlight = highlight
        self.around = Surroundings(self.line.body)

    def text(self) -> str:
        opener = self.spell.infix(self.line.opener) if self.line.opener else ""
        general = (self.spell.infix("for all") + self.piece(symbol).text for symbol in self.line.general)
        return "".join((opener, self.piece(self.line.body).text, *general)).strip()

    def piece(self, node: Node, needs: Binding = Binding.GUARDED) -> Piece:
        marked = self._takes_mark(node)
        piece = _LAYOUTS[type(node)](self, node)
        if marked:
            closed = piece.closed and piece.closed._replace(text=self.spell.marked(piece.closed.text))
            piece = piece._replace(text=self.spell.marked(piece.text), closed=closed)
        return self._bracketed(piece) if piece.binding < needs else piece

    def _takes_mark(self, node: Node) -> bool:
        """Only the outermost node with the span does."""
        if self.highlight is None or node.span != self.highlight:
            return False
        self.highlight = None
        return True

    def _bracketed(self, piece: Piece, fences: str = "()") -> Piece:
        return Piece(
            self.spell.fenced(fences, piece.text, tall=piece.tall), tall=piece.tall, bracket_first=True
        )

    def _left_open(self, piece: Piece) -> Piece:
        return piece._replace(closed=self._bracketed(piece))

    def _list(self, nodes: Sequence[Node], separator: str, binding: Binding) -> Piece:
        pieces = [self.piece(node, Binding(binding + 1)) for node in nodes]
        text = self.spell.infix(separator).join(piece.text for piece in pieces)
        return Piece(text, binding, any(piece.tall for piece in pieces))

    def _arguments(self, head: str, args: Sequence[Node], binding: Binding, fences: str = "()") -> Piece:
        inside = self._bracketed(self._list(args, ",", Binding.GUARDED), fences)
        return Piece(self.spell.applied(head, inside.text, bracketed=True), binding, inside.tall)

    def _prefixed(self, operator: str, operand: Piece, reach: frozenset[Name] = frozenset()) -> Piece:
        """Σ, Π or ∂/∂a before the product that it covers."""
        text = self.spell.applied(operator, operand.text, bracketed=operand.bracket_first)
        return self._left_open(Piece(text, Binding.PRODUCT, tall=True, reach=reach | operand.reach))

    # Names and numbers

    def number(self, node: tree.Number) -> Piece:
        above, below = node.value.numerator, node.value.denominator
        try:
            exactly = Context(prec=above.bit_length() + below.bit_length(), traps=[Inexact])
            value = exactly.divide(Decimal(above), Decimal(below))
        except Inexact:
            return self.quotient(tree.Div(tree.number(above), tree.number(below)))
        digits, short = f"{value:f}", f"{value.normalize(exactly):e}".replace("+", "")
        return Piece(self.spell.number(short if len(digits) > len(short) + 20 else digits), digit_first=True)

    def symbol(self, node: Symbol, above: str = "") -> Piece:
        spell, entries = self.spell, _subscript_entries(node)
        is_label = any(isinstance(entry, str) and not entry.isdigit() for entry in entries)
        return Piece(
            spell.subscripted(spell.letters(node.name), self._subscript(entries), above, is_label=is_label)
        )

    def _subscript(self, entries: Sequence[str | Node]) -> str:
        below = [
            self.spell.label(e) if isinstance(e, str) else self.piece(e, Binding.SUM).text for e in entries
        ]
        return ("" if all(map(_is_one_letter, entries)) else self.spell.sign(",")).join(below)

    def apply(self, node: tree.Apply) -> Piece:
        head = self.symbol(Symbol(node.name)).text + self.spell.sign("′") * node.primes
        return self._arguments(head, node.args, Binding.ATOM)

    def shorthand(self, node: tree.Shorthand, above: str = "") -> Piece:
        if node.primes:
            return self.apply(node)
        if node.name.base == "inner product":
            inside = self._list(node.args, ",", Binding.GUARDED)
            return Piece(self.spell.fenced("⟨⟩", inside.text, tall=inside.tall), tall=inside.tall)
        if node.name.base == "Frobenius norm":
            inside = self.piece(node.args[0])
            norm = self.spell.fenced("‖‖", inside.text, tall=inside.tall)
            return Piece(
                self.spell.scripts(norm, self.symbol(Symbol(Name("F"))).text, above), tall=inside.tall
            )
        return self._arguments(self.spell.function(node.name.base), node.args, Binding.ATOM)

    # Arithmetic

    def signed(self, node: tree.Neg | tree.PlusMinus) -> Piece:
        sign, arg = _sign_and_size(node)
        operand = self.piece(arg, Binding.QUOTIENT)
        return Piece(self.spell.sign(sign) + operand.text, Binding.SIGNED, operand.tall, reach=operand.reach)

    def terms(self, node: tree.Add) -> Piece:
        text, tall = "", False
        for k, term in enumerate(node.args):
            sign, size = _sign_and_size(term)
            marked = size is not term and self._takes_mark(term)
            piece = self.piece(size, Binding.QUOTIENT)
            if piece.reach and any(piece.reach & free_names(later) for later in node.args[k + 1 :]):
                piece = self._bracketed(piece)
            signed = (
                self.spell.infix(sign) if k else "" if sign == "+" else self.spell.sign(sign)
            ) + piece.text
            text, tall = text + (self.spell.marked(signed) if marked else signed), tall or piece.tall
        return Piece(text, Binding.SUM, tall)

    def factors(self, node: tree.Mul) -> Piece:
        pieces: list[Piece] = []
        for k, factor in enumerate(node.args):
            piece = self.piece(factor, Binding.CALL if isinstance(factor, tree.Mul) else Binding.PRODUCT)
            is_last, after_series = (
                k + 1 == len(node.args),
                k > 0 and isinstance(node.args[k - 1], tree.Series),
            )
            stays_open = (is_last and not after_series) or (
                k + 2 >= len(node.args) and ends_in_twin_sums(node)
            )
            pieces.append(piece if stays_open else _closed(piece))
        text, last = pieces[0].text, pieces[-1]
        for left, right, piece in zip(node.args, node.args[1:], pieces[1:], strict=False):
            dot = self._needs_dot(left, right, piece)
            text = text + self.spell.infix("·") + piece.text if dot else self.spell.beside(text, piece.text)
        tall = any(piece.tall for piece in pieces)
        product = pieces[0]._replace(text=text, binding=Binding.PRODUCT, tall=tall, reach=last.reach)
        return self._left_open(product) if last.closed else product

    def _needs_dot(self, left: Node, right: Node, piece: Piece) -> bool:
        left = left.use if isinstance(left, tree.Named) else left
        if piece.digit_first:
            return True
        if isinstance(left, tree.Number):  # 2½ is not 2 · ½
            return (
                isinstance(right, tree.Div)
                and self.spell.stacked
                and isinstance(right.numerator, tree.Number)
            )
        if not (piece.bracket_first and isinstance(left, Symbol)) or left.indices:
            return False
        base = left.name.base
        like_function = base in "fghℓ" or base[0].isupper() or len(base) > 1
        return base in ("E", "Γ", ONES) or (like_function and left.name not in self.around.plain_values)

    def quotient(self, node: tree.Div) -> Piece:
        if self.spell.stacked:
            above, below = self.piece(node.numerator), self.piece(node.denominator)
            return Piece(self.spell.fraction(above.text, below.text), Binding.CALL, tall=True)
        above = _closed(self.piece(node.numerator, Binding.PRODUCT))
        below = self.piece(node.denominator, Binding.CALL)
        return Piece(self.spell.fraction(above.text, below.text), Binding.QUOTIENT)

    def power(self, node: tree.Pow) -> Piece:
        return self._raised(node.base, self.piece(node.exponent).text)

    def _raised(self, base: Node, exponent: str) -> Piece:
        if isinstance(base, Symbol) and (self.highlight is None or base.span != self.highlight):
            return self.symbol(base, exponent)._replace(binding=Binding.POWER)
        if isinstance(base, tree.Shorthand) and base.name.base == "Frobenius norm":
            return self.shorthand(base, exponent)._replace(binding=Binding.POWER)
        piece = self.piece(base, Binding.ATOM)
        return piece._replace(text=self.spell.scripts(piece.text, above=exponent), binding=Binding.POWER)

    # Functions and operators

    def call(self, node: tree.Call) -> Piece:
        spell, function, (arg, *others) = self.spell, node.function, node.args
        if function == "transpose":
            return self._raised(arg, spell.sign("⊤"))
        if function == "factorial":
            piece = self.piece(arg, Binding.ATOM)
            return piece._replace(text=piece.text + spell.sign("!"), binding=Binding.POWER)
        if function == "binom":
            return Piece(spell.binomial(self.piece(arg).text, self.piece(others[0]).text), tall=True)
        if function == "equal":
            return self._arguments(
                spell.letters(Name(ONES)), [tree.relation(arg, "=", *others)], Binding.CALL
            )
        if function in ("sqrt", "root"):
            return self._root(arg, others)
        if function in ("abs", "norm"):
            return self._bars("||" if function == "abs" else "‖‖", node)
        if function == "det" and isinstance(arg, tree.Matrix) and spell.stacked:
            return self.matrix(arg, "||")
        if name := _ALWAYS_BRACKETED.get(function):
            return self._arguments(
                spell.function(name), node.args, Binding.CALL, "[]" if name == "E" else "()"
            )
        head = spell.function(function)
        head = spell.scripts(head, self.piece(others[0]).text) if others else head
        if not isinstance(arg, (Symbol, tree.Constant)):
            return self._arguments(head, [arg], Binding.CALL)
        operand = self.piece(arg)
        closed = Piece(spell.applied(head, self._bracketed(operand).text, bracketed=True), Binding.CALL)
        return Piece(spell.applied(head, operand.text, bracketed=False), Binding.CALL, closed=closed)

    def _root(self, arg: Node, degrees: Sequence[Node]) -> Piece:
        degree = self.piece(degrees[0]).text if degrees else ""
        radicand = self.piece(arg)
        if self.spell.stacked:
            return Piece(self.spell.root(radicand.text, degree), Binding.CALL, radicand.tall)
        closed = Piece(self.spell.root(self._bracketed(radicand).text, degree), Binding.CALL)
        if degree or not isinstance(arg, (Symbol, tree.Number, tree.Constant)):
            return closed
        return Piece(self.spell.root(radicand.text), Binding.CALL, closed=closed)

    def _bars(self, fences: str, node: tree.Call) -> Piece:
        nested = any(isinstance(n, tree.Call) and n.function in ("abs", "norm") for n in shown(node.args[0]))
        if nested and not self.spell.stacked:  # bars do not show which of them open
            return self._arguments(self.spell.function(node.function), node.args, Binding.CALL)
        inside = self.piece(node.args[0])
        return Piece(self.spell.fenced(fences, inside.text, tall=inside.tall or nested), tall=inside.tall)

    def series(self, node: tree.Series) -> Piece:
        spell = self.spell
        operator = spell.sign("Σ" if isinstance(node, tree.Sum) else "∏")
        if self.limits or not self.around.limits_go_without_saying(node):
            index = self.symbol(node.index).text
            ranges = [("=", node.lower), *(("≠", skipped) for skipped in node.excluded)]
            below = spell.sign(",").join(index + spell.sign(s) + self.piece(n).text for s, n in ranges)
            operator = spell.limits(operator, below, self.piece(node.upper).text)
        reach = frozenset([node.index.name] if isinstance(node, tree.Sum) else [])
        body = self.piece(node.body, Binding.PRODUCT)
        last = node.body.args[-1] if isinstance(node.body, tree.Mul) else None
        if isinstance(last, type(node)) and (last.index == node.index or isinstance(last, tree.Product)):
            body = self._bracketed(body)  # or it would read as a second series beside this one
        return self._prefixed(operator, body, reach)

    def derivative(self, node: tree.Derivative) -> Piece:
        spell, partial = self.spell, self.spell.sign("∂")
        body, variables = node.body, [node.variable]
        if isinstance(body, tree.Derivative) and type(body.variable) is type(node.variable) is Symbol:
            variables.append(body.variable)
            body = body.body
        above = spell.scripts(partial, above=spell.number("2")) if len(variables) == 2 else partial
        if len(variables) == 2 and variables[0] == variables[1]:
            variables = [tree.Pow(variables[0], TWO)]
        below = "".join(partial + self.piece(variable).text for variable in variables)
        if isinstance(body.use if isinstance(body, tree.Named) else body, Symbol):
            binding = Binding.CALL if spell.stacked else Binding.QUOTIENT
            return Piece(spell.fraction(above + self.piece(body).text, below), binding, tall=True)
        piece = self._prefixed(spell.fraction(above, below), self.piece(body, Binding.PRODUCT))
        return piece if spell.stacked else piece._replace(binding=Binding.QUOTIENT)

    def at(self, node: tree.At) -> Piece:
        body = self.piece(node.body, Binding.QUOTIENT)
        values = self.spell.sign(",").join(
            self.piece(variable).text + self.spell.sign("=") + self.piece(value).text
            for variable, value in zip(node.variables, node.values, strict=True)
        )
        bar = self.spell.fenced(" |", body.text, tall=True)
        return Piece(self.spell.limits(bar, values, ""), Binding.QUOTIENT, tall=True)

    def matrix(self, node: tree.Matrix, fences: str = "[]") -> Piece:
        cells = [self.piece(cell).text for cell in node.args]
        rows = [cells[k : k + node.columns] for k in range(0, len(cells), node.columns)]
        return Piece(self.spell.matrix(fences, rows), tall=True, bracket_first=not self.spell.stacked)

    def element(self, node: tree.Element) -> Piece:
        matrix, *indices = node.args
        name = matrix.use if isinstance(matrix, tree.Named) else matrix
        if isinstance(name, Symbol) and not (name.indices or name.name.label):
            return self.symbol(Symbol(name.name, tuple(indices)))
        inside = self._bracketed(self.piece(matrix))
        return inside._replace(
            text=self.spell.scripts(inside.text, self._subscript(indices)), binding=Binding.POWER
        )

    # Statements

    def relation(self, node: tree.Relation) -> Piece:
        signs = ["", *map(self.spell.infix, node.operators)]
        sides = [self.piece(side, Binding.SUM) for side in node.args]
        text = "".join(sign + side.text for sign, side in zip(signs, sides, strict=True))
        return Piece(text, Binding.RELATION, any(side.tall for side in sides))


def _closed(piece: Piece) -> Piece:
    return piece.closed or piece


def _subscript_entries(symbol: Symbol) -> list[str | Node]:
    label, indices = symbol.name.label, list(symbol.indices)
    if label.endswith("="):  # defined on the diagonal alone, as h_{ii} is
        label, indices = label[:-1], indices * 2
    if label.strip("·○"):
        return [label, *indices]
    # A mean has a dot for each index that it is taken over, and ○ where one is kept.
    return [*(indices.pop(0) if mark == "○" and indices else mark for mark in label), *indices]


def _is_one_letter(entry: str | Node) -> bool:
    return entry == "·" or (isinstance(entry, Symbol) and entry == Symbol(Name(entry.name.base[0])))


def _sign_and_size(term: Node) -> tuple[str, Node]:
    if isinstance(term, tree.PlusMinus):
        return ("∓", term.arg.arg) if isinstance(term.arg, tree.Neg) else ("±", term.arg)
    return ("−", term.arg) if isinstance(term, tree.Neg) else ("+", term)


_LAYOUTS: dict[type[Node], Callable[[Layout, Any], Piece]] = {
    tree.Number: Layout.number,
    tree.Constant: lambda layout, node: layout.symbol(Symbol(Name(node.name))),
    tree.Identity: lambda layout, node: layout.symbol(Symbol(Name("I"))),
    tree.Symbol: Layout.symbol,
    tree.Apply: Layout.apply,
    tree.Shorthand: Layout.shorthand,
    tree.Named: lambda layout, node: layout.piece(node.use),
    tree.Unsupported: lambda layout, node: Piece(layout.spell.verbatim(node.text), Binding.QUOTIENT),
    tree.Neg: Layout.signed,
    tree.PlusMinus: Layout.signed,
    tree.Add: Layout.terms,
    tree.Mul: Layout.factors,
    tree.Div: Layout.quotient,
    tree.Pow: Layout.power,
    tree.Call: Layout.call,
    tree.Sum: Layout.series,
    tree.Product: Layout.series,
    tree.Derivative: Layout.derivative,
    tree.At: Layout.at,
    tree.Matrix: Layout.matrix,
    tree.Element: Layout.element,
    tree.Relation: Layout.relation,
    tree.And: lambda layout, node: layout._list(node.args, "and", Binding.AND),
    tree.Or: lambda layout, node: layout._list(node.args, "or", Binding.OR),
    tree.ForAll: lambda layout, node: layout._list(node.children, "for", Binding.GUARDED),
}
