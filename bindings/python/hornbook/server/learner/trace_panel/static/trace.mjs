// One turn in the panel, drawn again as each `run.trace` event comes.

import { counted, el, problem, said, status } from "./elements.mjs";
import { REVIEWS, showDecisions, showTurn, wordsOf } from "./turn.mjs";

const AS_EVENT = {
  step: ({ id }) => ({ kind: "step_started", step: id }),
  draft: (draft) => ({ ...draft, kind: "draft_written" }),
  round: (round) => ({ ...round, kind: "round_ended" }),
};

export class Turn {
  #graph;
  #events = [];
  #path = el("div.stack");
  #working = status("plain", "Working…");
  #ending = el("div.card", { role: "status" }, this.#working);
  #given;

  constructor({ message, graph, shown, answer_key }) {
    this.#graph = graph;
    this.#given = el(
      "div.card",
      { hidden: !(shown || answer_key) },
      el("h3", "What it was given"),
      shown && folded("The learner’s page", said(shown)),
      answer_key && folded("The answer key, for a reviewer", said(answer_key)),
    );
    const heading = el("summary", el("bdi", wordsOf(message) || "The AI wrote first"));
    this.element = el("details.turn", { open: true }, heading, el("div.stack", this.#ending, this.#path, this.#given));
  }

  fold() {
    this.element.open = false;
    this.stop();
  }

  /** The page no longer waits for the turn. If it has not ended by now, it was stopped there. */
  stop() {
    if (!this.#ending.contains(this.#working)) return;
    this.#working.replaceWith(status("unverified", "Stopped before it ended"));
    if (this.#events.length) this.#draw(true);
    dispatchEvent(new Event("hornbook:stopped"));
  }

  add(data) {
    if (data.kind === "reached") this.#ending.replaceChildren(status(...REVIEWS[data.outcome]));
    if (data.kind === "failed") this.#ending.replaceChildren(status("fail", "The turn failed"), problem(data));
    if (data.kind === "brief") this.#ending.after(showBrief(data));
    if (data.kind === "passages") {
      this.#given.hidden = false;
      this.#given.append(showPassages(data));
    }
    if (!(data.kind in AS_EVENT)) return;
    this.#events.push(AS_EVENT[data.kind](data));
    this.#draw(false);
  }

  #draw(isStopped) {
    const [drafts, graph] = showTurn({ graph: this.#graph, events: this.#events, isStopped });
    const wasOpen = this.#path.querySelector("details")?.open ?? false;
    const [title, drawing] = graph.children;
    this.#path.replaceChildren(drafts, el("details.card", { open: wasOpen }, el("summary", title.textContent), drawing));
  }
}

const folded = (title, ...parts) => el("details", el("summary.aside", title), el("div.well.small.stack", parts));

function showBrief({ decisions, struggling, tries, example, step, move, move_source, went_in }) {
  const facts = { ...decisions, "Earlier tries": String(tries), ...(example && { "Similar problem": example }) };
  const item = ({ kind, text, source }) => el("div", el("p.label", kind), said(text), source && el("p.aside", source));
  const told = [
    ...(step?.brief ? [{ kind: "step", text: step.brief }] : []),
    ...(move ? [{ kind: "move", text: move, source: move_source }] : []),
    ...went_in,
  ];
  return showDecisions(
    facts,
    struggling && el("span.tag.fail", "Struggling"),
    told.length > 0 && folded("What the AI was told for this reply", ...told.map(item)),
  );
}

function showPassages({ query, items }) {
  const one = ({ index, heading, title, text }) =>
    el("div", el("p.label", `[${index}] ${heading ?? title ?? ""}`), said(String(text)));
  return folded(`${counted(items.length, "passage")} found`, el("p.aside", `The search: ${query}`), ...items.map(one));
}
