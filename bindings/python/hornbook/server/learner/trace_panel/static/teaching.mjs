// Saving the help level and goal of a try-out.

import { find } from "./elements.mjs";

let saving = Promise.resolve();

/** Changes are sent one after another, so the last one made stands. Gives whether it was saved. */
export function sendTeaching(form) {
  const body = JSON.stringify(Object.fromEntries(new FormData(form)));
  return (saving = saving.then(() => send(form.action, body)));
}

async function send(address, body) {
  const news = find("#saved");
  try {
    const response = await fetch(address, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    const answer = await response.json();
    news.textContent = response.ok ? answer.news : `It was not saved. ${answer.error.message}`;
    return response.ok;
  } catch {
    news.textContent = "It was not saved, since Hornbook did not answer.";
    return false;
  }
}
