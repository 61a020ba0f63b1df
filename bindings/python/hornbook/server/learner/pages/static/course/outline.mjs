// A course's units, and a card for each activity.

import { el, said, status } from "../elements.mjs";
import { locale, t, tn } from "../language.mjs";
import { linked, settings } from "../server.mjs";

const KINDS = {
  chat: t("Chat"),
  writing: t("Writing"),
  questions: t("Questions"),
  reading: t("Reading"),
  embed: t("Try it out"),
  page: t("Reading"),
  test: t("Quiz"),
  survey: t("Survey"),
};

const moment = (time) => new Date(time).toLocaleString(locale, { dateStyle: "long", timeStyle: "short" });

// A unit's dates are days, the same in every time zone.
function days({ starts_on, ends_on }) {
  const day = (date) => new Date(date).toLocaleDateString(locale, { dateStyle: "long", timeZone: "UTC" });
  if (starts_on && ends_on) return t("{first} to {last}", { first: day(starts_on), last: day(ends_on) });
  if (starts_on) return t("From {day}", { day: day(starts_on) });
  return ends_on && t("Until {day}", { day: day(ends_on) });
}

function standing({ state, progress, opens_at }) {
  if (progress === "done") return status("pass", t("Done"));
  if (state === "upcoming") return el("span.aside", t("Opens {time}", { time: moment(opens_at) }));
  if (state === "closed") return el("span.aside", t("Closed"));
  return el(
    "span.go",
    progress === "started" ? t("Continue") : t("Start"),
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
    minutes && tn("about {count} minute", "about {count} minutes", minutes),
    state === "open" && closes_at && t("closes {time}", { time: moment(closes_at) }),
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
    return el("p.empty", t("There is nothing to do here yet. Come back when your teacher says."));
  const unit = (each) => {
    const title = el("h2", el("bdi", each.title ?? (units.length > 1 ? t("More activities") : t("Activities"))));
    const cards = el(
      "ul.activities",
      each.activities.map((activity) => card(activity, opener)),
    );
    return el("section", el("div.heading", title, days(each) && el("p.aside", days(each))), cards);
  };
  return units.map(unit);
}
