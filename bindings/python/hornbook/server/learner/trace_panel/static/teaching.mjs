// Saving the help level, ladder and goal of a try-out.

import { find } from "./elements.mjs";

const UNSAVED = "The goal is not saved yet. It is saved when you leave its box.";

let saving = Promise.resolve();
/** The controls whose values the server does not have yet, by name. */
const unsaved = new Set();

const valueOf = ({ form, name, type }) => (type === "checkbox" ? form.elements[name].checked : form.elements[name].value);

export function noteUnsaved(control) {
  unsaved.add(control.name);
  find("#saved").textContent = control.name === "goal" ? UNSAVED : "Saving…";
  // A box that is changed and changed back gives no `change` of its own.
  control.onblur = () => find("#saved").textContent === UNSAVED && control.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Only the one setting is sent, since another tab may have changed the rest. Changes go one after
 * another, so the last one made stands. Gives whether it was saved. */
export function sendTeaching(control) {
  const value = valueOf(control);
  find("#saved").textContent = "Saving…";
  return (saving = saving.then(() => send(control, value)));
}

async function send(control, value) {
  const news = find("#saved");
  const body = JSON.stringify({ [control.name]: value });
  try {
    const response = await fetch(control.form.action, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    const answer = await response.json();
    if (response.ok && valueOf(control) === value) unsaved.delete(control.name);
    if (!response.ok) news.textContent = `It was not saved. ${answer.error.message}`;
    else news.textContent = unsaved.has("goal") ? UNSAVED : answer.news;
    return response.ok;
  } catch {
    news.textContent = "It was not saved, since Hornbook did not answer.";
    return false;
  }
}

/** Shows the settings of a fresh copy of the page, but for those that are being changed here. */
export function showSettings(page) {
  const fresh = [...page.querySelectorAll("#teaching [name]")];
  document.querySelectorAll("#teaching [name]").forEach((control, index) => {
    const property = control.name === "goal" ? "value" : "checked";
    if (!unsaved.has(control.name)) control[property] = fresh[index][property];
  });
}
