// One question: answering it, its hints, and what the learner is told of their answer.

import { el, status } from "../elements.mjs";
import { t, tn } from "../language.mjs";
import { announce, attempt, button, fill, rich, submitButton } from "../widgets.mjs";
import { RESPONSES } from "./responses.mjs";

export const isClosed = (known) => known.tries_left === 0;

/** A tone and words for a question, from what the server has said of it. */
export function verdict({ tries, correct, score, unfinished }) {
  if (!tries) return null;
  if (correct === true) return ["pass", t("Right")];
  if (correct === false && unfinished) return ["unverified", t("Equal, not finished")];
  if (correct === false) return score > 0 ? ["unverified", t("Partly right")] : ["fail", t("Not right")];
  return ["plain", t("Answer saved")];
}

function feedback(known) {
  if (!known.tries) return null;
  const [tone, words] = verdict(known);
  const mayTryAgain = known.correct === false && !isClosed(known);
  const left =
    mayTryAgain &&
    (known.tries_left ? tn("{count} try left", "{count} tries left", known.tries_left) : t("Try again"));
  return el(
    `div.well.stack.feedback.${tone}`,
    el("p.tools", status(tone, mayTryAgain && tone === "fail" ? t("Not yet") : words), left && el("span", left)),
    known.unfinished && el("p", known.unfinished),
    known.explanation && rich(known.explanation_html),
    known.model_answer && el("div", el("p.label", t("One good answer")), rich(known.model_answer_html)),
  );
}

/** `known` is the server's word on the item, which `quiz`, the panel's side, keeps up to date. */
export function question(item, known, quiz) {
  const prompt = rich(item.prompt_html);
  const response = RESPONSES[item.type](item, (!isClosed(known) && quiz.unsent()) || known.response, prompt);
  const fields = el("fieldset.stack", el("div.prompt", prompt), response.element);
  const [hints, told, trouble] = [el("ol.hints"), el("div", { tabIndex: -1 }), el("div")];
  const check = submitButton(quiz.marksEach && item.gradable ? t("Check") : t("Save answer"));
  const hint = button("", "", attempt(trouble, askForHint));
  const next = quiz.next && button("", quiz.next.words, quiz.next.go);

  async function askForHint() {
    await quiz.askForHint(known.hints_html.length);
    announce(hints.lastChild.textContent);
    if (hint.hidden) (fields.elements[0] ?? told).focus();
  }

  async function answer() {
    const value = response.value();
    if (![value ?? ""].flat().some((part) => part.trim())) throw new Error(t("Give an answer first."));
    if (known.tries && JSON.stringify(value) === JSON.stringify(known.response)) {
      throw new Error(t("That is the answer you gave last time. Change it to try again."));
    }
    await quiz.answer(value);
    told.focus();
  }

  function draw() {
    const shown = known.hints_html.length;
    trouble.replaceChildren();
    fill(
      hints,
      known.hints_html.map((html, index) => el("li.well", el("p.label", t("Hint {number}", { number: index + 1 })), rich(html))),
    );
    fill(told, feedback(known));
    fields.disabled = check.hidden = isClosed(known);
    hint.hidden = isClosed(known) || shown >= item.hints;
    hint.textContent = shown ? t("Another hint") : t("Show a hint");
    next?.classList.toggle("primary", isClosed(known));
  }

  draw();
  const oninput = () => {
    trouble.replaceChildren();
    quiz.edited(response.value());
  };
  const form = el(
    "form.stack",
    { onsubmit: attempt(trouble, answer), oninput },
    fields,
    hints,
    told,
    trouble,
    el("div.tools.answering", check, hint, next),
  );
  return { element: form, value: response.value, draw };
}
