// Buttons that type for you. In a snippet, the selection or else the caret goes in place of the first ◊.

import { byId, element } from "./dom.js";

const SYMBOLS = [
  ["∑", "sum", "\\sum_{i=1}^{n} ◊"],
  ["∏", "product", "\\prod_{i=1}^{n} ◊"],
  ["<mfrac><mi>a</mi><mi>b</mi></mfrac>", "fraction", "\\frac{◊}{}"],
  ['<mover accent="true"><mi>x</mi><mo>¯</mo></mover>', "bar", "\\bar{◊}"],
  ['<mover accent="true"><mi>x</mi><mo>ˆ</mo></mover>', "hat", "\\hat{◊}"],
  ["<msup><mi>x</mi><mn>2</mn></msup>", "power", "^{◊}"],
  ["<msub><mi>x</mi><mi>i</mi></msub>", "subscript", "_{◊}"],
  ["<msqrt><mi>x</mi></msqrt>", "root", "\\sqrt{◊}"],
  ["∂", "derivative", "\\frac{\\partial ◊}{\\partial }"],
  ["≤", "at most", "\\le ◊"],
  ["≥", "at least", "\\ge ◊"],
  ["⇒", "implies", "\\implies ◊"],
];
const GREEK = {
  α: "alpha", β: "beta", γ: "gamma", δ: "delta", ε: "varepsilon", η: "eta", θ: "theta", κ: "kappa",
  λ: "lambda", μ: "mu", ν: "nu", ξ: "xi", π: "pi", ρ: "rho", σ: "sigma", τ: "tau", φ: "phi", χ: "chi",
  ψ: "psi", ω: "omega", Γ: "Gamma", Δ: "Delta", Θ: "Theta", Λ: "Lambda", Φ: "Phi", Ω: "Omega",
};

function button(face, name, more) {
  const made = element("button", { "aria-label": name, title: name, ...more });
  made.innerHTML = `<math>${face.startsWith("<") ? face : `<mi>${face}</mi>`}</math>`;
  return made;
}

export function drawPalette() {
  const typing = (face, name, snippet) => button(face, name, { "data-command": "type", "data-snippet": snippet });
  byId("palette").append(
    ...SYMBOLS.map((symbol) => typing(...symbol)),
    button("<mi>α</mi><mi>β</mi><mi>γ</mi>", "Greek letters", { "data-command": "greek", "aria-expanded": false, "aria-controls": "greek" }),
  );
  byId("greek").append(...Object.entries(GREEK).map(([face, name]) => typing(face, name, `\\${name} ◊`)));
}

export function type(box, snippet) {
  const { selectionStart: start, selectionEnd: end } = box;
  const [before, after] = snippet.split("◊");
  const selected = box.value.slice(start, end);
  box.focus();
  box.setRangeText(before + selected + after, start, end);
  const caret = start + before.length + selected.length + (selected ? after.lastIndexOf("{") + 1 || after.length : 0);
  box.setSelectionRange(caret, caret);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}
