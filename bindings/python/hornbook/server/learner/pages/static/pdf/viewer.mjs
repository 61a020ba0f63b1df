// A PDF's pages in a scrolling column. Only those in or near view are drawn.

import { el } from "../elements.mjs";
import { PdfPage } from "./page.mjs";

// The page being read is the one that is this far down the view.
const READING_LINE = 0.4;
const RESIZE_REST_MS = 120;

export class Viewer {
  isText = false;
  zoom = 1;
  #near = new Set();
  #reader;
  /** The page at the top of the view and the share of it above the view, to come back to. */
  #place;
  #placedAt = null;

  /** `reader` hears when the page has `turned(number)`, a page is `drawn()`, or `showPrinted()` is asked for. */
  constructor(opened, shape, reader) {
    this.#reader = reader;
    this.pages = Array.from({ length: opened.pdf.numPages }, (_, at) => {
      const showPrinted = () => {
        this.turnTo(at + 1);
        reader.showPrinted();
      };
      return new PdfPage(opened, at + 1, showPrinted);
    });
    this.#place = [this.pages[0], 0];
    const root = el("div.pdf", { tabIndex: 0, onscroll: () => this.#scrolled() });
    for (const { element } of this.pages) root.append(element);
    root.style.setProperty("--shape", shape);
    this.element = root;

    const byElement = new Map(this.pages.map((page) => [page.element, page]));
    const see = ({ target, isIntersecting }) => {
      const page = byElement.get(target);
      this.#near[isIntersecting ? "add" : "delete"](page);
      if (isIntersecting) this.#draw(page);
      else page.release();
    };
    const nearness = new IntersectionObserver((entries) => entries.forEach(see), { root, rootMargin: "100%" });
    for (const { element } of this.pages) nearness.observe(element);
    let resting;
    new ResizeObserver(() => {
      this.#goBack();
      clearTimeout(resting);
      resting = setTimeout(() => this.#near.forEach((page) => this.#draw(page)), RESIZE_REST_MS);
    }).observe(root);
  }

  turnTo(number) {
    this.#place = [this.pages[number - 1], 0];
    this.#goBack();
    this.#reader.turned(number);
  }

  show(isText, zoom) {
    if (isText !== this.isText) for (const page of this.pages) page.clear();
    Object.assign(this, { isText, zoom });
    this.element.style.setProperty("--zoom", zoom);
    this.element.classList.toggle("as-text", isText);
    this.#goBack();
    this.#near.forEach((page) => this.#draw(page));
  }

  async #draw(page) {
    if (!page.element.clientWidth) return;
    await page.draw(this.isText, page.element.clientWidth);
    // A page's height is known only once it is drawn, and those below it have moved.
    this.#goBack();
    this.#reader.drawn();
  }

  #goBack() {
    const [root, [{ element }, share]] = [this.element, this.#place];
    const top = element.offsetTop + share * element.offsetHeight;
    // Even setting the same position would stop a finger's fling.
    if (Math.abs(root.scrollTop - top) > 1) root.scrollTop = top;
    this.#placedAt = root.scrollTop;
  }

  #scrolled() {
    const { scrollTop, clientHeight, scrollHeight } = this.element;
    if (!clientHeight || scrollTop === this.#placedAt) return;
    this.#placedAt = null;
    const pageAt = (y) => this.pages.findLast(({ element }) => element.offsetTop <= y) ?? this.pages[0];
    const top = pageAt(scrollTop);
    this.#place = [top, (scrollTop - top.element.offsetTop) / top.element.offsetHeight];
    // The line runs to the foot of the view at the end, so that a short last page is reached.
    const left = scrollHeight - clientHeight - scrollTop;
    const line = Math.min(scrollTop, Math.max(READING_LINE * clientHeight, clientHeight - left));
    this.#reader.turned(pageAt(scrollTop + line).number);
  }
}
