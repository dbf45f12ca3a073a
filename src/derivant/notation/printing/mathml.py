"""MathML Core, which browsers typeset without scripts or downloads."""

from collections.abc import Sequence
from html import escape

from derivant.notation.printing.spelling import Spelling
from derivant.notation.tree import Name

# Where a narrow page may wrap the line. It does not survive being put inside anything.
_BREAK = "\x01"
_THIN = '<mspace width="0.17em"></mspace>'
_ACCENTS = {
    "hat": "ˆ",
    "bar": "¯",
    "tilde": "˜",
    "dot": "˙",
    "ddot": "¨",
    "check": "ˇ",
    "breve": "˘",
}
_TIGHT = ' lspace="0" rspace="0"'


def _row(content: str, attributes: str = "") -> str:
    return f"<mrow{attributes}>{content.replace(_BREAK, '')}</mrow>"


def _upright(text: str) -> str:
    return f'<mi mathvariant="normal">{escape(text)}</mi>'


class MathML(Spelling):
    def element(self, content: str, *, inline: bool) -> str:
        rows = "".join(_row(stretch) for stretch in content.split(_BREAK) if stretch)
        return f"<math>{rows}</math>" if inline else f'<math displaystyle="true">{rows}</math>'

    def number(self, digits: str) -> str:
        return f"<mn>{digits}</mn>"

    def letters(self, name: Name) -> str:
        base = name.base
        text = _upright(base) if "Α" <= base[0] <= "Ω" else f"<mi>{escape(base)}</mi>"
        for accent in name.accents:
            if accent in ("star", "prime"):
                text = self.scripts(text, above=self.sign("∗" if accent == "star" else "′"))
            else:
                sign = f'<mo class="{accent}" stretchy="{str(len(base) > 1).lower()}">{_ACCENTS[accent]}</mo>'
                text = f'<mover accent="true">{text}{sign}</mover>'
        # A word needs room, or it runs into the factor beside it.
        return _row(_THIN + text + _THIN) if len(base) > 1 else text

    def label(self, label: str) -> str:
        if label.isdigit():
            return self.number(label)
        is_letters = len(label) <= 2 and label.isalpha()
        return "".join(f"<mi>{escape(letter)}</mi>" for letter in label) if is_letters else _upright(label)

    def function(self, name: str) -> str:
        return _upright(name)

    def sign(self, sign: str) -> str:
        if sign in "Σ∏":
            return f'<mo lspace="0.1em" rspace="0.1em">{"∑" if sign == "Σ" else sign}</mo>'
        return "<mi>∂</mi>" if sign == "∂" else f"<mo{_TIGHT}>{escape(sign)}</mo>"

    def infix(self, sign: str) -> str:
        if sign[0].isalpha():
            return (
                f'<mspace width="0.8em"></mspace><mtext>{sign}</mtext><mspace width="0.8em"></mspace>{_BREAK}'
            )
        return ("" if sign in ",·" else _BREAK) + f'<mo form="infix">{escape(sign)}</mo>'

    def verbatim(self, text: str) -> str:
        return f'{_THIN}<mtext class="verbatim">{escape(text)}</mtext>'

    def beside(self, left: str, right: str) -> str:
        return left + (_THIN if right.startswith('<mi mathvariant="normal">') else "") + right

    def applied(self, operator: str, operand: str, *, bracketed: bool) -> str:
        return operator + ("" if bracketed or "∑" in operator else _THIN) + operand

    def fenced(self, fences: str, inside: str, *, tall: bool) -> str:
        attributes = f'stretchy="{str(tall).lower()}" symmetric="true"{_TIGHT}'
        left, right = (
            f'<mo form="{form}" {attributes}>{fence}</mo>' if fence.strip() else ""
            for form, fence in zip(("prefix", "postfix"), fences, strict=True)
        )
        return _row(left + _row(inside) + right)

    def scripts(self, base: str, below: str = "", above: str = "") -> str:
        if not below and not above:
            return base
        tag = "msubsup" if below and above else "msub" if below else "msup"
        return f"<{tag}>{''.join(_row(piece) for piece in (base, below, above) if piece)}</{tag}>"

    def limits(self, operator: str, below: str, above: str) -> str:
        if not above:
            return self.scripts(operator, below)
        return f"<munderover>{operator}{_row(below)}{_row(above)}</munderover>"

    def fraction(self, above: str, below: str) -> str:
        return f"<mfrac>{_row(above)}{_row(below)}</mfrac>"

    def root(self, radicand: str, degree: str = "") -> str:
        return (
            f"<mroot>{_row(radicand)}{_row(degree)}</mroot>" if degree else f"<msqrt>{_row(radicand)}</msqrt>"
        )

    def binomial(self, above: str, below: str) -> str:
        return self.fenced("()", f'<mfrac linethickness="0">{_row(above)}{_row(below)}</mfrac>', tall=True)

    def matrix(self, fences: str, rows: Sequence[Sequence[str]]) -> str:
        table = "".join(
            "<mtr>" + "".join(f"<mtd>{_row(cell)}</mtd>" for cell in row) + "</mtr>" for row in rows
        )
        return self.fenced(fences, f"<mtable>{table}</mtable>", tall=True)

    def marked(self, text: str) -> str:
        return _row(text, ' class="fault"')
