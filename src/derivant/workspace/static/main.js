// Puts the page together: what is open, and who hears of each event.

import { Checking } from "./checking.js";
import { byId } from "./dom.js";
import { Editing } from "./editing.js";
import { listenToKeys } from "./keyboard.js";
import { dismiss, notify } from "./notices.js";
import { drawPalette } from "./palette.js";
import { Saving } from "./saving.js";
import { ask } from "./server.js";
import { asFile } from "./sheet.js";
import { boxOf } from "./view.js";

// The file, unless it has to be mended as text first; and what is on show, which may be a preview instead.
let file = null;
let shown = null;

const checking = new Checking((error) => (error ? saving.failed(error, "Not checked", "engine") : dismiss("engine")));
const check = () => shown && checking.check(shown.sheet);

const saving = new Saving({
  state: () => file?.sheet ?? byId("source").value,
  text: async (sheet) => (typeof sheet === "string" ? sheet : (await ask({ ask: "write", base: file.base, sheet })).text),
  copy: () => asFile(file.sheet, file.opened.keys),
  resume: edited,
  async open(text, isStillWanted) {
    const opened = await ask({ ask: "open", text });
    if (!isStillWanted()) return false;
    file = opened.sheet ? new Editing(text, opened, edited) : null;
    byId("source").value = file ? "" : text;
    byId("problems").innerHTML = opened.problems ?? "";
    show(file);
    return true;
  },
});

function edited() {
  check();
  if (file) saving.edited();
}

function show(editing) {
  shown = editing;
  dismiss("preview");
  byId("mending").hidden = Boolean(editing);
  document.body.classList.toggle("mending", !editing);
  byId("sheet").replaceChildren();
  editing?.show();
  check();
}

const commands = {
  save: () => saving.save(),
  help: () => (byId("help").open ? byId("help").close() : byId("help").showModal()),
  greek(_, __, button) {
    byId("greek").hidden = !byId("greek").hidden;
    button.ariaExpanded = !byId("greek").hidden;
  },
  tools() {
    const isThere = byId("tools").contains(document.activeElement);
    (isThere ? boxOf(shown.box) : byId("tools").querySelector("[tabindex='0']"))?.focus();
  },
  async preview() {
    try {
      const { text } = await ask({ ask: "handout", base: file.base, sheet: file.sheet });
      show(new Editing(text, await ask({ ask: "open", text }), check));
      notify("preview", "This is the handout as a student gets it. Try it out: nothing typed here is saved.", {
        "Back to the model": () => show(file),
      });
    } catch (error) {
      notify("preview", `There is no handout yet. ${error.message || "derivant has stopped"}`, { OK: () => dismiss("preview") });
    }
  },
};

function run(name, button) {
  const command = commands[name] ?? shown?.commands[name];
  command?.(button?.dataset, button?.closest("[data-block]")?.dataset.block, button);
}

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-command]");
  if (button) run(button.dataset.command, button);
  else if (getSelection().isCollapsed && !target.closest("summary, textarea")) {
    target.closest(".row")?.querySelector("textarea")?.focus();
  }
});
// A tool acts on the current box, which keeps its caret.
byId("tools").addEventListener("mousedown", (event) => event.preventDefault());
byId("sheet").addEventListener("focusin", ({ target }) => (shown.box = target.dataset.box ?? shown.box));
byId("sheet").addEventListener("input", ({ target }) => shown.typed(target));

drawPalette();
listenToKeys(run);
saving.start();
