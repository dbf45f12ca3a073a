"""What each command, sign and word stands for. A sign is a pair: its kind, and which one of that kind."""

import re
import unicodedata

type Sign = tuple[str, str]


def _each(spellings: str, kind: str, text: str = "") -> dict[str, Sign]:
    return dict.fromkeys(spellings.split(), (kind, text or kind))


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _by_spelling(groups: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in groups.items() for spelling in spellings.split()}


_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩℓ", strict=True))
GREEK |= {"var" + name: GREEK[name] for name in ("epsilon", "theta", "kappa", "rho", "phi")}
GREEK |= {"varpi": "ϖ", "varsigma": "ς"}

# Functions whose argument needs no brackets.
OPEN_FUNCTIONS = {name: name for name in "exp log sin cos tan cot sec csc sinh cosh tanh coth".split()}  # noqa: SIM905
OPEN_FUNCTIONS |= _by_spelling({
    "log": "ln", "csc": "cosec", "arcsin": "arcsin asin", "arccos": "arccos acos", "arctan": "arctan atan",
    "arsinh": "arsinh arcsinh asinh", "arcosh": "arcosh arccosh acosh", "artanh": "artanh arctanh atanh",
    "Var": "Var", "sum": "sum Sum", "prod": "prod Prod Product product", "sqrt": "sqrt",
})  # fmt: skip
# In plain text, these are functions only before a bracket.
FUNCTIONS = OPEN_FUNCTIONS | _by_spelling({
    "abs": "abs Abs", "norm": "norm", "det": "det Det", "tr": "tr Tr trace", "transpose": "transpose",
    "Var": "var", "Cov": "Cov cov", "binom": "binom binomial choose comb", "factorial": "factorial",
    "cbrt": "cbrt", "mean": "mean", "diff": "diff Derivative", "inv": "inv solve", "pow": "pow",
    "hat": "hat", "bar": "bar", "tilde": "tilde",
})  # fmt: skip
INVERSES = {name: ("ar" if name.endswith("h") else "arc") + name
            for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}  # fmt: skip
UNCHECKED_FUNCTIONS = _by_spelling({
    "maxima and minima, other than `max(a, b)` and `min(a, b)`,": "max min Max Min sup inf argmax argmin arg",
    "limits": "lim limsup liminf plim limit Limit",
    "integrals": "int integrate Integral",
    "probabilities": "Pr Prob",
    "floors, remainders and signs with no bracket": "sign sgn floor ceil mod gcd",
    "ranks and diagonals": "rank diag dim ker adj",
    "distribution functions": " ".join(
        letter + family for letter in "dpq" for family in ("norm", "binom", "pois", "chisq", "unif", "geom")
    ),
    "special functions": "lgamma digamma logit expit sigmoid softmax erf lg "
        "arccot arcsec arccsc sech csch",
    "summaries other than the E, Var, Cov, SD and Corr of random variables":
        "Corr corr Cor cor sd SD std se SE Bias bias median",
})  # fmt: skip
# Those that may also be names with a label, as `SE_x` is.
SUMMARIES = frozenset(word for word, what in UNCHECKED_FUNCTIONS.items() if what.startswith("summaries"))
# Those that are checked after all, as functions of this many plain arguments in a bracket.
AT_TIMES_CHECKED = {
    word: (function, count)
    for function, count, words in (
        ("max", 2, "max Max"), ("min", 2, "min Min"), ("sign", 1, "sign sgn"), ("logit", 1, "logit"),
        ("expit", 1, "expit"), ("sech", 1, "sech"), ("csch", 1, "csch"),
        ("Corr", 2, "Corr corr Cor cor"), ("SD", 1, "SD sd std"),
    )
    for word in words.split()
}  # fmt: skip
ACCENT_WORDS = ("hat", "bar", "tilde", "star")
KEYWORDS = {"or": "or", "and": "and", "for": "for", "forall": "for"}
# In a remark, these open a condition on the line, and those a reason that runs to its end.
CONDITION_WORDS = "for|if|when|whenever|where|provided|assuming|with|given"
PROVISO = re.compile(
    r"\b(if|when|whenever|provided|assuming|otherwise)\b.{0,60}"
    r"|\b(for|where|with)\b.{0,80}\b(even|odd|integer|positive|(non)?negative|(non)?zero)\b.{0,60}"
    r"|\b(up to|ignoring)\b.{0,30}\b(constant|term|factor)s?\b"
)
LEADS_TO_CONDITION = re.compile(
    rf"(?P<all>∀|forall|\bfor\b.*\b(all|every|each|any)\b)|\b({CONDITION_WORDS})\b", re.IGNORECASE
)
# Equal but for a constant, or in distribution.
LOOSE_EQUALITY = re.compile(
    r"[-+]\s*(?:\\[a-z]+\{\s*)?const(?:ant)?\.?\}?|const(?:ant)?(?=\W{0,4}\+)"
    r"|\\(?:overset|stackrel)\{(?:\\[a-z]+\{)?[cdD]\}*\{=\}"
)
DENIAL = re.compile(r"\W*not\W*", re.IGNORECASE)
REASON_WORDS = "since|because|by|using|as|from"
# Typed with no `\text`, these are passed over at the start of a line, and the others are refused.
OPENING_WORDS = frozenset(["so", "thus", "hence", "then", "therefore"])
_PROSE = (
    "the since because using from where when which with gives giving get both sides divide dividing multiply "
    "multiplying subtract subtracting adding expand expanding simplify simplifying substitute substituting "
    "rearrange rearranging differentiate differentiating setting solving factoring taking required iid"
)
PROSE = OPENING_WORDS.union(_PROSE.split()) - {"so"}

_UNCHECKED_SIGNS = _by_spelling({
    "integrals": r"\int \iint \iiint \oint ∫ ∬ ∮",
    "infinite sums and limits": r"\infty ∞",
    "proportionalities": r"\propto ∝",
    "approximations": r"\approx \simeq \cong \ll \gg \lesssim \gtrsim \doteq \asymp ≈ ≃ ≅ ≪ ≫",
    "statements about distributions": r"\sim ∼ \perp ⊥",
    "conditional probabilities and expectations": r"\mid",
    "sets": r"\in \notin \subset \subseteq \cup \cap \setminus \emptyset \bigcup \bigcap ∈ ∉ ⊂ ⊆ ∪ ∩ ℝ ℕ ℤ",
    "floors and remainders": r"\lfloor \rfloor \lceil \rceil \bmod \pmod ⌊ ⌋ ⌈ ⌉",
    "Kronecker and elementwise products, compositions and degrees": r"\otimes \odot \circ \oplus ⊗ ⊙ ∘",
    "orderings of matrices": r"\succ \succeq \prec \preceq ≻ ⪰",
    "updates and maps": r"\leftarrow \gets \mapsto \xrightarrow ← ↦",
    "negations and claims of existence": r"\neg \lnot \exists ¬ ∃",
    "implications from right to left": r"\impliedby \Leftarrow \Longleftarrow ⇐",
    "double factorials": "!!",
    "pseudoinverses": r"\dagger †",
    "probabilities": "ℙ",
})  # fmt: skip

SIGNS: dict[str, Sign] = {
    **{sign: (sign, sign) for sign in "+^_{}!:.&"},
    **{"\\" + name: ("letter", letter) for name, letter in GREEK.items()},
    **{"\\" + name: ("function", function) for name, function in FUNCTIONS.items()},
    **{"\\" + name: ("unchecked", what) for name, what in UNCHECKED_FUNCTIONS.items()},
    **{"\\" + name: ("function", name) for name in AT_TIMES_CHECKED},
    **{sign: ("unchecked", what) for sign, what in _UNCHECKED_SIGNS.items()},
    **_each("𝟙 𝟏", "𝟏"),
    **_each(r"\langle ⟨ 〈", "⟨"),
    **_each(r"\rangle ⟩ 〉", "⟩"),
    **_each("- − – — ‐ ‑ ‒ ﹣", "-"),
    **_each(r"\pm ± +/-", "±"),
    **_each(r"\mp ∓ -/+", "∓"),
    **_each(r"\cdot \cdotp \times · ⋅ × ∙ • \bullet", "*", "·"),
    **_each(r"* ∗ \ast \star ⋆ %*%", "*"),
    **_each("**", "^", "**"),
    **_each(r"/ ÷ \div ∕ ⁄", "/"),
    **_each(", ;", ","),
    **_each("( \\lparen", "(", "("),
    **_each("[ \\lbrack", "(", "["),
    **_each(r"\{ \lbrace", "(", r"\{"),
    **_each(") \\rparen", ")", ")"),
    **_each("] \\rbrack", ")", "]"),
    **_each(r"\} \rbrace", ")", r"\}"),
    **_each("〖", "{"),
    **_each("〗", "}"),
    **_each(r"| \vert ∣ │", "|", "either"),
    **_each(r"\lvert", "|", "left"),
    **_each(r"\rvert", "|", "right"),
    **_each(r"\| \Vert ‖ ∥", "‖", "either"),
    **_each(r"\lVert", "‖", "left"),
    **_each(r"\rVert", "‖", "right"),
    **_each(r"' ′ ’ ´ \prime", "'"),
    **_each("″ ”", "'", "''"),
    **_each(r"\top \intercal ⊤ ⊺", "⊤"),
    **_each(r"= == := ≔ ≡ ≜ \equiv \coloneqq \triangleq", "relation", "="),
    **_each(r"!= <> ≠ \neq \ne", "relation", "≠"),
    **_each(r"< \lt", "relation", "<"),
    **_each(r"> \gt", "relation", ">"),
    **_each(r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq", "relation", "≤"),
    **_each(r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq", "relation", "≥"),
    **_each(r"=> ==> ⇒ ⟹ ∴ \implies \Rightarrow \Longrightarrow \therefore", "arrow", "⇒"),
    **_each(r"<=> <==> ⇔ ⟺ ↔ \iff \Leftrightarrow \Longleftrightarrow \leftrightarrow", "arrow", "⇔"),
    **_each(r"-> → ⟶ \to \rightarrow \longrightarrow", "to"),
    **_each(r"\lor \vee ∨", "or"),
    **_each(r"\land \wedge ∧", "and"),
    **_each(r"\forall ∀", "for"),
    **_each(r"\because ∵", "reason"),
    **_each(r"... .. … ⋯ ··· \dots \cdots \ldots \dotsb \dotsc \dotsm", "dots"),
    **_each(r"\vdots \ddots ⋮ ⋱", "unchecked", "matrices written with dots"),
    **_each(r"\sum ∑", "series", "sum"),
    **_each(r"\prod ∏", "series", "prod"),
    **_each("Σ", "series", "Σ"),
    **_each("Π", "series", "Π"),
    **_each(r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac", "frac"),
    **_each(r"\binom \dbinom \tbinom", "binom"),
    **_each(r"\over", "over", "frac"),
    **_each(r"\choose", "over", "binom"),
    **_each(r"\sqrt √", "root", "2"),
    **_each("∛", "root", "3"),
    **_each("∜", "root", "4"),
    **_each(r"\partial ∂", "∂"),
    **_each(r"\nabla ∇", "∇"),
    **_each(r"\hat \widehat", "accent", "hat"),
    **_each(r"\bar \overline \widebar", "accent", "bar"),
    **_each(r"\tilde \widetilde", "accent", "tilde"),
    **{"\\" + accent: ("accent", accent) for accent in ("dot", "ddot", "check", "breve")},
    **_each(r"\E 𝔼", "function", "E"),
    **_each("𝕍 𝕍ar", "function", "Var"),
    **_each("\u0302 ˆ", "mark", "hat"),
    **_each("\u0304 \u0305 ¯", "mark", "bar"),
    **_each("\u0303", "mark", "tilde"),
    **_each("\u0307", "mark", "dot"),
    **_each("\u0308", "mark", "ddot"),
    **_each("\u030c", "mark", "check"),
    **_each("\u0306", "mark", "breve"),
}

# Layout, by what goes with it.
SPACES = _commands(", ; : > enspace thinspace medspace thickspace space") | {"\\ ", "\\", "~"}
WIDE_SPACES = _commands(r"\ quad qquad newline cr hfill")
INVISIBLE = _commands(
    "! ( ) [ ] displaystyle textstyle scriptstyle limits nolimits nonumber notag allowbreak qed qedhere "
    "square blacksquare checkmark big Big bigg Bigg bigm Bigm middle strut mathstrut"
) | set("$▒∎□✓\u200b\u200c\u200d\u2060\u2061\u2062\ufeff\u00ad\u20d7")
LEFT = _commands("left bigl Bigl biggl Biggl mleft")
RIGHT = _commands("right bigr Bigr biggr Biggr mright")
# These take an argument that is dropped. Those of the second set then take one that stays.
DROPPING = _commands("label tag eqref ref hspace vspace phantom hphantom vphantom intertext color")
DROPPING_THEN_KEEPING = _commands("overset underset stackrel textcolor colorbox cancelto")
KEEPING = _commands(
    "mathbf boldsymbol bm pmb vec boxed cancel bcancel xcancel underline underbrace overbrace "
    "mathop mathrel mathbin mathclap smash substack ensuremath"
)
SWITCHES = _commands("bf it rm sf color")
UPRIGHT = _commands("text textrm textit textbf textsf texttt textnormal textup mbox mathrm mathit mathsf "
                    "mathtt operatorname")  # fmt: skip
SCRIPT = _commands("mathcal mathscr")
BLACKBOARD = _commands("mathbb mathbbm mathds")
BLACKBOARD_SIGNS = {"E": "𝔼", "V": "𝕍", "P": "ℙ", "1": "𝟙", "I": "𝟙"}
MATRICES = frozenset(
    {"matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix", "smallmatrix", "array"}
)
SCRIPT_CAPITALS = {unicodedata.normalize("NFKC", letter): letter for letter in "𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵"}
