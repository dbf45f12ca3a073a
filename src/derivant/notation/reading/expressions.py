"""The grammar of expressions: terms, products and quotients."""

import re
from abc import ABC
from itertools import takewhile

from derivant.notation.reading import dots, names, words
from derivant.notation.reading.cursor import OPERANDS, SIGNS
from derivant.notation.reading.drafts import DEFAULT_INDICES, Evaluated, Ranged
from derivant.notation.reading.factors import Factors, signed
from derivant.notation.reading.faults import MAX_DEPTH, Misread, Unchecked, too_deep, two_readings
from derivant.notation.reading.scope import letters_in
from derivant.notation.reading.tokens import WIDE
from derivant.notation.tree import Add, Derivative, Div, Mul, Node, Number, Product, Sum

_LABEL = re.compile(r"[0-9]+(\.[0-9]+)*[a-e']?|i+|iv|\*+")
_WORD = re.compile("[A-Za-z]{2,}")
_IN_PRODUCT = OPERANDS | {"*", "/", "dots", "|", "‖"}


class Expressions(Factors, ABC):
    def terms(self) -> Node:
        start = self.token.start
        terms = [self.product()]
        has_dots = False
        while self.token.kind in SIGNS:
            if self.tokens[self.position + 1].kind == "dots":
                has_dots, sign = True, self.advance(2)
                if self.token.kind not in SIGNS:
                    raise Unchecked("infinite sums and limits")
                terms.append(dots.DOTS)
                if sign.kind != self.token.kind:
                    terms.append(dots.DOTS)  # signs that alternate are no pattern we read
            else:
                sign = self.advance()
                terms.append(signed(sign.kind, self.product(), self.since(sign.start)))
        if has_dots:
            terms = dots.filled(self, Sum, terms, self.since(start))
        return terms[0] if len(terms) == 1 else Add(tuple(terms), self.since(start))

    def product(self, *, is_operand: bool = False) -> Node:
        """`is_operand` is for the product that a sum or a derivative covers."""
        start = self.token.start
        if self.token.kind in SIGNS:
            self.enter()
            sign = self.advance()
            operand = self.product(is_operand=is_operand)
            self.nesting -= 1
            return signed(sign.kind, operand, self.since(start))
        factors = [self.factor()]
        has_dots, slashes = False, 0
        while (kind := self.token.kind) in _IN_PRODUCT:
            if kind in ("letter", "accent") and self.token.gap != WIDE and len(self.token.run) < 2:
                factors.append(self.factor())
            elif kind == "*":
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
        return factors[0] if len(factors) == 1 else Mul(tuple(factors), self.since(start))

    def _starts_factor(self) -> bool:
        token = self.token
        if token.kind in OPERANDS:
            if token.gap == WIDE and self._starts_afresh():
                return False
            if token.text == "(" and token.gap and self.is_right_side and self._is_aside():
                return False
            return len(token.run) < 2 or not words.is_keyword(self)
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
        if self.token.kind == "(" and self.closing(self.position) == len(self.tokens) - 2:
            self._refuse_label()
        for k in self.level(self.position):
            if self.tokens[k].kind in ("relation", ",", "and", "or", "for"):
                return self.is_right_side and self.tokens[k].kind == "relation"
        return False

    def _refuse_label(self) -> None:
        """The bracket that opens here is set off by space, and may number the equation."""
        closer = self.tokens[self.closing(self.position)]
        if _LABEL.fullmatch(label := self.text[self.token.end : closer.start].strip()):
            span = (self.token.start, closer.end)
            raise two_readings(span, self.written(span), rf"\tag{{{label}}}", rf"\cdot {label}")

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
        if [t.kind for t in pattern] == ["{", "number", "}"] * 2:
            end, is_proper = pattern[5].end, names.numeral(pattern[1]).value < names.numeral(pattern[4]).value
        else:  # \frac12
            digits = pattern[0].text
            end, is_proper = pattern[0].end, digits.isdigit() and len(digits) == 2 and digits[0] < digits[1]
        if is_proper and not token.gap:
            span, part = (before.start, end), self.text[token.start : end]
            readings = f"{before.text} + {part}", rf"{before.text} \cdot {part}"
            raise two_readings(span, self.written(span), *readings)

    def _quotient(self, numerator: Node, start: int) -> Node:
        slash = self.advance()
        position, denominator = self.position, self.factor()
        if self.tokens[position].kind == "series" and isinstance(denominator, Ranged):
            self._refuse_factor_past_the_terms(denominator, position, start)
        if not self.token.gap and self.token.kind != "series" and self._starts_factor():
            middle = self.token.start
            self.factor()
            span = self.since(start)
            above, below, rest = (
                self.text[start : slash.start],
                self.text[slash.end : middle],
                self.text[middle : span[1]],
            )
            refusal = two_readings(
                span, self.written(span), f"{above}/({below}{rest})", f"({above}/{below}){rest}"
            )
            if word := _WORD.match(self.text, slash.end):
                refusal.help += rf"; if `{word[0]}` is one name, declare it or write `\mathrm{{{word[0]}}}`"
            raise refusal
        return Div(numerator, denominator, span=self.since(start))

    def _refuse_factor_past_the_terms(self, series: Ranged, position: int, start: int) -> None:
        """A sum covers the product after it, but few mean the c of 1/Σxᵢ · c to be below the line."""
        letters = {name.base for name in letters_in(series.below) or DEFAULT_INDICES}
        signs = (k for k in self.level(position) if k < self.position and self.tokens[k].kind in ("*", "/"))
        for k in signs:
            rest = takewhile(lambda token: token.kind != "series", self.tokens[k : self.position])
            if letters.isdisjoint(token.text for token in rest):
                span, below, sign = self.since(start), self.tokens[position].start, self.tokens[k].start
                whole, first, last = self.written(span), self.text[start:sign], self.text[sign : span[1]]
                together = f"{self.text[start:below]}({self.text[below : span[1]]})"
                raise two_readings(span, whole, f"({first.strip()}) {last}", together)

    def _is_evaluation(self) -> bool:
        return self.peek().kind in ("_", "^") and self.bar != "|" and self.token.text != "left"

    def _evaluated(self, factors: list[Node]) -> Node:
        body, is_grouped = factors[-1], self.peek(-1).kind in (")", "}")
        bar = self.advance()
        if len(factors) > 1 and not (is_grouped or isinstance(body, (Derivative, Ranged))):
            raise Misread((bar.start, bar.end), "it is unclear what this bar covers", "put that in brackets")
        if not self.accept("_"):
            raise Unchecked("integrals")
        below = self.group() if self.token.kind in ("{", "(") else self.argument()
        if self.token.kind == "^":
            raise Unchecked("integrals")
        return Evaluated((body, below), span=self.since(body.span[0] if body.span else bar.start))
