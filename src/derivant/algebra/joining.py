"""Taking constant matrices out of a sum or a mean: Σxᵢ(xᵢᵀβ) is (Σxᵢxᵢᵀ)β."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations, product

from derivant.algebra.budget import spend
from derivant.algebra.context import Context
from derivant.algebra.forms import ONE, Atom, Change, Form
from derivant.algebra.matrices import Letters, Trace, Word, between, reverse, rotations, trace, word

_MAX_JOINED = 3


def pulled_out(context: Context, term: Form, varies: Callable[[Atom], bool], linear: Change) -> Form | None:
    """A linear operator on a term, with as many 1×1 factors as can be joined back into one word, so that
    the constant letters can leave it at its ends. None where there is nothing to take out.
    """
    words = [atom for atom in term.monomial if isinstance(atom, Word)]
    traces = [atom for atom in term.monomial if isinstance(atom, Trace)]
    if words and not varies(words[0]):
        return words[0].form * linear(_without(term, words))
    for count in range(min(len(traces), _MAX_JOINED - len(words)), -len(words), -1):
        options = [
            (
                end - start,
                sorted(-use.letter for use in letters[:start] + letters[end:]),
                letters,
                start,
                joined,
            )
            for joined in dict.fromkeys(combinations(traces, count))
            for letters in _joinings(joined, words)
            for start, end in [_stretch(letters, varies)]
            if _is_word(letters[start:end])
        ]
        if options:
            # The constant letters decide between equal stretches, since they are the same at every index.
            length, outside, letters, start, joined = min(options)
            if not joined and not outside:
                return None
            inner = linear(_without(term, (*joined, *words)) * word(context, letters[start : start + length]))
            whole = between(context, letters[:start], inner, letters[start + length :])
            return whole if words else trace(context, whole, letters[0].rows)
    return None


def _without(term: Form, atoms: Sequence[Atom]) -> Form:
    return term * Form({tuple(sorted(atom.reciprocal for atom in atoms)): 1})


def _joinings(traces: Sequence[Trace], words: Sequence[Word]) -> Iterator[Letters]:
    """The ways to write a product of traces and perhaps a word as one word, or as the trace of one."""
    rings = [atom.tag for atom in traces]
    if len(rings) + len(words) > 1 and any(ring[0].rows != ONE for ring in rings):
        return
    for order in permutations(rings):
        for spelled in product(*((ring, reverse(ring)) for ring in order)):
            spend(10)
            scalars: Letters = sum(spelled, ())
            if not words:
                yield from rotations(scalars)
                continue
            letters = words[0].letters
            for k in range(len(letters) + 1):
                if (
                    not scalars
                    or (k and letters[k - 1].columns == ONE)
                    or (letters[k:] and letters[k].rows == ONE)
                ):
                    yield letters[:k] + scalars + letters[k:]


def _stretch(letters: Letters, varies: Callable[[Atom], bool]) -> tuple[int, int]:
    places = [k for k, use in enumerate(letters) if varies(use.letter)]
    return places[0], places[-1] + 1


def _is_word(letters: Letters) -> bool:
    """Whether no 1×1 stretch would leave it."""
    return not any(a.rows == ONE and b.columns == ONE for a, b in combinations(letters, 2))
