// Getting through an activity: the list of its steps, the way to the next one, and being done.

import { el, find, status } from "../elements.mjs";
import { t, tParts } from "../language.mjs";
import * as outbox from "../outbox.mjs";
import { linked, serverNow, settings } from "../server.mjs";
import { announce, attempt, button, confirmed, fill } from "../widgets.mjs";

const RETRY_MS = 5000;

const clock = (ms) => {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
};

export class Onward {
  #step = null;
  #byButton = false;
  #isDone = null;
  #isMoving = false;
  #ticking;
  #page;
  #trouble = el("div");

  /** The page can `settle()` unsaved work, and `load()` the panels again. */
  constructor(page) {
    this.#page = page;
    // A move that was held up is sent later, when nobody is waiting for it.
    outbox.onAnswer("step", () => this.#isMoving || attempt(this.#trouble, page.load)());
  }

  show({ step, progress, done_by_button }) {
    [this.#step, this.#byButton, this.#isDone] = [step, done_by_button, progress === "done"];
    const item = ({ title }, index) => {
      const isPast = index < step.index;
      const number = el("span.mark", { ariaHidden: "true" }, isPast ? "✓" : String(index + 1));
      return el(
        "li",
        { ariaCurrent: index === step.index ? "step" : null },
        number,
        el("bdi", title),
        isPast && el("span.unseen", `, ${t("done")}`),
      );
    };
    fill(find("#steps"), step?.steps.map(item) ?? []);
    find("#steps").hidden = !step;
    this.#draw();
  }

  /** Takes any answer of the server's, which may say that the activity is now done. */
  heard(answer) {
    if (answer.progress === "done" && this.#isDone === false) {
      this.#isDone = true;
      this.#trouble.replaceChildren();
      this.#draw();
      announce(t("You have finished this activity."));
    }
    return answer;
  }

  #draw() {
    clearInterval(this.#ticking);
    const finish = async () => {
      await this.#page.settle();
      await outbox.send("done", {}, { subject: "done" });
      find("#progress a")?.focus();
    };
    const done = [status("pass", t("Done")), el("a", { href: linked(settings.home) }, t("Back to the course"))];
    const ending = this.#isDone
      ? done
      : this.#byButton && !this.#step?.next && button("", t("I’m done"), attempt(this.#trouble, finish));
    fill(find("#progress"), this.#step?.next && this.#toNextStep(), ending, this.#trouble);
  }

  #toNextStep() {
    const { index, steps, next } = this.#step;
    const following = steps[index + 1];
    const move = async () => {
      await this.#page.settle();
      this.#isMoving = true;
      const moving = outbox.send("step", { action: "next", to: index + 1 }, { subject: "step" });
      await moving.finally(() => (this.#isMoving = false));
      history.replaceState(null, "", location.pathname + location.search);
      await this.#page.load();
      announce(t("Step {step} of {steps}: {title}", { step: index + 2, steps: steps.length, title: following.title }));
      find("#panels > :not([hidden])")?.focus();
    };
    const losses = [
      !following.back && t("You cannot come back to this step."),
      settings.chat &&
        following.ai === "off" &&
        steps[index].ai !== "off" &&
        t("The next step is done without the AI."),
    ].filter(Boolean);
    const ask = async () =>
      (!losses.length || (await confirmed(t("Ready to move on?"), losses.join(" "), t("Move on")))) && move();
    const onward = button("", tParts("Next: {title}", { title: el("bdi", following.title) }), attempt(this.#trouble, ask));
    const [timer, moveNow] = [el("span.aside", { role: "timer" }), attempt(this.#trouble, move)];
    let triedAt = 0;
    const tick = () => {
      const left = next.opens_at ? Date.parse(next.opens_at) - serverNow() : 0;
      onward.disabled = left > 0;
      const time = clock(left);
      const wait = next.move === "auto" ? t("Starts in {time}", { time }) : t("Opens in {time}", { time });
      timer.textContent = left > 0 ? wait : "";
      if (left > 0 || next.move !== "auto" || Date.now() - triedAt < RETRY_MS) return;
      triedAt = Date.now();
      moveNow();
    };
    this.#ticking = setInterval(tick, 500);
    tick();
    return [onward, timer];
  }
}
