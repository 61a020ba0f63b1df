// Validating a dropped file, with each error at its path.

import { counted, el, find, outlet, pretty, status } from "./elements.mjs";
import { callOnFile, onFile } from "./files.mjs";

const BROKEN = {
  format: "viable.course-package",
  version: 1,
  title: "A broken example",
  course: {
    title: "Fractions",
    activities: [{ title: "Practice", agent_ref: "coach", minutes: "ten", teaching: { help: "lots" } }],
  },
};

const view = find("#validate-view");
const show = outlet(view.querySelector(".outcome"));

async function validate(file, source) {
  const { kind, valid, errors, warnings } = await callOnFile("demo.validate", file);
  const verdict = valid
    ? status("pass", `Valid ${kind}`)
    : status("fail", `Not a valid ${kind}: ${counted(errors.length, "error")}`);
  return el(
    "div.card",
    el("div.heading", el("h3", file.name), verdict),
    errors.map((fault) => showFault("fail", fault)),
    warnings.map((fault) => showFault("unverified", { ...fault, message: `Warning: ${fault.message}` })),
    source && el("details", el("summary.aside", "The file"), el("pre.well", source)),
  );
}

function showFault(tone, { path, message }) {
  return el(`div.reason.${tone}`, el("code", path), el("p.said", message));
}

onFile(view, (file) => show(() => validate(file)));
view.querySelector("button").onclick = () =>
  show(() => validate(new File([pretty(BROKEN)], "broken-example.json"), pretty(BROKEN)));
