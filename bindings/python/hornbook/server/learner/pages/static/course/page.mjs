// The course's home: joining if need be, then the learner's activities.

import { el, find } from "../elements.mjs";
import { t } from "../language.mjs";
import { Presence } from "../learner.mjs";
import * as outbox from "../outbox.mjs";
import { linked, post, settings } from "../server.mjs";
import { unsentWork } from "../unsent.mjs";
import { alarm, attempt, button, fill } from "../widgets.mjs";
import { about } from "./about.mjs";
import { joinForm, learnerCard, newCode, sectionForm } from "./joining.mjs";
import { outline } from "./outline.mjs";

const presence = new Presence(settings.address);
// An activity sends a learner here to join, and is opened again once they have.
let wanted = new URLSearchParams(location.search).get("open");

function show(...parts) {
  const view = find("#view");
  const isFirst = view.ariaBusy === "true";
  fill(view, ...parts);
  view.ariaBusy = null;
  const start =
    view.querySelector("form:not(details *) input") ?? (isFirst ? null : view.querySelector("h2"));
  if (start?.matches("h2")) start.tabIndex = -1;
  start?.focus();
}

async function openActivity({ key, kind }) {
  const at = `${settings.address}/${key}`;
  location.assign(kind === "survey" ? (await post("open", {}, { at })).redirect : linked(at));
}

async function joined(learner, isNew) {
  presence.isHere(learner.mark);
  if (isNew && learner.code) show(newCode(learner, load));
  else await load();
}

async function draw({ course, learner, needs, sections, units = [] }) {
  presence.belongsTo(learner);
  if (needs === "join") return show(joinForm(course, joined), about(course.info));
  await presence.confirm(learner);
  outbox.flush();
  const cards = units.flatMap((unit) => unit.activities);
  const card = learnerCard(course, learner, presence, cards.every(isUntouched));
  if (needs === "section") return show(sectionForm(sections), card);
  const trouble = el("div");
  const preview =
    course.preview &&
    el("p.well.unverified", t("You are trying this course as its teacher. Nothing you do here is counted."));
  show(
    preview,
    card,
    unsentWork(() => true, true),
    trouble,
    outline(units, (activity) => attempt(trouble, () => openActivity(activity))),
    about(course.info),
  );
  const next = cards.find(({ key, state }) => key === wanted && state === "open");
  wanted = null;
  history.replaceState(null, "", linked(settings.address));
  if (next) await attempt(trouble, () => openActivity(next))();
}

const isUntouched = ({ progress }) => progress === "new";

async function load() {
  try {
    await draw(await post("home"));
  } catch (error) {
    show(alarm(error, button("", t("Try again"), load)));
  }
}

outbox.onAnswer("section", load);
await load();
