// The box that a message is written in, and the signals of how it was written.

import { stopwatch } from "../attention.mjs";
import { find } from "../elements.mjs";
import { t, tn } from "../language.mjs";
import { settings } from "../server.mjs";
import { Typing } from "../typing.mjs";

export class Composer {
  #form = find("#composer");
  #box = this.#form.elements.message;
  #typing = new Typing(this.#box);
  #kept;
  #clocks;
  #readyAt;
  #begunAt;
  #restarts;

  constructor(kept, send, stop) {
    const [form, box] = [this.#form, this.#box];
    this.#kept = kept;
    this.restartClocks();
    box.addEventListener("input", () => {
      this.#begunAt ??= performance.now();
      if (!box.value) this.#restarts += 1;
      this.#changed();
    });
    box.addEventListener("keydown", (event) => {
      // Safari ends a composition before the Enter that confirms it, which it marks only as key 229.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      form.requestSubmit();
    });
    form.onsubmit = (event) => {
      event.preventDefault();
      const text = box.value.trim();
      if (text && text.length <= settings.chat.longest && send(text, "typed")) this.put("");
    };
    // Stop takes the place of Send, so the second click of a double click on Send lands on it.
    find("#stop").onclick = ({ detail }) => detail > 1 || stop();
  }

  get text() {
    return this.#box.value;
  }

  put(text) {
    this.#box.value = text;
    this.#changed();
  }

  focus() {
    this.#box.focus();
  }

  enable() {
    this.#box.disabled = find("#send").disabled = false;
    this.put(this.#kept.get("unsent") ?? "");
  }

  showWaiting(isWaiting) {
    const [send, stop] = [find("#send"), find("#stop")];
    if (send.hidden === isWaiting) return;
    if ([send, stop].includes(document.activeElement)) this.focus();
    [send.hidden, stop.hidden] = [isWaiting, !isWaiting];
  }

  /** The next message's times run from now, when the last reply was shown. */
  restartClocks() {
    [this.#clocks, this.#readyAt] = [stopwatch(), performance.now()];
    if (!this.text) [this.#begunAt, this.#restarts] = [null, 0];
  }

  signals(source, more) {
    this.#typing.rest();
    const { keys, deleted, pasted, pauses, pause_ms, longest_pause_ms } = this.#typing.take();
    if (!settings.chat.sendsSignals) return { source };
    const now = performance.now();
    const begunAt = this.#begunAt ?? now;
    const times = {
      think_ms: Math.max(0, begunAt - this.#readyAt),
      compose_ms: now - begunAt,
      pause_ms,
      longest_pause_ms,
    };
    return { source, ...times, ...this.#clocks(), keys, deleted, pasted, pauses, restarts: this.#restarts, ...more };
  }

  #changed() {
    const box = this.#box;
    this.#kept.set("unsent", box.value || null);
    box.rows = 1;
    while (box.value && box.rows < 6 && box.scrollHeight > box.clientHeight) box.rows += 1;
    const over = box.value.trim().length - settings.chat.longest;
    box.ariaInvalid = over > 0 ? "true" : null;
    const excess = tn("{count} character", "{count} characters", over);
    find("#room").textContent = over > 0 ? t("This is too long to send, by {excess}.", { excess }) : "";
  }
}
