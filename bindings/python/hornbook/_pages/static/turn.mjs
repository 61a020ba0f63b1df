// What the AI did in one turn, shown from its events so far: drafts, reviews, path and calls.

import { counted, el, pretty, said, status, worded } from "./elements.mjs";
import { drawGraph } from "./graph.mjs";

export const REVIEWS = {
  passed: ["pass", "Checked"],
  unverified: ["unverified", "No draft passed its review"],
  attention: ["attention", "Flagged for an adult"],
  not_checked: ["unverified", "Not checked"],
};
const VERDICTS = {
  pass: ["pass", "Approved"],
  fail: ["fail", "Sent back by the reviewer"],
  error: ["unverified", "Could not be checked"],
  safety: ["attention", "Safety concern"],
};
const PURPOSES = { write: "Tutor", review: "Reviewer", data: "Model, for data", reply: "Model" };

export function showTurn({ graph, events, requests = [], isStopped }) {
  const started = events.filter(({ kind }) => kind === "step_started").map(({ step }) => step);
  const rounds = roundsOf(events);
  const calls = requests.filter(({ kind }) => kind === "chat");
  const none = started.length
    ? "No draft has been reviewed in this turn."
    : "Each draft will appear here, with what code and the reviewer made of it.";
  return [
    el(
      "div.card.drafts",
      el("h3", "Drafts and reviews"),
      rounds.length ? rounds.map((round) => showRound(round, isStopped)) : el("p.aside", none),
      calls.length > 0 && showCalls(calls),
    ),
    graph.steps.length > 0 && el("div.card", el("h3", "The path through the graph"), drawGraph(graph, started)),
  ].filter(Boolean);
}

/** `facts` holds each decision's words under its label. */
export const showDecisions = (facts, tag, ...more) =>
  el(
    "div.card.brief",
    el("div.heading", el("h3", "What code decided"), tag),
    el("dl.facts", Object.entries(facts).flatMap(([label, words]) => [el("dt", label), el("dd", words)])),
    ...more,
  );

/** A message's words, whether it is text or a list of parts. */
export function wordsOf(content) {
  if (Array.isArray(content)) return content.map((part) => part?.text ?? `[${part?.type}]`).join("\n");
  return typeof content === "string" ? content : pretty(content ?? "");
}

/** A draft stands for its round until the round has ended. */
function roundsOf(events) {
  const rounds = [];
  for (const { kind, step, round, ...draft } of events) {
    if (kind === "draft_written") rounds.push({ step, ...draft });
    if (kind === "round_ended") {
      const open = rounds.find((each) => each.step === step && !each.verdict);
      if (open) Object.assign(open, round);
      else rounds.push({ step, ...round });
    }
  }
  return rounds;
}

function showRound({ attempt, reply, verdict, feedback, failed_by }, isStopped) {
  const [tone, words] = VERDICTS[verdict] ?? (isStopped ? ["unverified", "Stopped"] : ["plain", "With the reviewer…"]);
  const draft = verdict === "fail" ? el("del", worded(reply)) : worded(reply);
  return el(
    "div.round.pair",
    el(
      "div",
      el("p.label", `${attempt}. ${attempt === 1 ? "First draft" : "Rewrite"}`),
      reply ? said(...[draft].flat()) : el("p.aside", "No reply was written."),
    ),
    el(
      `div.reason.${tone}`,
      status(tone, failed_by === "code" ? "Sent back by a code check" : words),
      feedback && said(...worded(feedback)),
    ),
  );
}

function showCalls(calls) {
  const message = (each) => el("div.well.small", el("p.label", String(each?.role)), said(wordsOf(each?.content)));
  const one = ({ purpose, step, messages }, index) =>
    el(
      "details",
      el("summary.aside", `${index + 1}. ${PURPOSES[purpose] ?? "Model"}, in ${step}`),
      el("div.stack", [messages ?? []].flat().map(message)),
    );
  const summary = `What each model was told (${counted(calls.length, "call")})`;
  return el("details.calls", el("summary.aside", summary), calls.map(one));
}
