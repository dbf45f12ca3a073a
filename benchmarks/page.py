"""From a keystroke to its verdict on the screen: `python -m benchmarks.page [STEPS...]`.

`derivant edit` runs as its own process, and headless Chromium types a new term, key by key, at the end of
steps from first to last. Each key is treated as the last one: the clock runs in the page, from the key's
event until the frame after the answer is drawn. Every text is new to the engine, and on the way the line is
unreadable, wrong and proved. The page looks for the mistake in a wrong line only after a pause of 250 ms,
which the row `mistake named` includes.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

STEPS_EDITED = 12
FORMS = (
    r"\sum (x_i - \bar{x} + K)(y_i - \bar{y})",
    r"\sum (x_i + K) y_i - \bar{y} \sum (x_i + K)",
    r"\sum x_i y_i + K \sum y_i - n \bar{x} \bar{y} - K n \bar{y}",
    r"\frac{1}{K} \sum K (x_i - \bar{x}) y_i",
)
STOPWATCH = """
const sheet = document.getElementById("sheet");
const drawn = (...stages) => new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!stages.includes(sheet.dataset.checked)) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  });
  observer.observe(sheet, { attributeFilter: ["data-checked"] });
});
addEventListener("keydown", ({ timeStamp, target }) => {
  window.timed = Promise.all([drawn("verdicts", "all"), drawn("all")]).then((times) => [
    target.closest(".row").dataset.state,
    ...times.map((time) => time - timeStamp),
  ]);
});
"""


def derivation(steps: int) -> str:
    lines = ["S_{xy}", *(FORMS[k % len(FORMS)].replace("K", str(k + 2)) for k in range(steps - 1))]
    return "define: S_{xy} = \\sum (x_i - \\bar{x})(y_i - \\bar{y})\nsteps:\n" + "".join(
        f"  - {x}\n" for x in lines
    )


def timings(page: Page, steps: int) -> dict[str, list[float]]:
    """Milliseconds, by what was waited for."""
    page.wait_for_selector("#summary .verdict.proved")
    page.evaluate(STOPWATCH)
    found = defaultdict(list)
    for turn in range(STEPS_EDITED):
        box = page.get_by_label(f"Step {1 + turn * (steps - 1) // (STEPS_EDITED - 1)}", exact=True)
        box.focus()
        box.evaluate("box => box.setSelectionRange(box.value.length, box.value.length)")
        for key in r"+2\sum x_i-2n\bar{x}":
            page.keyboard.press(key)
            state, verdict, explained = page.evaluate("timed")
            found["any verdict"].append(verdict)
            found[state].append(verdict)
            if state == "wrong":
                found["mistake named"].append(explained)
        assert state in ("given", "proved"), state
    return found


def measure(page: Page, steps: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "long.yaml")
        file.write_text(derivation(steps), encoding="utf-8")
        command = [sys.executable, "-m", "derivant", "edit", "--no-browser", str(file)]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                page.goto(server.stdout.readline())
                found = timings(page, steps)
            finally:
                server.terminate()
    for name, times in found.items():
        high = statistics.quantiles(times, n=20, method="inclusive")[-1]
        print(f"{steps:>5}  {name:<14} {len(times):>5} {statistics.median(times):>7.0f} ms {high:>5.0f} ms")


def main() -> None:
    print("steps  until           keys     median     95th")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for steps in map(int, sys.argv[1:] or (40, 400)):
            with browser.new_page() as page:
                measure(page, steps)


if __name__ == "__main__":
    main()
