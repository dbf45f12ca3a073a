"""Derivatives of normal forms. Each kind of atom knows its own; this is the rest of the chain rule."""

from collections.abc import Callable

from derivant.algebra import matrices
from derivant.algebra.budget import OutOfReach
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, ZERO, Atom, Change, Form, total
from derivant.algebra.leaves import Value, same_entry
from derivant.algebra.matrices import Declared, Letter, Member, Trace
from derivant.algebra.polynomials import Terms, powers, times
from derivant.algebra.sums import flattened, summed_over


class Differential(Letter):
    """A small change in a matrix. The parts are its numbers of rows and columns."""

    def set_up(self, context: Context) -> None:
        super().set_up(context)
        self.shape = self.parts[0], self.parts[1]


def moves_with(variable: Atom) -> Callable[[Atom], bool]:
    """Whether an atom is the variable, or another entry of the same data or matrix."""

    def test(atom: Atom) -> bool:
        if not isinstance(atom, (Value, Declared)) or not isinstance(variable, (Value, Declared)):
            return False
        kinds = {type(atom), type(variable)}
        return atom.tag == variable.tag or (kinds == {Value, Declared} and atom.tag.name == variable.tag.name)

    return test


def derivative(context: Context, form: Form, variable: Form) -> Form:
    atom = variable.atom
    if isinstance(atom, Value):
        return _derivation(context, atom, lambda other: same_entry(context, other, atom))(form)
    if isinstance(atom, Declared) and not atom.symmetric:
        change = context.make(Differential, context.fresh_tag(), atom.shape)

        def seed(other: Atom) -> Form:
            if isinstance(atom, Member) and isinstance(other, Member):
                return same_entry(context, other.slot, atom.slot) * change.form
            return change.form

        return _gradient(context, _derivation(context, atom, seed)(form), change)
    raise OutOfReach("a derivative by this kind of variable")


def along(context: Context, form: Form, matrix: Atom | None, direction: Form) -> Form:
    """The rate of change as the matrix moves in that direction."""
    if not isinstance(matrix, Declared) or matrix.symmetric:
        raise OutOfReach("a derivative by this kind of variable")
    return _derivation(context, matrix, lambda _: direction)(form)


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

    def is_moved(atom: Atom) -> bool:
        return change in atom.inside

    pieces = []
    for term, coefficient in differential.split(is_moved).items():
        atom = term.atom
        indices, inner = flattened(context, term, is_moved)
        if indices:
            pieces.append(summed_over(context, _gradient(context, coefficient * inner, change), indices))
            continue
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
