"""Whether one comparison is another, rearranged and scaled."""

from derivant.algebra import polynomials
from derivant.algebra.forms import Form, product
from derivant.algebra.normal import Normaliser
from derivant.notation import tree
from derivant.notation.tree import Node


def gap(reader: Normaliser, link: Node) -> Form:
    """The left side less the right."""
    left, right = link.children
    return reader.cached(left) - reader.cached(right)


def agree(reader: Normaliser, old: Node, new: Node) -> bool:
    """Whether two expressions have one normal form, or one relation is the other rearranged and scaled."""
    if not isinstance(old, tree.STATEMENTS):
        return reader.cached(old) == reader.cached(new)
    if not all(isinstance(line, tree.Relation) and len(line.args) == 2 for line in (old, new)):
        return False
    before, after = gap(reader, old), gap(reader, new)
    scale = quotient(after, before)
    return before == after or (scale is not None and (len(before.terms) > 1 or scale.number is not None))


def quotient(top: Form, bottom: Form) -> Form | None:
    """The scalar that `bottom` was multiplied or divided by, if one is a multiple of the other."""
    if not top or not bottom:
        return None
    (scale, monomial, rest), (lower_scale, lower_monomial, lower_rest) = (
        polynomials.primitive(form.terms) for form in (top, bottom)
    )
    found = Form({monomial: scale}) / Form({lower_monomial: lower_scale})
    if rest != lower_rest:
        if len(rest) == 1 or len(lower_rest) == 1:
            return None
        if (multiple := polynomials.divide(rest, lower_rest)) is not None:
            found *= Form(multiple)
        elif (divisor := polynomials.divide(lower_rest, rest)) is not None:
            found *= Form({(): 1}, {Form(divisor): 1})
        else:
            return None
    if top.below != bottom.below:
        found *= product([Form({(): 1}, top.below), *(factor**k for factor, k in bottom.below.items())])
    return None if any(atom.is_matrix for atom in found.atoms) else found
