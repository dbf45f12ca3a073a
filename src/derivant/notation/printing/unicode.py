"""Mathematics on one line of a terminal."""

import re
import unicodedata
from collections.abc import Sequence

from derivant.notation.printing.spelling import ACCENTS, Spelling
from derivant.notation.tree import Name

# Stands on both sides of the highlighted piece. No file can hold it.
MARK = "\x01"

_RAISED = dict(zip("0123456789+−nikᵀ" + MARK, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏᵀ" + MARK, strict=True))
_LOWERED = dict(zip("0123456789+−ijklmnprst" + MARK, "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₗₘₙₚᵣₛₜ" + MARK, strict=True))
# As letters, these two would look like a sum and a product.
_SPELT_OUT = {"Σ": "Sigma", "Π": "Pi"}
# Neighbours that would read as one name: `xi`, `Sx`, `ln`, `2e`, or anything with a longer word.
_RUNS_TOGETHER = re.compile(
    r"[A-Za-z]{2}\0[A-Za-z]|[A-Za-z]\0[A-Za-z]{2}|S\0[a-z]|[A-Za-z]\0[ijk]|d\0[A-Za-z]"
    r"|[mn]\0u|l\0[ng]|[otT]\0r|\d\0[eE]|[_^][^\s(){}]\0[^(]|[^\W_]\0[a-z]{2}|[)\]]\0[a-z]{2}|\0[Σ∏]_|[ᵢⱼₖ].?\0[Σ∏]|\|\0|\0\|"
)


class Unicode(Spelling):
    stacked = False

    def number(self, digits: str) -> str:
        return digits

    def letters(self, name: Name) -> str:
        text = _SPELT_OUT.get(name.base, name.base)
        for accent in name.accents:
            on_letter = accent in ACCENTS and len(name.base) == 1 and name.base not in _SPELT_OUT
            if accent in ("star", "prime"):
                text += "^*" if accent == "star" else "′"
            else:
                text = text + ACCENTS[accent] if on_letter and text[-1] not in "*′" else f"{accent}({text})"
        return unicodedata.normalize("NFC", text) if name.base.isascii() else text

    def label(self, label: str) -> str:
        return label

    def function(self, name: str) -> str:
        return name

    def sign(self, sign: str) -> str:
        return "ᵀ" if sign == "⊤" else sign

    def infix(self, sign: str) -> str:
        return {",": ", ", "·": "·"}.get(sign, f" {sign} ")

    def verbatim(self, text: str) -> str:
        return " ".join(text.replace(MARK, "").split())

    def beside(self, left: str, right: str) -> str:
        seam = left[-4:].replace(MARK, "")[-2:] + "\0" + right[:4].replace(MARK, "")[:2]
        return (
            f"{left} {right}" if _RUNS_TOGETHER.search(unicodedata.normalize("NFD", seam)) else left + right
        )

    def applied(self, operator: str, operand: str, *, bracketed: bool) -> str:
        close = operator in ("Σ", "∏") or (bracketed and operator[0] not in "Σ∏∂")
        return operator + operand if close else f"{operator} {operand}"

    def fenced(self, fences: str, inside: str, *, tall: bool) -> str:
        return fences[0].strip() + inside + fences[1]

    def scripts(self, base: str, below: str = "", above: str = "") -> str:
        return base + _script(below, _LOWERED, "_", "{}") + _script(above, _RAISED, "^", "()")

    def limits(self, operator: str, below: str, above: str) -> str:
        return operator + _script(below, {}, "_", "{}") + _script(above, {}, "^", "{}")

    def subscripted(self, name: str, subscript: str, above: str, *, is_label: bool) -> str:
        if is_label:  # few letters have a lowered form, and S_{xx} should look like S_{xy}
            return self.scripts(self.limits(name, subscript, ""), above=above)
        return self.scripts(name, subscript, above)

    def fraction(self, above: str, below: str) -> str:
        return f"{above}/{below}"

    def root(self, radicand: str, degree: str = "") -> str:
        return {"": "√", "3": "∛", "4": "∜"}.get(degree, f"√[{degree}]") + radicand

    def binomial(self, above: str, below: str) -> str:
        return f"binom({above}, {below})"

    def matrix(self, fences: str, rows: Sequence[Sequence[str]]) -> str:
        return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"

    def marked(self, text: str) -> str:
        return text[: len(text) - len(text.lstrip())] + MARK + text.lstrip() + MARK


def _script(text: str, small: dict[str, str], sign: str, fences: str) -> str:
    compact = text.replace(" + ", "+").replace(" − ", "−")
    if all(character in small for character in compact):
        return "".join(small[character] for character in compact)
    if len(text.replace(MARK, "")) == 1:
        return sign + text
    # x^(i) would be the i-th of the data x, and so only a longer exponent gets round brackets.
    return sign + fences[0] + (compact if fences == "{}" else text) + fences[1]
