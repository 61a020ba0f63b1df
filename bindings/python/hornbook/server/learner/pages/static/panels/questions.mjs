// A set of questions, one in view at a time, and the results when they come at the end.

import { dwell, stopwatch } from "../attention.mjs";
import { el, status } from "../elements.mjs";
import { t } from "../language.mjs";
import * as outbox from "../outbox.mjs";
import { settings } from "../server.mjs";
import { shelf } from "../storage.mjs";
import { attempt, button, fill } from "../widgets.mjs";
import { isClosed, question, verdict } from "./question.mjs";

const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export async function questionsPanel(panel, desk) {
  const { items } = panel;
  const post = (fields) => desk.post("questions", { panel: panel.id, ...fields });
  const kept = shelf(settings.address);
  const states = new Map();
  const unsentName = (item) => `~response/${panel.id}/${item.id}`;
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

  /** Takes the server's answer to a hint or a response, however long that was in the outbox. */
  function taken({ object, attempt: tries, ...answer }, { fields }) {
    const item = fields.panel === panel.id && items.find(({ id }) => id === fields.item);
    if (!item) return;
    if (object === "question.hint") known(item).hints_html[answer.index] = answer.hint_html;
    else if (tries >= known(item).tries) {
      if (isSame(kept.get(unsentName(item)), fields.response)) kept.set(unsentName(item), null);
      Object.assign(efforts.get(item.id), { rt_ms: 0, changes: 0 });
      // Results that came at the end were of the last answer, not this one.
      for (const mark of ["correct", "score", "unfinished"]) delete known(item)[mark];
      Object.assign(known(item), answer, { tries, response: fields.response });
      hasResults = false;
    }
    if (item === current) shown.draw();
    drawStanding();
  }

  async function readResults() {
    for (const { item, ...marks } of (await post({ action: "results" })).items)
      Object.assign(states.get(item), marks);
    hasResults = true;
  }

  function quizFor(item) {
    const [effort, name] = [efforts.get(item.id), unsentName(item)];
    const subjectOf = (action) => `${action}/${panel.id}/${item.id}`;
    const send = (fields) =>
      outbox.send("questions", { panel: panel.id, item: item.id, ...fields }, { subject: subjectOf(fields.action) });
    const following = items[items.indexOf(item) + 1];
    return {
      marksEach: panel.feedback === "each",
      next: following && { words: t("Next question"), go: () => visit(following) },
      askForHint: (index) => send({ action: "hint", index }),
      unsent: () => kept.get(name),
      edited(response) {
        kept.set(name, response);
        effort.changes += 1;
        changes += 1;
      },
      async answer(response) {
        tally();
        const earlier = outbox.waiting("questions").find((each) => each.subject === subjectOf("answer"));
        // A second try is not spent before the learner has seen how the first one went.
        if (earlier && !earlier.refusal && !isSame(earlier.fields.response, response)) {
          outbox.rush(earlier);
          throw new Error(t("Your last answer has not been marked yet. Check this one when it has been."));
        }
        try {
          await send({ action: "answer", response, ...effort, hints: known(item).hints_html.length });
        } catch (error) {
          // Another tab or device has used the tries.
          if (error.code === "tries_used") await readStates().then(() => show(item));
          throw error;
        }
      },
    };
  }

  function drawStanding() {
    const number = (item, index) => {
      const [tone, words] = verdict(known(item)) ?? ["untried", t("Not answered")];
      const mark = { pass: "✓", fail: "✕", unverified: "½", plain: "•" }[tone];
      const tab = button(`.${tone}`, [String(index + 1), mark && el("span", mark)], () => visit(item));
      return el(
        "li",
        Object.assign(tab, {
          ariaLabel: t("Question {number}: {verdict}", { number: index + 1, verdict: words }),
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
    const score = !isPending && marked.length > 0 && el("span", t("{right} of {count} right.", { right, count: marked.length }));
    fill(
      ending,
      el(
        "p.card.tools",
        status("pass", t("You have answered them all.")),
        score,
        isPending && button(".primary", t("See how you did"), seeResults),
      ),
    );
  }

  function show(item) {
    current = item;
    tally();
    shown = question(item, known(item), quizFor(item));
    heading.textContent = t("Question {number} of {count}", { number: items.indexOf(item) + 1, count: items.length });
    fill(card, shown.element);
    card.dataset.question = item.id;
    drawStanding();
  }

  function visit(item) {
    history.replaceState(null, "", `#${panel.id}/${item.id}`);
    show(item);
    heading.focus();
  }

  const left = outbox.waiting("questions").filter(({ refusal }) => !refusal);
  await readStates();
  if (panel.feedback === "end" && items.every((item) => isClosed(known(item)))) await readResults();
  show(items.find((item) => !known(item).tries) ?? items[0]);
  outbox.onAnswer("questions", taken);
  left.forEach(outbox.follow);
  return {
    element: el(
      "div.sheet",
      el("nav", { ariaLabel: t("Questions in {title}", { title: panel.title }) }, numbers),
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
