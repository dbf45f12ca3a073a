"""Using equations between matrices: rewrite words, and add what follows where two rules overlap."""

from collections import deque
from collections.abc import Iterator

from derivant.algebra import matrices
from derivant.algebra.context import Context
from derivant.algebra.determinants import Determinant
from derivant.algebra.elimination import attempted, eliminate, equation_of
from derivant.algebra.forms import ZERO, Atom, Change, Form, inside_any, total
from derivant.algebra.formulas import TRUE, Formula, Literal, atoms_inside, literal
from derivant.algebra.free_indices import is_about_the_goal
from derivant.algebra.leaves import Replacement
from derivant.algebra.matrices import (
    Declared,
    Inverse,
    Letters,
    Trace,
    Word,
    between,
    find,
    rank,
)
from derivant.algebra.signs import NONZERO, NULL, POSITIVE
from derivant.algebra.sums import Stray

_MAX_RULES, _MAX_LENGTH = 30, 10

type Rule = tuple[Letters, Form]


def complete(context: Context, goal: Formula, facts: list[Formula]) -> Formula:
    """The goal, rewritten by the equations and by what inverses add to them."""
    forms = (equation_of(fact) for fact in facts if isinstance(fact, Literal))
    queue = deque(form for form in forms if form is not None and matrices.is_matrix(form))
    queue.extend([matrices.transpose(context, form) for form in queue])
    cancelling = list(_cancellations(context, atoms_inside(goal).union(*map(atoms_inside, facts))))
    queue.extend(*_overlaps(context, a, b) for a in cancelling for b in cancelling)
    rules: list[Rule] = []
    while queue and goal != TRUE and len(rules) < _MAX_RULES:
        form = _rewriter(context, rules)(queue.popleft())
        if not matrices.is_matrix(form):
            # An overlap that is 1×1 is an equation between numbers, as (a − b)uᵀv = 0 is of two eigenvectors.
            goal = eliminate(context.assuming([literal(form, NULL)]), goal)[1] if form else goal
            continue
        terms = matrices.words(form)
        lead = max(terms, key=rank)
        if not 0 < len(lead) <= _MAX_LENGTH or not context.asks(terms[lead], NONZERO):
            continue
        rule = lead, matrices.unreduced(context, lead) - form / terms[lead]
        rules.append(rule)
        for other in (*cancelling, *rules):
            queue.extend((*_overlaps(context, rule, other), *_overlaps(context, other, rule)))
        goal = attempted(goal, _rewriter(context, rules))
    if isinstance(goal, Literal) and matrices.is_matrix(goal.form):
        return TRUE if ZERO in map(_rewriter(context, rules), _cleared(context, goal.form)) else goal
    return goal


def _cleared(context: Context, matrix: Form) -> Iterator[Form]:
    """The matrix times M, for each M⁻¹ that stands at an end of one of its words."""
    for spelled in (matrix, matrices.transpose(context, matrix)):
        for first, transposed in sorted({letters[0] for letters in matrices.words(spelled) if letters}):
            if isinstance(first, Inverse):
                factor = matrices.transpose(context, first.parts[0]) if transposed else first.parts[0]
                yield total(
                    c * matrices.word(context, letters[1:])
                    if letters[:1] == ((first, transposed),)
                    else c * between(context, (), factor, letters)
                    for letters, c in matrices.words(spelled).items()
                )


def _cancellations(context: Context, atoms: frozenset[Atom]) -> Iterator[Rule]:
    """For each inverse that is written, and each that is known to exist."""
    inverses = set(atoms - inside_any(atom for atom in atoms if isinstance(atom, Stray)))
    for atom in sorted(atoms):
        if isinstance(atom, Determinant) and context.shows(atom.form, NONZERO):
            inverses |= matrices.inverse(context, *atom.parts).inside
        elif isinstance(atom, Declared) and atom.definiteness(context) == POSITIVE:
            inverses |= matrices.inverse(context, atom.form, atom.shape[0]).inside
    for atom in sorted(inverses):
        if isinstance(atom, Inverse) and is_about_the_goal(atom.form):
            for transposed in sorted({False, not atom.symmetric}):
                for lead, value in atom.cancellations(context, transposed):
                    yield lead, total(c * matrices.word(context, letters) for letters, c in value.items())


def _overlaps(context: Context, first: Rule, second: Rule) -> Iterator[Form]:
    """Differences between the two ways to rewrite a word in which both leads stand."""
    (left, left_value), (right, right_value) = first, second
    for k in range(1, min(len(left), len(right))):
        if left[-k:] == right[:k]:
            yield between(context, (), left_value, right[k:]) - between(context, left[:-k], right_value, ())
    if first is not second and (start := find(left, right)) is not None:
        yield left_value - between(context, left[:start], right_value, left[start + len(right) :])


def _rewriter(context: Context, rules: list[Rule]) -> Change:
    # Read from its other end, a trace may lead back to itself, as uᵀAv does by Aᵀ = A.
    seen: set[Atom] = set()

    def rewritten(atom: Atom, change: Change) -> Form | None:
        if atom in seen:
            return atom.form
        seen.add(atom)
        spellings = matrices.rotations(atom.tag) if isinstance(atom, Trace) else ()
        for letters in (atom.letters,) if isinstance(atom, Word) else spellings:
            for lead, value in rules:
                if (k := find(letters, lead)) is not None:
                    form = between(context, letters[:k], value, letters[k + len(lead) :])
                    return change(form if atom.is_matrix else matrices.trace(context, form, letters[0].rows))
        return None

    return Replacement(context, lambda atom: any(inner.is_matrix for inner in atom.inside), rewritten)
