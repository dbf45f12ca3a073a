"""Which lines of a handout are given, and so locked."""

from collections.abc import Collection, Iterator

from derivant.workspace.sheets import Block


def given(sheet: Block) -> Iterator[str]:
    """The ids of the given steps, and of the parts that are not set as work."""
    kind = sheet["fields"].get("handout")
    for part in sheet["blocks"] if kind else ():
        steps = part["blocks"]
        locked = [step for step in steps if "math" in step["fields"] and "hide" not in step["fields"]]
        if "points" not in part["fields"]:
            yield part["id"]
        # Once every gap has been filled in elsewhere, only the first line is known to be given.
        elif kind != "gaps" or len(locked) == len(steps):
            locked = [step for step in locked if step is steps[0]]
        yield from (step["id"] for step in locked)


def with_own_lines_marked(sheet: Block, given: Collection[str]) -> Block:
    """A line that fills a gap is saved with `hide`, as in the model, which tells it from the given ones."""
    if sheet["fields"].get("handout") != "gaps":
        return sheet

    def marked(step: Block) -> Block:
        is_own = step["id"] not in given and step["fields"].get("math", "").strip()
        return {**step, "fields": {**step["fields"], "hide": "true"}} if is_own else step

    return {
        **sheet,
        "blocks": [{**part, "blocks": list(map(marked, part["blocks"]))} for part in sheet["blocks"]],
    }
