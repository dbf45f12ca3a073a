"""Whether a formula follows from the facts of a context. False only ever means "not shown"."""

from collections.abc import Iterable, Iterator

from derivant.algebra.averages import (
    NAMED,
    averages_among,
    by_listed_values,
    by_mean_square,
    has_absolute_value,
    of_two_bounds,
    signs_kept,
    term_by_term,
)
from derivant.algebra.completion import complete
from derivant.algebra.context import Context
from derivant.algebra.elimination import eliminate, equation_of, vanishing_part
from derivant.algebra.forms import Form
from derivant.algebra.formulas import (
    TRUE,
    All,
    Either,
    Every,
    Formula,
    Literal,
    atoms_inside,
    conjuncts,
    disjunction,
    literal,
    literals,
)
from derivant.algebra.instances import instances, unrolled
from derivant.algebra.lemmas import added_up, as_one_equation, of_the_same_sign, pinched
from derivant.algebra.matrices import is_matrix, words
from derivant.algebra.matrix_lemmas import (
    by_any_entry,
    by_determinants,
    by_entries,
    by_lengths,
    by_terms,
    of_covariance_matrices,
)
from derivant.algebra.polynomials import divide
from derivant.algebra.powers import Abs, Exp, Log, Root
from derivant.algebra.reals import Model, refute, same_sign
from derivant.algebra.signs import NULL, PRODUCT

_MAX_CASES = 4  # nested splits on `or` and on factors


def entails(context: Context, goal: Formula, cases: int = _MAX_CASES) -> bool:
    return all(_entails_one(context, piece, cases) for piece in conjuncts(goal))


def _entails_one(context: Context, goal: Formula, cases: int) -> bool:
    if is_evident(context, goal):
        return True
    if (ground := unrolled(context, goal)) is not None and _entails_one(ground, goal, 0):
        return True
    context = _with_instances(context, goal)
    reduced, goal, left = eliminate(context, goal)
    if goal != TRUE and context.table.has_words:
        goal = complete(reduced, goal, left)
    if is_evident(reduced, goal) or (reduced.facts and reduced.contradictory):
        return True
    choice = _choice(context) if cases else None
    return choice is not None and all(entails(context.assuming([case]), goal, cases - 1) for case in choice)


def is_evident(context: Context, goal: Formula) -> bool:
    if isinstance(goal, (All, Either)):
        return (all if isinstance(goal, All) else any)(is_evident(context, part) for part in goal.parts)
    if not isinstance(goal, Literal):
        return False
    if goal in context.facts:  # which spares factoring them all
        return True
    if goal.signs != NULL:
        return not is_matrix(goal.form) and context.shows(goal.form, goal.signs)
    return any(
        _divides(context, fact.form, goal.form)
        for fact in context.facts
        if isinstance(fact, Literal) and fact.signs == NULL
    )


def _divides(context: Context, equation: Form, goal: Form) -> bool:
    if is_matrix(equation) or is_matrix(goal):
        return is_matrix(equation) and is_matrix(goal) and _is_multiple(context, equation, goal)
    divisor = vanishing_part(context, equation)
    plain = len(divisor.terms) > 1 and not set.intersection(*map(set, divisor.terms))
    return (
        plain
        and all(c.denominator == 1 for c in divisor.terms.values())
        and divide(goal.terms, divisor.terms) is not None
    )


def _is_multiple(context: Context, equation: Form, goal: Form) -> bool:
    """Whether one matrix is the other times a number that is known to exist."""
    known, wanted = words(equation), words(goal)
    if known.keys() != wanted.keys():
        return False
    letters = min(known, key=lambda letters: len(known[letters].terms))
    ratio = wanted[letters] / known[letters]
    return context.is_defined(ratio) and ratio * equation == goal


def _with_instances(context: Context, goal: Formula) -> Context:
    universal = [fact for fact in context.facts if isinstance(fact, Every)]
    atoms = atoms_inside(goal) if universal else frozenset()
    return context.assuming(*instances(context, fact, atoms) for fact in universal)


def _choice(context: Context) -> tuple[Formula, ...] | None:
    """Cases of which one holds and none is yet assumed. A random one may hold only on some outcomes."""
    for fact in reversed(context.facts):
        if any(piece.form.random or is_matrix(piece.form) for piece in literals(fact)):
            continue
        if isinstance(fact, Literal) and (form := equation_of(fact)) is not None:
            factors = context.known.core(form)[1].factors()[1]
            if sum(factors.values()) > 1:
                fact = Either(tuple(Literal(factor, NULL) for factor in factors))
        if isinstance(fact, Either) and not any(
            all(p in context.facts for p in conjuncts(case)) for case in fact.parts
        ):
            return fact.parts
    return None


def with_lemmas(context: Context, goal: Formula, inequalities: Iterable[str]) -> tuple[Context, Formula]:
    """More facts that hold anyway, and the goal or anything that is enough for it."""
    ground = [fact for fact in _with_instances(context, goal).facts if not isinstance(fact, Every)]
    goals = All((goal, eliminate(context, goal)[1]))
    atoms = frozenset(*piece.form.atoms for f in (goals, *ground) for piece in literals(f))
    forms = list(dict.fromkeys(piece.form for piece in literals(goals) if not is_matrix(piece.form)))
    averages = averages_among(context, atoms)
    lemmas = [
        *signs_kept(context, averages, forms),
        *(*NAMED[name](context, averages, atoms) for name in inequalities),
        *of_two_bounds(context, averages, ground, atoms),
        *added_up(context),
        *as_one_equation(context),
        *by_listed_values(context, ground, atoms),
        *of_covariance_matrices(context, atoms),
        *pinched(context),
        *by_determinants(context),
        *by_entries(context, atoms_inside(All((goal, *ground)))),
        *(*_restated(context, fact) for fact in ground if isinstance(fact, Literal)),
        *_restated_for_every_index(context),
    ]
    pieces = [
        disjunction(
            [
                p,
                *_restated(context, p),
                *by_lengths(context, p),
                *by_any_entry(context, p),
                *by_terms(context, p),
                *by_mean_square(context, p),
                *term_by_term(averages, p),
            ]
        )
        if isinstance(p, Literal)
        else p
        for p in conjuncts(goal)
    ]
    return context.assuming(lemmas), All(tuple(pieces))


def _restated(context: Context, fact: Literal) -> list[Formula]:
    if is_matrix(fact.form) or not any(isinstance(atom, (Exp, Log, Root, Abs)) for atom in fact.form.inside):
        return []
    outer, core = context.known.core(fact.form)
    return [
        literal(same, signs)
        for form, signs in {fact.form: fact.signs, core: PRODUCT[outer][fact.signs]}.items()
        for same in of_the_same_sign(context, form)
    ]


def _restated_for_every_index(context: Context) -> Iterator[Formula]:
    for fact in context.facts:
        if isinstance(fact, Every) and not fact.guards and (form := equation_of(fact)) is not None:
            yield from (Every(fact.indices, same) for same in _restated(context, Literal(form, NULL)))


def over_the_reals(context: Context, goal: Formula) -> bool | Model:
    """True if each piece of the goal follows. Otherwise perhaps values of atoms at which one does not."""
    for piece in conjuncts(goal):
        if entails(context, piece):
            continue
        full = _with_instances(context, piece)
        # With all the lemmas about the other alternatives, z3 would give up on one with absolute values.
        choices = piece.parts[::-1] if isinstance(piece, Either) else ()
        barred = [part for part in choices if isinstance(part, Literal) and has_absolute_value(part.form)]
        if any(refute(full, full.facts, part) is True for part in barred[:1]):
            continue
        reduced, simpler, left = eliminate(full, piece)
        if simpler != piece and refute(reduced, _linked(reduced, left, simpler), simpler) is True:
            continue
        if (answer := refute(full, _linked(full, list(full.facts), piece), piece)) is not True:
            return answer
    return True


def _linked(context: Context, facts: list[Formula], goal: Formula) -> list[Formula]:
    """With the same links for the cases of an `or`, which `with_lemmas` does not restate."""
    cases = [piece.form for fact in (*facts, goal) if isinstance(fact, Either) for piece in literals(fact)]
    links = (same_sign(f, same) for f in cases if not is_matrix(f) for same in of_the_same_sign(context, f))
    return [*facts, *links]
