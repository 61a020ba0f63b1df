// Telling a learner what the AI can see of their work.

const PARTS = {
  task: "the task",
  rubric: "the rubric",
  plan: "your plan",
  draft: "your draft",
  versions: "its earlier versions",
  question: "this question",
  answer: "your answer",
  attempts: "your tries",
  hints: "your hints",
  events: "what you have tried",
  state: "what is on screen",
  page: "the page you are on",
  selection: "the words you select",
  highlights: "your notes",
  document: "the whole reading",
  text: "this page",
};

export function whatTheAiSees({ ai_sees }) {
  const parts = ai_sees.map((name) => PARTS[name]).filter(Boolean);
  return parts.length
    ? `The AI can see ${new Intl.ListFormat("en-GB").format(parts)}.`
    : "The AI cannot see your work here.";
}
