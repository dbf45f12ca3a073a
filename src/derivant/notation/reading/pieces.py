"""The pieces that a line is cut into: commands, numbers, signs, runs of letters and names."""

import re
from string import ascii_letters, digits

from derivant.notation.reading.faults import Misread, two_readings
from derivant.notation.reading.lexicon import GREEK, SIGNS

_PIECE = (
    r"[A-Za-z]+|\\[A-Za-z]+|\\.|𝕍ar|"
    r"(?:(?:[0-9](?<![\w^][0-9])[0-9]{0,2}(?:\\,[0-9]{3})+(?![0-9])|[0-9]+(?:\{,\}[0-9]+)*)"
    r"(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
    r"|<==?>|==>|[<>=!:]=|[=<-]>|\*\*|%\*%|!!(?!=)|\.\.\.?|···|\+/-|-/\+|\S"
)
# A usual name is a letter with at most one accent and a short subscript, which is one name in any line.
# That rules out d, E, Σ, Π and Δ.
_GREEK = "|".join(name for name, letter in GREEK.items() if letter not in "ΣΠΔ")
_USUAL_NAME = rf"""
    (?: [ȳŷ]
      | (?: \\(?:hat|bar|tilde|overline) (?: (?P<brace>\{{) | (?![A-Za-z])\ ? ) )?
        (?: [A-DF-Za-ce-zα-ξπ-ω] | \\(?:{_GREEK}) )
        (?(brace) \}} | [\u0302\u0304]? ) )
    (?: _[A-Za-z0-9] | _\{{(?:[A-Za-z]{{1,2}}|[0-9])\}} | [ᵢⱼₖ₀-₉] )?
    (?! [A-Za-z0-9_ᵢ-ᵪⱼ₀-ₜ] | \.[0-9] | \{{, )
"""
_COMMONEST = r"[][(){}^_]|[-+](?![/>])|\\sum(?![A-Za-z])"  # tried first, only for speed
PIECES = re.compile(_PIECE, re.DOTALL)
# A match with a group is a usual name.
NAMES_OR_PIECES = re.compile(rf"{_COMMONEST}|(?=\S)(?:((?x:{_USUAL_NAME}))|{_PIECE})", re.DOTALL)
# The kind, text and run of the pieces that are always one token.
SINGLE = {sign: (*meaning, "") for sign, meaning in SIGNS.items() if sign != "&"}
SINGLE |= {letter: ("letter", letter, letter) for letter in ascii_letters}
SINGLE |= {digit: ("number", digit, "") for digit in digits}
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(\{,\}[0-9]{3})+(\.[0-9]+)?")


def ungrouped(written: str, span: tuple[int, int]) -> str:
    r"""`1{,}000` and `1\,000` have their thousands marked, and `0{,}5` a decimal comma."""
    if "{" not in written:
        return written.replace(r"\,", "")
    whole, decimal = written.replace("{,}", ""), written.replace("{,}", ".")
    is_decimal = decimal.count(".") == 1
    if _THOUSANDS.fullmatch(written):
        if is_decimal and not whole.endswith("000"):
            raise two_readings(span, written, whole, decimal)
        return whole
    if not is_decimal:
        raise Misread(span, "this is not a number", "write decimals with a point and no separators")
    return decimal
