// The panels that are open now, one in view at a time.
//
// A panel is made from its description and a `desk` (what it may ask of the page), and has:
//   element       what it shows
//   state()       what goes with a message to the AI
//   turn(isShown) told when it comes into view or leaves it
//   settle()      puts what it still holds in the outbox, before its step closes
//   go(item)      opens one of its items
// Only `element` is required.

import { dwell } from "../attention.mjs";
import { el, find } from "../elements.mjs";
import { embedPanel } from "../panels/embed.mjs";
import { questionsPanel } from "../panels/questions.mjs";
import { readingPanel } from "../panels/reading.mjs";
import { writingPanel } from "../panels/writing.mjs";
import { button, fill, relate, rich } from "../widgets.mjs";

const MAKERS = {
  writing: writingPanel,
  questions: questionsPanel,
  reading: readingPanel,
  embed: embedPanel,
  page: ({ text_html }) => ({ element: el("div.sheet.prose", rich(text_html)) }),
};

export class Tabs {
  current = null;
  #open = new Map();
  #desk;
  #viewing;
  #turned;

  constructor(desk, turned) {
    [this.#desk, this.#turned] = [desk, turned];
    this.#viewing = dwell((id, spent) => desk.events.record(id, "view", spent));
    addEventListener("hashchange", () => this.#followAddress());
    find("#tabs").onkeydown = ({ key }) => {
      const ids = [...this.#open.keys()];
      const at = ids.indexOf(this.current.panel.id);
      const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % ids.length, Home: 0, End: -1 }[key];
      if (to !== undefined) this.#show(ids.at(to)).tab.focus();
    };
  }

  /** Makes these the open panels, and shows the one that the address names, or else `first`. */
  async offer(panels, first) {
    const made = await Promise.all(panels.map((panel) => this.#open.get(panel.id) ?? this.#make(panel)));
    for (const old of this.#open.values()) if (!made.includes(old)) old.holder.remove();
    this.#open = new Map(made.map((each) => [each.panel.id, each]));
    for (const { holder, tab } of made) {
      // A frame that is moved loads again, so a panel that is in the page stays where it is.
      if (!holder.isConnected) find("#panels").append(holder);
      holder.role = made.length > 1 ? "tabpanel" : "region";
      relate(tab, "aria-controls", holder);
    }
    fill(
      find("#tabs"),
      made.map(({ tab }) => tab),
    );
    find("#tabs").hidden = made.length < 2;
    if (made.length && !this.#followAddress()) this.#show(this.#open.has(first) ? first : panels[0].id);
  }

  /** Puts all that the panels hold in the outbox, with the time spent so far. */
  settle() {
    for (const each of this.#open.values()) each.settle?.();
    if (!this.current) return;
    this.#leave();
    this.#show(this.current.panel.id);
  }

  async #make(panel) {
    const record = (type, data, item) => this.#desk.events.record(panel.id, type, data, item);
    const made = await MAKERS[panel.type](panel, { ...this.#desk, record });
    const tab = button("", el("bdi", panel.title), () => {
      history.replaceState(null, "", `#${panel.id}`);
      this.#show(panel.id);
    });
    tab.role = "tab";
    const holder = el(
      `div.panel.${panel.type}-panel`,
      { hidden: true, tabIndex: 0, ariaLabel: panel.title },
      made.element,
    );
    return { ...made, panel, tab, holder };
  }

  #followAddress() {
    const [id, item] = location.hash.slice(1).split("/");
    if (!this.#open.has(id)) return false;
    if (item) this.#open.get(id).go?.(item);
    this.#show(id);
    return true;
  }

  #leave() {
    this.current?.turn?.(false);
    this.#viewing(null);
  }

  #show(id) {
    const next = this.#open.get(id);
    if (next !== this.current) this.#leave();
    this.current = next;
    for (const each of this.#open.values()) {
      [each.holder.hidden, each.tab.ariaSelected, each.tab.tabIndex] = [
        each !== next,
        String(each === next),
        each === next ? 0 : -1,
      ];
    }
    next.turn?.(true);
    this.#viewing(id);
    this.#turned(next.panel);
    return next;
  }
}
