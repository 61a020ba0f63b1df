// Noticing the moments at which the teacher lets the AI write first. The server decides if it does.

const MINUTE_MS = 60_000;
const LOOK_EVERY_MS = 5000;
// After these, the same moment may be put to the server again.
const MAY_PASS_LATER = ["busy", "speaks_first_soon", "chat_busy"];

export class Triggers {
  #settings;
  #speak;
  #isAllowed = false;
  #tried = new Set();
  #notBefore = 0;
  #lastAction = Date.now();
  #lastMessage = Date.now();

  /** `speak(kind)` asks for the turn, and gives the code of its refusal, if there is one. */
  constructor(settings, speak) {
    [this.#settings, this.#speak] = [settings, speak];
    for (const action of ["pointerdown", "keydown", "input", "wheel"])
      addEventListener(action, () => (this.#lastAction = Date.now()), { capture: true, passive: true });
    setInterval(() => this.#lookAtClocks(), LOOK_EVERY_MS);
  }

  /** For a step that has just opened. */
  restart(isAllowed) {
    this.#isAllowed = isAllowed;
    this.#lastAction = this.#lastMessage = Date.now();
  }

  messaged() {
    this.#lastMessage = Date.now();
  }

  /** Takes the server's answer to a piece of work. */
  heard({ object, correct, item, attempt, panel, words, submitted_at }, sent) {
    const { wrong, writing } = this.#settings;
    if (object === "question.answer" && correct === true) this.#notice("right", `${sent.panel} ${item}`);
    if (object === "question.answer" && correct === false && attempt >= wrong?.after)
      this.#notice("wrong", `${sent.panel} ${item} ${Math.floor(attempt / wrong.after)}`);
    if (object === "workspace.draft" && sent.submit) this.#notice("handed_in", submitted_at);
    else if (object === "workspace.draft" && words >= writing?.words)
      this.#notice("writing", `${panel} ${Math.floor(words / writing.words)}`);
  }

  #lookAtClocks() {
    // Nobody is there to read it, and a tab that is left open should cost nothing.
    if (document.hidden) return;
    const { quiet, alone } = this.#settings;
    const minutesSince = (time) => (Date.now() - time) / MINUTE_MS;
    const idle = minutesSince(this.#lastAction);
    if (idle >= quiet?.minutes) this.#notice("quiet", this.#lastAction);
    else if (idle < 1 && minutesSince(this.#lastMessage) >= alone?.minutes)
      this.#notice("alone", this.#lastMessage);
  }

  async #notice(kind, occasion) {
    const name = `${kind} ${occasion}`;
    if (!this.#isAllowed || !this.#settings[kind] || this.#tried.has(name) || Date.now() < this.#notBefore) return;
    this.#tried.add(name);
    const refusal = await this.#speak(kind);
    if (!refusal) this.#notBefore = Date.now() + this.#settings.gap * MINUTE_MS;
    if (refusal === "speaks_first_soon") this.#notBefore = Date.now() + MINUTE_MS;
    if (refusal === "speaks_first_limit") this.#isAllowed = false;
    if (MAY_PASS_LATER.includes(refusal)) this.#tried.delete(name);
  }
}
