"""The derivations that come with derivant."""

from pathlib import Path
lazy from difflib import get_close_matches

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel has them inside the package, and a checkout beside `src`.
_HOMES = (_PACKAGE / "derivations", _PACKAGE.parent.parent / "derivations")

STARTER = r"""# Each line should follow from the one before. `derivant verify` checks that it does.
title: The short form of the sum of squares

# Uncomment what you need:
# define: S_{xx} = \sum (x_i - \bar{x})^2
# assume: n \ge 2
# declare:
#   random: [X]

steps:
  # LaTeX, Unicode (Σxᵢ²) and plain text (sum(x[i]^2)) all work.
  - \sum_{i=1}^{n} (x_i - \bar{x})^2
  - = \sum (x_i^2 - 2 \bar{x} x_i + \bar{x}^2)
  # A step can carry a note. With `hide: true` as well, a handout has a gap in its place.
  - math: = \sum x_i^2 - 2 \bar{x} \sum x_i + n \bar{x}^2
    why: the mean is the same in every term
  - = \sum x_i^2 - 2 n \bar{x}^2 + n \bar{x}^2
  - = \sum x_i^2 - n \bar{x}^2

# For `derivant exercise` and `derivant grade`:
points: 4
hints:
  - Multiply out the square, then split the sum.
"""


def names() -> list[str]:
    """Each is a topic and a name, as in `sums/sum-of-squares`."""
    return sorted(path.relative_to(_home()).with_suffix("").as_posix() for path in _home().glob("*/*.yaml"))


def text(name: str) -> str:
    """The topic may be left out where only one has the name. Raises LookupError, with the nearest names."""
    known, wanted = names(), name.removesuffix(".yaml")
    found = [other for other in known if wanted in (other, other.partition("/")[2])]
    if len(found) == 1:
        return (_home() / f"{found[0]}.yaml").read_text(encoding="utf-8")
    nearest = ", ".join(found or get_close_matches(wanted, known, 3, 0))
    raise LookupError(f"the library has {'several' if found else 'no'} `{name}`; try {nearest}")


def _home() -> Path:
    return next((home for home in _HOMES if home.is_dir()), _HOMES[0])
