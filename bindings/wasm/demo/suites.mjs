// Running the suites in the page, a file at a time, with the command's own runner.

import { counted, el, find, problem, status } from "./elements.mjs";
import { callOnFile, fetched, fetchedJson } from "./files.mjs";

const view = find("#suites-view");
const [tally, failures] = [find("#tally"), view.querySelector(".outcome")];
const { suites: index } = await fetchedJson("suites.json");

const suites = Object.entries(index).map(([name, files]) => {
  const total = Object.values(files).reduce((sum, count) => sum + count);
  return { name, files: Object.keys(files), total, result: el("td") };
});
let running = false;

async function run(chosen) {
  if (running) return;
  running = true;
  view.classList.add("running");
  tally.textContent = "Running…";
  failures.replaceChildren();
  chosen.forEach(({ result }) => result.replaceChildren());
  const began = performance.now();
  try {
    let [passed, total] = [0, 0];
    for (const suite of chosen) {
      passed += await runSuite(suite);
      total += suite.total;
    }
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    tally.replaceChildren(score(passed, total), el("span.aside", ` in ${seconds} s`));
  } catch (error) {
    tally.replaceChildren(problem(error));
  }
  running = false;
  view.classList.remove("running");
}

/** Gives how many passed. */
async function runSuite({ name, files, total, result }) {
  const bar = el("progress", { max: total, value: 0, ariaLabel: `Running ${name}` });
  result.replaceChildren(bar);
  let passed = 0;
  for (const file of files) {
    const content = await (await fetched(`suites/${file}`)).blob();
    const report = await callOnFile("demo.conformance", new File([content], file));
    failures.append(...report.cases.filter(({ outcome }) => outcome !== "passed").map(showFailure));
    passed += report.passed;
    bar.value += report.cases.length;
  }
  result.replaceChildren(score(passed, total));
  return passed;
}

function score(passed, total) {
  if (passed === total) return status("pass", `${total.toLocaleString("en")} passed`);
  return status("fail", `${counted(total - passed, "case")} did not pass`);
}

function showFailure({ suite, id, description, outcome, problems }) {
  const heading = el("div.heading", el("h3", `${suite}/${id}`), status("fail", outcome));
  return el("div.card", heading, el("p", description), el("pre", problems.join("\n")));
}

view.querySelector("tbody").append(
  ...suites.map((suite) =>
    el(
      "tr",
      el("th", { scope: "row" }, suite.name),
      el("td", suite.total.toLocaleString("en")),
      suite.result,
      el("td", el("button.quiet", { onclick: () => run([suite]), ariaLabel: `Run ${suite.name}` }, "Run")),
    ),
  ),
);
find("#run-all").onclick = () => run(suites);
