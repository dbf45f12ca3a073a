"""All that the page asks of derivant. It touches no file and no network, so it can run wherever Python does.

`ask` is one of:

    open(text)              sheet, keys, handout, given; or problems, as HTML
    check(sheet, thorough)  slots, and whether a further thorough check would say more
    write(base, sheet)      text: the sheet, written over the text that was opened
    handout(base, sheet)    text

What cannot be done is answered with a `refusal`, in words.
"""

import json
from collections.abc import Callable
from typing import Any

from derivant.api import verify_text
from derivant.check.memory import Memory
from derivant.course.exercise import Exercise
from derivant.document.load import load
from derivant.document.source import InvalidFile, PartSource, Source
from derivant.workspace.checking import check_sheet
from derivant.workspace.handouts import given, with_own_lines_marked
from derivant.workspace.reports import Kept, Reporter
from derivant.workspace.saving import NotSaved, is_blank, written
from derivant.workspace.sheets import BOXES, ONE_VALUE, Block, sheet_of
from derivant.workspace.slots import macros, slots

type Answer = dict[str, Any]

# Boxes stand in the order of the format's keys, but for these.
_PLACES = {"name": -1, "exercise": 1, "seed": 1}
# Bounded caches, which make an answer quicker and never change a verdict.
_MEMORY, _KEPT = Memory(), Kept()


def answer(request: str) -> str:
    """JSON to JSON. Not to be called from two threads at once."""
    try:
        asked = json.loads(request)
        return json.dumps(_ASKS[asked.pop("ask")](**asked))
    except InvalidFile as error:
        refusal = "; ".join(filter(None, (error.problems[0].message, error.problems[0].help)))
    except NotSaved as error:
        refusal = str(error)
    except Exception as error:  # the page must go on, and keep what was typed
        refusal = f"derivant failed, through no fault of yours; please report it ({error!r:.200})"
    return json.dumps({"refusal": refusal})


def _open(text: str) -> Answer:
    try:
        source = Source((PartSource(()),)) if is_blank(text) else load(text)
    except InvalidFile:
        source = None
    # A line that YAML spoils is not in the source, and saving would lose it.
    if source is None or source.problems:
        return {"problems": macros().errors(verify_text(text))}
    sheet = sheet_of(source)
    for part in sheet["blocks"]:
        part["blocks"] = part["blocks"] or [{"id": f"{part['id']}first", "fields": {}, "blocks": []}]
    hidden = ("handout", "scale", *(("seed", "stride") if source.handout else ()))
    keys = {
        name: {**key._asdict(), "single": key.kind in ONE_VALUE, "shown": name not in hidden}
        for name, key in sorted(BOXES.items(), key=lambda item: _PLACES.get(item[0], 0))
    }
    return {"sheet": sheet, "keys": keys, "handout": bool(source.handout), "given": list(given(sheet))}


def _check(sheet: Block, thorough: bool = True) -> Answer:
    reporter = Reporter(_KEPT, thorough)
    return {"slots": slots(sheet, check_sheet(sheet, _MEMORY), reporter), "more": reporter.has_put_off}


def _write(base: str, sheet: Block) -> Answer:
    if "handout" in sheet["fields"]:
        sheet = with_own_lines_marked(sheet, set(given(sheet_of(load(base)))))
    return {"text": written(base, sheet)}


def _handout(base: str, sheet: Block) -> Answer:
    try:
        return {"text": Exercise.from_text(written(base, sheet), "This").handout()}
    except ValueError as error:
        return {"refusal": str(error)}


_ASKS: dict[str, Callable[..., Answer]] = {
    "open": _open,
    "check": _check,
    "write": _write,
    "handout": _handout,
}
