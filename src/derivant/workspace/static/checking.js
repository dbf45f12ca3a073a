// Keeps the slots up to date: one question to the engine at a time, always about the newest sheet.

import { byId } from "./dom.js";
import { speak } from "./notices.js";
import { ask } from "./server.js";

const DIM_AFTER_MS = 300;
const SPEAK_AFTER_MS = 900;

const filled = new WeakMap();

export class Checking {
  #waiting = null;
  #running = false;
  #speaking = null;

  /** `report` is told of each failure, and of each success with no argument. */
  constructor(report) {
    this.report = report;
  }

  async check(request) {
    this.#waiting = request;
    if (this.#running) return;
    this.#running = true;
    const sheet = byId("sheet");
    sheet.dataset.checked = false;
    clearTimeout(this.#speaking);
    try {
      while (this.#waiting) {
        const asked = this.#waiting;
        this.#waiting = null;
        // A verdict on an earlier text must not pass for one on this.
        const dimming = setTimeout(() => document.body.classList.add("stale"), DIM_AFTER_MS);
        fill((await ask({ ask: "check", ...asked })).slots);
        clearTimeout(dimming);
      }
      document.body.classList.remove("stale");
      sheet.dataset.checked = true;
      this.#speaking = setTimeout(speakVerdict, SPEAK_AFTER_MS);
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
