// Keeps the slots up to date: one question to the engine at a time, always about the newest sheet.

import { byId } from "./dom.js";
import { speak } from "./notices.js";
import { ask } from "./server.js";

const DIM_AFTER_MS = 300;
const EXPLAIN_AFTER_MS = 250;
const SPEAK_AFTER_MS = 900;

const filled = new WeakMap();

export class Checking {
  #waiting = null;
  #running = false;
  #dimming = null;
  #atRest = null;

  /** `report` is told of each failure, and of each success with no argument. */
  constructor(report) {
    this.report = report;
  }

  /** Verdicts come at once. Mistakes are named when typing pauses, so that the search holds up no key. */
  async check(sheet, thorough = false) {
    this.#waiting = { sheet, thorough };
    if (!thorough) {
      byId("sheet").dataset.checked = "no";
      // A verdict on an earlier text must not pass for one on this.
      clearTimeout(this.#dimming);
      this.#dimming = setTimeout(() => document.body.classList.add("stale"), DIM_AFTER_MS);
    }
    if (this.#running) return;
    this.#running = true;
    clearTimeout(this.#atRest);
    try {
      let asked, answer;
      while (this.#waiting) {
        [asked, this.#waiting] = [this.#waiting, null];
        answer = await ask({ ask: "check", ...asked });
        fill(answer.slots);
      }
      clearTimeout(this.#dimming);
      document.body.classList.remove("stale");
      byId("sheet").dataset.checked = answer.more ? "verdicts" : "all";
      this.#atRest = answer.more
        ? setTimeout(() => this.check(asked.sheet, true), asked.thorough ? 0 : EXPLAIN_AFTER_MS)
        : setTimeout(speakVerdict, SPEAK_AFTER_MS);
      this.report();
    } catch (error) {
      this.report(error);
    } finally {
      this.#running = false;
    }
  }
}

function fill(slots) {
  for (const slot of document.querySelectorAll("[data-slot]")) {
    const { html, state } = slots[slot.dataset.slot] ?? { html: "", state: "" };
    if (filled.get(slot) === html) continue;
    filled.set(slot, html);
    slot.innerHTML = html; // the engine's templates escape all that was typed
    slot.parentElement.dataset.state = state;
    slot.parentElement.querySelector("textarea")?.setAttribute("aria-invalid", ["wrong", "unreadable"].includes(state));
  }
}

function speakVerdict() {
  const slot = byId(`slot-${document.activeElement.dataset.box}`);
  const said = slot?.querySelectorAll(".verdict, .notes > p, .problem > p") ?? [];
  speak([...said].map((each) => each.textContent.replace(/^\s*\W\s/, "").trim()).join(". "));
}
