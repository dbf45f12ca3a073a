"""All that the page asks of derivant. It touches no file and no network, so it can run wherever Python does.

| `ask`     | with            | answer                                                       |
| `open`    | `text`          | `sheet`, `keys`, `handout`, `given`; or `problems`, as HTML  |
| `check`   | `sheet`         | `slots`                                                      |
| `write`   | `base`, `sheet` | `text`: the sheet, written over the text that was opened     |
| `handout` | `base`, `sheet` | `text`                                                       |

What cannot be done is answered with a `refusal`, in words.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from derivant.api import verify_text
from derivant.check.memory import Memory
from derivant.document.load import load
from derivant.document.load.keys import KEYS
from derivant.document.source import InvalidFile, PartSource, Source
from derivant.workspace.checking import check_sheet
from derivant.workspace.saving import NotSaved, is_blank, written
from derivant.workspace.sheets import Block, sheet_of
from derivant.workspace.slots import Rows, macros, slots

Answer = dict[str, Any]

# Bounded caches, which make an answer quicker and never change it.
_MEMORY, _ROWS = Memory(), Rows()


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
    keys = {key.name: key._asdict() for key in KEYS if key.kind not in ("declare", "steps", "parts")}
    return {"sheet": sheet, "keys": {"name": keys["name"], **keys}, "handout": False, "given": []}


def _check(sheet: Block, handout: str = "") -> Answer:
    return {"slots": slots(sheet, check_sheet(sheet, _MEMORY), _ROWS, student=bool(handout))}


def _write(base: str, sheet: Block) -> Answer:
    return {"text": written(base, sheet)}


_ASKS: dict[str, Callable[..., Answer]] = {"open": _open, "check": _check, "write": _write}
