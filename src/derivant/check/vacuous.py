"""Steps from a line whose solutions are all ruled out. Anything follows from such a line, slips included."""

from collections.abc import Sequence
from dataclasses import replace

from derivant.algebra.multiples import agree, gap
from derivant.algebra.normal import Normaliser
from derivant.algebra.prover import FALSEHOOD
from derivant.check.flaws import Outcome
from derivant.check.setting import Obligation, Setting
from derivant.check.statements import families
from derivant.check.values import assuming_positive
from derivant.notation import tree
from derivant.notation.symbols import Symbols
from derivant.notation.tree import Family, Node, Relation
from derivant.notation.walk import conjuncts, every_node


def for_no_reason(setting: Setting, obligations: Sequence[Obligation], effort: int) -> Outcome | None:
    """The flaw in a proved step that fails at the solutions that were ruled out. `effort` is the proof's."""
    new, (old, *_) = obligations[0]
    freed = _loose_integers((old, new), setting.tools.symbols)
    if not (setting.sound or freed):
        return None
    is_plain = setting.tools.prover.reading((), lambda reader: _is_plain_algebra(reader, old, new))
    if is_plain or not _has_no_solution(setting, old, effort):
        return None
    wider = _with_real_numbers(setting, freed)
    trials = {"no whole solution": wider} if freed else {}
    for flaw, trial in (trials | {"no solution": wider._replace(hypotheses=())}).items():
        trial = trial.requiring(old).requiring(new)
        if trial.search((old,)).point:
            return None if trial.decide(obligations).verdict == "proved" else Outcome("unproved", flaw=flaw)
    return None


def _has_no_solution(setting: Setting, line: Node, effort: int) -> bool:
    """A proof without effort can rest on a contradiction only if that too is found without effort."""
    if not effort:
        return setting.attempt(Obligation(FALSEHOOD.statement, (line,)), 0).proved
    return setting.excludes(line, effort=0)


def _is_plain_algebra(reader: Normaliser, old: Node, new: Node) -> bool:
    """Whether each comparison is a multiple of one before, or the contradiction has come into the open."""
    links = conjuncts(new)
    if any(isinstance(link, Relation) and gap(reader, link).number is not None for link in links):
        return True
    return all(any(link == other or agree(reader, other, link) for other in conjuncts(old)) for link in links)


def _loose_integers(lines: Sequence[Node], symbols: Symbols) -> set[Family]:
    """The integers and counts in the lines, unless a sum, an index or a shape needs them to be whole."""
    return families(*lines) & (symbols.counts | symbols.integers) if _are_plain(lines, symbols) else set()


def _are_plain(trees: Sequence[Node], symbols: Symbols) -> bool:
    return not any(
        isinstance(node, tree.Series)
        or (type(node) is tree.Symbol and (node.indices or node.family in symbols.shapes))
        for node in every_node(trees)
    )


def _with_real_numbers(setting: Setting, freed: set[Family]) -> Setting:
    """The counts among them stay positive."""
    symbols = setting.tools.symbols
    tools = setting.tools.changed(
        replace(symbols, counts=symbols.counts - freed, integers=symbols.integers - freed)
    )
    positive = (assuming_positive(tree.Symbol(count.name)) for count in sorted(freed & symbols.counts))
    return Setting(tools, (*(h for h in setting.sound if _are_plain(h.holds, symbols)), *positive))
