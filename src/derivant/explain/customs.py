"""Names that books use without defining them. A meaning is advised once the step is proved with it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product

from derivant.check.hypotheses import UNUSABLE
from derivant.check.opening import defines, definition_by
from derivant.check.setting import Obligation, Setting
from derivant.document.interpret import read
from derivant.document.interpret.scopes import INHERITING_ACCENTS
from derivant.document.model import Definition
from derivant.explain.comparison import Comparison
from derivant.explain.trees import folded
from derivant.notation import tree
from derivant.notation.printing import to_unicode
from derivant.notation.tree import Family, Name, Node, Symbol
from derivant.notation.walk import walk

_MAX_CHOICES, _MAX_TRIALS = 200, 32
_MAX_LETTERS = 3
_NO_DATA = "ijkΣΠΔ"  # In a definition these would be read otherwise.

# <x> and <y> are any data of the step, and <X> and <Y> any of its random variables.
_SQUARES = r"\sum (<x>_i - \bar{<x>})^2"
_PRODUCTS = r"\sum (<x>_i - \bar{<x>})(<y>_i - \bar{<y>})"
_RESIDUAL = r"<y>_i - \hat{<y>}_i"
# By the letter of the name: its spellings, and what they stand for.
_CUSTOMS = {
    "S": [
        (["S_{<x><x>}"], _SQUARES),
        (["S_{<x><y>}"], _PRODUCTS),
        (["S^2", "S_{<x>}^2"], rf"\frac{{1}}{{n-1}} {_SQUARES}"),
    ],
    "s": [
        (["s^2", "s_{<x>}^2"], rf"\frac{{1}}{{n-1}} {_SQUARES}"),
        (["s^2", "s_{<x>}^2"], rf"\frac{{1}}{{n}} {_SQUARES}"),
        (["s_{<x><y>}"], rf"\frac{{1}}{{n-1}} {_PRODUCTS}"),
        (["s_{<x><y>}"], rf"\frac{{1}}{{n}} {_PRODUCTS}"),
    ],
    "σ": [
        ([r"\hat\sigma^2"], rf"\frac{{1}}{{n}} {_SQUARES}"),
        ([r"\sigma^2", r"\sigma_{<X>}^2"], "Var(<X>)"),
        ([r"\sigma_{<X><Y>}"], "Cov(<X>, <Y>)"),
    ],
    "μ": [([r"\mu", r"\mu_{<X>}"], "E[<X>]")],
    "ρ": [([r"\rho", r"\rho_{<X><Y>}"], r"\frac{Cov(<X>, <Y>)}{\sqrt{Var(<X>) Var(<Y>)}}")],
    "e": [(["e_i", r"\hat{e}_i"], _RESIDUAL)],
    "ε": [([r"\hat\epsilon_i"], _RESIDUAL)],
    "u": [([r"\hat{u}_i"], _RESIDUAL)],
    "q": [(["q"], "1 - p")],
    "δ": [([r"\delta_{ij}"], r"\mathbf{1}\{i = j\}")],
    "I": [(["I_{ij}"], r"\mathbf{1}\{i = j\}")],
    "C": [(["C(n, k)"], r"\binom{n}{k}")],
    "B": [(["B(a, b)"], r"\frac{\Gamma(a) \Gamma(b)}{\Gamma(a + b)}")],
}
_MEAN = r"\bar{<x>} = \frac{1}{n} \sum <x>_i"


def estimated_by(name: Name) -> Name | None:
    """λ for λ̂, or for another mark that is usual on an estimate."""
    is_estimate = name.accents and name.accents[-1] in INHERITING_ACCENTS
    return name._replace(accents=name.accents[:-1]) if is_estimate else None


def missing_meaning(step: Comparison) -> str:
    taken = step.checked.following.setting.told
    nodes = [*walk(line) for line in (step.old, step.new)]
    arities: dict[Family, set[int]] = defaultdict(set)
    for node in nodes:
        if isinstance(node, Symbol) and node.name.base in _CUSTOMS:
            arities[node.family].add(0)
        elif isinstance(node, tree.Apply) and node.name.base in _CUSTOMS:
            arities[Family(node.name)].add(len(node.args))
    free = [name for name in arities if name not in taken and not step.tools.symbols.is_shaped(name)]
    if not free:
        return ""
    holes = _fillings(nodes, free, step)
    means = [_MEAN.replace("<x>", letter) for letter in holes["x"]]
    choices = islice(product(*([*_meanings(name, arities[name], holes), ""] for name in free)), _MAX_CHOICES)
    for texts in sorted((list(filter(None, choice)) for choice in choices), key=len)[:_MAX_TRIALS]:
        if texts and _holds_by(step, list(map(_definition, texts + means)), step.checked.outcome.obligations):
            added = " and ".join(f"`{text}`" for text in texts)
            return f"if it is so, add {added} under `define`, and this step holds"
    return ""


def line_as_definition(step: Comparison) -> str:
    """`f(x) = x²` and then `f′(x) = 2x`."""
    old = step.old
    is_function = isinstance(old, tree.Relation) and isinstance(old.args[0], tree.Apply)
    definition = definition_by(old) if isinstance(old, tree.Relation) and is_function else None
    if definition is None or not _holds_by(step, [definition], [Obligation(step.new)]):
        return ""
    name = to_unicode(definition.head)
    return f"if the line before defines {name}, move it under `define`, and this one holds"


def assumption_as_definition(step: Comparison) -> str:
    """Derivatives are taken before assumptions apply, but after definitions do."""
    if not any(step.outline(line).derivatives for line in (step.old, step.new)):
        return ""
    for hypothesis in step.setting.hypotheses:
        said = hypothesis.holds[0] if hypothesis.kind == "assumption" and hypothesis.holds else None
        definition = definition_by(said) if isinstance(said, tree.Relation) and defines(said) else None
        if definition and _holds_by(step, [definition], step.checked.outcome.obligations):
            return f"derivatives are taken before assumptions apply; move {hypothesis.name} under `define`"
    return ""


def _fillings(nodes: Sequence[Node], free: Sequence[Family], step: Comparison) -> dict[str, list[str]]:
    """The letters for each hole. Data may be written only in a label, as x is in S_xx."""
    symbols = [node for node in nodes if isinstance(node, Symbol) and node.name.base.isalpha()]
    data = [s.name.base for s in symbols if len(s.indices) == 1 and s.family not in free]
    data += [letter for name in free for letter in name.name.label if letter in "xyz"]
    random = [s.name.base for s in symbols if not s.indices and s.family in step.tools.symbols.random]
    lower, upper = _usable(data), _usable(random)
    return {"x": lower, "y": lower, "X": upper, "Y": upper}


def _usable(letters: Sequence[str]) -> list[str]:
    found = [letter for letter in dict.fromkeys(letters) if len(letter) == 1 and letter not in _NO_DATA]
    return found[:_MAX_LETTERS]


def _meanings(name: Family, arities: set[int], holes: dict[str, list[str]]) -> Iterator[str]:
    for spellings, body in _CUSTOMS[name.name.base]:
        for head in spellings:
            template = f"{head} = {body}"
            used = [hole for hole in holes if f"<{hole}>" in template]
            for letters in product(*(holes[hole] for hole in used)):
                text = template
                for hole, letter in zip(used, letters, strict=True):
                    text = text.replace(f"<{hole}>", letter)
                definition = _definition(text)
                if definition.head.family == name and arities == {len(definition.parameters)}:
                    yield text


@lru_cache(maxsize=256)
def _definition(text: str) -> Definition:
    line = read(text).body
    definition = definition_by(line) if isinstance(line, tree.Relation) else None
    assert definition is not None
    return definition


def _holds_by(step: Comparison, definitions: Sequence[Definition], obligations: Sequence[Obligation]) -> bool:
    tools = step.tools.changed(more={definition.head.family: definition for definition in definitions})
    setting = Setting(tools, step.setting.hypotheses)
    try:
        for goal, given in obligations:
            lines = [tools.prepared(folded(line)) for line in (goal, *given)]
            for line in lines:
                setting = setting.requiring(line)
            if not setting.attempt(Obligation(lines[0], tuple(lines[1:])), 0).proved:
                return False
    except UNUSABLE:
        return False
    return setting.search(tuple(lines[1:])).point is not None
