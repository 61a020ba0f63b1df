// The learner's chat, and beside it the turn that is chosen.

import { el, find, problem, said, status, worded } from "./elements.mjs";
import { call } from "./hornbook/hornbook.mjs";
import { firstMessage, firstQuestion, lessons, runTurn } from "./lessons.mjs";
import { showMaterials } from "./materials.mjs";
import { chosenModel, modelName } from "./model-form.mjs";
import { chosenTeaching, showTeaching } from "./teaching.mjs";
import { playTour } from "./tour.mjs";
import { REVIEWS, showDecisions, showTurn } from "./turn.mjs";

const [lessonMenu, questionMenu, messages] = ["#lesson", "#question", "#messages"].map(find);

/** The conversation on show: `{lesson, conversation, ended, queue}`. */
let chat;
let shownTurn;

function openLesson() {
  const lesson = lessons[lessonMenu.selectedIndex];
  questionMenu.replaceChildren(...lesson.questions.map(({ context }) => el("option", context.question.split("\n")[0])));
  questionMenu.selectedIndex = firstQuestion(lesson);
  questionMenu.parentElement.hidden = !lesson.questions.length;
  find("#credits").textContent = lesson.credits.join("\n");
  showMaterials(lesson.materials);
  showTeaching(lesson.teaching);
  startChat();
}

function startChat() {
  const lesson = lessons[lessonMenu.selectedIndex];
  const question = lesson.questions[questionMenu.selectedIndex]?.context.question;
  // A scene's tries are answers to its own question.
  const chips = [...lesson.starters, ...(questionMenu.selectedIndex === firstQuestion(lesson) ? lesson.tries : [])];
  find("#starters").replaceChildren(...chips.map((words) => el("button.chip", { title: words, onclick: () => send(words) }, words)));
  chat?.ended.abort();
  chat = { lesson, ended: new AbortController(), queue: Promise.resolve() };
  messages.replaceChildren();
  if (lesson.opening || question) add(fromTutor(lesson.opening && said(...worded(lesson.opening)), question && said(el("b", worded(question)))));
  show({ graph: lesson.graph, events: [] });
}

const fromTutor = (...parts) => el("li.tutor", el("p.label", chat.lesson.tutor), ...parts);

function add(item) {
  messages.append(item);
  messages.scrollTop = messages.scrollHeight;
  return item;
}

function show(turn) {
  shownTurn = turn;
  const [drafts, ...rest] = showTurn(turn);
  // What was held back comes first. With nothing held back, what code decided does.
  const cards = [turn.decisions && showDecisions(turn.decisions), drafts];
  if (drafts.querySelector("del")) cards.reverse();
  find("#turn").replaceChildren(...cards.filter(Boolean), ...rest);
}

/** A message sent before the last has its reply, or before the engine is up, waits its turn. */
function send(message, beforeCall) {
  add(el("li.learner", el("p.label", "Learner"), said(...worded(message))));
  const stopped = new AbortController();
  const bubble = add(fromTutor(waiting(stopped)));
  find("#say").scrollIntoView({ block: "nearest" });
  const own = chat;
  own.queue = own.queue.then(() => answer(own, message, bubble, stopped.signal, beforeCall));
  return own.queue;
}

/** Says how long a reply has been awaited, with a way to stop waiting. */
function waiting(stopped) {
  const began = performance.now();
  // A count that was read out each second would drown the conversation.
  const waited = el("span", { ariaLive: "off" });
  const stop = el("button.quiet", { onclick: () => stopped.abort() }, "Stop");
  const line = el("p.aside.waiting", "Writing and checking… ", waited, " ", stop);
  const seconds = () => Math.round((performance.now() - began) / 1000);
  const timer = setInterval(() => (line.isConnected ? (waited.textContent = `${seconds()} s`) : clearInterval(timer)), 1000);
  stopped.signal.onabort = () => line.replaceWith(el("p.about", status("unverified", `Stopped after ${seconds()} s`)));
  return line;
}

async function answer(own, message, bubble, stopped, beforeCall) {
  const turn = { graph: own.lesson.graph, events: [], requests: [] };
  const signal = AbortSignal.any([own.ended.signal, stopped]);
  if (signal.aborted) return;
  show(turn);
  const refresh = () => turn === shownTurn && show(turn);
  const by = modelName();
  const outcome = await runTurn(own.lesson, message, {
    model: chosenModel(),
    teaching: chosenTeaching(),
    question: questionMenu.selectedIndex,
    conversation: own.conversation,
    signal,
    onEvent(event) {
      turn.events.push(event);
      refresh();
    },
    beforeCall(request) {
      turn.requests.push(request);
      return beforeCall?.(request, stopped);
    },
  }).catch((error) => error);
  const failed = outcome instanceof Error;
  const { journal, brief } = (failed ? outcome.result : outcome) ?? {};
  if (brief) turn.decisions = { ...(await call("demo.decisions", { brief })), "Earlier tries": String(brief.tries) };
  turn.isStopped = signal.aborted;
  refresh();
  if (signal.aborted) return;

  if (!failed) own.conversation = outcome.conversation;
  bubble.lastChild.replaceWith(
    ...(failed ? [problem(outcome)] : reply(outcome.output)),
    el(
      "p.about",
      !failed && status(...REVIEWS[outcome.review]),
      el("span.aside", by),
      turn.events.length > 0 && el("button.quiet", { onclick: () => reveal(turn) }, "What the AI did"),
      journal && saveLink(journal),
    ),
  );
  messages.scrollTop = messages.scrollHeight;
  // A visitor who typed the drafts may have scrolled away from the chat.
  if (!beforeCall) bubble.scrollIntoView({ block: "nearest" });
  return failed ? undefined : outcome.review;
}

function reply({ text, citations = [] }) {
  const sources = citations.map(({ index, title }) => el("p.aside.source", `[${index}] ${title}`));
  return [said(...worded(text)), ...sources];
}

function reveal(turn) {
  show(turn);
  Object.assign(find("#turn .drafts"), { tabIndex: -1 }).focus();
}

function saveLink(journal) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(journal)], { type: "application/json" }));
  return el("a", { href, download: "journal.json" }, "Save journal");
}

function playScene() {
  startChat();
  playTour((beforeCall) => send(firstMessage(chat.lesson), beforeCall), chat.ended.signal);
}

function listLessons(chosen) {
  lessonMenu.replaceChildren(...lessons.map(({ title }) => el("option", title)));
  lessonMenu.selectedIndex = chosen;
  openLesson();
}

addEventListener("hornbook:lessons", ({ detail }) => listLessons(detail));
lessonMenu.onchange = openLesson;
questionMenu.onchange = startChat;
find("#play").onclick = playScene;
find("#say").onsubmit = (event) => {
  event.preventDefault();
  const message = find("#message").value.trim();
  if (message) send(message);
  event.target.reset();
};
listLessons(0);
if (new URLSearchParams(location.search).get("tour") === "1") playScene();
