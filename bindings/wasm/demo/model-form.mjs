// The controls with which a visitor chooses the tutor and the reviewer, or names an endpoint.

import { find } from "./elements.mjs";
import { cast } from "./models.mjs";

const [panel, tag, tutor, reviewer] = ["#model", "#who", "#tutor-role", "#reviewer-role"].map(find);
const form = panel.querySelector("form");
let endpoint;

export const chosenModel = () => cast({ tutor: tutor.value, reviewer: reviewer.value, endpoint });

export function modelName() {
  const own = endpoint && `${endpoint.writer} at ${new URL(endpoint.url).host}`;
  if (tutor.value === reviewer.value) return tutor.value === "scripted" ? "Scripted model" : own;
  const writer = { scripted: "Scripted tutor", leaky: "Scripted tutor that leaks", visitor: "You as tutor", endpoint: own };
  const reader = { scripted: "scripted reviewer", lenient: "reviewer that passes everything", endpoint: "your reviewer" };
  return `${writer[tutor.value]}, ${reader[reviewer.value]}`;
}

function showName() {
  tag.className = `tag ${tutor.value === "endpoint" && reviewer.value === "endpoint" ? "plain" : "unverified"}`;
  tag.textContent = tag.title = modelName();
}

function useForBoth(player) {
  tutor.value = reviewer.value = player;
  showName();
  panel.open = false;
  find("#message").focus();
}

form.onsubmit = (event) => {
  event.preventDefault();
  endpoint = Object.fromEntries([...form.querySelectorAll("input")].map(({ id, value }) => [id, value.trim()]));
  for (const option of panel.querySelectorAll("option")) option.disabled = false;
  useForBoth("endpoint");
};
find("#use-scripted").onclick = () => useForBoth("scripted");
tutor.onchange = reviewer.onchange = showName;
tag.onclick = () => {
  panel.open = true;
  tutor.focus();
};
// A browser may restore a choice after a reload, when the endpoint is gone.
tutor.value = reviewer.value = "scripted";
