"""The grammar of expressions: terms, products, powers, brackets and matrices."""

from __future__ import annotations

from abc import ABC

from derivant.notation.reading import dots, names, operators
from derivant.notation.reading.cursor import OPERANDS, SIGNS, Cursor
from derivant.notation.reading.drafts import (
    ANY_INDEX,
    Applied,
    Evaluated,
    Marked,
    Numbered,
    Ranged,
    Written,
    letter_of,
)
from derivant.notation.reading.faults import MAX_DEPTH, Misread, Unchecked, too_deep, two_readings
from derivant.notation.reading.lexicon import FUNCTIONS, GREEK, UNCHECKED_FUNCTIONS
from derivant.notation.reading.tokens import WIDE, Token
from derivant.notation.tree import (
    TWO,
    Add,
    Call,
    Derivative,
    Div,
    Matrix,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    PlusMinus,
    Pow,
    Product,
    Sum,
    number,
)

_E, _T, _GAMMA, _IDENTITY = Name("E"), Name("T"), Name("Γ"), Name("I")
_POSTFIX = frozenset("^_!'⊤") | {"mark"}


def _signed(sign: str, operand: Node, span: tuple[int, int]) -> Node:
    if sign == "+":
        return operand
    if sign == "-":
        return Neg(operand, span=span)
    return PlusMinus(operand if sign == "±" else Neg(operand, span=span), span=span)


class Expressions(Cursor, ABC):
    # Whether a comparison sign has been passed, so that a wide space may end the statement.
    is_right_side = False

    def terms(self) -> Node:
        start = self.token.start
        terms = [self._term()]
        has_dots = False
        while self.token.kind in SIGNS:
            if self.peek().kind == "dots":
                has_dots, sign = True, self.advance(2).kind
                if self.token.kind not in SIGNS:
                    raise Unchecked("infinite sums and limits")
                terms.append(dots.DOTS)
                if sign != self.token.kind:
                    terms.append(dots.DOTS)  # signs that alternate are no pattern we read
            else:
                terms.append(self._term())
        if has_dots:
            terms = dots.filled(self, Sum, terms, self.since(start))
        return terms[0] if len(terms) == 1 else Add(tuple(terms), span=self.since(start))

    def _term(self) -> Node:
        if self.token.kind not in SIGNS:
            return self.product()
        self.enter()
        sign = self.advance()
        operand = self._term()
        self.nesting -= 1
        return _signed(sign.kind, operand, self.since(sign.start))

    def product(self, *, is_operand: bool = False) -> Node:
        """`is_operand` is for the product that a sum or a derivative covers."""
        start = self.token.start
        if is_operand and self.token.kind in SIGNS:
            self.enter()
            sign = self.advance()
            operand = self.product(is_operand=True)
            self.nesting -= 1
            return _signed(sign.kind, operand, self.since(start))
        factors = [self.factor()]
        has_dots, slashes = False, 0
        while True:
            kind = self.token.kind
            if kind == "*":
                self.advance()
                if self.token.kind != "dots":
                    factors.append(self.factor())
            elif kind == "/":
                if (slashes := slashes + 1) > MAX_DEPTH:
                    raise too_deep(self.since(start))
                factors, has_dots = [self._quotient(self._joined(factors, start, has_dots), start)], False
            elif kind == "dots" and self.peek().kind in (*OPERANDS, "*"):
                self.advance()
                factors.append(dots.DOTS)
                has_dots = True
                factors += [self.factor()] if self.token.kind != "*" else []
            elif kind == "|" and self._is_evaluation():
                if is_operand:
                    break
                factors[-1] = self._evaluated(factors)
            elif self._starts_factor():
                if kind == "number" or kind == "frac":
                    self._refuse_numbers_side_by_side(factors[-1])
                factors.append(self.factor())
            else:
                break
        return factors[0] if len(factors) == 1 else self._joined(factors, start, has_dots)

    def _joined(self, factors: list[Node], start: int, has_dots: bool) -> Node:
        if has_dots:
            factors = dots.filled(self, Product, factors, self.since(start))
        return factors[0] if len(factors) == 1 else Mul(tuple(factors), span=self.since(start))

    def _starts_factor(self) -> bool:
        token = self.token
        if token.kind in OPERANDS:
            if token.gap == WIDE and self._starts_afresh():
                return False
            if token.text == "(" and token.gap and self.is_right_side and self._is_aside():
                return False
            return len(token.run) < 2 or not names.is_keyword(self)
        if token.kind not in ("|", "‖") or token.text == "right":
            return False
        if token.text == "left":
            return True
        later = (self.tokens[k].kind for k in self.level(self.position + 1))
        return self.bar != token.kind and token.kind in later

    def _starts_afresh(self) -> bool:
        """After a wide space, another statement may follow with no comma."""
        if self.token.text == "(" and self._is_aside():
            return True
        if [self.peek(k).kind for k in range(4)] == ["(", "number", ")", "end"]:
            span, label = (self.token.start, self.peek(2).end), self.peek().text
            raise two_readings(span, self.written(span), rf"\tag{{{label}}}", rf"\cdot {label}")
        for k in self.level(self.position):
            if self.tokens[k].kind in ("relation", ",", "and", "or", "for"):
                return self.is_right_side and self.tokens[k].kind == "relation"
        return False

    def _is_aside(self) -> bool:
        """Whether a bracket with a comparison in it ends the line, as in `(i ≠ j)`."""
        return self.closing(self.position) == len(self.tokens) - 2 and any(
            self.tokens[k].kind in ("relation", "remark", "for") for k in self.level(self.position + 1)
        )

    def _refuse_numbers_side_by_side(self, last: Node) -> None:
        before, token = self.peek(-1), self.token
        if not isinstance(last, Number) or before.kind != "number":
            return
        if token.kind == "number":
            span, first, second = (before.start, token.end), before.text, token.text
            if "." in second:
                raise Misread(span, "this is not a number", r"write a product with `\cdot` or `*`")
            raise two_readings(span, self.written(span), first + second, rf"{first} \cdot {second}")
        pattern = [self.peek(k) for k in range(1, 7)]
        if not token.gap and [t.kind for t in pattern] == ["{", "number", "}"] * 2:
            above, below = (names.numeral(pattern[k]).value for k in (1, 4))
            if above < below:
                span, part = (before.start, pattern[5].end), self.text[token.start : pattern[5].end]
                readings = f"{before.text} + {part}", rf"{before.text} \cdot {part}"
                raise two_readings(span, self.written(span), *readings)

    def _quotient(self, numerator: Node, start: int) -> Node:
        slash = self.advance()
        denominator = self.factor()
        if not self.token.gap and self.token.kind != "series" and self._starts_factor():
            middle = self.token.start
            self.factor()
            span = self.since(start)
            above, below, rest = (
                self.text[start : slash.start],
                self.text[slash.end : middle],
                self.text[middle : span[1]],
            )
            raise two_readings(
                span, self.written(span), f"{above}/({below}{rest})", f"({above}/{below}){rest}"
            )
        return Div(numerator, denominator, span=self.since(start))

    def _is_evaluation(self) -> bool:
        return self.peek().kind in ("_", "^") and self.bar != "|" and self.token.text != "left"

    def _evaluated(self, factors: list[Node]) -> Node:
        body, is_grouped = factors[-1], self.peek(-1).kind in (")", "}")
        bar = self.advance()
        if len(factors) > 1 and not (is_grouped or isinstance(body, Derivative | Ranged)):
            raise Misread((bar.start, bar.end), "it is unclear what this bar covers", "put that in brackets")
        if not self.accept("_"):
            raise Unchecked("integrals")
        below = self.group() if self.token.kind in ("{", "(") else self.argument()
        if self.token.kind == "^":
            raise Unchecked("integrals")
        return Evaluated((body, below), span=self.since(body.span[0] if body.span else bar.start))

    # Factors

    def factor(self) -> Node:
        if self.taken_back and self.taken_back[0] == self.position:
            _, end, node = self.taken_back
            self.move_to(end)
            return node
        self.enter()
        token = self.token
        if token.kind in SIGNS:
            self.advance()
            node = _signed(token.kind, self.factor(), self.since(token.start))
        else:
            node = self._atom()
            if isinstance(node, Written) and token.kind != "(":
                node = self._used(node, token.start)
            if self.token.kind in _POSTFIX:
                node = self._postfixed(node, token.start)
        self.nesting -= 1
        return node

    def _used(self, name: Written, start: int) -> Node:
        """A name as a function, where it is one, or else as a value."""
        if self.token.kind not in ("(", "{", "^", "'"):
            return names.noted(self, name)
        primes = self._primes()
        if primes and self.token.kind == "_":
            name = names.suffixed(self, name)
        if primes and name.pieces and self._is_derivative_by_subscript(name, primes):
            return operators.by_subscript(self, name, primes)
        if primes:
            if self.token.text == "(" and self._is_function(name, is_primed=True):
                return self.applied(name, primes)
            return Marked((names.noted(self, name),), "'" * primes, span=self.since(start))
        if self.token.kind == "^":
            return self._raised_name(name, start)
        if self._is_bracket() and (known := self._known_function(name)):
            self.move_to(self.position - 1)
            return operators.function(self, known, 1)
        if self._is_bracket() and self._is_function(name):
            return self.applied(name, 0)
        return names.noted(self, name)

    def _primes(self) -> int:
        count = 0
        while True:
            if self.token.kind == "'":
                count += len(self.advance().text)
            elif self.token.kind == "^" and self.peek().kind == "'":
                self.advance()
            elif self.token.kind == "^" and self.peek().kind == "{" and self.peek(2).kind == "'":
                self.advance()
                opening = self.advance()
                while self.token.kind == "'":
                    count += len(self.advance().text)
                self.close(opening)
            else:
                return count

    def _is_derivative_by_subscript(self, name: Written, primes: int) -> bool:
        known = self.vocabulary
        if name.name in known.functions or name.name in known.named or len(name.pieces) not in (1, primes):
            return False
        if not all(isinstance(piece, Written) and piece.name.base not in "ijk" for piece in name.pieces):
            return False
        return name.stem in known.functions or name.stem in known.named or name.stem.base in "fgh"

    def _is_bracket(self) -> bool:
        return self.token.kind == "(" or (self.token.kind == "{" and self.peek().kind == "(")

    def _known_function(self, name: Written) -> str:
        known = self.vocabulary
        if name.name.base not in ("E", "Γ") or name.stem in known.named or name.stem in known.functions:
            return ""
        if name.name == _GAMMA:
            return "" if _GAMMA in known.values and known.has_matrices else "gamma"
        if name.name == _E:
            self.facts.guesses.add(_E)
            return "E" if known.has_random or _E not in known.values else ""
        if name.stem == _E and self.token.text == "[":
            raise Unchecked("subscripts on `E`")
        return ""

    def _is_function(self, name: Written, *, is_primed: bool = False) -> bool:
        known, (base, accents, label) = self.vocabulary, name.name
        if name.name in known.functions or (label and Name(base, accents, ANY_INDEX) in known.functions):
            return True
        if name.name in known.named or (base == "I" and known.has_matrices):
            return False
        if is_primed and not known.has_matrices:
            return True
        if base in ("f", "g", "h", "ℓ"):
            may_be = name.stem not in known.named and not any(letter in label for letter in "ijk")
        else:
            may_be = (base[0].isupper() or len(base) > 1) and not label and not accents
        if may_be and name.name not in known.values:
            self.facts.guesses.add(name.name)
            return True
        return False

    def applied(self, name: Written, primes: int) -> Node:
        opening = self.advance() if self.token.kind == "{" else None
        args = self.arguments()
        if opening:
            self.close(opening)
        node = Applied((name, *args), primes, span=self.since(name.span[0] if name.span else 0))
        self.facts.applied.append(node)
        return node

    def _raised_name(self, name: Written, start: int) -> Node:
        """`σ^2_x` has its subscript late, `x^{(i)}` is data, and `f^2(x)` is a square."""
        is_function = name.name in self.vocabulary.functions
        is_numbered = (
            self.peek().kind == "{"
            and self.peek(2).text == "("
            and self.closing(self.position + 2) + 1 == self.closing(self.position + 1)
            and name.name != Name("e")
        )
        mark = self.advance()
        exponent = self._exponent(mark)
        if self.token.kind == "_":
            if self.peek(-1).kind == "letter" and letter_of(exponent) != _T:
                stem, power = self.written(name.span), self.written(exponent.span)
                below = self.shown(self.peek())
                span = (start, self.peek().end)
                raise two_readings(
                    span, self.written(span), f"{stem}^{{{power}_{below}}}", f"{stem}_{below}^{power}"
                )
            name = names.suffixed(self, name)
        if self.token.text == "(":
            if is_numbered and isinstance(exponent, Number) and self._is_function(name):
                return self.applied(name, operators.whole_order(self, exponent, start))
            if exponent == number(-1) and (is_function or name.name.base in ("f", "g", "F", "G", "Φ")):
                if is_function or name.name not in self.vocabulary.named:
                    raise Unchecked("inverse functions")
            elif is_numbered and (is_function or name.name.base in ("f", "g")):
                raise Unchecked("derivatives of symbolic order")
            elif is_function or (name.name.base in ("f", "g") and self._is_function(name)):
                return Pow(self.applied(name, 0), exponent, span=self.since(start))
            elif self._known_function(name) == "gamma" or (name.name == _E and self.vocabulary.has_random):
                return Pow(self._used(name, start), exponent, span=self.since(start))
        elif self.token.text == "[" and name.name == _E and self._known_function(name):
            return Pow(self._used(name, start), exponent, span=self.since(start))
        if is_numbered:
            node = Numbered((names.noted(self, name), exponent), span=self.since(start))
            self.facts.numbered.append(node)
            return node
        return self._power(names.noted(self, name), exponent, start)

    def _postfixed(self, node: Node, start: int) -> Node:
        for _ in range(MAX_DEPTH):
            kind = self.token.kind
            if kind not in _POSTFIX:
                return node
            if primes := self._primes():
                node = Marked((node,), "'" * primes, span=self.since(start))
            elif kind == "^":
                node = self._power(node, self._exponent(self.advance()), start)
            elif kind == "!":
                self.advance()
                node = Call("factorial", (node,), span=self.since(start))
            elif kind == "⊤":
                self.advance()
                node = Marked((node,), "⊤", span=self.since(start))
            elif kind == "_" and isinstance(node, Call) and node.function == "norm":
                self.advance()
                if operators.script(self) != TWO:
                    raise Unchecked("norms other than the Euclidean one")
            elif kind == "_" and self.peek(-1).kind in (")", "}", "|", "‖", "close"):
                if isinstance(node, Pow) and isinstance(node.base, Call) and node.base.function == "norm":
                    node = Pow(self._postfixed(node.base, start), node.exponent, span=self.since(start))
                else:
                    raise Unchecked("subscripts on brackets")
            elif kind == "_" and isinstance(node, Pow) and getattr(node.base, "function", "") == "norm":
                node = Pow(self._postfixed(node.base, start), node.exponent, span=self.since(start))
            else:
                raise self.unexpected()
        raise too_deep(self.since(start))

    def _power(self, base: Node, exponent: Node, start: int) -> Node:
        size = exponent.arg if isinstance(exponent, Neg) else exponent
        mark = letter_of(size)
        if mark is None or mark not in (_T, Name("⊤")):
            return Pow(base, exponent, span=self.since(start))
        return Marked((base,), ("" if size is exponent else "-") + mark.base, span=self.since(start))

    def _exponent(self, mark: Token) -> Node:
        token = self.token
        if mark.text == "**":
            return self.factor()
        self.enter()
        inside = [self.peek(k).text for k in (1, 2, 3)] if token.kind == "{" else []
        if token.kind == "⊤" or inside[:2] == ["⊤", "}"] or inside == ["-", "⊤", "}"]:
            self.advance(inside.index("}") + 2 if inside else 1)
            exponent: Node = Neg(Written(Name("⊤"))) if "-" in inside[:1] else Written(Name("⊤"))
        elif token.kind in SIGNS and self.peek().kind not in ("end", "relation", ")", "}"):
            self.advance()
            exponent = _signed(token.kind, self._exponent(mark), self.since(token.start))
            if not self.token.gap and self.token.kind == "letter" and self.peek(-4).text == "e":
                raise Misread(
                    self.since(mark.start), "it is unclear where this exponent ends", "put it in braces"
                )
        elif inside[:2] == ["+", "}"]:
            raise Unchecked("pseudoinverses and positive parts")
        elif token.kind == "letter" and self._is_long_exponent():
            exponent = self.factor()
        else:
            exponent = operators.script(self)
            if self.token.kind == "^" and token.kind != "{" and letter_of(exponent) != _T:
                exponent = self._power(exponent, self._exponent(self.advance()), token.start)
        self.nesting -= 1
        return exponent

    def _is_long_exponent(self) -> bool:
        """In plain text an exponent may be a word or an entry: `x^alpha`, `e^log(x)`, `p^x[i]`."""
        run = self.token.run
        after = self.peek(len(run))
        if len(run) > 1:
            return run in GREEK or run in self.words or (run in FUNCTIONS and after.text == "(")
        return after.text == "[" and not after.gap and self.peek(2).text in ("i", "j", "k")

    # Atoms

    def argument(self) -> Node:
        token = self.token
        if token.kind == "{":
            self.enter()
            inside = self._braced()
            self.nesting -= 1
            return inside
        if token.kind == "number":
            if len(token.text) > 1 and token.text.isdigit():
                rest = token._replace(text=token.text[1:], start=token.start + 1, gap=0)
                self.token = token._replace(text=token.text[0], end=token.start + 1)
                self.tokens[self.position : self.position + 1] = self.token, rest
            return names.numeral(self.advance())
        if token.kind == "letter":
            self.advance()
            name = Written(Name(token.text), span=(token.start, token.end))
            return names.noted(self, names.suffixed(self, name) if self.token.kind == "mark" else name)
        self.enter()
        atom = names.accented(self) if token.kind == "accent" else self._atom()
        self.nesting -= 1
        return names.noted(self, atom) if isinstance(atom, Written) else atom

    def _braced(self) -> Node:
        opening, bar, self.bar = self.advance(), self.bar, ""
        inside = self.statement()
        if self.token.kind == "over":
            is_fraction = self.advance().text == "frac"
            below, span = self.terms(), (opening.start, self.token.end)
            inside = (
                Div(inside, below, span=span) if is_fraction else Call("binom", (inside, below), span=span)
            )
        self.close(opening)
        self.bar = bar
        return inside

    def _atom(self) -> Node:
        token = self.token
        kind = token.kind
        if kind == "letter":
            if token.text == "d" and operators.is_slashed_derivative(self):
                return operators.derivative(self, token.start, is_stacked=False)
            kind, text, length = names.spelling(self)
            if kind == "name":
                return names.lettered(self, text, length)
            if kind != "function":
                raise self.missing_operand()
            node = operators.function(self, text, length)
            return names.suffixed(self, node) if isinstance(node, Written) else node
        if kind == "number":
            return names.numeral(self.advance())
        if kind == "(":
            return self._listed_matrix() if token.text == "[" and self._is_listed_matrix() else self.group()
        if kind == "frac" or kind == "binom":
            return self._stacked()
        if kind == "series":
            return self._series()
        if kind == "accent":
            return names.name(self)
        return self._rarer_atom(token)

    def _rarer_atom(self, token: Token) -> Node:
        kind = token.kind
        if kind == "word":
            return self._word(token)
        if kind == "function":
            return operators.function(self, token.text, 1)
        if kind == "{":
            values = set(self.facts.values)
            inside = self._braced()
            if not isinstance(inside, Written) or self.peek(-2).kind == ")":
                return inside
            self.facts.values = values
            return names.suffixed(
                self, Written(inside.name, inside.pieces, inside.style, span=self.since(token.start))
            )
        if kind == "root":
            return self._root()
        if kind in ("|", "‖") and token.text != "right":
            return self._between_bars()
        if kind == "∂" and operators.is_slashed_derivative(self):
            return operators.derivative(self, token.start, is_stacked=False)
        if kind in ("∂", "∇"):
            return operators.gradient(self)
        if kind == "begin":
            return self._matrix()
        raise self.missing_operand()

    def _word(self, token: Token) -> Node:
        word = token.text
        if word not in self.words and not (word == "E" and _E in self.vocabulary.named):
            takes_operand = self.peek().kind in (*OPERANDS, "^", "_", "|")
            if takes_operand and (word in FUNCTIONS or word == "E"):
                return operators.function(self, FUNCTIONS.get(word, word), 1)
            if word in UNCHECKED_FUNCTIONS and self.peek().kind in ("(", "_", "{"):
                raise Unchecked(UNCHECKED_FUNCTIONS[word])
        return names.name(self)

    def _series(self) -> Node:
        token, after = self.token, self.peek()
        if token.text in ("Σ", "Π"):
            is_name = Name(token.text) in self.vocabulary.named
            has_limits = after.kind == "_" and self.peek(3).text == "="
            if not has_limits and (is_name or after.kind not in (*OPERANDS, "_", "|", "‖")):
                return names.name(self)
        return operators.series(self, Sum if token.text in ("sum", "Σ") else Product, self.advance())

    def _stacked(self) -> Node:
        command = self.advance()
        if command.kind == "frac" and operators.is_stacked_derivative(self):
            return operators.derivative(self, command.start, is_stacked=True)
        above, below = self.argument(), self.argument()
        span = self.since(command.start)
        return (
            Div(above, below, span=span)
            if command.kind == "frac"
            else Call("binom", (above, below), span=span)
        )

    def _root(self) -> Node:
        sign = self.advance()
        degree = self.group() if self.token.text == "[" else number(int(sign.text))
        if self.token.kind in ("{", "("):
            radicand = self.argument() if self.token.kind == "{" else self.group()
        elif self.text[sign.start] == "\\" and self.token.kind != "number":
            radicand = self.argument()
        else:
            radicand = self.factor()
            if not self.token.gap and self.token.kind == "letter" and self.text[sign.start] != "\\":
                whole, rest = self.written(self.since(sign.start)), self.shown(self.token)
                readings = f"{whole[0]}({whole[1:]}{rest})", f"({whole}){rest}"
                raise two_readings((sign.start, self.token.end), whole + rest, *readings)
        span = self.since(sign.start)
        return (
            Call("sqrt", (radicand,), span=span)
            if degree == TWO
            else Call("root", (radicand, degree), span=span)
        )

    def _between_bars(self) -> Node:
        opening = self.advance()
        outer, self.bar = self.bar, opening.kind
        inside = self.terms()
        if self.token.kind != opening.kind:
            shown = self.shown(opening)
            if self.token.kind in ("end", ")", "}", "relation"):
                raise Misread(
                    (opening.start, opening.end),
                    f"this `{shown}` is never closed",
                    "add the bar that ends it",
                )
            raise self.unexpected()
        self.advance()
        self.bar = outer
        return Call("abs" if opening.kind == "|" else "norm", (inside,), span=self.since(opening.start))

    def _matrix(self) -> Node:
        opening, bar, self.bar = self.advance(), self.bar, ""
        if opening.text.endswith("cases"):
            raise Unchecked("definitions by cases")
        rows: list[list[Node]] = [[]]
        while self.token.kind != "close" or not rows[0]:
            if self.token.kind == "dots":
                raise Unchecked("matrices written with dots")
            rows[-1].append(self.terms())
            if self.accept("row"):
                rows.append([])
            elif self.token.kind == "end":
                message = f"this `{opening.text}` is never ended"
                raise Misread((opening.start, opening.end), message, rf"add `\end{{{opening.text}}}`")
            elif not self.accept("&") and self.token.kind != "close":
                raise self.unexpected()
        self.advance()
        self.bar = bar
        matrix = self._of_rows([row for row in rows if row], opening.start)
        return Call("det", (matrix,), span=matrix.span) if opening.text == "vmatrix" else matrix

    def _is_listed_matrix(self) -> bool:
        if self.peek().text != "[":
            return False
        end = self.closing(self.position + 1)
        is_row = any(self.tokens[k].kind == "," for k in self.level(self.position + 2))
        return is_row or (end + 1 < len(self.tokens) and self.tokens[end + 1].kind == ",")

    def _listed_matrix(self) -> Node:
        """`[[a, b], [c, d]]`"""
        opening = self.advance()
        rows = [self.arguments()]
        while self.accept(","):
            if self.token.text != "[":
                raise self.unexpected()
            rows.append(self.arguments())
        self.close(opening)
        return self._of_rows(rows, opening.start)

    def _of_rows(self, rows: list[list[Node]], start: int) -> Matrix:
        if len({len(row) for row in rows}) > 1:
            message = "the rows of this matrix differ in length"
            raise Misread(self.since(start), message, r"put `&` between entries and `\\` between rows")
        self.facts.has_matrix = True
        return Matrix(tuple(cell for row in rows for cell in row), len(rows[0]), span=self.since(start))
