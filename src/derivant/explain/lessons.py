"""A short lesson on each kind of mistake, with a file in which it is made."""

from typing import NamedTuple


class Lesson(NamedTuple):
    title: str
    text: str
    # The last step of this file is wrong in just this way.
    example: str


def _steps(*lines: str, keys: str = "") -> str:
    return keys + "steps:\n" + "".join(f"  - {line}\n" for line in lines)


_RANDOM = "declare: {random: [X, Y]}\n"
_SQUARE = "declare:\n  matrix: {A: [n, n], B: [n, n]}\n"
_DESIGN = "declare:\n  matrix: {X: [n, p]}\n  vector: {y: n}\n"

LESSONS = {
    "sum-of-squares": Lesson(
        "a sum of squares taken for the square of a sum",
        "Σxᵢ² squares each value and then adds. (Σxᵢ)² adds first, so it also holds every cross product "
        "xᵢxⱼ. For the values 1 and 2, the first is 5 and the second is 9.",
        _steps(r"\sum (x_i - \bar{x})^2", r"(\sum x_i)^2 - n \bar{x}^2"),
    ),
    "sum-of-products": Lesson(
        "a sum of products or ratios split into two sums",
        "Σxᵢyᵢ pairs each x with its own y. (Σxᵢ)(Σyᵢ) pairs each x with every y. A sum splits over + and −, "
        "never over a product or quotient of two things that both change with the index.",
        _steps(r"\sum x_i (y_i - a)", r"(\sum x_i)(\sum y_i) - a \sum x_i"),
    ),
    "constant-sum": Lesson(
        "a constant counted once instead of n times",
        "A term without the index is still added once for every value of the index, so Σc is nc. "
        "In a product, a constant factor becomes cⁿ.",
        _steps(r"\sum (y_i - a - b x_i)", r"\sum y_i - a - b \sum x_i"),
    ),
    "not-constant": Lesson(
        "something with the index taken out of a sum, or cancelled across it",
        "Only a factor that is the same in every term can leave a sum. wᵢ differs from term to term, "
        "so it can neither stand in front of Σ nor be cancelled between two sums.",
        _steps(r"\sum w_i (y_i - c)", r"w_i \sum (y_i - c)"),
    ),
    "missing-sum": Lesson(
        "a Σ left off",
        "Without its Σ, an expression is about one observation. What is true of a total, such as "
        "Σ(xᵢ − x̄) = 0, is seldom true of each term, so carry the Σ on every line.",
        _steps(r"\sum (x_i - \bar{x})(y_i - \bar{y})", r"x_i (y_i - \bar{y})"),
    ),
    "mean-for-sum": Lesson(
        "a mean and a sum confused",
        "The mean is the sum divided by n, so Σxᵢ = nx̄. Each time a sum becomes a mean, an n appears "
        "beside it or a division by n is used up.",
        _steps(r"\sum y_i - n a = 0", r"\bar{y} - n a = 0"),
    ),
    "missing-index": Lesson(
        "an index left off, or the wrong one",
        "xᵢ is a different number for each i, and a bare x is one number that has nothing to do with them. "
        "In a double sum, xᵢyⱼ runs over all pairs and xᵢyᵢ does not.",
        _steps(r"\frac{d}{db} \sum (y_i - b x_i)^2", r"-2 \sum x (y_i - b x_i)"),
    ),
    "range": Lesson(
        "the wrong limits on a sum",
        "When an index is shifted, its limits move the opposite way. When a range is cut in two, the second "
        "piece starts one past the end of the first. Write out the first and last terms to check.",
        _steps(r"\sum_{i=1}^{n} x_i^2", r"\sum_{j=0}^{n} x_{j+1}^2"),
    ),
    "wrong-symbol": Lesson(
        "one symbol written for another",
        "A hat, a bar or a subscript is part of the name: β, β̂ and β̄ are three symbols, and a₀ is not a₁. "
        "Keep one spelling from the first line to the last.",
        _steps(r"\sum (y_i - \hat\beta x_i)", r"\sum y_i - \beta \sum x_i"),
    ),
    "sign": Lesson(
        "a sign lost or not distributed",
        "A minus before a bracket changes the sign of every term in it, and a term changes sign "
        "when it crosses to the other side.",
        _steps(r"\sum (y_i - (a + b x_i))^2", r"\sum (y_i - a + b x_i)^2"),
    ),
    "dropped-term": Lesson(
        "a term left out",
        "Every term must go somewhere: it stays, crosses to the other side, or cancels against its opposite. "
        "Count the terms after multiplying out.",
        _steps(r"\sum x_i (y_i - a - b x_i) = 0", r"\sum x_i y_i - b \sum x_i^2 = 0"),
    ),
    "extra-term": Lesson(
        "a term that comes from nowhere",
        "A term may be added only together with its opposite, or to both sides of an equation. "
        "One that should have cancelled, or whose derivative is 0, must go.",
        _steps(r"\frac{d}{dt} (t^2 + c)", "2t + c"),
    ),
    "factor": Lesson(
        "a constant factor that is off",
        "A factor before a bracket multiplies every term in it. The cross term of a square has a 2, "
        "and a constant comes out of a square squared.",
        _steps(r"\sum (x_i + c)^2", r"\sum (x_i^2 + c x_i + c^2)"),
    ),
    "dropped-factor": Lesson(
        "a factor that varies, left out",
        "When a product is multiplied out or rearranged, each of its factors must reach every term that it "
        "multiplied.",
        _steps(r"\sum w_i x_i y_i + \sum z_i", r"\sum (x_i y_i + z_i)"),
    ),
    "exponent": Lesson(
        "the wrong power",
        "Each factor inside a power is raised to it, xᵢ times xᵢ is xᵢ², and differentiating "
        "lowers the exponent by one.",
        _steps(r"\sum x_i (y_i - b x_i)", r"\sum x_i y_i - b \sum x_i^3"),
    ),
    "inverted": Lesson(
        "a fraction upside down",
        "To free the unknown, divide by what multiplies it: that goes below the bar.",
        _steps(r"b \sum x_i^2 = \sum x_i y_i", r"b = \frac{\sum x_i^2}{\sum x_i y_i}"),
    ),
    "power-of-sum": Lesson(
        "a power, root or logarithm of a sum taken term by term",
        "(a + b)² is a² + 2ab + b². Only multiplying by a constant can be done term by term; "
        "powers, roots, logarithms and reciprocals cannot.",
        _steps(r"\sum (x_i + y_i)^2", r"\sum (x_i^2 + y_i^2)"),
    ),
    "fraction-sum": Lesson(
        "fractions added top to top and bottom to bottom",
        "Fractions are added over a common denominator: a/b + c/d is (ad + bc)/(bd). "
        "Two halves make 1, not 2/4.",
        _steps(r"\frac{a}{b} + \frac{c}{d}", r"\frac{a + c}{b + d}"),
    ),
    "cancelled-term": Lesson(
        "a term cancelled from a fraction",
        "Cancelling divides the whole top and the whole bottom by one thing, so that must be a factor of "
        "both. (1 + 2)/(1 + 3) is 3/4, not 2/3.",
        _steps(r"\frac{n + a}{n + b}", r"\frac{a}{b}"),
    ),
    "wrong-operation": Lesson(
        "one operation of arithmetic done for another",
        "A factor is undone by dividing, a divisor by multiplying, and a term by subtracting. "
        "Likewise x + x is 2x, and only x times x is x².",
        _steps("4x = 12", "x = 8"),
    ),
    "zero-product": Lesson(
        "a product split into its factors although it is not 0",
        "A product is 0 only if one of its factors is, but it can be any other number in endless ways. "
        "Bring everything to one side, and factorise again.",
        _steps("x(x - 1) = 6", r"x = 6 \lor x - 1 = 6"),
    ),
    "log-law": Lesson(
        "a law of logarithms misremembered",
        "For positive a and b, log(ab) is log a + log b, log(a/b) is log a − log b, and log(aᵏ) is k log a. "
        "A product or quotient of logarithms does not simplify.",
        _steps(r"\log \frac{a}{b}", r"\frac{\log a}{\log b}", keys="assume: [a > 0, b > 1]\n"),
    ),
    "power-law": Lesson(
        "a law of exponents misremembered",
        "Multiplying powers of one base adds the exponents. Raising a power to a power multiplies them.",
        _steps("e^{a} e^{b}", "e^{a b}"),
    ),
    "absolute-value": Lesson(
        "an absolute value left off",
        "A square root is never negative, so √(x²) is |x|. It is x only where x is known not to be negative.",
        _steps(r"\sqrt{c^2 s}", r"c \sqrt{s}", keys="assume: s > 0\n"),
    ),
    "chain-rule": Lesson(
        "the inner derivative forgotten",
        "The derivative of f(g(t)) is f′(g(t)) times g′(t). For a squared residual, the inner derivative "
        "is that of the bracket, with its minus sign.",
        _steps(r"\frac{d}{db} \sum (y_i - b x_i)^2", r"2 \sum (y_i - b x_i)"),
    ),
    "product-rule": Lesson(
        "a product or quotient differentiated factor by factor",
        "(fg)′ is f′g + fg′, and (f/g)′ is (f′g − fg′)/g². Each factor takes its turn while the other stays.",
        _steps(r"\frac{d}{dt} (t^2 e^t)", "2 t e^t"),
    ),
    "one-side": Lesson(
        "something done to one side only",
        "An equation stays true only if the same thing is done to the whole of both sides.",
        _steps(r"\frac{x - \mu}{s} = z", r"x - \mu = z"),
    ),
    "lost-solution": Lesson(
        "a solution thrown away",
        "Cancelling a factor divides by it, and so leaves out the case where it is 0. A matrix cancels "
        "only if it has an inverse. Taking a square root leaves out the negative root unless ± is written. "
        "List the other case with `or`, or rule it out under `assume`.",
        _steps("t^2 = 5t", "t = 5"),
    ),
    "one-way": Lesson(
        "a line that follows but says less",
        "Each line must have exactly the solutions of the one before. Squaring, multiplying by something "
        "that may be 0 and dropping an equation all let in more. If that is meant, open the line with "
        "`\\implies`, and check the solutions at the end.",
        _steps("t - 1 = 2", "(t - 1)^2 = 4"),
    ),
    "undefined": Lesson(
        "a line that has no value",
        "Nothing can be divided by 0, and some expressions are 0 in disguise: deviations from a mean always "
        "add up to 0. Logarithms need positive numbers, and square roots need ones that are not negative.",
        _steps(r"b \sum (x_i - \bar{x}) = c", r"b = \frac{c}{\sum (x_i - \bar{x})}"),
    ),
    "inequality-direction": Lesson(
        "an inequality that points the wrong way",
        "Multiplying or dividing by a negative number reverses an inequality, and so does any decreasing "
        "function. If a factor may have either sign, take the cases apart or assume one.",
        _steps("-2t < 6", "t < -3"),
    ),
    "and-for-or": Lesson(
        "and where or is meant",
        "No number is both 2 and −2, or both below −2 and above 2. "
        "Solutions are alternatives: join them with or.",
        _steps("x^2 > 4", "-2 > x > 2"),
    ),
    "strict-inequality": Lesson(
        "< or > where the sides can be equal",
        "A square is never negative, but it can be 0. Leaving one out gives ≥, not >.",
        _steps(r"s + n (\bar{x} - c)^2", "'> s'"),
    ),
    "expectation-of-product": Lesson(
        "an expectation taken inside a product or function",
        "E passes through sums and constant factors, and nothing else. E[XY] is E[X]E[Y] + Cov(X, Y), "
        "and E[X²] is E[X]² + Var(X).",
        _steps("E[X^2 + Y]", "(E[X])^2 + E[Y]", keys=_RANDOM),
    ),
    "variance-rule": Lesson(
        "a variance treated as if it were linear",
        "Var(aX + bY + c) is a²Var(X) + b²Var(Y) + 2ab Cov(X, Y). Constant factors come out squared, added "
        "constants vanish, and the covariance is 0 only for uncorrelated variables.",
        _steps("Var(3X + 1)", "3 Var(X)", keys=_RANDOM),
    ),
    "commuted": Lesson(
        "matrices in the wrong order",
        "AB and BA are different matrices. Transposing or inverting a product reverses it: "
        "(AB)ᵀ is BᵀAᵀ, and (AB)⁻¹ is B⁻¹A⁻¹.",
        _steps("(A B)^T", "A^T B^T", keys=_SQUARE),
    ),
    "entrywise": Lesson(
        "matrices multiplied or inverted entry by entry",
        "An entry of AB is a whole row of A times a whole column of B: (AB)ᵢⱼ = Σₖ AᵢₖBₖⱼ. "
        "An entry of A⁻¹ likewise depends on all of A.",
        _steps("(A B)_{ij}", "A_{ij} B_{ij}", keys=_SQUARE),
    ),
    "transpose": Lesson(
        "a transpose lost or added",
        "Aᵀ is A only for a symmetric matrix. If it is one, say so under `declare`.",
        _steps("(A + B)^T", "A^T + B", keys=_SQUARE),
    ),
    "shape": Lesson(
        "shapes that do not fit",
        "A product needs as many columns on the left as rows on the right, a sum needs equal shapes, and "
        "only a square matrix has an inverse. So (XᵀX)⁻¹ cannot be split unless X is square.",
        _steps("(X^T X)^{-1} X^T y", "X^{-1} y", keys=_DESIGN),
    ),
}
