// Draws a sheet. Each box is a row: a label, what is typed, and a slot for what the engine makes of it.

import { arrange, byId, element } from "./dom.js";

const LABELS = { why: "note", positive_definite: "pos. definite", solve_for: "solve for" };
const EXAMPLES = {
  define: "S = \\sum (y_i - a)^2",
  assume: "w_i > 0",
  at: "\\mu = \\hat\\mu",
  vector: "y: n",
  matrix: "X: n, p",
  using: "one earlier part's name on each line",
  exercise: "derive, gaps or mistake",
  hints: "one hint on each line",
};
const FIRST_STEP = "A first line, such as \\sum (x_i - c)^2";
// What a part shows under its steps.
const AFTER_STEPS = ["goal", "solve_for", "hints"];
// What the only part of a file leaves to the top of the file.
const OF_ANY_PART = ["goal", "solve_for", "points", "hints", "stride"];

const label = (key) => LABELS[key] ?? key;
export const boxOf = (box) => byId(`box-${box}`);

export class View {
  #kept = new Map();
  #drawn = new Map();

  /** `opened` is the engine's answer: the keys of the format, whether this is a handout, its given steps. */
  constructor(opened) {
    Object.assign(this, { keys: opened.keys, student: opened.handout, given: new Set(opened.given) });
    document.body.classList.toggle("student", this.student);
  }

  draw(sheet) {
    const alone = sheet.blocks.length === 1;
    const head = this.#once("head", () => element("div", { class: "front" }));
    arrange(head, [...this.#fields(sheet, () => true), ...this.#menu(sheet, this.#keysAt("file", false))]);
    const parts = sheet.blocks.map((part, index) => this.#part(part, index + 1, alone));
    const more = this.#once("more", () => button("addPart", "Add a part", { class: "for-author more" }));
    arrange(byId("sheet"), [head, ...parts, more]);
    this.#kept = this.#drawn;
    this.#drawn = new Map();
  }

  #once(name, make) {
    this.#drawn.set(name, this.#kept.get(name) ?? make());
    return this.#drawn.get(name);
  }

  #keysAt(level, ofPart) {
    const fits = (key) => this.keys[key].levels.some((each) => each === level || each === "declare");
    return Object.keys(this.keys).filter((key) => fits(key) && this.keys[key].shown && (ofPart || !OF_ANY_PART.includes(key)));
  }

  #part(part, number, alone) {
    const section = this.#once(part.id, () => element("section", { "data-block": part.id }));
    section.classList.toggle("one-of-several", !alone);
    section.setAttribute("aria-label", part.fields.name || `Part ${number}`);
    const steps = this.#once(`${part.id} steps`, () => element("ol", { class: "rows" }));
    arrange(steps, part.blocks.map((step, index) => this.#step(step, index + 1, !part.blocks[1])));
    const offered = alone && !("name" in part.fields) ? ["name"] : this.#keysAt("part", true);
    const tools = [
      ...(this.given.has(part.id) ? [] : [["addStep", "Add a step"]]),
      ...(alone || this.student ? [] : [["partUp", "Move part up"], ["partDown", "Move part down"], ["removePart", "Delete part"]]),
    ];
    arrange(section, [
      ...this.#fields(part, (key) => !AFTER_STEPS.includes(key)),
      steps,
      ...this.#fields(part, (key) => AFTER_STEPS.includes(key) && key !== "hints"),
      this.#once(`${part.id} standing`, () => element("div", { class: "row standing" }, slot(part.id))),
      ...this.#fields(part, (key) => key === "hints"),
      ...this.#menu(part, [...new Set([...OF_ANY_PART, ...offered])], tools),
    ]);
    return section;
  }

  #step(step, number, only) {
    const item = this.#once(step.id, () => element("li", { "data-block": step.id }));
    const row = this.#row(step, "math");
    const [tag, box] = [row.firstChild, row.querySelector("textarea")];
    const hidden = Boolean(step.fields.hide) && !this.student;
    const name = `Step ${number}${hidden ? ", hidden in the handout" : ""}`;
    if (box.ariaLabel !== name) {
      tag.textContent = number;
      box.ariaLabel = name;
    }
    const placeholder = only ? FIRST_STEP : "a gap to fill in";
    if (box.placeholder !== placeholder) box.placeholder = placeholder;
    item.classList.toggle("hidden-step", hidden);
    arrange(item, [row, ...["at", "why"].filter((key) => key in step.fields).map((key) => this.#row(step, key))]);
    return item;
  }

  #fields(block, wanted) {
    const keys = Object.keys(this.keys).filter((key) => key in block.fields && this.keys[key].shown && wanted(key));
    return keys.map((key) => this.#row(block, key));
  }

  #row(block, key) {
    const name = `${block.id}.${key}`;
    const row = this.#once(name, () => {
      const prose = ["prose", "notes"].includes(this.keys[key].kind);
      const box = element("textarea", {
        id: `box-${name}`,
        "data-box": name,
        "aria-describedby": `slot-${name}`,
        rows: 1,
        placeholder: EXAMPLES[key] ?? this.keys[key].meaning,
        spellcheck: prose,
        ...(prose ? {} : { autocapitalize: "off", autocorrect: "off", autocomplete: "off" }),
      });
      box.readOnly = this.given.has(block.id);
      const tag = element("label", { for: box.id, class: key === "math" ? "line" : "label" }, label(key));
      return element("div", { class: "row", "data-key": key }, tag, element("div", { class: "typed" }, box), slot(name));
    });
    const [typed, text] = [row.children[1], block.fields[key] ?? ""];
    if (typed.firstChild.value !== text) typed.firstChild.value = text;
    // An unseen copy of the text gives the box its height.
    if (typed.dataset.text !== text) typed.dataset.text = text;
    return row;
  }

  #menu(block, offered, tools = []) {
    const missing = this.student ? [] : offered.filter((key) => !(key in block.fields));
    if (!missing.length && !tools.length) return [];
    return [
      this.#once(`${block.id} ${missing} ${tools}`, () => {
        const choice = (key) => button("addField", label(key), { "data-key": key, title: this.keys[key].meaning });
        const words = `More: ${missing.slice(0, 4).map(label).join(", ")}${missing[4] ? "…" : ""}`;
        const menu = element("details", {}, element("summary", {}, words), element("div", {}, ...missing.map(choice)));
        const buttons = tools.map(([command, words]) => button(command, words));
        return element("div", { class: "menu", "data-block": block.id }, ...buttons, ...(missing.length ? [menu] : []));
      }),
    ];
  }
}

const slot = (name) => element("div", { class: "slot", id: `slot-${name}`, "data-slot": name });
const button = (command, words, more = {}) => element("button", { "data-command": command, ...more }, words);
