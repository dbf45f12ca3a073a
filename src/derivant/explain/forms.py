"""Questions that explanations put to the normal form."""

from collections.abc import Callable, Iterable, Sequence
from typing import cast

from derivant.algebra import polynomials
from derivant.algebra.expectation import Expected
from derivant.algebra.forms import Atom, Form
from derivant.algebra.leaves import Bound, Index, Value
from derivant.algebra.normal import Normaliser
from derivant.algebra.sums import Moment
from derivant.check.setting import Hypothesis, Setting
from derivant.explain.trees import negated, over, plus, raised, times
from derivant.notation import tree
from derivant.notation.shapes import ShapeError
from derivant.notation.tree import Name, Node, number

_MAX_TERMS = 6


def ask[Answer](
    setting: Setting, question: Callable[[Normaliser], Answer], using: Sequence[Hypothesis] | None = None
) -> Answer | None:
    """None where the prover gives up, or where the name of a matrix was taken for a number."""
    try:
        return cast("Answer | None", setting.tools.prover.reading(setting.premises(using), question))
    except ShapeError:
        return None


class _UnwrittenError(Exception):
    pass


def written_out(reader: Normaliser, form: Form, spellings: Iterable[Node] = ()) -> Node | None:
    """A short form as a tree, in one of the given spellings where there is one."""
    if form.number is not None:
        return number(form.number)
    known: dict[Form, Node] = {}
    for node in spellings:
        found = reader.cached(node)
        if found == form:
            return node
        known.setdefault(found, node)
    try:
        return _Writer(known).form(form)
    except _UnwrittenError:
        return None


class _Writer:
    def __init__(self, known: dict[Form, Node]) -> None:
        self.known = known

    def form(self, form: Form) -> Node:
        if form.number is not None:
            return number(form.number)
        if form in self.known:
            return self.known[form]
        if -form in self.known:
            return negated(self.known[-form])
        if len(form.terms) > _MAX_TERMS:
            raise _UnwrittenError
        scale, monomial, rest = polynomials.primitive(form.terms)
        if monomial and len(rest) > 1 and not form.below:
            return self.term(monomial, scale, self.form(Form(rest)))
        ordered = sorted(form.terms.items(), key=lambda term: term[1] < 0)
        top = plus(*(self.term(monomial, coefficient) for monomial, coefficient in ordered))
        return over(top, times(*(raised(self.form(factor), number(k)) for factor, k in form.below.items())))

    def term(self, monomial: polynomials.Monomial, coefficient: polynomials.Rational, *last: Node) -> Node:
        top, bottom = [number(coefficient.numerator)], [number(coefficient.denominator)]
        powers = polynomials.powers(monomial)
        for atom in sorted(powers, key=_place):
            (top if powers[atom] > 0 else bottom).append(raised(self.atom(atom), number(abs(powers[atom]))))
        return over(times(*top, *last), times(*bottom))

    def atom(self, atom: Atom) -> Node:
        if atom.form in self.known:
            return self.known[atom.form]
        if isinstance(atom, Value):
            return tree.Symbol(atom.tag.name, tuple(map(self.form, atom.parts)))
        if isinstance(atom, Bound):
            return tree.Symbol(Name("ijklm"[(atom.tag - 1) % 5]))
        if isinstance(atom, Index) and isinstance(atom.tag, tuple) and isinstance(atom.tag[1], Name):
            return tree.Symbol(atom.tag[1])
        if isinstance(atom, Expected):
            return tree.Call("E", (self.form(atom.parts[0]),))
        if not isinstance(atom, Moment):
            raise _UnwrittenError
        node = self.form(atom.parts[0])
        for index in atom.tag[::-1]:
            node = tree.Sum(cast(tree.Symbol, self.atom(index)), tree.ONE, self.form(index.upper), node)
        return node


def _place(atom: Atom) -> tuple[int, Name, int]:
    """Counts come first in a product, then symbols, data and the rest."""
    if isinstance(atom, Value):
        return 0 if atom.is_count else 1 + bool(atom.parts), atom.tag.name, atom
    return 3, Name(""), atom
