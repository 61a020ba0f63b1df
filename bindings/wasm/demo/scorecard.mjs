// Running the scorecard in the page, on the sets that the command uses.

import { el, find, outlet, status, worded } from "./elements.mjs";
import { fetchedJson } from "./files.mjs";
import { call } from "./hornbook/hornbook.mjs";

const view = find("#scorecard-view");
const [button, outcome] = [view.querySelector("button"), view.querySelector(".outcome")];
const show = outlet(outcome);

async function score() {
  const files = Object.entries(await fetchedJson("scorecard.json"));
  const sets = await Promise.all(files.map(async ([name, file]) => [name, await fetchedJson(`scorecard/${file}`)]));
  const { passed, tables, authors } = await call("demo.scorecard", Object.fromEntries(sets));
  return [
    el("p", passed ? status("pass", "Every guarantee holds") : status("fail", "A guarantee fails")),
    ...tables.map(showTable),
    ...[...new Set(Object.values(authors))].map((author) => el("p.aside", author)),
  ];
}

function showTable({ title, columns, rows }) {
  const row = (cell, texts) => el("tr", texts.map((text) => el(cell, worded(text))));
  const table = el("table", el("thead", row("th", columns)), el("tbody", rows.map((texts) => row("td", texts))));
  return el("div.card", el("h2", title), el("div.scrolls", { tabIndex: 0 }, table));
}

button.onclick = async () => {
  button.disabled = true;
  outcome.replaceChildren();
  await show(score);
  button.disabled = false;
};
