// A set of questions, one in view at a time, and the results when they come at the end.

import { dwell, stopwatch } from "../attention.mjs";
import { el, status } from "../elements.mjs";
import { settings } from "../server.mjs";
import { shelf } from "../storage.mjs";
import { attempt, button, fill } from "../widgets.mjs";
import { isClosed, question, verdict } from "./question.mjs";

export async function questionsPanel(panel, desk) {
  const { items } = panel;
  const post = (fields) => desk.post("questions", { panel: panel.id, ...fields });
  const kept = shelf(settings.address);
  const states = new Map();
  const unanswered = new Map();
  const known = (item) => states.get(item.id);
  const efforts = new Map(items.map(({ id }) => [id, { rt_ms: 0, changes: 0, ai_before: false }]));
  const [numbers, heading, card, ending, trouble] = [
    el("ol.numbers"),
    el("h2", { tabIndex: -1 }),
    el("div"),
    el("div"),
    el("div"),
  ];
  let [current, shown, isInView, changes, hasResults] = [null, null, false, 0, false];
  let sitting = null;

  const viewing = dwell((item, spent) => {
    desk.record("view", { ...spent, changes }, item.id);
    changes = 0;
  });

  /** Adds the time and the talk since the last call to the current question's effort. */
  function tally() {
    if (sitting) {
      const effort = efforts.get(sitting.item.id);
      effort.rt_ms += sitting.clocks().visible_ms;
      effort.ai_before ||= desk.chat?.asked > sitting.asked;
    }
    sitting = isInView ? { item: current, clocks: stopwatch(), asked: desk.chat?.asked } : null;
    viewing(isInView ? current : null);
  }

  async function readStates() {
    const stored = new Map(Object.entries((await post({ action: "state" })).items));
    for (const { id } of items)
      states.set(id, { tries: 0, response: null, hints_html: [], ...stored.get(id) });
  }

  /** The marks of a response that the server took, though its reply was lost. Sent again, it would cost a try. */
  async function takenUnawares(item, response) {
    if (unanswered.get(item) !== JSON.stringify(response)) return null;
    const { tries = 0, ...marks } = (await post({ action: "state" })).items[item.id] ?? {};
    return tries > known(item).tries ? { ...marks, attempt: tries } : null;
  }

  async function readResults() {
    for (const { item, ...marks } of (await post({ action: "results" })).items)
      Object.assign(states.get(item), marks);
    hasResults = true;
  }

  function quizFor(item) {
    const [effort, name] = [efforts.get(item.id), `~response/${panel.id}/${item.id}`];
    const following = items[items.indexOf(item) + 1];
    return {
      marksEach: panel.feedback === "each",
      next: following && { words: "Next question", go: () => visit(following) },
      post: (fields) => post({ item: item.id, ...fields }),
      unsent: () => kept.get(name),
      changed: drawStanding,
      edited(response) {
        kept.set(name, response);
        effort.changes += 1;
        changes += 1;
      },
      async answer(response) {
        tally();
        try {
          const fields = { action: "answer", response, ...effort, hints: known(item).hints_html.length };
          const answer = (await takenUnawares(item, response)) ?? (await this.post(fields));
          unanswered.delete(item);
          kept.set(name, null);
          Object.assign(effort, { rt_ms: 0, changes: 0 });
          // Results that came at the end were of the last answer, not this one.
          for (const mark of ["correct", "score", "unfinished"]) delete known(item)[mark];
          hasResults = false;
          return answer;
        } catch (error) {
          if (error.mayPass) unanswered.set(item, JSON.stringify(response));
          // Another tab, or an answer whose reply was lost, has used the tries.
          if (error.code === "tries_used") await readStates().then(() => show(item));
          throw error;
        }
      },
    };
  }

  function drawStanding() {
    const number = (item, index) => {
      const [tone, words] = verdict(known(item)) ?? ["untried", "Not answered"];
      const mark = { pass: "✓", fail: "✕", unverified: "½", plain: "•" }[tone];
      const tab = button(`.${tone}`, [String(index + 1), mark && el("span", mark)], () => visit(item));
      return el(
        "li",
        Object.assign(tab, {
          ariaLabel: `Question ${index + 1}: ${words}`,
          ariaCurrent: item === current ? "true" : null,
        }),
      );
    };
    fill(numbers, items.map(number));
    if (!items.every((item) => known(item).tries)) return fill(ending);
    const marked = items.filter((item) => typeof known(item).correct === "boolean");
    const right = marked.filter((item) => known(item).correct).length;
    const isPending = panel.feedback === "end" && !hasResults;
    const seeResults = attempt(trouble, () => readResults().then(() => visit(items[0])));
    const score = !isPending && marked.length > 0 && el("span", `${right} of ${marked.length} right.`);
    fill(
      ending,
      el(
        "p.card.tools",
        status("pass", "You have answered them all."),
        score,
        isPending && button(".primary", "See how you did", seeResults),
      ),
    );
  }

  function show(item) {
    current = item;
    tally();
    shown = question(item, known(item), quizFor(item));
    heading.textContent = `Question ${items.indexOf(item) + 1} of ${items.length}`;
    fill(card, shown.element);
    drawStanding();
  }

  function visit(item) {
    history.replaceState(null, "", `#${panel.id}/${item.id}`);
    show(item);
    heading.focus();
  }

  await readStates();
  if (panel.feedback === "end" && items.every((item) => isClosed(known(item)))) await readResults();
  show(items.find((item) => !known(item).tries) ?? items[0]);
  return {
    element: el(
      "div.sheet",
      el("nav", { ariaLabel: `Questions in ${panel.title}` }, numbers),
      el("div.card.question", heading, card),
      ending,
      trouble,
    ),
    state: () => ({ item: current.id, response: shown.value() }),
    go: (id) => show(items.find((item) => item.id === id) ?? current),
    turn(isShown) {
      isInView = isShown;
      tally();
    },
  };
}
