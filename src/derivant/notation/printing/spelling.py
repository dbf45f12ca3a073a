"""What a way of writing mathematics must be able to spell. Signs are named by their Unicode characters."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from derivant.notation.tree import Name

ACCENTS = {
    "hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "breve": "\u0306",
    "dot": "\u0307", "ddot": "\u0308", "check": "\u030c",
}  # fmt: skip


class Spelling(ABC):
    # Whether it has two dimensions, with fraction bars and limits above and below.
    stacked = True

    @abstractmethod
    def number(self, digits: str) -> str: ...

    @abstractmethod
    def letters(self, name: Name) -> str:
        """The name with its accents, but without its label."""

    @abstractmethod
    def label(self, label: str) -> str: ...

    @abstractmethod
    def function(self, name: str) -> str: ...

    @abstractmethod
    def sign(self, sign: str) -> str:
        """A sign that stands close to what it acts on: −, !, Σ, ∂ or the comma between indices."""

    @abstractmethod
    def infix(self, sign: str) -> str:
        """A sign or word between two things, with the space around it."""

    @abstractmethod
    def verbatim(self, text: str) -> str: ...

    @abstractmethod
    def beside(self, left: str, right: str) -> str:
        """Two factors with nothing between them."""

    @abstractmethod
    def applied(self, operator: str, operand: str, *, bracketed: bool) -> str: ...

    @abstractmethod
    def fenced(self, fences: str, inside: str, *, tall: bool) -> str: ...

    @abstractmethod
    def scripts(self, base: str, below: str = "", above: str = "") -> str: ...

    @abstractmethod
    def fraction(self, above: str, below: str) -> str: ...

    @abstractmethod
    def root(self, radicand: str, degree: str = "") -> str: ...

    @abstractmethod
    def binomial(self, above: str, below: str) -> str: ...

    @abstractmethod
    def matrix(self, fences: str, rows: Sequence[Sequence[str]]) -> str: ...

    def limits(self, operator: str, below: str, above: str) -> str:
        return self.scripts(operator, below, above)

    def subscripted(self, name: str, subscript: str, above: str, *, is_label: bool) -> str:
        return self.scripts(name, subscript, above)

    def marked(self, text: str) -> str:
        return text
