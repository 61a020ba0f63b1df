// One page of a PDF: as printed, with its words laid over it for selecting, or as plain paragraphs.

import { el } from "../elements.mjs";
import { t } from "../language.mjs";
import { button, fill } from "../widgets.mjs";
import { paragraphs } from "./paragraphs.mjs";

// Phones refuse a canvas much larger than this.
const MOST_PIXELS = 8_000_000;

export class PdfPage {
  /** The element that holds its words, once it has been drawn. */
  words = null;
  #opened;
  #showPrinted;
  #look = null;
  #drawing = Promise.resolve();
  #canvas = null;

  constructor(opened, number, showPrinted) {
    [this.#opened, this.number, this.#showPrinted] = [opened, number, showPrinted];
    this.element = el("div.pdf-page", { role: "group", ariaLabel: t("Page {page}", { page: number }) });
  }

  /** Empties the page, for when the view changes between printed and text. */
  clear() {
    this.#then(() => {
      [this.words, this.#look, this.#canvas] = [null, null, null];
      this.element.replaceChildren();
      this.element.classList.remove("as-text");
    });
  }

  /** Frees its picture, which is most of its memory. Its words stay, so a selection does. */
  release() {
    this.#then(() => {
      if (!this.#canvas) return;
      this.#canvas.width = 0;
      this.#look = null;
    });
  }

  draw(isText, width) {
    return this.#then(async () => {
      const look = isText ? "text" : width;
      if (look === this.#look) return;
      const page = await this.#opened.pdf.getPage(this.number);
      const content = await page.getTextContent();
      const blocks = isText ? paragraphs(content.items, this.number) : [];
      // A scan has no words, so it is shown as printed in either view.
      if (blocks.length) this.#write(blocks);
      else await this.#print(page, content);
      this.#look = look;
    });
  }

  #then(work) {
    const failed = () => fill(this.element, el("p.well.attention", t("This page cannot be shown.")));
    return (this.#drawing = this.#drawing.then(work).catch(failed));
  }

  #write(blocks) {
    const printed = button(".quiet", t("See its pictures and layout"), this.#showPrinted);
    this.words = el("div.prose", blocks);
    this.element.classList.add("as-text");
    fill(this.element, el("div.tools.aside", t("Page {page}", { page: this.number }), printed), this.words);
  }

  async #print(page, content) {
    const [{ style, clientWidth }, viewport] = [this.element, page.getViewport({ scale: 1 })];
    style.setProperty("--shape", viewport.width / viewport.height);
    style.setProperty("--total-scale-factor", (clientWidth / viewport.width) * viewport.userUnit);
    const sharpest = Math.sqrt(MOST_PIXELS / viewport.width / viewport.height);
    const sharp = page.getViewport({ scale: Math.min((devicePixelRatio * clientWidth) / viewport.width, sharpest) });
    const canvas = el("canvas", { width: sharp.width, height: sharp.height, ariaHidden: "true" });
    await page.render({ canvas, viewport: sharp }).promise;
    if (this.#canvas) this.#canvas.replaceWith(canvas);
    else {
      const container = el("div.text-layer");
      await new this.#opened.TextLayer({ textContentSource: content, container, viewport }).render();
      fill(this.element, canvas, (this.words = container));
    }
    this.#canvas = canvas;
  }
}
