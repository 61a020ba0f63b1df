// Speaking a message: one press records, and the next has the server write the words down.

import { el, find } from "../elements.mjs";
import { t } from "../language.mjs";
import { post } from "../server.mjs";
import { alarm, announce, button, fill, iconButton } from "../widgets.mjs";

const LONGEST_SECONDS = 90;
// As base64, with the second that is still being recorded, this fits the server's usual limit on a request.
const MOST_BYTES = 700_000;
const PATIENCE_MS = 75_000;

const asDataUrl = (blob) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(blob);
  });

function whyNoMicrophone({ name }) {
  if (!isSecureContext) return t("A microphone works only on an https page. Type your message, and tell your teacher.");
  if (name === "NotAllowedError") return t("Allow the microphone in your browser, or type your message.");
  return t("No microphone could be used. Plug one in, or type your message.");
}

export class Microphone {
  #button = iconButton("microphone", t("Speak"), (event) => event.detail > 1 || this.#pressed());
  #place = el("div.listening");
  #recorder = null;
  #isBusy = false;
  #heard;

  /** `heard(text, recording_ms)` is given the words. */
  constructor(heard) {
    this.#heard = heard;
    find("#send").before(this.#button);
    find(".composing").before(this.#place);
    this.#mark(false);
  }

  #mark(isRecording) {
    this.#button.ariaPressed = String(isRecording);
  }

  async #pressed() {
    if (this.#recorder) return this.#recorder.stop();
    if (this.#isBusy || find("#send").disabled) return;
    this.#isBusy = true;
    try {
      const recording = await this.#record();
      if (recording) await this.#writeDown(recording);
      else fill(this.#place);
    } catch (error) {
      fill(this.#place, alarm({ message: whyNoMicrophone(error) }));
    }
    this.#isBusy = false;
  }

  /** Gives `{audio, ms}`, or null if the learner cancels. */
  async #record() {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    try {
      // The tutor's voice must not be recorded as the learner's.
      for (const sound of document.querySelectorAll("audio")) sound.pause();
      const recorder = (this.#recorder = new MediaRecorder(stream, { audioBitsPerSecond: 32_000 }));
      const [pieces, began, clock] = [[], performance.now(), el("span.aside")];
      let isCancelled = false;
      const cancel = () => {
        isCancelled = true;
        recorder.stop();
        this.#button.focus();
      };
      recorder.ondataavailable = ({ data }) => {
        pieces.push(data);
        const left = Math.round(LONGEST_SECONDS - (performance.now() - began) / 1000);
        clock.textContent = t("{seconds} s left", { seconds: left });
        if (left <= 0 || new Blob(pieces).size > MOST_BYTES) recorder.stop();
      };
      const stopped = new Promise((resolve) => (recorder.onstop = resolve));
      recorder.start(1000);
      const tools = [button(".primary", t("I’ve finished"), () => this.#finish()), iconButton("close", t("Cancel"), cancel)];
      fill(this.#place, el("div.tools", el("strong.recording", t("Listening")), clock, tools));
      announce(t("Listening"));
      this.#mark(true);
      await stopped;
      const type = (pieces[0]?.type || "audio/webm").split(";")[0];
      return isCancelled ? null : { audio: await asDataUrl(new Blob(pieces, { type })), ms: performance.now() - began };
    } finally {
      this.#recorder = null;
      this.#mark(false);
      for (const track of stream.getTracks()) track.stop();
    }
  }

  #finish() {
    this.#recorder?.stop();
    this.#button.focus();
  }

  /** A recording that did not get through is held, so that the learner need not say it all again. */
  async #writeDown(recording) {
    fill(this.#place, el("p.aside", { role: "status" }, t("Writing down your words…")));
    try {
      const { text } = await post("transcribe", { audio: recording.audio }, { signal: AbortSignal.timeout(PATIENCE_MS) });
      fill(this.#place);
      this.#heard(text, recording.ms);
    } catch (error) {
      fill(this.#place, alarm(error, error.mayPass && button("", t("Try again"), () => this.#writeDown(recording))));
    }
  }
}
