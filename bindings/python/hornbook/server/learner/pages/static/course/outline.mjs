// A course's units, and a card for each activity.

import { counted, el, said, status } from "../elements.mjs";
import { linked, settings } from "../server.mjs";

const KINDS = {
  chat: "Chat",
  writing: "Writing",
  questions: "Questions",
  reading: "Reading",
  embed: "Try it out",
  page: "Reading",
  test: "Check",
  survey: "Survey",
};

const moment = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });

// A unit's dates are days, the same in every time zone.
function days({ starts_on, ends_on }) {
  const day = (date) => new Date(date).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
  if (starts_on && ends_on) return `${day(starts_on)} to ${day(ends_on)}`;
  return (starts_on && `From ${day(starts_on)}`) || (ends_on && `Until ${day(ends_on)}`);
}

function standing({ state, progress, opens_at }) {
  if (progress === "done") return status("pass", "Done");
  if (state === "upcoming") return el("span.aside", `Opens ${moment(opens_at)}`);
  if (state === "closed") return el("span.aside", "Closed");
  return el(
    "span.go",
    progress === "started" ? "Continue" : "Start",
    el("span", { ariaHidden: "true" }, " →"),
  );
}

function card(activity, opener) {
  const { key, title, summary, kind, minutes, state, closes_at } = activity;
  const link = {
    href: linked(`${settings.address}/${key}`),
    onclick: kind === "survey" ? opener(activity) : null,
  };
  const name = state === "open" ? el("a", link, el("bdi", title)) : el("bdi", title);
  const facts = [
    KINDS[kind],
    minutes && `about ${counted(minutes, "minute")}`,
    state === "open" && closes_at && `closes ${moment(closes_at)}`,
  ];
  const words = el(
    "div",
    el("p.label", facts.filter(Boolean).join(" · ")),
    el("h3", name),
    summary && said(summary),
  );
  return el(`li.card.activity.${state}`, words, standing(activity));
}

/** `opener(activity)` gives the click handler for a survey, which is on another site. */
export function outline(units, opener) {
  if (!units.length)
    return el("p.empty", "There is nothing to do here yet. Come back when your teacher says.");
  const unit = (each) => {
    const title = el("h2", el("bdi", each.title ?? (units.length > 1 ? "More activities" : "Activities")));
    const cards = el(
      "ul.activities",
      each.activities.map((activity) => card(activity, opener)),
    );
    return el("section", el("div.heading", title, days(each) && el("p.aside", days(each))), cards);
  };
  return units.map(unit);
}
