// Making elements. A string always becomes a text node, so no one's words are read as HTML.

const GLYPHS = { pass: "✓", fail: "✕", unverified: "?", attention: "!", plain: "→" };

export const find = (selector) => document.querySelector(selector);

/** `el("p.note", {id}, "Words")`. The properties are optional, and empty children are left out. */
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const said = (...words) => el("p.said", { dir: "auto" }, ...words);

// In 2**3**4 the stars are powers.
const CODE_OR_BOLD = /`([^`\n]+)`|(?<![\w)*])\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*/;

/** A message's text, with what stands in `backticks` as code, and in **stars** as bold. */
export const worded = (text) =>
  String(text)
    .split(CODE_OR_BOLD)
    .map((part, index) => (part && index % 3 ? el(index % 3 === 1 ? "code" : "b", part) : part));

export const pretty = (value) => JSON.stringify(value, null, 2);

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function status(tone, words) {
  return el(`span.status.${tone}`, el(`span.mark.${tone}`, { ariaHidden: "true" }, GLYPHS[tone]), words);
}

export const problem = ({ message }) => el("p.said.well.attention", worded(message));

/** Gives a function that fills the element with what some work makes, or with its error.
 * Of two pieces of work under way, the later one is shown. */
export function outlet(element) {
  let latest;
  return async (work) => {
    latest = work;
    element.ariaBusy = "true";
    const made = await work().catch(problem);
    if (work !== latest) return;
    element.replaceChildren(...[made].flat().filter(Boolean));
    element.ariaBusy = null;
  };
}
