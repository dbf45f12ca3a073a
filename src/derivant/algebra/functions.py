"""Factorials, trigonometry and unknown functions, and the table of functions of plain numbers."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from math import factorial as whole_factorial

from derivant.algebra.budget import OutOfReach, OverBudget
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, ZERO, Atom, Change, Form, constant, product, total
from derivant.algebra.fractions_apart import apart
from derivant.algebra.leaves import delta
from derivant.algebra.powers import absolute, exp, log, power, root
from derivant.algebra.signs import ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs

_HALF = Fraction(1, 2)
_MAX_FACTORIAL, _MAX_SHIFT = 5000, 50


class Pi(Atom):
    def signs(self, context: Context) -> Signs:
        return POSITIVE

    def bounds(self) -> tuple[Form, ...]:
        return self.form.shifted(-Fraction(314159, 10**5)), constant(Fraction(31416, 10**4)) - self.form


def pi(context: Context) -> Form:
    return context.make(Pi, None).form


class Unknown(Atom):
    """A smooth function of which nothing else is known: its name, and its derivatives by each argument."""

    tag: tuple[Hashable, tuple[int, ...]]
    topic = "unknown functions"

    def rebuilt(self, context: Context, change: Change) -> Form:
        return context.make(Unknown, self.tag, tuple(map(change, self.parts))).form

    def derivative(self, context: Context, derive: Change) -> Form:
        name, orders = self.tag
        return total(
            derive(part)
            * context.make(Unknown, (name, (*orders[:k], orders[k] + 1, *orders[k + 1 :])), self.parts).form
            for k, part in enumerate(self.parts)
        )


class Factorial(Atom):
    """Γ(part + 1), where that is positive."""

    topic = "factorials"

    def rebuilt(self, context: Context, change: Change) -> Form:
        return factorial(context, change(self.parts[0]))

    def derivative(self, context: Context, derive: Change) -> Form:
        return derive(self.parts[0]) * context.make(Unknown, (Factorial, (1,)), self.parts).form

    def has_value(self, context: Context) -> bool:
        return super().has_value(context) and context.shows(self.parts[0] + ONE, POSITIVE)

    def signs(self, context: Context) -> Signs:
        return POSITIVE


def factorial(context: Context, form: Form) -> Form:
    """Whole offsets are taken out by u! = u·(u − 1)!, as far as u is known to be positive."""
    if (value := form.number) is not None:
        if value <= -1:
            raise ZeroDivisionError
        if value > _MAX_FACTORIAL:
            raise OverBudget
        if value.denominator == 1:
            return constant(whole_factorial(value.numerator))
        if value == _HALF:
            return root(context, pi(context), 2).scaled(_HALF)
    if -_MAX_SHIFT < form.offset < 0:
        return factorial(context, form + ONE) / (form + ONE)
    if 1 <= form.offset < _MAX_SHIFT and context.asks(form, POSITIVE):
        return form * factorial(context, form - ONE)
    return context.make(Factorial, None, (form,)).form


def binomial(context: Context, top: Form, bottom: Form) -> Form:
    for chosen in (bottom.number, (top - bottom).number):
        if chosen is not None and chosen.denominator == 1 and 0 <= chosen < _MAX_SHIFT:
            falling = product(top.shifted(-k) for k in range(chosen.numerator))
            return falling.scaled(Fraction(1, whole_factorial(chosen.numerator)))
    # With a written number below, the top may be less than it, and then has no such factorials.
    if bottom.number is not None and not context.asks(top - bottom, NONNEGATIVE):
        raise OutOfReach("a binomial coefficient whose top may be less than its bottom")
    return factorial(context, top) / factorial(context, bottom) / factorial(context, top - bottom)


class Cosine(Atom):
    topic = "trigonometric functions"

    def rebuilt(self, context: Context, change: Change) -> Form:
        return _circle(context, change(self.parts[0]))[0]

    def derivative(self, context: Context, derive: Change) -> Form:
        return -derive(self.parts[0]) * context.make(Sine, None, self.parts).form

    def bounds(self) -> tuple[Form, ...]:
        return ONE - self.form, ONE + self.form


class Sine(Cosine):
    algebraic = True

    def set_up(self, context: Context) -> None:
        self.relation = ONE - context.make(Cosine, None, self.parts).form ** 2

    def rebuilt(self, context: Context, change: Change) -> Form:
        return _circle(context, change(self.parts[0]))[1]

    def derivative(self, context: Context, derive: Change) -> Form:
        return derive(self.parts[0]) * context.make(Cosine, None, self.parts).form


def _circle(context: Context, angle: Form) -> tuple[Form, Form]:
    """The cosine and the sine, by adding one simple angle after another."""
    x, y = ONE, ZERO
    for term, coefficient in apart(context, angle, lambda _: True).items():
        (u, v), turns = _simple_angle(context, term, Fraction(coefficient.offset))
        if abs(turns) > _MAX_SHIFT:
            raise OverBudget
        v = v if turns > 0 else -v
        for _ in range(abs(turns)):
            x, y = x * u - y * v, x * v + y * u
    return x, y


def _simple_angle(context: Context, term: Form, multiple: Fraction) -> tuple[tuple[Form, Form], int]:
    """A point on the circle, and how many times its angle makes `multiple` of the term."""
    if isinstance(term.atom, Pi) and 12 % multiple.denominator == 0:
        two, six = (root(context, constant(k), 2).scaled(Fraction(1, 4)) for k in (2, 6))
        return (six + two, six - two), int(multiple * 12) % 24
    if multiple.denominator == 1:
        if (term / pi(context)).integer:
            return (power(context, -ONE, term / pi(context)), ZERO), multiple.numerator
        if isinstance(term.atom, Arc):
            return term.atom.point(context), multiple.numerator
    # Halves are the unit, so that the half-angle formulas hold.
    parts = multiple.denominator * (1 + multiple.denominator % 2)
    unit = (term.scaled(Fraction(1, parts)),)
    return (context.make(Cosine, None, unit).form, context.make(Sine, None, unit).form), int(multiple * parts)


class Arc(Atom):
    """arcsin or arctan, as the tag says."""

    tag: str
    topic = "inverse trigonometric functions"

    def point(self, context: Context) -> tuple[Form, Form]:
        (u,) = self.parts
        if self.tag == "arcsin":
            return root(context, ONE - u * u, 2), u
        length = root(context, ONE + u * u, 2)
        return ONE / length, u / length

    def rebuilt(self, context: Context, change: Change) -> Form:
        return _arc(context, self.tag, change(self.parts[0]))

    def derivative(self, context: Context, derive: Change) -> Form:
        cosine = self.point(context)[0]
        return derive(self.parts[0]) * cosine ** (-1 if self.tag == "arcsin" else 2)

    def signs(self, context: Context) -> Signs:
        return context.signs(self.parts[0]) or ANY


def _arc(context: Context, name: str, form: Form) -> Form:
    if form and form.factors()[0] < 0:
        return -_arc(context, name, -form)
    if all(atom.algebraic and not atom.parts[0].atoms for atom in form.atoms):
        for twelfths in range(7):
            angle = pi(context).scaled(Fraction(twelfths, 12))
            x, y = _circle(context, angle)
            if y == (form if name == "arcsin" else form * x):
                return angle
    return context.make(Arc, name, (form,)).form


class Sign(Atom):
    """−1, 0 or 1, of something that may be 0."""

    integer = True
    topic = "signs"

    def rebuilt(self, context: Context, change: Change) -> Form:
        return _sign(context, change(self.parts[0]))

    def derivative(self, context: Context, derive: Change) -> Form:
        return ZERO

    def signs(self, context: Context) -> Signs:
        return context.signs(self.parts[0])

    def bounds(self) -> tuple[Form, ...]:
        return ONE - self.form, ONE + self.form


def _sign(context: Context, form: Form) -> Form:
    if context.shows(form, NULL):
        return ZERO
    scale, factors = form.factors()
    return product(
        (absolute(context, f) / f if context.asks(f, NONZERO) else context.make(Sign, None, (f,)).form)
        ** (2 - k % 2)
        for f, k in factors.items()
    ).scaled(1 if scale > 0 else -1)


def _equal(context: Context, first: Form, second: Form) -> Form:
    if not (first.integer and second.integer):
        return ONE - _sign(context, first - second) ** 2
    return delta(context, first - second)


def _root(context: Context, form: Form, degree: Form) -> Form:
    value = degree.number
    if value is None or value.denominator != 1 or value < 1:
        return power(context, form, ONE / degree)
    return root(context, form, value.numerator)


def _on_circle(formula: Callable[[Form, Form], Form]) -> Callable[[Context, Form], Form]:
    return lambda context, u: formula(*_circle(context, u))


def _on_hyperbola(formula: Callable[[Form, Form], Form]) -> Callable[[Context, Form], Form]:
    def function(context: Context, u: Form) -> Form:
        up, down = exp(context, u).scaled(_HALF), exp(context, -u).scaled(_HALF)
        return formula(up + down, up - down)

    return function


_FUNCTIONS: dict[str, Callable[..., Form]] = {
    "exp": exp,
    "log": lambda c, u, base=None: log(c, u) if base is None else log(c, u) / log(c, base),
    "sqrt": lambda c, u: root(c, u, 2),
    "root": _root,
    "abs": absolute,
    "sign": _sign,
    "equal": _equal,
    "factorial": factorial,
    "gamma": lambda c, u: factorial(c, u - ONE),
    "binom": binomial,
    "cos": _on_circle(lambda x, y: x),
    "sin": _on_circle(lambda x, y: y),
    "tan": _on_circle(lambda x, y: y / x),
    "cot": _on_circle(lambda x, y: x / y),
    "sec": _on_circle(lambda x, y: ONE / x),
    "csc": _on_circle(lambda x, y: ONE / y),
    "arcsin": lambda c, u: _arc(c, "arcsin", u),
    "arccos": lambda c, u: pi(c).scaled(_HALF) - _arc(c, "arcsin", u),
    "arctan": lambda c, u: _arc(c, "arctan", u),
    "cosh": _on_hyperbola(lambda x, y: x),
    "sinh": _on_hyperbola(lambda x, y: y),
    "tanh": _on_hyperbola(lambda x, y: y / x),
    "coth": _on_hyperbola(lambda x, y: x / y),
    "arsinh": lambda c, u: log(c, u + root(c, u * u + ONE, 2)),
    "arcosh": lambda c, u: log(c, u + root(c, u * u - ONE, 2)),
    "artanh": lambda c, u: log(c, (ONE + u) / (ONE - u)).scaled(_HALF),
}


def call(context: Context, function: str, arguments: list[Form]) -> Form:
    if any(atom.is_matrix for argument in arguments for atom in argument.atoms):
        raise OutOfReach(f"{function} of a matrix")
    return _FUNCTIONS[function](context, *arguments)
