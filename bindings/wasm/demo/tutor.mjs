// The learner's chat, and beside it the turn that is chosen.

import { el, find, problem, said, status } from "./elements.mjs";
import { firstMessage, firstQuestion, lessons, runTurn } from "./lessons.mjs";
import { chosenModel } from "./model-form.mjs";
import { chosenTeaching, showTeaching } from "./teaching.mjs";
import { playTour } from "./tour.mjs";
import { REVIEWS, showTurn } from "./turn.mjs";

const [lessonMenu, questionMenu, messages] = ["#lesson", "#question", "#messages"].map(find);

/** The conversation on show: `{lesson, conversation, ended, queue}`. */
let chat;
let shownTurn;

function openLesson() {
  const lesson = lessons[lessonMenu.selectedIndex];
  questionMenu.replaceChildren(...lesson.questions.map(({ context }) => el("option", context.question)));
  questionMenu.selectedIndex = firstQuestion(lesson);
  questionMenu.parentElement.hidden = !lesson.questions.length;
  find("#starters").replaceChildren(
    ...lesson.starters.map((words) => el("button.chip", { onclick: () => send(words) }, words)),
  );
  find("#credits").textContent = lesson.credits.join("\n");
  showTeaching(lesson.teaching);
  startChat();
}

function startChat() {
  const lesson = lessons[lessonMenu.selectedIndex];
  const question = lesson.questions[questionMenu.selectedIndex]?.context.question;
  chat?.ended.abort();
  chat = { lesson, ended: new AbortController(), queue: Promise.resolve() };
  messages.replaceChildren();
  if (lesson.opening || question) add(fromTutor(lesson.opening && said(lesson.opening), question && said(el("b", question))));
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
  find("#turn").replaceChildren(...showTurn(turn));
}

/** A message sent before the last has its reply, or before the engine is up, waits its turn. */
function send(message, beforeCall) {
  add(el("li.learner", el("p.label", "Learner"), said(message)));
  const waiting = add(fromTutor(el("p.aside", "Writing and checking…")));
  const own = chat;
  own.queue = own.queue.then(() => answer(own, message, waiting, beforeCall));
  return own.queue;
}

async function answer(own, message, bubble, beforeCall) {
  const turn = { graph: own.lesson.graph, events: [], requests: [] };
  const { signal } = own.ended;
  if (signal.aborted) return;
  show(turn);
  const refresh = () => turn === shownTurn && show(turn);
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
      return beforeCall?.(request);
    },
  }).catch((error) => error);
  if (signal.aborted) return;

  const failed = outcome instanceof Error;
  if (!failed) own.conversation = outcome.conversation;
  const journal = (failed ? outcome.result : outcome)?.journal;
  bubble.lastChild.replaceWith(
    ...(failed ? [problem(outcome)] : reply(outcome.output)),
    el(
      "p.about",
      !failed && status(...REVIEWS[outcome.review]),
      turn.events.length > 0 && el("button.quiet", { onclick: () => reveal(turn) }, "What the AI did"),
      journal && saveLink(journal),
    ),
  );
  messages.scrollTop = messages.scrollHeight;
  return failed ? undefined : outcome.review;
}

function reply({ text, citations = [] }) {
  const sources = citations.map(({ index, title }) => el("p.aside.source", `[${index}] ${title}`));
  return [said(text), ...sources];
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

lessonMenu.append(...lessons.map(({ title }) => el("option", title)));
lessonMenu.onchange = openLesson;
questionMenu.onchange = startChat;
find("#play").onclick = playScene;
find("#say").onsubmit = (event) => {
  event.preventDefault();
  const message = find("#message").value.trim();
  if (message) send(message);
  event.target.reset();
};
openLesson();
if (new URLSearchParams(location.search).get("tour") === "1") playScene();
