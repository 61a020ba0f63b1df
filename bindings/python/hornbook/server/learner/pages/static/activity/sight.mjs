// Telling a learner what the AI can see of their work.

import { locale, t } from "../language.mjs";

const PARTS = {
  task: t("the task"),
  rubric: t("the rubric"),
  plan: t("your plan"),
  draft: t("your draft"),
  versions: t("its earlier versions"),
  question: t("this question"),
  answer: t("your answer"),
  attempts: t("your tries"),
  hints: t("your hints"),
  events: t("what you have tried"),
  state: t("what is on screen"),
  page: t("the page you are on"),
  selection: t("the words you select"),
  highlights: t("your notes"),
  document: t("the whole reading"),
  text: t("this page"),
};

export function whatTheAiSees({ ai_sees }) {
  const parts = ai_sees.map((name) => PARTS[name]).filter(Boolean);
  return parts.length
    ? t("The AI can see {parts}.", { parts: new Intl.ListFormat(locale).format(parts) })
    : t("The AI cannot see your work here.");
}
