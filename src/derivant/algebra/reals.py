"""What is left is a question about real numbers, with atoms as unknowns. z3 answers it."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations, islice, permutations

lazy import z3

from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, Atom, Form, constant
from derivant.algebra.formulas import All, Either, Formula, Literal, atoms_inside, literal, literals
from derivant.algebra.functions import Unknown
from derivant.algebra.leaves import Delta, indices_of
from derivant.algebra.matrices import is_matrix
from derivant.algebra.polynomials import Rational, Terms, common_monomial, multiply, powers
from derivant.algebra.powers import Exp, Log, absolute
from derivant.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, OF_COMPARISON, POSITIVE

_WORK = 2_000_000
# z3 does not count all the work on algebraic numbers, so a time limit stands behind the count.
_MILLISECONDS = 2_000
_MAX_ATOMS, _MAX_TERMS, _MAX_PAIRS = 30, 3_000, 10
_OPERATORS = {
    OF_COMPARISON[ours]: theirs
    for ours, theirs in zip("=≠<≤>≥", ["=", "distinct", "<", "<=", ">", ">="], strict=True)
}

_FLOAT_RANGE: dict[type[Atom], int] = {Log: 10**300, Exp: 700}

Model = dict[Atom, Fraction]


def refute(context: Context, facts: Iterable[Formula], goal: Formula) -> bool | Model:
    """True if no real values meet the facts and miss the goal. Otherwise, such values if any were found.

    Those are values of atoms, not yet data, so they refute nothing.
    """
    if not _is_scalar(goal):
        return False
    present = indices_of(atoms_inside(goal))
    usable = [f for f in facts if _is_scalar(f) and indices_of(atoms_inside(f)) <= present]
    usable = _connected(usable, goal)
    atoms = _atoms([goal, *usable])
    while len(atoms) <= _MAX_ATOMS:
        axioms = list(_axioms(context, sorted(atoms)))
        if (more := _atoms(axioms)) <= atoms:
            break
        atoms |= more
    else:
        return False
    pieces = [*literals(formula) for formula in (goal, *usable, *axioms)]
    if sum(len(piece.form.terms) for piece in pieces) > _MAX_TERMS:
        return False
    names = {atom: f"v{k}" for k, atom in enumerate(sorted(atoms))}
    writer = _Writer(names)
    body = (
        "".join(f"(assert {writer.formula(f)})" for f in (*usable, *axioms))
        + f"(assert (not {writer.formula(goal)}))"
    )
    answer = _solve(names, body, integers=False)
    if isinstance(answer, dict) and any(
        atom.integer and answer.get(atom, 0).denominator != 1 for atom in atoms
    ):
        return _solve(names, body, integers=True)
    return answer


def _is_scalar(formula: Formula) -> bool:
    if isinstance(formula, (All, Either)):
        return all(map(_is_scalar, formula.parts))
    return isinstance(formula, Literal) and not is_matrix(formula.form)


def _atoms(formulas: Iterable[Formula]) -> set[Atom]:
    return {*piece.form.atoms for formula in formulas for piece in literals(formula)}


def _connected(facts: list[Formula], goal: Formula) -> list[Formula]:
    """The facts that bear on the goal, at any remove."""
    reached = set(atoms_inside(goal))
    if not reached:
        return facts
    kept: list[Formula] = []
    while new := [fact for fact in facts if fact not in kept and reached & atoms_inside(fact)]:
        kept += new
        reached.update(*map(atoms_inside, new))
    return kept


def same_sign(first: Form, second: Form) -> Formula:
    return Either(tuple(All((literal(first, s), literal(second, s))) for s in (NEGATIVE, NULL, POSITIVE)))


def _axioms(context: Context, atoms: list[Atom]) -> Iterator[Formula]:
    for atom in atoms:
        if (signs := context.signs(atom.form)) != ANY:
            yield Literal(atom.form, signs)
        yield from (literal(bound, NONNEGATIVE) for bound in atom.bounds())
        if atom.algebraic:
            yield Literal(Form({(atom,) * atom.degree: 1}) - atom.relation, NULL)
        if isinstance(atom, Delta):
            yield same_sign(ONE - atom.form, atom.parts[0] ** 2)
    monotone = {atom: pair for atom in atoms if (pair := _increasing(context, atom)) is not None}
    for atom, (argument, value) in monotone.items():
        yield same_sign(argument, value - ONE)
        yield literal(value - ONE - argument, NONNEGATIVE)
        if (number := atom.parts[0].number) is not None and 0 < number < _FLOAT_RANGE[type(atom)]:
            near = Fraction((math.log if isinstance(atom, Log) else math.exp)(number))
            for side, signs in ((-1, POSITIVE), (1, NEGATIVE)):
                yield Literal(atom.form - constant(near * (1 + Fraction(side, 10**12))), signs)
    for (a, exp_a), (b, exp_b) in islice(combinations(monotone.values(), 2), _MAX_PAIRS):
        yield same_sign(a - b, exp_a - exp_b)
    logs = [pair for atom, pair in monotone.items() if isinstance(atom, Log) and atom.parts[0].atoms]
    for log_a, a in logs:
        yield literal(a * log_a - a + ONE, NONNEGATIVE)
    for (log_a, a), (log_b, b) in islice(permutations(logs, 2), _MAX_PAIRS):
        yield literal(a - b - b * (log_a - log_b), NONNEGATIVE)  # log lies below its tangent at b
    for first, second in combinations((atom for atom in atoms if isinstance(atom, Unknown)), 2):
        if first.tag == second.tag:
            differ = (literal(a - b, NONZERO) for a, b in zip(first.parts, second.parts, strict=True))
            yield Either((*differ, Literal(first.form - second.form, NULL)))


def _increasing(context: Context, atom: Atom) -> tuple[Form, Form] | None:
    """u and eᵘ, where one of them is this atom."""
    if isinstance(atom, Exp) and context.is_defined(atom.parts[0]):
        return atom.parts[0], atom.form
    if isinstance(atom, Log) and context.shows(atom.parts[0], NONZERO):
        return atom.form, absolute(context, atom.parts[0])
    return None


class _Writer:
    """SMT-LIB without division, to which z3 would give a value at 0."""

    def __init__(self, names: dict[Atom, str]) -> None:
        self._names = names

    def formula(self, formula: Formula) -> str:
        if isinstance(formula, Literal):
            if formula.signs not in _OPERATORS:
                return "true" if formula.signs else "false"
            return f"({_OPERATORS[formula.signs]} {self._cleared(formula)} 0.0)"
        assert isinstance(formula, (All, Either))
        start = "and true" if isinstance(formula, All) else "or false"
        return f"({start} {' '.join(map(self.formula, formula.parts))})"

    def _cleared(self, fact: Literal) -> str:
        """A polynomial of the same sign, as the denominators are not 0."""
        ordered = fact.signs not in (NULL, NONZERO)
        below = {atom: -k for atom, k in powers(common_monomial(fact.form.terms)).items() if k < 0}
        clearing = tuple(sorted(atom for atom, k in below.items() for _ in range(k + k % 2 * ordered)))
        odd = [factor.terms for factor, k in fact.form.below.items() if k % 2 and ordered]
        return f"(* 1.0 {' '.join(map(self._polynomial, (multiply(fact.form.terms, {clearing: 1}), *odd)))})"

    def _polynomial(self, terms: Terms) -> str:
        products = (
            f"(* {_number(c)} 1.0 {' '.join(self._names[atom] for atom in m)})" for m, c in terms.items()
        )
        return f"(+ 0.0 0.0 {' '.join(products)})"


def _number(value: Rational) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"


def _solve(names: dict[Atom, str], assertions: str, *, integers: bool) -> bool | Model:
    try:
        own = z3.Context()  # so that no earlier question changes this answer
    except ImportError:  # as in a browser, where the rest of the prover still works
        return False
    whole = {atom for atom in names if integers and atom.integer}
    declarations = "".join(
        f"(declare-const {name}_ Int)(define-fun {name} () Real (to_real {name}_))"
        if atom in whole
        else f"(declare-const {name} Real)"
        for atom, name in names.items()
    )
    solver = z3.SimpleSolver(ctx=own) if integers else z3.Tactic("qfnra-nlsat", own).solver()
    solver.set(rlimit=_WORK, timeout=_MILLISECONDS)
    solver.from_string(declarations + assertions)
    answer = solver.check()
    if answer != z3.sat:
        return bool(answer == z3.unsat)
    model = solver.model()
    values = {symbol.name().rstrip("_"): model[symbol] for symbol in model.decls() if not symbol.arity()}
    return {
        atom: Fraction(values[name].as_string())
        for atom, name in names.items()
        if name in values and (z3.is_rational_value(values[name]) or z3.is_int_value(values[name]))
    }
