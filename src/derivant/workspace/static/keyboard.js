// What keys do. The table in index.html tells the user.

import { byId } from "./dom.js";

const ANYWHERE = { "Ctrl+s": "save", Escape: "tools" };
const IN_A_SHEET = { "Ctrl+z": "undo", "Ctrl+Shift+z": "redo", "Ctrl+y": "redo" };
const IN_A_STEP = {
  Enter: "next",
  "Ctrl+Enter": "insertBelow",
  "Ctrl+Shift+Enter": "insertAbove",
  "Alt+ArrowUp": "moveUp",
  "Alt+ArrowDown": "moveDown",
  "Ctrl+Shift+Backspace": "remove",
};
const ONE_LINE = ["title", "name", "points", "stride", "exercise", "seed"];

export function listenToKeys(run) {
  addEventListener("keydown", (event) => {
    if (event.isComposing || byId("help").open) return;
    const chord = chordOf(event);
    const box = event.target.dataset?.box ? event.target : null;
    const command = ANYWHERE[chord] ?? (byId("mending").hidden && IN_A_SHEET[chord]);
    const action = command || (box && inBox(box, chord, event.repeat)) || inTools(event.target, chord);
    if (!action) return;
    event.preventDefault();
    if (typeof action === "string") run(action);
    else action.focus();
  });
  // The tools are one stop for Tab, and arrows go among them.
  const rove = (current) => tools().forEach((button) => (button.tabIndex = button === current ? 0 : -1));
  byId("tools").addEventListener("focusin", (event) => rove(event.target));
  rove(tools()[0]);
}

function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"].filter(Boolean);
  return [...held, key?.length === 1 ? key.toLowerCase() : key].join("+");
}

/** A command, or an element to go to. */
function inBox(box, chord, repeated) {
  const key = box.dataset.box.split(".")[1];
  // A key that is held down stops at the empty box, and does not eat the steps above.
  if (chord === "Backspace" && !box.value && !repeated && !box.readOnly) return key === "math" ? "remove" : "removeField";
  if (box.closest("li") && IN_A_STEP[chord]) return IN_A_STEP[chord];
  const boxes = () => [...document.querySelectorAll("[data-box]")].filter((each) => each.offsetParent);
  if (chord === "Enter" && ONE_LINE.includes(key)) return beside(boxes(), box, 1) ?? box;
  if (chord !== "ArrowUp" && chord !== "ArrowDown") return null;
  const { lineHeight, paddingTop } = getComputedStyle(box);
  const isOneLine = box.scrollHeight < 2 * (parseFloat(lineHeight) + parseFloat(paddingTop));
  const isAtEdge = chord === "ArrowUp" ? box.selectionEnd === 0 : box.selectionStart === box.value.length;
  return (isOneLine || isAtEdge) && beside(boxes(), box, chord === "ArrowUp" ? -1 : 1);
}

function inTools(target, chord) {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[chord];
  return by && byId("tools").contains(target) && beside(tools().filter((each) => each.offsetParent), target, by);
}

const tools = () => [...byId("tools").querySelectorAll("button")];
const beside = (all, one, by) => all[all.indexOf(one) + by];
