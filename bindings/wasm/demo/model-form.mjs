// The form in which a visitor chooses between the scripted model and an endpoint of their own.

import { find } from "./elements.mjs";
import { endpoint, scripted } from "./models.mjs";

const panel = find("#model");
const [tag, action] = panel.querySelectorAll("summary span");
const form = panel.querySelector("form");
let model = scripted;

export const chosenModel = () => model;

function choose(chosen, name) {
  model = chosen;
  tag.className = `tag ${model === scripted ? "unverified" : "plain"}`;
  tag.textContent = name;
  action.textContent = model === scripted ? "Use your own" : "Change";
  panel.open = false;
  panel.querySelector("summary").focus();
}

form.onsubmit = (event) => {
  event.preventDefault();
  const inputs = [...form.querySelectorAll("input")];
  const fields = Object.fromEntries(inputs.map(({ id, value }) => [id, value.trim()]));
  choose(endpoint(fields), `${fields.writer} at ${new URL(fields.url).host}`);
};
form.onreset = () => choose(scripted, "Scripted model");
