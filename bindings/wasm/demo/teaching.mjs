// The teacher's settings: the help level that is chosen, and what a model is told because of it.

import { el, find, outlet } from "./elements.mjs";
import { call } from "./hornbook/hornbook.mjs";

const levels = [...document.querySelectorAll("[name=help]")];
const showInstructions = outlet(find("#instructions"));
const chosenLevel = () => levels.find(({ checked }) => checked);
const ladder = find("#ladder input");
let settings;

export function showTeaching(teaching) {
  settings = teaching;
  for (const level of levels) level.checked = level.value === teaching.help;
  ladder.checked = Boolean(teaching.ladder);
  showWhatIsTold();
}

export function chosenTeaching() {
  const help = chosenLevel()?.value;
  return { ...settings, help, ladder: help === "step_up" && ladder.checked ? settings.ladder || true : undefined };
}

function showWhatIsTold() {
  find("#ladder").hidden = chosenLevel()?.value !== "step_up";
  const told = chosenLevel()?.dataset.told;
  find("#told").replaceChildren(
    ...(told ? [el("b", "How far to go: "), told] : ["This lesson sets no help level."]),
  );
  if (!find("#teaching details").open) return;
  showInstructions(async () => {
    const { text } = await call("teaching", { teaching: chosenTeaching() });
    // The first paragraph stands for a step's own prompt.
    return text.split("\n\n").slice(1).join("\n\n") || "There are none.";
  });
}

find("#teaching").onchange = showWhatIsTold;
find("#teaching details").ontoggle = showWhatIsTold;
