// Telling a learner of work that the server does not have, with its words so that they can copy them.

import { el, said } from "./elements.mjs";
import { t } from "./language.mjs";
import * as outbox from "./outbox.mjs";
import { button, confirmed, fill } from "./widgets.mjs";

const TITLES = {
  draft: t("A draft was not saved."),
  annotations: t("A note was not saved."),
  questions: t("An answer was not saved."),
  messages: t("A message was not sent."),
};

function refused(write) {
  const remove = async () =>
    (await confirmed(t("Throw it away?"), t("These words are kept nowhere else."), t("Throw it away"), t("Keep it"))) &&
    outbox.discard(write);
  return el(
    "div.well.unverified.stack",
    el("p", { role: "alert" }, el("strong", TITLES[write.name]), ` ${write.refusal.message}`),
    el(
      "details",
      el("summary", t("What you wrote")),
      el("div.card.kept-words", { tabIndex: 0 }, said(outbox.wordsOf(write))),
      el("div.tools", button("", t("Try again"), () => outbox.retry(write)), button(".quiet", t("Throw it away"), remove)),
    ),
  );
}

/** A list of the refused writes that `isListed`. With `tellsOfWaiting`, it also says if any are held up. */
export function unsentWork(isListed, tellsOfWaiting = false) {
  const element = el("div.unsent");
  let drawn;
  function draw() {
    const writes = outbox.ownWrites().filter((write) => outbox.wordsOf(write) && isListed(write));
    const held = writes.filter(({ refusal }) => refusal && refusal.code !== "stopped");
    const isHeldUp = (write) => !write.refusal && outbox.troubleOf(write)?.code === "no_connection";
    const isWaiting = tellsOfWaiting && writes.some(isHeldUp);
    const now = [isWaiting, ...held.map(({ id }) => id)].join();
    if (now === drawn) return;
    drawn = now;
    const waiting = t("Some of your work is kept on this device, and is sent when you are back online.");
    fill(element, isWaiting && el("p.well.unverified", { role: "status" }, waiting), held.map(refused));
  }
  outbox.onChange(draw);
  draw();
  return element;
}
