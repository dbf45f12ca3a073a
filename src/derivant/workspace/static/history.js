// Undo and redo, over whole sheets. A burst of typing in one box is one change.

const BURST_MS = 1000;
const MAX_CHANGES = 1000;

export class History {
  #done = [];
  #undone = [];
  #typing = null;

  constructor(sheet) {
    this.sheet = sheet;
  }

  /** `from` and `to` are the boxes that have the focus before the change and after it. */
  record(sheet, { from, to, typed = false }) {
    const now = performance.now();
    const goesOn = typed && this.#typing?.box === to && now - this.#typing.time < BURST_MS;
    if (!goesOn) this.#done = [...this.#done.slice(-MAX_CHANGES), { sheet: this.sheet, from, to }];
    this.#typing = typed ? { box: to, time: now } : null;
    this.#undone = [];
    this.sheet = sheet;
  }

  /** Both return the box that is to have the focus. */
  undo() {
    return this.#travel(this.#done, this.#undone)?.from;
  }

  redo() {
    return this.#travel(this.#undone, this.#done)?.to;
  }

  #travel(source, destination) {
    const change = source.pop();
    if (!change) return null;
    destination.push({ ...change, sheet: this.sheet });
    this.sheet = change.sheet;
    this.#typing = null;
    return change;
  }
}
