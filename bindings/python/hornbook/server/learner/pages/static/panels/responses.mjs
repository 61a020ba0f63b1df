// The controls for each type of question. Each gives its `element`, and `value()`, the response so far.

import { el } from "../elements.mjs";
import { t } from "../language.mjs";
import { announce, fill, iconButton, rich } from "../widgets.mjs";

const PLAIN = { dir: "auto", autocomplete: "off", autocapitalize: "off", spellcheck: false };
const BLANK = /\[\[(\d+)\]\]/;

const wordsOf = (choice) => Object.assign(rich(choice.text_html, "span"), { dir: "auto" });

function picking(type, legend) {
  return (item, response) => {
    const inputs = item.choices.map(({ id }) =>
      el("input", { type, name: "choice", value: id, checked: [response].flat().includes(id) }),
    );
    const options = item.choices.map((choice, index) => {
      const words = wordsOf(choice);
      // A formula gives a control no name, so its source does.
      if (words.querySelector("math")) inputs[index].ariaLabel = choice.text.replaceAll("$", "");
      return el("label.option", inputs[index], words);
    });
    const picked = () => inputs.filter(({ checked }) => checked).map(({ value }) => value);
    const element = el("fieldset.options", el("legend.label", legend), options);
    return { element, value: () => (type === "radio" ? (picked()[0] ?? null) : picked()) };
  };
}

const dealt = new WeakMap();

/** The server's order is everyone's and can be the right one, which would solve it for a whole class. */
function startingOrder(item) {
  const ranked = item.choices.map(({ id }) => [Math.random(), id]).sort(([one], [other]) => one - other);
  if (!dealt.has(item)) dealt.set(item, ranked);
  return dealt.get(item).map(([, id]) => id);
}

function ordering(item, response) {
  const ids = startingOrder(item);
  const order =
    Array.isArray(response) && [...response].sort().join() === [...ids].sort().join() ? [...response] : ids;
  const list = el("ol.options");
  const move = (choice, by) => () => {
    const from = order.indexOf(choice.id);
    const to = Math.min(order.length - 1, Math.max(0, from + by));
    order.splice(to, 0, ...order.splice(from, 1));
    draw();
    list.children[to].querySelectorAll("button")[by < 0 ? 0 : 1].focus();
    announce(t("{choice} is now {number} of {count}.", { choice: choice.text, number: to + 1, count: order.length }));
    list.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const row = (id, index) => {
    const choice = item.choices.find((each) => each.id === id);
    const buttons = [
      iconButton("up", t("Move up: {choice}", { choice: choice.text }), move(choice, -1)),
      iconButton("down", t("Move down: {choice}", { choice: choice.text }), move(choice, 1)),
    ];
    return el(
      "li.option",
      el("span.label", { ariaHidden: "true" }, String(index + 1)),
      wordsOf(choice),
      buttons,
    );
  };
  const draw = () => fill(list, order.map(row));
  draw();
  return { element: el("fieldset", el("legend.label", t("Put these in order")), list), value: () => [...order] };
}

/** Puts a box in the prompt for each blank. One that cannot go there, as inside a formula, goes below. */
function blanks(item, response, prompt) {
  const box = (_, index) =>
    el("input.blank", {
      ...PLAIN,
      maxLength: 500,
      ariaLabel: t("Blank {number}", { number: index + 1 }),
      value: response?.[index] ?? "",
    });
  const boxes = Array.from({ length: item.blanks }, box);
  const placed = new Set();
  const place = (piece, index) => {
    if (index % 2 === 0) return piece;
    const found = boxes[piece - 1];
    if (!found || placed.has(found)) return t("(blank {number})", { number: piece });
    placed.add(found);
    return found;
  };
  const [walker, texts] = [document.createTreeWalker(prompt, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode())
    if (!walker.currentNode.parentElement.closest("math, a")) texts.push(walker.currentNode);
  for (const text of texts) text.replaceWith(...text.data.split(BLANK).map(place));
  const rest = boxes.filter((each) => !placed.has(each)).map((each) => el("label", each.ariaLabel, each));
  return { element: el("div.tools", rest), value: () => boxes.map(({ value }) => value) };
}

function typed(tag, properties) {
  return (item, response) => {
    const box = el(tag, { maxLength: 8000, value: response ?? item.starter ?? "", ...properties });
    return {
      element: el("label", item.language ? t("Your code ({language})", { language: item.language }) : t("Your answer"), box),
      value: () => box.value,
    };
  };
}

export const RESPONSES = {
  single: picking("radio", t("Choose one")),
  multiple: picking("checkbox", t("Choose all that are right")),
  order: ordering,
  cloze: blanks,
  fill: typed("input.brief", PLAIN),
  short: typed("input", PLAIN),
  open: typed("textarea", { dir: "auto", rows: 6 }),
  code: typed("textarea.code", { ...PLAIN, dir: "ltr", rows: 10 }),
};
