// Reading the spec, a chapter at a time, with each rule's cases beneath it.

import { counted, el, find, outlet, pretty } from "./elements.mjs";
import { fetched, fetchedJson } from "./files.mjs";

const article = find("#spec-view article");
const fill = outlet(article);
const { rules } = await fetchedJson("suites.json");

export async function show(name, anchor) {
  const chapter = /^[\w-]+$/.test(name ?? "") ? name : "README";
  article.previousElementSibling.hidden = chapter === "README";
  await fill(() => read(chapter));
  const place = (anchor && document.getElementById(`spec-${anchor}`)) || article.querySelector("h1");
  if (!place) return;
  place.tabIndex = -1;
  place.focus({ preventScroll: true });
  if (anchor) place.scrollIntoView();
  else scrollTo(0, 0);
}

async function read(chapter) {
  // The one place where HTML is parsed: the project's own text, rendered with raw HTML off.
  const html = await (await fetched(`spec/${chapter}.html`)).text();
  const { body } = new DOMParser().parseFromString(html, "text/html");
  body.querySelectorAll("a").forEach((link) => relink(link, chapter));
  for (const table of body.querySelectorAll("table")) {
    const frame = el("div.scrolls");
    table.replaceWith(frame);
    frame.append(table);
  }
  return byRule([...body.children], chapter);
}

/** A link to a chapter stays in the page. One to another file of the project becomes plain words. */
function relink(link, chapter) {
  const target = link.getAttribute("href");
  const [, name = chapter, anchor] = /^(?:([\w-]+)\.md)?(?:#(.+))?$/.exec(target) ?? [null, null];
  if (name) link.href = ["#spec", name, anchor].filter(Boolean).join("/");
  else if (!target.startsWith("https://")) link.replaceWith(...link.childNodes);
}

/** A rule opens with its id in bold, and runs to the next rule or heading. */
function byRule(blocks, chapter) {
  const parts = [];
  let cases;
  for (const block of blocks) {
    const id = block.firstChild?.nodeName === "STRONG" ? block.firstChild.textContent : "";
    if (Object.hasOwn(rules, id)) {
      block.firstChild.replaceChildren(el("a", { href: `#spec/${chapter}/${id}` }, id));
      cases = casesOf(id);
      parts.push(el("div.rule", { id: `spec-${id}` }, block, cases));
    } else if (block.matches("h1, h2, h3")) {
      block.id = `spec-${block.textContent.toLowerCase().replaceAll(" ", "-")}`;
      cases = null;
      parts.push(block);
    } else if (cases) cases.before(block);
    else parts.push(block);
  }
  return parts;
}

function casesOf(rule) {
  const list = el("div.cases");
  const load = async () => {
    const suites = await Promise.all(Object.keys(rules[rule]).map(readSuite));
    return suites.flatMap(({ suite, cases }) =>
      cases.filter((each) => each.rules.includes(rule)).map((each) => showCase(suite, each)),
    );
  };
  const count = Object.values(rules[rule]).reduce((sum, each) => sum + each);
  const ontoggle = ({ target }) => target.open && outlet(list)(load);
  return el("details", { ontoggle }, el("summary.aside", counted(count, "case")), list);
}

/** Numbers keep their spelling, such as `1.0` and `-0.0`, where the browser can keep it. */
async function readSuite(file) {
  const spelled = (_, value, { source } = {}) =>
    typeof value === "number" && source ? JSON.rawJSON(source) : value;
  return JSON.parse(await (await fetched(`suites/${file}`)).text(), spelled);
}

function showCase(suite, { id, description, input, expect }) {
  const part = (name, value) => el("div", el("p.label", name), el("pre.well", pretty(value ?? {})));
  return el(
    "details",
    el("summary", el("code", `${suite}/${id}`), " ", el("span.aside", description)),
    el("div.pair", part("Input", input), part("Expected", expect)),
  );
}
