"""Derivatives of normal forms. Each kind of atom knows its own; this is the rest of the chain rule."""

from collections.abc import Callable

from derivant.algebra import matrices
from derivant.algebra.budget import OutOfReach
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, ZERO, Atom, Change, Form, total
from derivant.algebra.leaves import Value, same_entry
from derivant.algebra.matrices import Declared, Letter, Trace
from derivant.algebra.polynomials import Terms, powers, times


class Differential(Letter):
    """A small change in a matrix. The parts are its numbers of rows and columns."""

    def set_up(self, context: Context) -> None:
        super().set_up(context)
        self.shape = self.parts[0], self.parts[1]


def moves_with(variable: Atom) -> Callable[[Atom], bool]:
    """Whether an atom is the variable, or another entry of the same data or matrix."""

    def test(atom: Atom) -> bool:
        if isinstance(atom, Value) and isinstance(variable, Value):
            return atom.tag == variable.tag
        if isinstance(atom, Value):
            return atom.tag.name == variable.tag
        return isinstance(atom, Declared) and (
            atom is variable or (isinstance(variable, Value) and variable.tag.name == atom.tag)
        )

    return test


def derivative(context: Context, form: Form, variable: Form) -> Form:
    atom = variable.atom
    if isinstance(atom, Value):
        return _derivation(context, atom, lambda other: same_entry(context, other, atom))(form)
    if isinstance(atom, Declared) and not atom.symmetric:
        change = context.make(Differential, context.fresh_tag(), atom.parts)
        return _gradient(context, _derivation(context, atom, lambda _: change.form)(form), change)
    raise OutOfReach("a derivative by this kind of variable")


def _derivation(context: Context, variable: Atom, seed: Callable[[Atom], Form]) -> Change:
    moves = moves_with(variable)
    done: dict[Atom, Form] = {}

    def of_atom(atom: Atom) -> Form:
        if moves(atom) and type(atom) is not type(variable):
            raise OutOfReach("a derivative that mixes a matrix with its entries")
        if atom not in done:
            done[atom] = seed(atom) if moves(atom) else atom.derivative(context, derive)
        return done[atom]

    def derive(form: Form) -> Form:
        if not any(map(moves, form.inside)):
            return ZERO
        if form.below:
            inner = total(derive(factor).scaled(k) / factor for factor, k in form.below.items())
            return derive(Form(form.terms)) * Form({(): 1}, form.below) - form * inner
        moving = (atom for atom in sorted(form.atoms) if any(map(moves, atom.inside)))
        return total(_partial(form.terms, atom) * of_atom(atom) for atom in moving)

    return derive


def _partial(terms: Terms, atom: Atom) -> Form:
    return Form({times(m, (atom.reciprocal,)): c * k for m, c in terms.items() if (k := powers(m).get(atom))})


def _gradient(context: Context, differential: Form, change: Letter) -> Form:
    """G, where the differential is tr(dVᵀG); of a vector f, the G for which it is Gᵀdv."""
    pieces = []
    for term, coefficient in differential.split(lambda atom: change in atom.inside).items():
        atom = term.atom
        if isinstance(atom, Trace):
            rings = matrices.rotations(atom.tag)
            rest = next((ring[1:] for ring in rings if ring[0] == (change, True)), None)
        elif (
            isinstance(atom, matrices.Word) and atom.letters[-1] == (change, False) and change.shape[1] == ONE
        ):
            rest = matrices.reverse(atom.letters[:-1])
        else:
            rest = None
        if rest is None:
            raise OutOfReach("this derivative by a matrix")
        pieces.append(
            matrices.multiply(
                context, (matrices.word(context, rest), matrices.transpose(context, coefficient))
            )
        )
    return total(pieces)
