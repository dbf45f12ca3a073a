"""Letters that count time. The t of Xₜ is a label, until the file needs Xₜ₋₁ to be of the same kind."""

from collections.abc import Iterable, Mapping, Sequence

from derivant.document.interpret.outline import Section
from derivant.notation.reading.drafts import Draft, Facts, N, Written, letter_of
from derivant.notation.reading.scope import letters_in
from derivant.notation.tree import Add, Name


def time_letters(facts: Facts, sections: Sequence[Section], drafts: Mapping[int, Draft]) -> set[Name]:
    """Those that are shifted, and follow `for all` or stand on a name that is defined or declared.

    So are two on one name that both follow `for`, as in eₛeₜ for s ≠ t.
    """
    lagged = _lagged(facts.subscripted)
    if not lagged and len(facts.general) < 2:
        return set()
    defined = [*section.defines for section in sections]
    declared = [(d.kind, head.name) for section in sections for d, unit in section.declares for head in unit]
    heads = [*(head.name for _, head in defined), *(name for _, name in declared)]
    named = {(head.stem, letter_of(piece)) for head in heads for piece in head.pieces}
    # These speak of one time only: `θ_{t+1} = ...`, an update of m_t from m_{t-1}, X_t independent of e_t.
    of_one_time = {letter for _, letter in _lagged(heads)}
    uses = {
        head.name.stem: drafts[id(text)].facts.subscripted for text, head in defined if id(text) in drafts
    }
    for own in uses:
        of_one_time |= {letter for stem, letter in _lagged(_reached(own, uses)) if stem == own}
    unrelated = [name for kind, name in declared if kind in ("independent", "uncorrelated")]
    if len(unrelated) > 1:
        of_one_time |= letters_in(*name.pieces for name in unrelated)
    found = {letter for stem, letter in lagged if (stem, letter) in named or letter in facts.general}
    firsts = ((name.stem, letter_of(name.pieces[0])) for name in facts.subscripted)
    general = [(stem, letter) for stem, letter in firsts if letter and letter in facts.general]
    found |= {letter for stem, letter in general if any(s == stem and t != letter for s, t in general)}
    return found - of_one_time - {N.name} - letters_in(facts.limits)


def _reached(stem: Name, uses: Mapping[Name, Sequence[Written]]) -> list[Written]:
    """The subscripted names in its definition, in theirs, and so on."""
    stems = [stem]
    for each in stems:
        stems += {name.stem for name in uses.get(each, ())}.difference(stems)
    return [*uses.get(each, ()) for each in stems]


def _lagged(names: Iterable[Written]) -> set[tuple[Name, Name]]:
    """The X and the t of each Xₜ₋₁."""
    shifted = ((name.stem, piece) for name in names for piece in name.pieces if isinstance(piece, Add))
    return {(stem, letter) for stem, piece in shifted if (letter := letter_of(piece.args[0]))}
