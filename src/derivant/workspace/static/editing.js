// One sheet on the page, with its history, and every command that changes it.

import { History } from "./history.js";
import { speak } from "./notices.js";
import { type } from "./palette.js";
import { block, locate, spliced, withField } from "./sheet.js";
import { boxOf, View } from "./view.js";

const mathOf = (step) => `${step.id}.math`;

export class Editing {
  /** The box that has the focus, or had it last. */
  box = "";

  /** `base` is the text that was opened, and `opened` the engine's answer about it. */
  constructor(base, opened, changed) {
    Object.assign(this, { base, opened, changed, history: new History(opened.sheet) });
  }

  get sheet() {
    return this.history.sheet;
  }

  show() {
    this.view = new View(this.opened);
    this.view.draw(this.sheet);
    const steps = this.sheet.blocks.flatMap((part) => part.blocks);
    const first = steps.find((step) => !step.fields.math) ?? steps[0];
    if (!boxOf(this.box) && first) this.box = mathOf(first);
    boxOf(this.box)?.focus({ preventScroll: true });
  }

  typed(box) {
    const [id, key] = box.dataset.box.split(".");
    this.history.record(withField(this.sheet, id, key, box.value), { from: this.box, to: this.box, typed: true });
    this.#redraw();
  }

  #change(sheet, to = this.box, words = "") {
    this.history.record(sheet, { from: this.box, to });
    this.#redraw(to);
    speak(words);
  }

  #redraw(focus) {
    this.view.draw(this.sheet);
    if (focus) boxOf(focus)?.focus();
    this.changed();
  }

  /** The current step with its part and place, if the current box is one of a step. */
  #step() {
    const found = locate(this.sheet, this.box.split(".")[0]);
    return found?.parent && found.parent !== this.sheet ? found : null;
  }

  #ownStep() {
    const found = this.#step();
    if (found && this.view.given.has(found.block.id)) return speak("This line is given, and cannot be changed.");
    return found;
  }

  #insert(part, index, fields) {
    const step = block(fields);
    const isBeforeGiven = index === 0 && this.view.given.has(part.blocks[0]?.id);
    if (!isBeforeGiven && !this.view.given.has(part.id)) this.#change(spliced(this.sheet, part.id, index, 0, step), mathOf(step));
  }

  #move({ parent, index, block: moved }, by) {
    const other = parent.blocks[index + by];
    if (!other || (index + by === 0 && this.view.given.has(other.id))) return;
    const pair = by < 0 ? [moved, other] : [other, moved];
    const sheet = spliced(this.sheet, parent.id, Math.min(index, index + by), 2, ...pair);
    const focus = parent === this.sheet && moved.blocks[0] ? mathOf(moved.blocks[0]) : this.box;
    this.#change(sheet, focus, `Moved to place ${index + by + 1}.`);
  }

  #addField(id, key) {
    if (key in locate(this.sheet, id).block.fields) boxOf(`${id}.${key}`).focus();
    else this.#change(withField(this.sheet, id, key, ""), `${id}.${key}`);
  }

  #onStep(action, own = true) {
    return () => {
      const found = own ? this.#ownStep() : this.#step();
      if (found) action(found);
    };
  }

  /** Each takes the data of the button that was pressed, and the block that the button stands in. */
  commands = {
    next: this.#onStep(({ parent, index, block: { fields } }) => {
      const [math, gap] = [fields.math ?? "", parent.blocks[index + 1]];
      if (gap && !gap.fields.math) this.#change(withField(this.sheet, gap.id, "math", math), mathOf(gap));
      else this.#insert(parent, index + 1, { math });
    }, false),
    insertBelow: this.#onStep(({ parent, index }) => this.#insert(parent, index + 1), false),
    insertAbove: this.#onStep(({ parent, index }) => this.#insert(parent, index), false),
    moveUp: this.#onStep((found) => this.#move(found, -1)),
    moveDown: this.#onStep((found) => this.#move(found, 1)),
    remove: this.#onStep(({ parent, index }) => {
      const neighbour = parent.blocks[index - 1] ?? parent.blocks[index + 1];
      const left = neighbour ? [] : [block()];
      this.#change(spliced(this.sheet, parent.id, index, 1, ...left), mathOf(neighbour ?? left[0]), "Step deleted.");
    }),
    note: this.#onStep((found) => this.#addField(found.block.id, "why")),
    at: this.#onStep((found) => this.#addField(found.block.id, "at")),
    hide: this.#onStep(({ block: { id, fields } }) =>
      this.#change(withField(this.sheet, id, "hide", fields.hide ? undefined : "true")),
    ),
    addField: ({ key }, id) => this.#addField(id, key),
    removeField: () => {
      const [id, key] = this.box.split(".");
      const boxes = [...document.querySelectorAll("[data-box]")].map((box) => box.dataset.box);
      const place = boxes.indexOf(this.box);
      this.#change(withField(this.sheet, id, key), boxes[place - 1] ?? boxes[place + 1]);
    },
    addStep: (_, id) => {
      const part = locate(this.sheet, id).block;
      this.#insert(part, part.blocks.length);
    },
    addPart: () => {
      const part = block({ name: "" }, [block()]);
      this.#change(spliced(this.sheet, "file", this.sheet.blocks.length, 0, part), `${part.id}.name`);
    },
    partUp: (_, id) => this.#move(locate(this.sheet, id), -1),
    partDown: (_, id) => this.#move(locate(this.sheet, id), 1),
    removePart: (_, id) => {
      const sheet = spliced(this.sheet, "file", locate(this.sheet, id).index, 1);
      const last = sheet.blocks.at(-1).blocks.at(-1);
      this.#change(sheet, last && mathOf(last), "Part deleted.");
    },
    type: ({ snippet }) => {
      const box = boxOf(this.box);
      if (box && !box.readOnly) type(box, snippet);
    },
    undo: () => this.#redraw(this.history.undo()),
    redo: () => this.#redraw(this.history.redo()),
  };
}
