// The texts that a lesson has beside its chat. Of Markdown, it knows headings, tables and bold.

import { el, find, said, worded } from "./elements.mjs";

export function showMaterials(materials) {
  const show = ({ title, text }) => el("details.card", el("summary", title), el("div.stack.small", text.split(/\n\s*\n/).map(block)));
  find("#materials").replaceChildren(...materials.map(show));
}

const inline = (text) => text.split("**").flatMap((part, index) => (index % 2 ? el("b", part) : worded(part)));

function block(text) {
  const [, heading, rest] = text.match(/^#+ (.*)\n?([^]*)/) ?? [];
  if (heading) return el("div", el("h3", heading), rest && block(rest));
  if (!text.startsWith("|")) return said(...inline(text));
  const [head, , ...rows] = text.trim().split("\n").map((line) => line.split("|").slice(1, -1));
  const row = (cell, texts) => el("tr", texts.map((each) => el(cell, inline(each.trim()))));
  return el("table", row("th", head), rows.map((texts) => row("td", texts)));
}
