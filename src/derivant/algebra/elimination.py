"""Using equations: solve one for an atom, dividing only by what is known not to be 0, and substitute."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

from derivant.algebra.budget import OutOfReach, spend
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, ZERO, Atom, Change, Form
from derivant.algebra.formulas import (
    FALSE,
    TRUE,
    All,
    Every,
    Formula,
    Literal,
    atoms_inside,
    changed,
    literal,
)
from derivant.algebra.instances import matches
from derivant.algebra.leaves import Replacement, Value, delta, indices_of, substitution
from derivant.algebra.matrices import Basis, Letter, Trace, Unit, Word, is_matrix
from derivant.algebra.polynomials import Terms, cofactor, order, primitive
from derivant.algebra.signs import ANY, NONNEGATIVE, NONZERO, NULL
from derivant.algebra.sums import Total, flattened, guarded, nestings, summed, summed_over

# A sum is written out early if it has so few terms, or so few where some of them are named one by one.
_FEW_TERMS, _FEW_BESIDE_ENTRIES = 3, 10


@dataclass(frozen=True)
class Rule:
    """`lead` is one monomial, and equals `value` for all the indices of `source`."""

    lead: Form
    value: Form
    source: Formula
    # What was divided by to get it. If that has an index, it may be 0 past the range of the index.
    divisor: Form = ONE

    @property
    def anywhere(self) -> bool:
        is_assumed = isinstance(self.source, Every) and self.source.anywhere
        return is_assumed and not indices_of(self.divisor.inside)


def equation_of(formula: Formula) -> Form | None:
    body = formula.body if isinstance(formula, Every) else formula
    return body.form if isinstance(body, Literal) and body.signs == NULL else None


def attempted(formula: Formula, change: Change) -> Formula:
    """Changed if that can be done. Either way it says the same."""
    with suppress(OutOfReach, ZeroDivisionError):
        return changed(formula, change)
    return formula


def eliminate(context: Context, goal: Formula) -> tuple[Context, Formula, list[Formula]]:
    """The facts and the goal with the equations substituted, and the facts that are left over."""
    left = list(context.facts)
    universal: list[Change] = []
    # Whether some fact or rule so far holds only in the range of its indices.
    is_confined = any(isinstance(fact, Every) and not fact.anywhere for fact in left)
    while goal != TRUE and (rule := _next_rule(context, left, goal)) is not None:
        left.remove(rule.source)
        change = _rewriter(context, rule)
        # An earlier rule may bear on what this one leaves, such as the diagonal where it needs i ≠ j.
        steps = [change, *universal] if isinstance(rule.source, Every) or rule.lead.random else [change]
        universal += [change] * isinstance(rule.source, Every)
        if (goal := _rewritten(goal, steps)) == TRUE:
            break
        is_confined |= isinstance(rule.source, Every) and not rule.anywhere
        left = [_within_range(fact, steps) if is_confined else _rewritten(fact, steps) for fact in left]
        left = [fact for fact in (*left, *_consequences(context, rule, change)) if fact != TRUE]
        context = context.assuming(left)
        if FALSE in left:
            return context, TRUE, left
    return context, goal, left


def _rewritten(formula: Formula, steps: list[Change]) -> Formula:
    first = attempted(formula, steps[0])
    return formula if first == formula else reduce(attempted, steps[1:], first)


def _within_range(fact: Formula, steps: list[Change]) -> Formula:
    """Rewritten by such a rule, an assumption no longer speaks of entries past that range."""
    new = _rewritten(fact, steps)
    if new is fact or not isinstance(fact, Every) or not fact.anywhere:
        return new
    return _rewritten(replace(fact, anywhere=False), steps)


def _consequences(context: Context, rule: Rule, change: Change) -> Iterator[Formula]:
    """What was known of an atom is now known of its value."""
    atom = rule.lead.atom
    if atom is None or atom.is_matrix or isinstance(rule.source, Every):
        return
    facts = [Literal(bound, NONNEGATIVE) for bound in atom.bounds()]
    if atom.parts or atom.topic:
        facts.append(Literal(atom.form, context.signs(atom.form)))
    yield from (attempted(fact, change) for fact in facts if fact.signs != ANY)
    if atom.algebraic:
        yield literal(rule.value**atom.degree - change(atom.relation), NULL)


def _next_rule(context: Context, facts: list[Formula], goal: Formula) -> Rule | None:
    """Rules for every index go first, since they reach under sums that the others treat as atoms."""
    equations = [(fact, form) for fact in facts if (form := equation_of(fact)) is not None]
    universal = [(fact, form) for fact, form in equations if isinstance(fact, Every)]
    for every, form in sorted(universal, key=lambda pair: bool(pair[0].guards)):
        if (rule := _solved(context, every, form, set()) or _oriented(context, every, form)) is not None:
            return rule
    ground = [pair for pair in equations if pair not in universal]
    if not ground:
        return None
    atoms = atoms_inside(All((goal, *facts)))
    has_entries = any(type(atom) is Value and atom.parts and atom.parts[0].number for atom in atoms)
    ground.sort(key=lambda pair: _lateness(pair[1], _FEW_BESIDE_ENTRIES if has_entries else _FEW_TERMS))
    buried = {inner for atom in atoms_inside(goal) for inner in atom.inside if inner is not atom}
    for fact, form in ground:
        if (rule := _solved(context, fact, form, buried)) is not None:
            return rule
    return next(filter(None, (_oriented(context, fact, form) for fact, form in ground)), None)


def _lateness(equation: Form, few: int) -> tuple[int, ...]:
    """An equation for X goes before one for E[X], which it would still have to change; so for u and uᵀw."""
    return _is_large_count(equation, few), not equation.random, not is_matrix(equation), len(equation.terms)


def _is_large_count(equation: Form, few: int) -> bool:
    """n = 100 goes last, since it writes out every sum that the other equations have left."""
    counts = all(isinstance(atom, Value) and atom.is_count for atom in equation.atoms)
    return counts and max(equation.offset, -equation.offset) > few


def vanishing_part(context: Context, form: Form) -> Form:
    """A polynomial that is 0 exactly where the form is."""
    _, monomial, terms = primitive(form.terms)
    doubtful = [
        atom for atom in dict.fromkeys(monomial) if atom > 0 and not context.shows(atom.form, NONZERO)
    ]
    return Form(terms) * Form({tuple(doubtful): 1})


def _solved(context: Context, fact: Formula, form: Form, buried: set[Atom]) -> Rule | None:
    indices = fact.indices if isinstance(fact, Every) else ()
    atoms: list[Atom]
    whole = form
    if is_matrix(form):
        letters = (
            atom for atom in form.atoms if isinstance(atom, Letter) and not isinstance(atom, (Unit, Basis))
        )
        atoms = [letter for letter in letters if letter.inside.issuperset(indices)]
    else:
        form = vanishing_part(context, form)
        atoms = [atom for atom in form.atoms if atom.inside.issuperset(indices) and atom not in indices]
    options = []
    for atom in atoms:
        coefficients = form.coefficients(atom)
        if coefficients is not None and max(coefficients) == 1:
            slope, plain = coefficients[1], isinstance(atom, Value)
            cost = (
                atom.algebraic,
                isinstance(atom, Value) and context.symbols.is_listed(atom.tag),
                not (plain and atom in buried),
                len(slope.terms),
                slope.number is None,
                not plain,
            )
            options.append(
                (-_weight(atom) if indices or atom.is_matrix else 0, cost, -atom, atom, coefficients)
            )
    for *_, atom, coefficients in sorted(options):
        if context.asks(coefficients[1], NONZERO):
            value = -coefficients.get(0, ZERO) / coefficients[1]
            if value.integer or not atom.integer:
                if indices and any(_is_mirror_image(atom, other) for other in value.atoms):
                    value = (atom.form + value).scaled(Fraction(1, 2))
                return Rule(atom.form, value, fact, _divisor(fact, whole, form, coefficients[1]))
    return None


def _is_mirror_image(first: Atom, second: Atom) -> bool:
    """aᵢⱼ → aⱼᵢ would only swap the two, whereas their mean is the same for both."""
    return isinstance(first, Value) and first.tag == second.tag and first.parts == second.parts[::-1]


def _weight(atom: Atom) -> int:
    """Higher moments are given in terms of lower ones."""
    if isinstance(atom, Letter):
        return atom.weight
    if isinstance(atom, Trace):  # Under a sum, xᵢᵀβ is taken apart.
        return -1
    return (
        0 if isinstance(atom, Value) else max((len(m) for part in atom.parts for m in part.terms), default=0)
    )


def _oriented(context: Context, fact: Formula, form: Form) -> Rule | None:
    """An equation that cannot be solved still replaces its highest term, as in xᵢ² = xᵢ."""
    if is_matrix(form):
        return None
    indices = fact.indices if isinstance(fact, Every) else ()
    whole, form = form, context.known.core(form)[1]
    terms = form.split(lambda atom: not indices or not atom.inside.isdisjoint(indices))
    lead = max(terms, key=lambda term: order(term.monomial))
    if lead == ONE or not lead.inside.issuperset(indices) or not context.shows(terms[lead], NONZERO):
        return None
    if lead.atom is not None and lead.atom.integer:
        return None
    return Rule(lead, lead - form / terms[lead], fact, _divisor(fact, whole, form, terms[lead]))


def _divisor(fact: Formula, whole: Form, core: Form, slope: Form) -> Form:
    """Only for facts about every index does it matter."""
    if not isinstance(fact, Every):
        return ONE
    return slope if whole == core else slope * whole / core


def _rewriter(context: Context, rule: Rule) -> Change:
    source = rule.source
    if not isinstance(source, Every):
        return _replacer(context, rule.lead, rule.value)
    families = {atom.tag for atom in rule.lead.inside if isinstance(atom, Value) and atom.parts}
    pattern = Every(source.indices, Literal(rule.lead, NULL), source.guards, rule.anywhere)

    def affected(atom: Atom) -> bool:
        return any(
            inner.tag in families for inner in atom.inside if isinstance(inner, Value) and inner is not atom
        )

    def if_defined(result: Form) -> Form:
        """The sum as written may be empty, and so need nothing of what this divides by."""
        return result if context.is_defined(result) else guarded(context, result)

    def under_sum(atom: Atom, _: Change) -> Form:
        if isinstance(rule.lead.atom, Trace) and isinstance(atom, (Word, Trace)):
            # A sum took the lead apart, as uᵢᵀv in (Σuᵢuᵢᵀ)v.
            indices, term = flattened(context, atom.form, affected)
            if indices and (rewritten := rewrite(term)) != term:
                return if_defined(summed_over(context, rewritten, indices))
        if not isinstance(atom, Total):
            return atom.rebuilt(context, rewrite)
        indices, term = atom.opened(context)
        if not indices[1:] and rewrite(indices[0].upper) != indices[0].upper:
            return atom.rebuilt(context, rewrite)
        for outer, *rest in {nesting[0]: nesting for nesting in nestings(indices)}.values():
            summand = summed_over(context, term, rest)
            if (rewritten := rewrite(summand)) != summand:
                return if_defined(summed(context, rewritten, outer))
        return atom.form

    def at_these_indices(form: Form) -> Form:
        for put, open_guards in matches(context, pattern, form.inside):
            lead = put(rule.lead)
            if len(lead.terms) != 1 or lead.below or not lead.atoms or not lead.atoms <= form.atoms:
                continue
            if all(guard.signs == NONZERO for guard in open_guards):
                value = put(rule.value)
                for guard in open_guards:
                    value += delta(context, guard.form) * (lead - value)
                if not open_guards or lead.atom is not None:
                    form = _replacer(context, lead, value)(form)
        return form

    inward = Replacement(context, affected, under_sum)

    def rewrite(form: Form) -> Form:
        return at_these_indices(inward(form))

    return rewrite


def _replacer(context: Context, lead: Form, value: Form) -> Change:
    if lead.atom is not None:
        return substitution(context, {lead.atom: value})
    ((monomial, scale),) = lead.terms.items()
    # At a particular index a rule may give its own lead back, and would then never stop.
    if any(cofactor(term, monomial) is not None for term in value.terms):
        return lambda form: form

    def reduced(form: Form) -> Form:
        form = inward(form)
        result = Form(form.terms)
        while True:
            spend(len(result.terms) + 10)
            multiples: Terms = {
                rest: c for m, c in result.terms.items() if (rest := cofactor(m, monomial)) is not None
            }
            if not multiples:
                break
            result += Form(multiples, result.below) * (value - lead) / Form({(): scale})
        for factor, k in form.below.items():
            result *= reduced(factor) ** -k
        return result

    inward = Replacement(
        context,
        lambda atom: lead.atoms <= atom.inside - {atom},
        lambda atom, _: atom.rebuilt(context, reduced),
    )
    return reduced
