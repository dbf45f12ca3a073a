// Messages above the page, at most one on each subject.

import { byId, element } from "./dom.js";

const shown = new Map();

/** `actions` are the labels of buttons, each with what it does. */
export function notify(subject, message, actions = {}) {
  if (shown.get(subject)?.firstChild.textContent === message) return;
  dismiss(subject);
  const buttons = Object.entries(actions).map(([label, action]) => {
    const button = element("button", {}, label);
    button.addEventListener("click", action);
    return button;
  });
  shown.set(subject, element("div", { class: `notice ${subject}` }, element("p", {}, message), ...buttons));
  byId("notices").append(shown.get(subject));
}

export function dismiss(subject) {
  shown.get(subject)?.remove();
  shown.delete(subject);
}

/** For a screen reader alone. */
export function speak(words) {
  byId("spoken").textContent = words;
}
