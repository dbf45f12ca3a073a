"""Mathematics for pdflatex with amsmath."""

import re
import unicodedata
from collections.abc import Sequence

from derivant.notation.printing.spelling import ACCENTS, Spelling
from derivant.notation.tree import Name

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "epsilon vartheta phi varpi varrho varsigma ell"
)
_LETTERS = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩϵϑϕϖϱςℓ", _GREEK.split(), strict=True))
_SIGNS = {
    "−": "-", "′": "'", "±": r"\pm ", "∓": r"\mp ", "·": r"\cdot ", "×": r"\times ", "•": r"\bullet ",
    "≠": r"\neq ", "≤": r"\le ", "≥": r"\ge ", "⇒": r"\implies ", "⇔": r"\iff ", "⊤": r"\top ",
    "Σ": r"\sum ", "∑": r"\sum ", "∏": r"\prod ", "∂": r"\partial ", "∫": r"\int ", "∞": r"\infty ",
    "→": r"\to ", "≈": r"\approx ", "∝": r"\propto ", "∈": r"\in ", "√": r"\surd ", "𝟏": r"\mathbf{1}",
}  # fmt: skip
_OPERATORS = re.compile("exp|log|det|max|min|sec|csc|(sin|cos|tan|cot)h?|arc(sin|cos|tan)")
_IN_TEXT = {
    **{special: "\\" + special for special in "#$%&_{}"},
    **{character: rf"\ensuremath{{{sign.strip()}}}" for character, sign in _SIGNS.items()},
    **{letter: rf"\ensuremath{{\{command}}}" for letter, command in _LETTERS.items()},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "\n": " ",
    "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}",
    "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}",
    "ł": r"\l{}", "Ł": r"\L{}", "§": r"\S{}",
}  # fmt: skip
_TEXT_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
                         "`'^~=u.\"rHvc", strict=True))  # fmt: skip
_MATH_ACCENTS = {mark: accent for accent, mark in ACCENTS.items()}


def escape_latex(text: str) -> str:
    """Text that pdflatex sets as it stands. A character that its fonts lack appears as its code point."""
    pieces: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        if character in _IN_TEXT or " " <= character <= "~":
            pieces.append(_IN_TEXT.get(character, character))
        elif character in _TEXT_ACCENTS and pieces:
            pieces[-1] = rf"\{_TEXT_ACCENTS[character]}{{{pieces[-1]}}}"
        elif (plainer := unicodedata.normalize("NFKD", character)) != character:
            letter = escape_latex(plainer[0])
            form = unicodedata.decomposition(character)
            for mark in plainer[1:]:
                accent = _TEXT_ACCENTS.get(mark)
                letter = rf"\{accent}{{{letter}}}" if accent else letter + escape_latex(mark)
            shift = "sub" if "<sub>" in form else "super" if "<super>" in form else ""
            pieces.append(rf"\text{shift}script{{{letter}}}" if shift else letter)
        else:
            pieces.append(f"{{[}}U+{ord(character):04X}{{]}}")
    return "".join(pieces)


class Latex(Spelling):
    def number(self, digits: str) -> str:
        return digits

    def letters(self, name: Name) -> str:
        long = len(name.base) > 1
        text = rf"\mathrm{{{self.label(name.base)}}}" if long else self.label(name.base)
        for accent in name.accents:
            wide = {"hat": "widehat", "tilde": "widetilde", "bar": "overline"}.get(accent) if long else None
            raised = {"star": f"{{{text}^*}}", "prime": f"{text}'"}
            text = raised.get(accent, rf"\{wide or accent}{{{text}}}")
        return text

    def label(self, label: str) -> str:
        pieces: list[str] = []
        for character in label:
            plain = unicodedata.normalize("NFKC", character)
            if character in _LETTERS:
                pieces.append("\\" + _LETTERS[character])
            elif character in _MATH_ACCENTS and pieces:
                pieces[-1] = rf"\{_MATH_ACCENTS[character]}{{{pieces[-1]}}}"
            elif "SCRIPT CAPITAL" in unicodedata.name(character, ""):
                pieces.append(rf"\mathcal{{{plain}}}")
            elif character.isascii() and (character.isalnum() or character in ",.+-*/()"):
                pieces.append(" " + character if pieces and pieces[-1][1:].isalpha() else character)
            else:
                pieces.append(_SIGNS.get(character) or self.verbatim(character))
        return "".join(pieces)

    def function(self, name: str) -> str:
        if name == "Γ":
            return r"\Gamma"
        return "\\" + name if _OPERATORS.fullmatch(name) else rf"\operatorname{{{name}}}"

    def sign(self, sign: str) -> str:
        spelt = _SIGNS.get(sign, sign)
        return {"≠": " " + spelt, "Σ": spelt.strip(), "∏": spelt.strip(), "⊤": spelt.strip()}.get(sign, spelt)

    def infix(self, sign: str) -> str:
        if sign[0].isalpha():
            return rf" \quad\text{{{sign}}}\quad "
        return ", " if sign == "," else f" {_SIGNS.get(sign, sign).strip()} "

    def verbatim(self, text: str) -> str:
        return rf"\text{{{escape_latex(text)}}}"

    def beside(self, left: str, right: str) -> str:
        return (
            left + right
            if right[0] == "(" or (left.isdigit() and right[0] not in "eE")
            else f"{left} {right}"
        )

    def applied(self, operator: str, operand: str, *, bracketed: bool) -> str:
        return operator + operand if bracketed and "_" not in operator else f"{operator} {operand}"

    def fenced(self, fences: str, inside: str, *, tall: bool) -> str:
        bars = {"||": (r"\lvert ", r"\rvert"), "‖‖": (r"\lVert ", r"\rVert"), " |": (".", "|")}
        bars["⟨⟩"] = r"\langle ", r"\rangle"
        left, right = bars.get(fences, (fences[0], fences[1]))
        if tall:
            return rf"\left{left.strip()} {inside} \right{right}"
        return f"{left}{inside} {right}" if fences in bars else left + inside + right

    def scripts(self, base: str, below: str = "", above: str = "") -> str:
        for sign, script in (("_", below), ("^", above)):
            if script:
                base = base.rstrip() + sign + (script if len(script) == 1 else f"{{{script}}}")
        return base

    def fraction(self, above: str, below: str) -> str:
        return rf"\frac{{{above.strip()}}}{{{below}}}"

    def subscripted(self, name: str, subscript: str, above: str, *, is_label: bool) -> str:
        is_word = is_label and re.fullmatch("[A-Za-z]{3,}", subscript)
        stem = name.rstrip("'")  # TeX takes a prime only straight before the power
        lowered = self.scripts(stem, rf"\mathrm{{{subscript}}}" if is_word else subscript)
        return self.scripts(lowered + name[len(stem) :], above=above)

    def root(self, radicand: str, degree: str = "") -> str:
        degree = f"{{{degree}}}" if "]" in degree else degree
        return rf"\sqrt[{degree}]{{{radicand}}}" if degree else rf"\sqrt{{{radicand}}}"

    def binomial(self, above: str, below: str) -> str:
        return rf"\binom{{{above}}}{{{below}}}"

    def matrix(self, fences: str, rows: Sequence[Sequence[str]]) -> str:
        kind = "vmatrix" if fences == "||" else "bmatrix"
        return rf"\begin{{{kind}}} " + r" \\ ".join(" & ".join(row) for row in rows) + rf" \end{{{kind}}}"
