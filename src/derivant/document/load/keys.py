"""Every key of the file format. The loader and the JSON Schema are both made from this table."""

from typing import Any, Literal, NamedTuple, get_args

from derivant.document.source import ExerciseKind

type Level = Literal["file", "part", "step", "declare"]
type Kind = Literal[
    "prose", "notes", "label", "labels", "formulas", "math", "names", "vectors", "matrices",
    "flag", "number", "numbers", "exercise", "declare", "steps", "parts",
]  # fmt: skip


class Key(NamedTuple):
    name: str
    levels: tuple[Level, ...]
    kind: Kind
    meaning: str


_BOTH: tuple[Level, ...] = ("file", "part")
KEYS = (
    Key("title", _BOTH, "prose", "A heading for reports and handouts."),
    Key("text", _BOTH, "prose", "A paragraph for reports and handouts. Mathematics goes between $ signs."),
    Key("define", _BOTH, "formulas", "Abbreviations, each written as name = expression."),
    Key("assume", _BOTH, "formulas", "Equations and inequalities that every step may rely on."),
    Key("declare", _BOTH, "declare", "Symbols that are not plain real numbers."),
    Key("parts", ("file",), "parts", "Several derivations, each with its own steps."),
    Key("name", ("part",), "label", "What `using`, reports and grades call this part."),
    Key("using", ("part",), "labels", "Names of earlier parts whose results this one relies on."),
    Key("steps", _BOTH, "steps", "The lines of the derivation: a list, or after | one step a line."),
    Key("goal", _BOTH, "math", "What the last line should look like."),
    Key("solve_for", _BOTH, "names", "The unknowns that the last line should give."),
    Key("points", _BOTH, "number", "What this is worth in an exercise."),
    Key("hints", _BOTH, "notes", "Help that a student can ask for."),
    Key("stride", _BOTH, "number", "How many of the model's steps a student may take at once."),
    Key("exercise", ("file",), "exercise", "The kind of exercise that this model is set as."),
    Key("seed", ("file",), "number", "Chooses the slip of a find-the-mistake exercise."),
    Key("handout", ("file",), "exercise", "Written by `derivant exercise`: the kind of handout this is."),
    Key("scale", _BOTH, "numbers", "Written by `derivant exercise`: what `verify` measures leaps by."),
    Key("math", ("step",), "math", "An expression, a statement, or a list of equations that hold together."),
    Key("why", ("step",), "prose", "A note shown beside the step."),
    Key("hide", ("step",), "flag", "Whether a handout has a gap in place of this step."),
    Key("at", ("step",), "formulas", "Values to put into the line before, each written as name = value."),
    Key("integer", ("declare",), "names", "Whole numbers."),
    Key("function", ("declare",), "names", "Unknown smooth functions."),
    Key("constant", ("declare",), "names", "Symbols that E, Var and Cov treat as fixed."),
    Key("random", ("declare",), "names", "Random variables."),
    Key("independent", ("declare",), "names", "Mutually independent random variables, or pairs (X_i, Y_i)."),
    Key("uncorrelated", ("declare",), "names", "Random variables with no covariance between them."),
    Key("symmetric", ("declare",), "names", "Matrices equal to their transpose."),
    Key("positive_definite", ("declare",), "names", "Symmetric positive definite matrices."),
    Key("vector", ("declare",), "vectors", "Column vectors with their lengths, as in y: n."),
    Key("matrix", ("declare",), "matrices", "Matrices with their rows and columns, as in X: [n, p]."),
)
# At the top of a file these go with `steps`; a file with `parts` has them in each part.
BESIDE_STEPS = ("steps", "goal", "solve_for", "points", "hints", "stride", "scale")

_LEVELS: tuple[Level, ...] = ("file", "part", "step", "declare")
KEYS_AT = {level: {key.name: key for key in KEYS if level in key.levels} for level in _LEVELS}


def schema() -> dict[str, Any]:
    """The JSON Schema of a derivation file, for completion and checking in editors."""

    def ref(name: str) -> dict[str, Any]:
        return {"$ref": f"#/definitions/{name}"}

    def list_of(item: dict[str, Any], **limits: int) -> dict[str, Any]:
        return {"type": "array", "items": item, **limits}

    def mapping(level: Level, **rules: Any) -> dict[str, Any]:
        properties = {
            name: {"description": key.meaning, **kinds[key.kind]} for name, key in KEYS_AT[level].items()
        }
        return {"type": "object", "properties": properties, "additionalProperties": False, **rules}

    # An editor takes `0` for a number and `no` for a flag; to derivant both are text.
    text = {"type": ["string", "number", "boolean"]}
    texts = {"anyOf": [text, list_of(text), {"type": "null"}]}
    sized = {"type": "object", "additionalProperties": {"anyOf": [text, list_of(text, maxItems=2)]}}
    shapes = {"anyOf": [sized, list_of(sized)]}
    step = {"anyOf": [text, list_of(text, minItems=2), ref("step")]}
    kinds: dict[Kind, dict[str, Any]] = {
        "prose": text,
        "label": text,
        "notes": texts,
        "labels": texts,
        "formulas": texts,
        "math": texts,
        "names": texts,
        "vectors": shapes,
        "matrices": shapes,
        "flag": {"type": "boolean"},
        "number": {"type": "number", "minimum": 0},
        "numbers": list_of({"type": "number"}),
        "exercise": {"enum": list(get_args(ExerciseKind.__value__))},
        "declare": {"allOf": [ref("declare")]},
        "steps": {"anyOf": [text, list_of(step)]},
        "parts": list_of(ref("part"), minItems=1),
    }
    only_parts = {"required": ["parts"], "not": {"anyOf": [{"required": [name]} for name in BESIDE_STEPS]}}
    only_steps = {"required": ["steps"], "not": {"required": ["parts"]}}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A derivation for derivant",
        "anyOf": [list_of(step), mapping("file", anyOf=[only_steps, only_parts])],
        "definitions": {
            "part": mapping("part", required=["steps"]),
            "step": mapping("step", required=["math"]),
            "declare": mapping("declare"),
        },
    }
