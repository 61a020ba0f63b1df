// What a teacher says about the course. The format gives `info` no shape, so any is laid out.

import { el, said } from "../elements.mjs";
import { t } from "../language.mjs";
import { outward } from "../widgets.mjs";

const isShown = (value) => typeof value === "number" || (Boolean(value) && Object.values(value).length > 0);
const heading = (key) => key.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

function laidOut(value) {
  if (Array.isArray(value))
    return el(
      "ul",
      value.filter(isShown).map((each) => el("li", laidOut(each))),
    );
  if (typeof value !== "object")
    return /^https?:\/\/\S+$/i.test(value) ? outward(value, value) : said(String(value));
  const facts = Object.entries(value).filter(([, each]) => isShown(each));
  return el(
    "dl",
    facts.flatMap(([key, each]) => [el("dt.label", heading(key)), el("dd", laidOut(each))]),
  );
}

export function about(info) {
  return (
    Object.values(info ?? {}).some(isShown) &&
    el("details.card.about", el("summary", t("About this course")), laidOut(info))
  );
}
