"""The grammar of whole lines: openers, comparisons, `and`, `or` and `for`."""

import re
from collections.abc import Container
from dataclasses import replace
from typing import Any, cast

from derivant.notation.reading import lexicon, sets
from derivant.notation.reading.cursor import OPERANDS
from derivant.notation.reading.drafts import (
    DEFAULT_INDICES,
    Draft,
    Facts,
    Vocabulary,
    Written,
    is_usual_range,
    letter_of,
)
from derivant.notation.reading.expressions import Expressions
from derivant.notation.reading.faults import MAX_DEPTH, Misread, Unchecked, limit_depth, two_readings
from derivant.notation.reading.tokens import WIDE
from derivant.notation.tree import (
    STATEMENTS,
    And,
    Comparison,
    ForAll,
    Line,
    Name,
    Node,
    Or,
    Relation,
    Unsupported,
)

_GIVEN = ("|", "∣", r"\mid", r"\vert")


def parse(text: str, vocabulary: Vocabulary, skip: int = 0) -> Draft:
    """Leaves out the first `skip` tokens. Callers must not change the draft's facts."""
    p = Parser(text, vocabulary)
    p.move_to(skip)
    opener = None if skip else p.opener()
    start = p.token.start
    try:
        body = p.line()
    except Unchecked as unchecked:
        span = (start, p.tokens[-1].start)
        facts = Facts()
        facts.guesses = p.facts.guesses
        return Draft(text, Line(Unsupported(p.written(span), unchecked.reason, span=span), opener), facts)
    if len(p.tokens) > MAX_DEPTH:
        limit_depth(body, body.span)
    loose = lexicon.LOOSE_EQUALITY.search(text)
    return Draft(text, Line(body, opener, loose[0] if loose else p.proviso, p.general), p.facts)


class Parser(Expressions):
    proviso = ""
    general: tuple[Node, ...] = ()

    def opener(self) -> Any:
        while self.token.kind == "remark" and self.token.text not in self.words:
            remark = self.advance()
            if lexicon.DENIAL.fullmatch(remark.text):
                raise Misread(
                    (remark.start, remark.end), "a denial in words is not read", "say it with signs"
                )
            if self.token.text == "=" and remark.text.replace(" ", "").isalpha() and self.token.gap != WIDE:
                cure = "write a name as one word, and a remark in brackets"
                raise Misread((remark.start, remark.end), "these words could be a name or a remark", cure)
        word = self.token.run
        if word.lower() in lexicon.OPENING_WORDS and word not in self.words:
            after = self.peek(len(word))
            if after.kind in (",", ":") or (after.gap and after.kind in (*OPERANDS, "-", "|")):
                self.advance(len(word) + (after.kind in (",", ":")))
        if self.token.kind in ("relation", "arrow", "to"):
            sign = self.advance()
            return "⇒" if sign.kind == "to" else sign.text
        return None

    def line(self) -> Node:
        kinds = {token.kind for token in self.tokens}
        if not kinds.isdisjoint(("remark", "reason")):
            self._drop_remarks()
        if "unchecked" in kinds:
            self._drop_bound_at_infinity()
        if self.vocabulary.functions and not kinds.isdisjoint(("|", "unchecked")):
            self._separate_arguments(self.vocabulary.functions)
        for token in self.tokens[self.position :] if "unchecked" in kinds else ():
            if token.kind == "unchecked":
                if self.shown(token) in sets.IN:
                    return sets.membership(self)
                raise Unchecked(token.text)
        if "!" in kinds:
            self._refuse_doubtful_factorial()
        if self.token.kind == "(" and self.peek(self.closing(self.position) + 1 - self.position).gap == WIDE:
            self._refuse_label()
        is_system = self.token.text.endswith("cases") and self.closing(self.position) == len(self.tokens) - 2
        if is_system:
            self.tokens[-2:] = self.tokens[-1:]
            self.advance()
        body = self.statement()
        if self.token.kind != "end":
            raise self.unexpected()
        return body

    def _drop_remarks(self) -> None:
        """Cuts the line at a reason, at a last bracket that opens with words, and at closing words."""
        tokens = self.tokens
        end = len(tokens) - 1
        for k, token in enumerate(tokens):
            if token.kind == "remark" and token.text in self.words:
                tokens[k] = replace(token, kind="word")
            elif token.kind in ("reason", "remark") and self.position < k < end:
                if tokens[k - 1].kind == "(":
                    end = k - 1 if self.closing(k - 1) >= len(tokens) - 2 else end
                elif token.kind == "reason" and "\\\\" not in self.text[token.end : tokens[-1].start]:
                    end = k
        while end > self.position and tokens[end - 1].kind in (",", ".", "remark"):
            end -= 1
        if end < len(tokens) - 1:
            read = (token.end for token in tokens[:end] if token.kind == "relation")
            found = lexicon.PROVISO.search(self.text, max(read, default=0))
            self.proviso = (
                " ".join(re.sub(r"[{}$]|\\text", " ", found[0]).split()).strip(" ().") if found else ""
            )
            tokens[end:] = [replace(tokens[-1], start=tokens[max(0, end - 1)].end)]
            self.move_to(self.position)

    def _drop_bound_at_infinity(self) -> None:
        """The end of `Var(X) = σ² < ∞` goes without saying."""
        *rest, sign, bound, end = self.tokens if self.tokens[2:] else self.tokens[-1:] * 3
        if (
            sign.text == "<"
            and self.shown(bound) in sets.INFINITY
            and any(t.kind == "relation" for t in rest)
        ):
            self.tokens[-3:] = [replace(end, start=rest[-1].end)]

    def _separate_arguments(self, functions: Container[Name]) -> None:
        """The bar of `L(θ | x)` is a comma, where L is a function that the file knows."""
        for k, token in enumerate(self.tokens[:-1]):
            if token.kind == "letter" and self.tokens[k + 1].text == "(" and Name(token.text) in functions:
                bars = [j for j in self.level(k + 2) if self.shown(self.tokens[j]) in _GIVEN]
                if len(bars) == 1:
                    self.tokens[bars[0]] = replace(self.tokens[bars[0]], kind=",")

    def _refuse_doubtful_factorial(self) -> None:
        for token, after in zip(self.tokens, self.tokens[1:], strict=False):
            if self.shown(token) == "!=" and not token.gap:
                raise two_readings((token.start, after.start), "!=", "! =", r"\neq")

    def _keyword(self, kind: str) -> bool:
        """Takes `and`, `or` or `for` in any spelling, with the comma that may precede it."""
        position = self.position
        self.accept(",")
        if self.accept(kind):
            return True
        if lexicon.KEYWORDS.get(self.token.run) == kind:
            return bool(self.advance(len(self.token.run)))
        self.move_to(position)
        return False

    def statement(self) -> Node:
        outer, self.is_right_side = self.is_right_side, False
        start = self.token.start
        first = self.comparison()
        if self.token.kind not in (")", "}", "end", "over"):
            first = self._guarded(self._alternatives(first, start), start)
        self.is_right_side = outer
        return first

    def comparison(self) -> Node:
        start = self.token.start
        self.is_right_side = False
        first = self.terms()
        if self.token.kind != "relation":
            return first
        sides, signs = [first], []
        self.is_right_side = True
        while self.token.kind == "relation":
            signs.append(cast(Comparison, self.advance().text))
            sides.append(self.terms())
        if isinstance(first, Written) and first.style == "list" and first.name.label == "12":
            sides[0] = self._for_both_roots(first)
        return Relation(tuple(sides), tuple(signs), span=self.since(start))

    def _for_both_roots(self, name: Written) -> Written:
        """`x_{1,2} = ±2` gives the two values of x."""
        is_two_valued = any(token.kind in ("±", "∓") for token in self.tokens)
        return Written(name.stem, span=name.span) if is_two_valued else name

    def _alternatives(self, first: Node, start: int) -> Node:
        cases = [self._conjunction(first, start)]
        while self._keyword("or"):
            begin = self.token.start
            cases.append(self._conjunction(self.comparison(), begin))
        return self._statements(Or, cases, start)

    def _conjunction(self, first: Node, start: int) -> Node:
        parts = [first]
        while True:
            if self._keyword("and"):
                parts.append(self.comparison())
            elif self._starts_guard() or not self._is_listed(parts[-1]):
                return self._statements(And, self._shared(parts), start)
            else:
                self.accept(",")
                parts.append(self.comparison())
                self._refuse_list_of_roots(parts[-2], parts[-1])

    def _is_listed(self, last: Node) -> bool:
        """Whether a comma or a wide space brings another comparison."""
        if self.token.kind != ",":
            return isinstance(last, STATEMENTS) and self._starts_afresh_here()
        after = self.peek()
        if after.kind in ("or", "for") or after.run in ("or", "for", "forall"):
            return False
        has_comparison = any(self.tokens[k].kind == "relation" for k in self.level(self.position))
        if isinstance(last, Relation) and not has_comparison and after.kind != "remark":
            left, right = (self.written(side.span) for side in last.args[:2])
            cure = f"write each in full, as in `{left} = {right} or {left} = ...`; decimals take a point"
            raise Misread((self.token.start, self.token.end), "a list of values is not read", cure)
        return has_comparison

    def _starts_afresh_here(self) -> bool:
        return self.token.gap == WIDE and self.token.kind not in (
            "end",
            "or",
            "for",
            ")",
            "}",
            "remark",
            "arrow",
        )

    def _shared(self, parts: list[Node]) -> list[Node]:
        """`a, b > 0` is about both."""
        last = parts[-1]
        if (
            not self.nesting
            and isinstance(last, Relation)
            and len(last.args) == 2
            and all(isinstance(n, Written) for n in parts[:-1])
        ):
            shared = (Relation((name, last.args[1]), last.operators, span=name.span) for name in parts[:-1])
            return [*shared, last]
        return parts

    def _refuse_list_of_roots(self, first: Node, second: Node) -> None:
        if not (isinstance(first, Relation) and isinstance(second, Relation) and first.span and second.span):
            return
        if first.args[0] == second.args[0] and "≠" not in first.operators:
            a, b, span = self.written(first.span), self.written(second.span), (first.span[0], second.span[1])
            raise two_readings(span, self.written(span), f"{a} or {b}", f"{a} and {b}")

    def _statements(self, kind: type[And | Or], parts: list[Node], start: int) -> Node:
        if len(parts) == 1:
            return parts[0]
        for part in parts:
            if not isinstance(part, STATEMENTS):
                cure = "write each in full, as in `x = 1 or x = 2`"
                raise Misread(part.span, "`and` and `or` join statements, and this is an expression", cure)
        return kind(tuple(parts), span=self.since(start))

    def _starts_guard(self) -> bool:
        """Whether `, i ≠ j`, `, i = 1, ..., n` or `(i ≠ j)` follows."""
        if self.token.text == "(" and self._is_aside():
            return True
        if self.token.kind != "," and self.token.gap != WIDE:
            return False
        rest = self.tokens[self.position + (self.token.kind == ",") :]
        if len(rest) < 3 or rest[0].kind not in ("letter", "number") or rest[1].kind not in ("relation", ","):
            return False
        if rest[1].text == "=" and any(token.kind == "dots" for token in rest):
            return True
        subscripts = {letter_of(piece) for name in self.facts.subscripted for piece in name.pieces}
        return Name(rest[2 if rest[0].kind == "number" else 0].text) in subscripts & DEFAULT_INDICES

    def _guarded(self, statement: Node, start: int) -> Node:
        done = self.peek(-1).end
        if not (self._keyword("for") or self._starts_guard()):
            return statement
        self.accept(",")
        opening = self.advance() if self.token.text == "(" and self._is_aside() else None
        guards: list[Node] = []
        is_for_all = False
        while True:
            self._keyword("for")
            if self.token.run in ("all", "every", "each", "any"):
                self.advance(len(self.token.run))
            if words := lexicon.LEADS_TO_CONDITION.search(self.text, done, self.token.start):
                is_for_all = bool(words["all"])
            guards += self._guard(is_for_all)
            done = self.peek(-1).end
            if not (self._keyword("and") or self._keyword("for") or self.accept(",") or self.accept(":")):
                break
        if opening:
            self.close(opening)
        others = [guard for guard in guards if not is_usual_range(guard)]
        self.facts.has_other_range |= any(guard.children[2:] for guard in others)
        guards = guards if isinstance(statement, STATEMENTS) else others
        if not guards:
            return statement
        if not isinstance(statement, STATEMENTS):
            raise Misread(guards[0].span, "only a statement can have a condition", "move it under `assume`")
        guard = guards[0] if len(guards) == 1 else And(tuple(guards), span=self.since(start))
        return ForAll(statement, guard, span=self.since(start))

    def _guard(self, is_for_all: bool) -> list[Node]:
        """A bare name is no condition."""
        if self.token.kind == "end":
            return []
        start = self.token.start
        has_dots = any(self.tokens[k].kind == "dots" for k in self.level(self.position))
        if not (has_dots and self.peek().text == "="):
            guard = self.comparison()
            if not isinstance(guard, (Relation, Written)):
                raise Misread(guard.span, "this is no condition on an index", "move words to `why`")
            sides = guard.args if isinstance(guard, Relation) else (guard,)
            self.facts.general.update(filter(None, map(letter_of, sides)))
            if isinstance(guard, Relation):
                return [guard]
            if is_for_all:
                self.general += sides
            return []
        letter = self.argument()
        self.advance()
        ends = (self.tokens[k].kind for k in self.level(self.position))
        has_commas = next((kind for kind in ends if kind in (",", "dots")), None) == ","
        values = [self.terms() if has_commas else self.factor()]
        while self.accept(",") and self.token.kind != "dots":
            values.append(self.terms())
        steps = [getattr(value, "value", None) for value in values]
        if not self.accept("dots") or (len(steps) > 1 and (steps[0] is None or steps[1] != steps[0] + 1)):
            raise Misread(self.since(start), "this range is not read", r"write it as `i = 1, \dots, n`")
        self.accept(",")
        upper = self.terms()
        self.facts.bound.update(filter(None, [letter_of(letter)]))
        self.facts.limits.append(upper)
        return [Relation((values[0], letter, upper), ("≤", "≤"), span=self.since(start))]
