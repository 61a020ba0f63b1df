// Whose work this browser holds for a course, and asking who is there on a device that is shared.

import { el } from "./elements.mjs";
import { linked, post } from "./server.mjs";
import { seal, shelf } from "./storage.mjs";
import { attempt, button, showDialog } from "./widgets.mjs";

const IDLE_MS = 20 * 60_000;

export class Presence {
  #home;
  #kept;

  constructor(home) {
    [this.#home, this.#kept] = [home, shelf(home)];
    // A tab left open must not go on to save one learner's work as another's.
    const startOver = () => {
      seal();
      location.reload();
    };
    this.#kept.watch("~learner", startOver);
    addEventListener("pageshow", ({ persisted }) => persisted && startOver());
  }

  /** Says who the server takes this browser for. What was kept for anyone else is wiped. */
  belongsTo(learner) {
    const mark = learner?.mark ?? null;
    if (mark === this.#kept.get("~learner")) return;
    // Other tabs reload at each change of the mark, so it changes once.
    for (const name of this.#kept.names()) if (name !== "~learner") this.#kept.set(name, null);
    this.#kept.set("~learner", mark);
  }

  async leave() {
    await post("leave", {}, { at: this.#home });
    this.belongsTo(null);
    seal();
    location.assign(linked(this.#home));
  }

  /** Notes that the learner is known to be here. A visit ends with its tab. */
  isHere() {
    try {
      sessionStorage.setItem(`hornbook:1:${this.#home}/~here`, Date.now());
    } catch {
      // With no storage, each page asks once.
    }
  }

  #lastHere() {
    try {
      return Number(sessionStorage.getItem(`hornbook:1:${this.#home}/~here`));
    } catch {
      return 0;
    }
  }

  /** Asks who is here now if this is a new visit, and again after each idle spell. */
  async keepAsking(learner, beforeLeaving = () => {}) {
    let [lastHere, isAsking] = [this.#lastHere(), false];
    const check = async () => {
      if (isAsking || Date.now() - lastHere < IDLE_MS) return;
      isAsking = true;
      while ((await this.#ask(learner, beforeLeaving)) !== "yes");
      isAsking = false;
      note();
    };
    const note = () => {
      if (isAsking) return;
      lastHere = Date.now();
      this.isHere();
    };
    for (const action of ["pointerdown", "keydown"]) {
      addEventListener(action, () => (Date.now() - lastHere < IDLE_MS ? note() : check()), true);
    }
    setInterval(check, 30_000);
    await check();
  }

  #ask({ name }, beforeLeaving) {
    const trouble = el("div");
    const leave = attempt(trouble, async () => {
      await beforeLeaving();
      await this.leave();
    });
    const { dialog, closed } = showDialog(
      name ? `Are you ${name}?` : "Were you the last to use this page?",
      el("p", "Other people use this device, so we check before showing anyone’s work."),
      el(
        "div.tools",
        button("", "No, I’m someone else", leave),
        button(".primary", "Yes, it’s me", () => dialog.close("yes")),
      ),
      trouble,
    );
    dialog.classList.add("screening");
    return closed;
  }
}
