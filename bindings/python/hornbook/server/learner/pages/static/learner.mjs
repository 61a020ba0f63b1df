// Who is at this browser: asking before any work is shown, and leaving nothing for the next person.

import { el } from "./elements.mjs";
import { CODE_FIELD, oneField, plainCode } from "./fields.mjs";
import { t, tParts } from "./language.mjs";
import * as outbox from "./outbox.mjs";
import { linked, post, settings, speakFor } from "./server.mjs";
import { isSealed, passBrowserOn, randomId, seal, shelf, tabShelf, watchVisitor } from "./storage.mjs";
import { button, confirmed, showDialog } from "./widgets.mjs";

const MINUTE_MS = 60_000;
// A page that is loaded after this long begins a new visit.
const VISIT_MS = 20 * MINUTE_MS;
// A page that stays open may be in use with no sign of it, as when a reading is being read.
const IDLE_MS = settings.isShared ? VISIT_MS : 60 * MINUTE_MS;
const LAST_SENDING_MS = 3000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Whether a link, a bookmark or a typed address led here. A frame's page is opened by its host. */
function isFromOutside() {
  const [arrival] = performance.getEntriesByType("navigation");
  return parent === window && arrival?.type === "navigate" && !document.referrer.startsWith(`${location.origin}/`);
}

export class Presence {
  /** Puts what the page still holds in the outbox. */
  beforeLeaving = () => {};
  #home;
  #kept;
  #visit;
  #mark = null;
  #isWatching = false;
  #asking = null;

  /** `home` is a course's address, or a chat page's. */
  constructor(home) {
    [this.#home, this.#kept, this.#visit] = [home, shelf(home), tabShelf(home)];
    if (isFromOutside()) this.#visit.set("~here", null);
    // A tab left open must not go on to show one learner's work to another.
    const startOver = () => {
      seal();
      // Hidden and not emptied, since scripts run on until the page has loaded again.
      document.body.style.display = "none";
      location.reload();
    };
    this.#kept.watch("~learner", startOver);
    watchVisitor(startOver);
    addEventListener("pageshow", ({ persisted }) => persisted && startOver());
  }

  /** Says who the server takes this browser for, and gives whether that has changed. */
  belongsTo(learner) {
    this.#mark = learner?.mark ?? null;
    if (learner?.is_new) this.isHere();
    if (this.#mark === this.#kept.get("~learner")) return false;
    // Other tabs reload at each change of the mark, so it changes once.
    for (const name of this.#kept.names()) if (name !== "~learner") this.#kept.set(name, null);
    this.#kept.set("~learner", this.#mark);
    return true;
  }

  /** Notes that the learner is known to be here. */
  isHere(mark = this.#mark) {
    this.#visit.set("~here", { mark, at: Date.now() });
  }

  /** Ends once it is safe to show the learner's work. `hasWork()` says whether there is any. */
  async confirm(learner, hasWork = () => true) {
    if (learner.is_asked) {
      await this.#askAfter(VISIT_MS, learner, hasWork);
      this.#watchIdleness(() => this.#askAfter(IDLE_MS, learner, hasWork));
    }
    speakFor(learner);
  }

  /** The button that every page has. */
  notYou(learner, identify) {
    const cleared = t("Everything is cleared from this browser, for every course and chat.");
    const after = learner.code
      ? t("The work is kept, and its code brings it back. A message, answer or note that you have not sent is not kept.")
      : t("The chats cannot be opened again.");
    return button(".quiet.not-you", t("Not you?"), async () => {
      if (identify === "proxy") return explainProxy();
      if (await confirmed(t("Sign out?"), `${cleared} ${after}`, t("Sign out"), t("Stay"))) await this.leave();
    });
  }

  /** Makes the browser another learner's. The code is tried under a new id, so a wrong one changes nothing. */
  async changeTo(code) {
    const visitor = randomId();
    await this.leave(visitor, await post("join", { code, visitor }, { at: this.#home }));
  }

  /** This needs no connection: the browser takes a new id, and the old one's writes go on being sent. */
  async leave(nextVisitor = randomId(), nextLearner = null) {
    this.beforeLeaving();
    outbox.put("leave", {}, { at: this.#home });
    passBrowserOn(nextVisitor);
    if (nextLearner) this.isHere(nextLearner.mark);
    seal();
    showSignedOut();
    await Promise.race([outbox.flush(), pause(LAST_SENDING_MS)]);
    while (!navigator.onLine || !outbox.isLasting()) await pause(500);
    if (settings.home) location.replace(linked(this.#home));
    else location.reload();
  }

  #watchIdleness(check) {
    if (this.#isWatching) return;
    this.#isWatching = true;
    const act = () => check().then(() => this.isHere());
    for (const action of ["pointerdown", "keydown", "wheel"]) addEventListener(action, act, true);
    document.addEventListener("visibilitychange", check);
    setInterval(check, 10_000);
  }

  async #askAfter(ms, learner, hasWork) {
    const here = this.#visit.get("~here");
    if (isSealed || (here?.mark === this.#mark && Date.now() - here.at < ms)) return;
    if (hasWork()) await (this.#asking ??= this.#ask(learner));
    this.#asking = null;
    this.isHere();
  }

  async #ask({ name, code, has_card }) {
    // So that a reload asks again.
    this.#visit.set("~here", null);
    for (;;) {
      const itIsThem = () => dialog.close("yes");
      const byCode = () =>
        oneField(
          t("Your code"),
          t("It has eight letters and numbers. Ask your teacher if you have lost it."),
          CODE_FIELD,
          (typed) => (plainCode(typed) === plainCode(code) ? itIsThem() : this.changeTo(typed)),
        );
      const { dialog, closed } = showDialog(
        name ? tParts("Are you {name}?", { name: el("bdi", name) }) : t("Were you the last to use this page?"),
        el("p", t("Other people may use this device, so we check before showing anyone’s work.")),
        has_card && byCode(),
        el(
          "div.tools",
          button("", t("No, I’m someone else"), () => this.leave()),
          !has_card && button("", t("Yes, it’s me"), itIsThem),
        ),
      );
      dialog.classList.add("screening");
      // A key that was meant for the page must not answer.
      Object.assign(dialog.querySelector("h2"), { tabIndex: -1 }).focus();
      if ((await closed) === "yes") return;
    }
  }
}

function explainProxy() {
  const { dialog } = showDialog(
    t("Not you?"),
    el("p", t("Your school’s sign-in says who you are. Sign out there, then open this page again.")),
    el("div.tools", button("", t("Close"), () => dialog.close())),
  );
}

function showSignedOut() {
  const unsent = outbox.isLasting()
    ? t("Any work that has not been sent goes by itself once this device is online.")
    : t("Keep this page open until this device is online, so that the last work is sent.");
  document.body.className = "notice-page";
  document.body.replaceChildren(el("main.card", el("h1", t("You are signed out")), el("p.lead", unsent)));
}
