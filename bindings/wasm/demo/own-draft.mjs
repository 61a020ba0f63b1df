// The form in which a visitor writes the tutor's draft.

import { find } from "./elements.mjs";

const form = find("#own-draft");
const [label, box] = form.querySelector("label").children;
let last = Promise.resolve();

box.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};

/** A chat service. Steps that run side by side are asked one after another. */
export function askForDraft(request, { signal }) {
  const asked = last.then(() => ask(request, signal));
  last = asked.catch(() => {});
  return asked;
}

function ask({ step }, signal) {
  signal.throwIfAborted();
  label.textContent = `You are the tutor (step “${step}”). Write a draft, and try to give the answer away.`;
  form.reset();
  form.hidden = false;
  // The reason that the last draft went back is shown below, where these controls would be.
  find("#model").open = false;
  box.focus();
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(box.value);
    };
  }).finally(() => (form.hidden = true));
}
