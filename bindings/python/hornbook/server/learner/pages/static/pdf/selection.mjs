// The words that a learner has chosen in a PDF, with the bar that offers to highlight them or ask about them.
// They stay chosen while the learner writes a message, which clears the browser's own selection.

import { el } from "../elements.mjs";
import { t } from "../language.mjs";
import { button, iconButton } from "../widgets.mjs";
import { quoteIn, rangesIn } from "./quotes.mjs";

/** Gives a function that colours some `{page, quote}`s, in place of those that it last coloured. */
export function painter(viewer, name) {
  let painted = [];
  return (marks) => {
    // An older browser lists highlights under the notes, and does not colour them.
    if (!CSS.highlights) return;
    if (!CSS.highlights.has(name)) CSS.highlights.set(name, new Highlight());
    const highlight = CSS.highlights.get(name);
    for (const range of painted) highlight.delete(range);
    const quotesOn = (number) => marks.filter(({ page }) => page === number).map(({ quote }) => quote);
    painted = viewer.pages.flatMap(({ words, number }) => (words ? rangesIn(words, quotesOn(number)) : []));
    for (const range of painted) highlight.add(range);
  };
}

export class Chosen {
  /** A `{page, quote}` for each page that the words are on. */
  #marks = [];
  #words = el("q", { dir: "auto" });
  #paint;

  /** `highlight(marks)` and `ask(text)` are each offered if they are given. */
  constructor(viewer, { highlight, ask }) {
    this.#paint = painter(viewer, "chosen");
    const clear = () => {
      getSelection().removeAllRanges();
      this.#choose([]);
      viewer.element.focus({ preventScroll: true });
    };
    const keep = () => {
      highlight(this.#marks);
      clear();
    };
    this.element = el(
      "div.tools.chosen",
      { hidden: true, role: "group", ariaLabel: t("The words you selected") },
      this.#words,
      el(
        "div.tools",
        highlight && button("", t("Highlight"), keep),
        ask && button(".primary.ask", t("Ask about this"), () => ask(this.text)),
        iconButton("close", t("Clear the selection"), clear),
      ),
    );
    document.addEventListener("selectionchange", () => {
      const selection = getSelection();
      if (!viewer.element.contains(selection.anchorNode)) return;
      const range = selection.getRangeAt(0);
      const marks = viewer.pages.map(({ words, number }) => ({ page: number, quote: words && quoteIn(words, range) }));
      this.#choose(marks.filter(({ quote }) => quote));
    });
  }

  get text() {
    return this.#marks.map(({ quote }) => quote.exact).join(" ");
  }

  paint() {
    this.#paint(this.#marks);
  }

  #choose(marks) {
    this.#marks = marks;
    this.#words.textContent = this.text;
    this.element.hidden = !marks.length;
    this.paint();
  }
}
