"""The smallest whole pieces of a line: names, numbers, fractions, roots, brackets and matrices."""

from abc import ABC
from dataclasses import replace
from itertools import pairwise

from derivant.notation.reading import derivatives, marginal, names, operators, words
from derivant.notation.reading.cursor import OPERANDS, Cursor
from derivant.notation.reading.drafts import Ranged, Written
from derivant.notation.reading.faults import Misread, Unchecked, two_readings
from derivant.notation.reading.lexicon import FUNCTIONS
from derivant.notation.reading.tokens import Token
from derivant.notation.tree import TWO, Call, Div, Matrix, Name, Node, Product, Sum, number


class Atoms(Cursor, ABC):
    def script(self) -> Node:
        if self.token.kind == "number":
            return names.numeral(self.advance())
        return self.group() if self.token.text == "(" else self.argument()

    def argument(self) -> Node:
        token = self.token
        if token.kind == "{":
            self.enter()
            inside = self._braced()
            self.nesting -= 1
            return inside
        if token.kind == "number":
            if len(token.text) > 1 and token.text.isdigit():
                rest = replace(token, text=token.text[1:], start=token.start + 1, gap=0)
                self.token = replace(token, text=token.text[0], end=token.start + 1)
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
        is_lone = self.token.kind in ("letter", "number") and self.peek().kind == "}"
        inside = self.factor() if is_lone else self.statement()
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
            if token.text == "d" and derivatives.is_slashed_derivative(self):
                return derivatives.derivative(self, token.start, is_stacked=False)
            if token.text in "ΣΠ" and self._has_limits():
                return self._series()
            kind, text, length = words.spelling(self)
            if kind == "name":
                name = names.lettered(self, text, length)
                if text in ("Σ", "Π") and set(name.name.label) <= set("ijk"):
                    self._refuse_letter_for_sign(name)
                return name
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
            if isinstance(inside, Ranged) and self.token.kind == "^" and self.peek(-2).kind == ")":
                message = "these braces do not show, so the power could be of the sum or of each of its terms"
                raise Misread(self.since(token.start), message, "put round brackets around what is raised")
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
        if kind == "∂" and derivatives.is_slashed_derivative(self):
            return derivatives.derivative(self, token.start, is_stacked=False)
        if kind in ("∂", "∇"):
            return derivatives.gradient(self)
        if kind == "begin":
            return self._matrix()
        if kind == "⟨":
            return marginal.inner_product(self)
        if kind == "𝟏":
            return marginal.bold_one(self)
        raise self.missing_operand()

    def _word(self, token: Token) -> Node:
        word = token.text
        if word not in self.words and not (word == "E" and Name("E") in self.vocabulary.named):
            takes_operand = self.peek().kind in (*OPERANDS, "^", "_", "|")
            if takes_operand and (word in FUNCTIONS or word == "E"):
                return operators.function(self, FUNCTIONS.get(word, word), 1)
            if word.isupper() and word.lower() in FUNCTIONS and self.peek().kind == "(":
                return operators.function(self, FUNCTIONS[word.lower()], 1)
            if words.is_unchecked_call(self, word, 1):
                return operators.function(self, word, 1)
        return names.name(self)

    def _has_limits(self) -> bool:
        return self.peek().kind == "_" and self.peek(2).kind in ("{", "(") and self.peek(4).text == "="

    def _has_index(self) -> bool:
        """Whether `_i` or `[i]` follows, before the next sum and the end of this side or bracket."""
        for before, token in pairwise(self.tokens[self.position : self.closing(self.position)]):
            if token.kind in ("series", "relation"):
                break
            if token.text in ("i", "j", "k") and before.text in ("_", "{", "["):
                return True
        return False

    def _refuse_letter_for_sign(self, name: Written) -> None:
        r"""`\Sigma` is a letter, but before data, and nowhere else, it is typed for `\sum`."""
        known = self.vocabulary.values | self.vocabulary.named
        is_before_data = self.token.kind in OPERANDS - {"series"} and not self.summed and self._has_index()
        if is_before_data and all(other.base != name.name.base for other in known):
            letter, sign = self.written(name.span), r"\sum" if name.name.base == "Σ" else r"\prod"
            cure = f"write `{sign}`; for a letter, list it under `declare` as a `constant`"
            raise Misread(name.span, f"`{letter}` could mean `{sign}` or a letter", cure)

    def _series(self) -> Node:
        token, after = self.token, self.peek()
        if token.text in ("Σ", "Π"):
            is_name = Name(token.text) in self.vocabulary.named
            has_term = after.kind in (*OPERANDS, "_", "|", "‖") or (after.kind == "-" and self._has_index())
            if not self._has_limits() and (is_name or not has_term):
                return names.name(self)
        return operators.series(self, Sum if token.text in ("sum", "Σ") else Product, self.advance())

    def _stacked(self) -> Node:
        command = self.advance()
        if command.kind == "frac" and derivatives.is_stacked_derivative(self):
            return derivatives.derivative(self, command.start, is_stacked=True)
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
        if opening.text in ("vmatrix", "Vmatrix"):
            return Call("det" if opening.text == "vmatrix" else "norm", (matrix,), span=matrix.span)
        return matrix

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
        return Matrix(tuple(*row for row in rows), len(rows[0]), span=self.since(start))
