// Evaluating an expression or a template as it is typed.

import { el, find, outlet, pretty } from "./elements.mjs";
import { call } from "./hornbook/hornbook.mjs";

const SCOPE = `{
  "input": "Is it 9/10?",
  "vars": {"tries": 3, "scores": [2, 4, 5]},
  "context": {
    "question": "What is 1/2 + 2/5?",
    "answer_key": "9/10"
  }
}`;
const EXAMPLES = {
  Arithmetic: "round(sum(vars.scores) / vars.tries, 2)",
  "A condition": "vars.tries > 2 && contains(input, '/')",
  "A template": "Try {{vars.tries + 1}}: {{context.question}}",
  "The key stays sealed": "json(context)",
};

const view = find("#expressions-view");
const [expression, scope] = ["#expression", "#scope"].map(find);
const show = outlet(view.querySelector(".outcome"));

function readScope() {
  try {
    return JSON.parse(scope.value.trim() || "{}");
  } catch ({ message }) {
    throw new Error(`The names are not JSON. ${message}`);
  }
}

function evaluate() {
  show(async () => {
    if (!expression.value.trim()) return el("p.empty", "Type an expression.");
    const mode = expression.value.includes("{{") ? "value_template" : "expression";
    const input = { [mode]: expression.value, scope: readScope(), now: Date.now() };
    return el("pre.card", pretty((await call("expressions", input)).value));
  });
}

function use(example) {
  expression.value = example;
  evaluate();
}

view.querySelector(".choices").append(
  ...Object.entries(EXAMPLES).map(([name, example]) => el("button.chip", { onclick: () => use(example) }, name)),
);
view.oninput = evaluate;
scope.value = SCOPE;
use(expression.value || EXAMPLES.Arithmetic);
