// The exported lessons, and running one turn of one.

import { fetchedJson } from "./files.mjs";
import { call, runAgent } from "./hornbook/hornbook.mjs";
import { cast } from "./models.mjs";

export const lessons = await fetchedJson("lessons.json");

const builtIn = lessons.length;

/** Puts a visitor's lessons in place of any that they had, and has the tutor's view open the first. */
export function useOwnLessons(own) {
  lessons.splice(builtIn, Infinity, ...own);
  dispatchEvent(new CustomEvent("hornbook:lessons", { detail: builtIn }));
}

/** The place, among its questions, of the one that a lesson opens on. */
export function firstQuestion({ questions, question }) {
  return Math.max(0, questions.findIndex(({ id }) => id === question));
}

/** What a lesson's scene begins with. */
export const firstMessage = ({ starters }) => starters[0] ?? "Just tell me the answer.";

/** `beforeCall` is awaited before each call to a model. Other options are those of `runAgent`. */
export function runTurn(lesson, message, { model = cast(), question, beforeCall, ...options } = {}) {
  const { chat, ...modelOptions } = model(lesson, message);
  return runAgent(lesson.document, {
    agent: lesson.agent,
    input: message,
    context: lesson.questions[question ?? firstQuestion(lesson)]?.context,
    teaching: lesson.teaching,
    silent: true,
    record: true,
    services: {
      async chat(request, limits) {
        await beforeCall?.(request);
        return chat(request, limits);
      },
      async search_knowledge(request) {
        const files = lesson.knowledge.filter(({ base }) => request.knowledge_bases.includes(base));
        return (await call("demo.search", { ...request, files })).passages;
      },
    },
    ...modelOptions,
    ...options,
  });
}
