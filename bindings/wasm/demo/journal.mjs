// Playing a journal again, and stepping through its events.

import { counted, el, find, outlet, pretty, problem, said, status } from "./elements.mjs";
import { callOnFile, onFile } from "./files.mjs";
import { firstMessage, lessons, runTurn } from "./lessons.mjs";
import { REVIEWS, showTurn, wordsOf } from "./turn.mjs";

const HAPPENED = {
  step_started: ({ step }) => `The step ${step} starts.`,
  step_finished: ({ record }) => `The step ${record.nodeId} has ${record.status}.`,
  draft_written: ({ attempt }) => `Draft ${attempt} is written.`,
  round_ended: ({ round }) => `Round ${round.attempt} of the review ends: ${round.verdict}.`,
  concern_raised: ({ concern }) => `A ${concern.level} concern is raised for an adult.`,
  tool_started: ({ tool }) => `The tool ${tool} is called.`,
  tools_finished: () => "The tools have answered.",
  reply_piece: () => "A piece of the reply is shown.",
  reply_withdrawn: () => "The pieces are withdrawn.",
  reply_ready: () => "The reply goes to the learner.",
};

const view = find("#journal-view");
const [player, slider] = [find("#player"), find("#player [type=range]")];
const show = outlet(view.querySelector(".outcome"));
let run;

async function open(file) {
  player.hidden = true;
  run = await callOnFile("demo.replay", file);
  player.hidden = !run.events.length;
  slider.max = run.events.length - 1;
  if (run.events.length) goTo(0);
  return [
    el("p.aside", `${file.name}: ${counted(run.events.length, "event")}, ${counted(run.requests.length, "request")}.`),
    ...run.differences.map((difference) => el("p.said.well.unverified", difference)),
    run.error && problem({ message: `This run failed. ${run.error.message}` }),
  ];
}

function goTo(place) {
  slider.value = place;
  const events = run.events.slice(0, slider.valueAsNumber + 1);
  const event = events.at(-1);
  const where = `${events.length} of ${run.events.length}`;
  slider.ariaValueText = where;
  find("#event").replaceChildren(el("b", `${where}. `), HAPPENED[event.kind](event));
  find("#event-json").textContent = pretty(event);
  const reply = event.kind === "reply_ready" && [
    el("div", el("p.label", "Reply"), said(event.text)),
    status(...REVIEWS[event.review]),
  ];
  find("#played").replaceChildren(
    el("div.card", el("div", el("p.label", "Learner"), said(wordsOf(run.input ?? ""))), reply),
    ...showTurn({ ...run, events }),
  );
}

async function openSample() {
  const { journal } = await runTurn(lessons[0], firstMessage(lessons[0]));
  return open(new File([JSON.stringify(journal)], "sample.json"));
}

onFile(view, (file) => show(() => open(file)));
find("#sample-journal").onclick = () => show(openSample);
slider.oninput = () => goTo(slider.valueAsNumber);
find("#back").onclick = () => goTo(slider.valueAsNumber - 1);
find("#forward").onclick = () => goTo(slider.valueAsNumber + 1);
