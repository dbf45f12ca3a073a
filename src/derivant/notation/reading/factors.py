"""A factor: an atom with its arguments, powers, primes and factorials."""

import re
from abc import ABC
from functools import lru_cache
from typing import cast

from derivant.notation.reading import derivatives, marginal, names, operators
from derivant.notation.reading.atoms import Atoms
from derivant.notation.reading.cursor import SIGNS
from derivant.notation.reading.drafts import (
    ANY_INDEX,
    Applied,
    Marked,
    Numbered,
    Vocabulary,
    Written,
    letter_of,
)
from derivant.notation.reading.faults import MAX_DEPTH, MAX_ORDER, Misread, Unchecked, too_deep, two_readings
from derivant.notation.reading.lexicon import FUNCTIONS, GREEK, SUMMARIES, UNCHECKED_FUNCTIONS
from derivant.notation.reading.tokens import Token
from derivant.notation.tree import Call, Name, Neg, Node, Number, PlusMinus, Pow, Shorthand, number

_E, _T, _SMALL_T, _TOP, _GAMMA, _PI = map(Name, "ETt⊤Γπ")
_ORDERS = frozenset(map(Name, "Oo𝒪"))
_POSTFIX = frozenset("^_!'⊤") | {"mark"}
_AFTER_NAME = _POSTFIX | {"(", "{"}


@lru_cache(maxsize=1024)
def _alone(
    grammar: type[Factors], lexeme: str, words: frozenset[tuple[str, str, str]]
) -> tuple[Written, int]:
    """The name that a lexeme is with nothing around it, and the number of its tokens.

    All its uses share the pieces of its subscript, so those have no place.
    """
    p = grammar(lexeme, Vocabulary(words))
    name = cast(Written, names.name(p))
    return Written(name.name, tuple(piece.placed(None) for piece in name.pieces)), p.position


def signed(sign: str, operand: Node, span: tuple[int, int]) -> Node:
    if sign == "+":
        return operand
    if sign == "-":
        return Neg(operand, span)
    return PlusMinus(operand if sign == "±" else Neg(operand, span=span), span=span)


def _is_norm(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "norm"


class Factors(Atoms, ABC):
    def factor(self) -> Node:
        if self.taken_back and self.taken_back[0] == self.position:
            _, end, node = self.taken_back
            self.move_to(end)
            return node
        token = self.token
        name = self._usual_name(token) if token.lexeme else None
        if name:
            if (kind := self.token.kind) not in _AFTER_NAME:
                return names.noted(self, name)
            is_plain_power = kind == "^" and self.peek().kind == "number" and token.text != "e"
            if is_plain_power and self.peek(2).kind not in _AFTER_NAME:
                self.advance()
                return Pow(names.noted(self, name), names.numeral(self.advance()), self.since(token.start))
        self.enter()
        if token.kind in SIGNS:
            self.advance()
            node = signed(token.kind, self.factor(), self.since(token.start))
        else:
            node = names.suffixed(self, name) if name else self._atom()
            if type(node) is Written and token.kind != "(":
                node = self._used(node, token.start)
            if self.token.kind in _POSTFIX:
                node = self._postfixed(node, token.start)
        self.nesting -= 1
        return node

    def _usual_name(self, token: Token) -> Written | None:
        """Takes a whole name such as `\\hat\\beta_1` at once. Files repeat a few, so each is parsed once."""
        start, lexeme = token.start, token.lexeme
        name, count = _alone(type(self), lexeme, self.vocabulary.words)
        after = self.tokens[position := self.position + count]
        if not after.gap and (after.run or after.kind == "number" or after.text == "["):
            return None
        self.position, self.token = position, after
        return Written(name.name, name.pieces, "run", (start, start + len(lexeme)), lexeme)

    def _used(self, name: Written, start: int) -> Node:
        """A name as a function, where it is one, or else as a value."""
        if name.pieces and self.vocabulary.has_random and self._is_expectation_under_a_law(name):
            self.move_to(max(k for k, token in enumerate(self.tokens) if token.start == start))
            return operators.function(self, "E", 1)
        if self.token.kind not in ("(", "{", "^", "'"):
            if name.name == _E and self.vocabulary.has_random:
                if self.token.kind in ("|", "‖", "accent", "series") and self._has_operand(name):
                    self.move_to(self.position - 1)
                    return operators.function(self, "E", 1)
                self._refuse_bare_expectation(start)
            return names.noted(self, name)
        primes = self._primes()
        if primes and self.token.kind == "_":
            name = names.suffixed(self, name)
        if primes and name.pieces and self._is_derivative_by_subscript(name, primes):
            return derivatives.by_subscript(self, name, primes)
        if primes:
            if self.token.text == "(" and self._known_function(name) == "gamma":
                return Shorthand(_GAMMA, (self.group(),), primes, self.since(start))
            if self.token.text == "(" and self._is_function(name, is_primed=True):
                return self.applied(name, primes)
            return Marked((names.noted(self, name),), "'" * primes, span=self.since(start))
        if self.token.kind == "^":
            return self._raised_name(name, start)
        if not (self._is_bracket() or name.name == _E):
            return names.noted(self, name)
        self._refuse_order_of_magnitude(name)
        if known := self._known_function(name):
            self.move_to(self.position - 1)
            return operators.function(self, known, 1)
        is_applied = self._is_bracket() and self._is_function(name)
        return self.applied(name, 0) if is_applied else names.noted(self, name)

    def _refuse_order_of_magnitude(self, name: Written) -> None:
        """O(t²) is no number: it does not cancel against itself."""
        known = self.vocabulary
        is_usual = name.stem in _ORDERS and name.name.label in ("", "p", "P")
        if is_usual and name.name not in known.named | known.functions | known.values:
            self.facts.guesses.add(name.name)
            raise Unchecked("orders of magnitude")

    def _is_expectation_under_a_law(self, name: Written) -> bool:
        """As in `E_θ(X)` and `E_θ X`. The expected count in `E_i(1 - p_i)` is a factor."""
        known = self.vocabulary
        if name.stem != _E or not (known.named | known.functions).isdisjoint((_E, name.name)):
            return False
        after = self.peek(2) if self.token.kind == "^" else self.token
        has_operand = after.kind in ("(", "|", "‖", "accent", "series", "letter") and after.kind != self.bar
        return after.text == "[" or (has_operand and name.name.label[0] not in "ijk123456789")

    def _has_operand(self, name: Written) -> bool:
        """As in `E|X|`, where the bar closes nothing."""
        return self.token.kind != self.bar and self.token.text != "right" and bool(self._known_function(name))

    def _refuse_bare_expectation(self, start: int) -> None:
        after, known = self.token, self.vocabulary.named
        if _E not in known and after.kind == "letter" and any(name.base == after.text for name in known):
            name = self.shown(after)
            raise two_readings((start, after.end), f"E{name}", f"E[{name}]", rf"E \cdot {name}")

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
            elif count > MAX_ORDER:
                raise Misread(self.since(self.peek(-1).start), f"more than {MAX_ORDER} primes are not read")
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
        if name.name == _SMALL_T and known.has_matrices and _SMALL_T not in known.named | known.functions:
            self.facts.guesses.add(_SMALL_T)
            is_on_name = self.peek(2).text == ")" and Name(self.peek().text) in known.named
            is_on_name &= _SMALL_T not in known.values
            return "transpose" * (self.token.text == "(" and (is_on_name or "%*%" in self.text))  # as in R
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
        if (
            base in ("γ", "ρ")
            and not label.isdigit()
            and self.peek().text.isdigit()
            and self.peek(2).text == ")"
        ):
            cure = f"list `{base}` under `declare` as a `function`, or write `\\cdot` for a product"
            raise Misread(name.span, f"`{base}` could be a function of the lag, or a factor", cure)
        has_one_letter = self.peek().kind == "letter" and self.peek(2).text == ")"
        if name.name == _PI and has_one_letter and self.peek().text not in "rRd":  # a prior, and no circle
            self.facts.guesses.add(_PI)
            if _PI in known.values:
                cure = r"list `\pi` under `declare` as a `function`, or write `\cdot` for a product"
                raise Misread(name.span, "`π` could be a function here, or a factor", cure)
            return True
        is_of_a_variable = base in ("F", "G", "M", "φ") and label[:1].isupper()
        if base in ("f", "g", "h", "ℓ") or is_of_a_variable or (base == "F" and (accents or label == "n")):
            may_be = name.stem not in known.named and not any(letter in label for letter in "ijk")
        else:
            may_be = not label and (base[0] != "Δ" if len(base) > 1 else base.isupper() and not accents)
        if may_be and name.name not in known.values:
            if base in SUMMARIES and not accents:
                raise Unchecked(UNCHECKED_FUNCTIONS[base])
            if base == "V" and known.has_random:
                cure = "write `Var`, or list `V` under `declare` as a `function` or a `constant`"
                raise Misread(name.span, "`V` could mean the variance, or some other function", cure)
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
        if self._is_marked_after_a_number() and name.name != Name("e"):
            return self._numbered_and_marked(name, start)
        is_function = name.name in self.vocabulary.functions
        is_numbered = (
            self.peek().kind == "{"
            and self.peek(2).text in ("(", "[")
            and self.closing(self.position + 2) + 1 == self.closing(self.position + 1)
            and name.name != Name("e")
        )
        if is_numbered and self.peek(2).text == "[" and self.peek(4).text == "]":
            self.facts.layered.add(name.stem)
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
            stem, name = self.written(name.span), names.suffixed(self, name)
            if (
                exponent == number(-1)
                and re.fullmatch("[ijk]{2}", name.name.label)
                and self.vocabulary.has_matrices
            ):
                span, below = self.since(start), f"_{{{name.name.label}}}"
                raise two_readings(span, self.written(span), f"({stem}^{{-1}}){below}", f"1/{stem}{below}")
        if self.token.text == "(":
            if is_numbered and isinstance(exponent, Number) and self._is_function(name):
                return self.applied(name, derivatives.whole_order(self, exponent, start))
            if exponent == number(-1) and (is_function or name.name.base in ("f", "g", "F", "G", "Φ")):
                if is_function or name.name not in self.vocabulary.named:
                    raise Unchecked("inverse functions")
            elif is_numbered and (is_function or name.name.base in ("f", "g")):
                raise Unchecked("derivatives of symbolic order")
            elif is_function or (
                (name.name.base in ("f", "g") or len(name.name.base) > 1) and self._is_function(name)
            ):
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

    def _is_marked_after_a_number(self) -> bool:
        """As in `x^{(i)T}` and `x^{(i)2}`."""
        if (self.peek().text, self.peek(2).text, self.peek(4).text) != ("{", "(", ")"):
            return False
        mark, is_alone = self.peek(5), self.peek(6).text == "}"
        is_power = mark.kind == "^" or (mark.kind == "number" and is_alone)
        is_transpose = mark.text in ("T", "⊤", "'") and is_alone
        return is_transpose or (is_power and self.peek(3).text in ("i", "j", "k"))

    def _numbered_and_marked(self, name: Written, start: int) -> Node:
        mark, opening = self.advance(), self.advance()
        numbered = Numbered((names.noted(self, name), self.group()), span=self.since(start))
        self.facts.numbered.append(numbered)
        if self.token.kind in _POSTFIX:
            node = self._postfixed(numbered, start)
        else:
            node = self._power(numbered, self._exponent(mark), start)
        self.close(opening)
        return node.placed(self.since(start))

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
            elif kind == "_" and _is_norm(node.base if isinstance(node, Pow) else node):
                self.advance()
                node = marginal.subscripted_norm(self, node, start)
            elif kind == "_" and self.peek(-1).kind in (")", "}", "|", "close", "'", "⊤", "letter"):
                node = marginal.element(self, node, start)
            else:
                raise self.unexpected()
        raise too_deep(self.since(start))

    def _power(self, base: Node, exponent: Node, start: int) -> Node:
        size = exponent.arg if isinstance(exponent, Neg) else exponent
        mark = letter_of(size)
        if mark is None or mark not in (_T, _TOP):
            return Pow(base, exponent, span=self.since(start))
        return Marked((base,), ("" if size is exponent else "-") + mark.base, span=self.since(start))

    def _exponent(self, mark: Token) -> Node:
        token = self.token
        if mark.text == "**":
            return self.factor()
        if token.kind == "number" and self.peek().kind not in ("^", "letter"):
            return names.numeral(self.advance())
        self.enter()
        inside = [self.peek(k).text for k in (1, 2, 3)] if token.kind == "{" else []
        if token.kind == "⊤" or inside[:2] == ["⊤", "}"] or inside == ["-", "⊤", "}"]:
            self.advance(inside.index("}") + 2 if inside else 1)
            exponent: Node = Neg(Written(_TOP)) if "-" in inside[:1] else Written(_TOP)
        elif token.kind in SIGNS and self.peek().kind not in ("end", "relation", ")", "}"):
            self.advance()
            exponent = signed(token.kind, self._exponent(mark), self.since(token.start))
        elif inside[:2] == ["+", "}"]:
            raise Unchecked("pseudoinverses and positive parts")
        elif token.kind == "letter" and self._is_long_exponent():
            exponent = self.factor()
        else:
            has_t, exponent = _T in self.facts.values, self.script()
            if letter_of(exponent) == _T:
                self.facts.values -= set() if has_t else {_T}  # it may be no value, but a transpose
            elif self.token.kind == "^" and token.kind != "{":
                exponent = self._power(exponent, self._exponent(self.advance()), token.start)
            elif token.kind in ("letter", "number"):
                self._refuse_open_exponential(mark)
        self.nesting -= 1
        return exponent

    def _refuse_open_exponential(self, mark: Token) -> None:
        """By the rules `e^2x` is e² times x, which few who type it mean."""
        token = self.token
        if token.kind != "letter" or token.gap or token.text == "e" or self.peek(len(token.run)).text == "(":
            return
        place = self.tokens.index(mark)
        if not token.run and self.tokens[place + 1].kind == "letter":  # `e^t\lambda` is plain LaTeX.
            return
        is_on_e = self.tokens[place - 1].text == "e" and self.tokens[place - 2].kind != "_"
        if is_on_e and Name("e") not in self.vocabulary.named:
            span = (self.tokens[place - 1].start, max(token.end, token.start + len(token.run)))
            power, rest = self.text[mark.end : token.start], self.text[token.start : span[1]]
            raise two_readings(span, self.written(span), f"e^{{{power}{rest}}}", f"e^{{{power}}} {rest}")

    def _is_long_exponent(self) -> bool:
        """In plain text an exponent may be a word or an entry: `x^alpha`, `e^log(x)`, `p^x[i]`."""
        run = self.token.run
        after = self.peek(len(run))
        if len(run) > 1:
            return run in GREEK or run in self.words or (run in FUNCTIONS and after.text == "(")
        return after.text == "[" and not after.gap and self.peek(2).text in ("i", "j", "k")
