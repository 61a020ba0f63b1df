// A conversation with the agent: sending, following the reply as it comes, stopping and trying again.

import { onParting, stopwatch } from "../attention.mjs";
import { el, find } from "../elements.mjs";
import { post, Refusal, settings, stream } from "../server.mjs";
import { randomId, shelf } from "../storage.mjs";
import { button, fill } from "../widgets.mjs";
import { Composer } from "./composer.mjs";
import { Turn } from "./turn.mjs";

const NEAR_THE_END = 80;
// A proxy's own error page has no code, so it too counts as a lost connection.
const MAY_BE_ANSWERED = ["no_connection", "reply_pending"];
const spaced = (text) => text.replace(/\s+/g, " ").trim();

export class Chat {
  conversation = null;
  asked = 0;
  #turns = [];
  #scroll = find("#scroll");
  #underWay = null;
  #reading = null;
  #replies = [];
  #wasStopped = false;
  #isLookingUp = false;
  #page;
  #kept = shelf(settings.address);
  #leftWaiting = this.#kept.get("awaited");

  /** The page may give `fields()` to go with a message, and hears of `messaged()`, `replied(message)` and `refused(error)`. */
  constructor(page) {
    this.#page = page;
    const send = (message, source) => this.send(message, source);
    this.composer = new Composer(this.#kept, send, () => this.#underWay?.abort());
    this.suggest([]);
    onParting(() => {
      const after = this.#after();
      if (after) post("after", { run_id: after.run_id, after }).catch(() => {});
    });
  }

  /** Shows a kept conversation: the one named, or else the learner's latest. */
  async open(conversation_id) {
    const history = await post("history", { conversation_id });
    this.clear();
    this.conversation = history.conversation_id;
    for (const kept of history.turns) this.#show(this.#add(kept.message, undefined, kept.first), kept, false);
    if (this.#turns.length) this.#scroll.scrollTop = this.#scroll.scrollHeight;
  }

  /** Puts back a message whose reply had not come when the page last closed. */
  async recover() {
    const awaited = this.#leftWaiting;
    this.#leftWaiting = null;
    const since = this.#turns.slice(this.#turns.findIndex(({ runId }) => runId === awaited?.after) + 1);
    if (!awaited || since.some(({ message }) => message === awaited.message)) return;
    this.#kept.set("awaited", awaited);
    this.conversation ??= awaited.conversation;
    const turn = this.#add(awaited.message, awaited.id);
    const kept = await this.#keptReply(turn).catch(() => null);
    if (kept) return this.#deliver(turn, kept);
    this.#following(turn, () => turn.end(new Refusal({ message: "The reply to this has not come yet." })));
    turn.wasLost = true;
  }

  /** For a chat that has just come into view. */
  reveal() {
    if (this.#turns.length) this.#scroll.scrollTop = this.#scroll.scrollHeight;
    this.composer.put(this.composer.text);
    this.composer.focus();
  }

  clear() {
    this.#underWay?.abort();
    [this.conversation, this.#turns, this.#reading] = [null, [], null];
    this.#kept.set("awaited", null);
    find("#turns").replaceChildren();
    this.composer.enable();
  }

  suggest(starters) {
    const ask = (words) => () => this.send(words, "starter") && this.#scroll.focus();
    const offered = starters.length ? starters : settings.chat.starters;
    fill(
      find("#starters"),
      offered.map((words) => button(".chip", el("bdi", words), ask(words))),
    );
  }

  /** Whether pasted text came from a reply on this page. */
  hasSaid(text) {
    return text.length >= 20 && this.#replies.some((reply) => reply.includes(spaced(text).slice(0, 200)));
  }

  /** Says whether the message was taken, which it is not while a reply is awaited. */
  send(message, source, id = randomId()) {
    if (this.#underWay) return false;
    this.asked += 1;
    this.#page.messaged?.();
    this.#play(message, source, id);
    return true;
  }

  /** Has the AI write first. Gives the code of a refusal or failure, of which the learner sees nothing. */
  async speakFirst(kind) {
    if (this.#underWay || this.composer.text) return "busy";
    const fields = { event: { kind }, conversation_id: this.conversation, ...this.#page.fields() };
    const { signal } = (this.#underWay = new AbortController());
    let turn;
    try {
      for await (const [event, data] of stream("messages", fields, signal)) {
        if (event === "run.completed") return this.#deliver(turn, data);
        if (event !== "run.started") this.#see(turn, event, data);
        else {
          this.conversation = data.conversation_id;
          this.composer.showWaiting(true);
          (turn = this.#add("", undefined, kind)).wait();
          this.#scroll.scrollTop = this.#scroll.scrollHeight;
        }
      }
      throw new Refusal();
    } catch (error) {
      this.#turns = this.#turns.filter((each) => each !== turn);
      turn?.element.remove();
      return error.code ?? "stopped";
    } finally {
      this.#underWay = null;
      if (turn) this.composer.showWaiting(false);
    }
  }

  async #play(message, source, id) {
    const signals = this.composer.signals(source);
    if (this.#wasStopped && settings.chat.sendsSignals) signals.interrupted = true;
    const fields = {
      message,
      write_id: id,
      conversation_id: this.conversation,
      signals,
      after: this.#after(),
      ...this.#page.fields(),
    };
    const [turn, { signal }] = [this.#add(message, id), (this.#underWay = new AbortController())];
    this.#reading = null;
    this.composer.showWaiting(true);
    this.#await(turn);
    turn.wait();
    this.#scroll.scrollTop = this.#scroll.scrollHeight;
    try {
      this.#deliver(turn, await this.#follow(turn, fields, signal));
    } catch (error) {
      this.#following(turn, () => turn.end(signal.aborted ? null : error));
      turn.wasLost = !signal.aborted && MAY_BE_ANSWERED.includes(error.code);
      if (signal.aborted || error.mayPass) return;
      this.#kept.set("awaited", null);
      if (!this.composer.text) this.composer.put(message);
      this.#page.refused?.(error);
    } finally {
      [this.#underWay, this.#wasStopped] = [null, signal.aborted];
      this.composer.showWaiting(false);
      this.composer.restartClocks();
    }
  }

  #await({ message, id }, conversation = this.conversation) {
    this.conversation = conversation;
    const after = this.#turns.findLast(({ runId }) => runId)?.runId;
    this.#kept.set("awaited", { message, id, conversation, after });
  }

  async #follow(turn, fields, signal) {
    for await (const [event, data] of stream("messages", fields, signal)) {
      if (event === "run.completed") return data;
      if (event === "run.started") this.#await(turn, data.conversation_id);
      this.#see(turn, event, data);
    }
    throw new Refusal();
  }

  #see(turn, event, data) {
    if (event === "run.failed") throw new Refusal(data.error, data.status);
    if (event === "run.progress") turn.progress(data.stage);
    if (event === "run.delta") this.#following(turn, () => turn.grow(data));
    if (event === "run.reset") turn.grow({ html: "" });
    if (event === "run.trace") dispatchEvent(new CustomEvent("hornbook:trace", { detail: data }));
  }

  #deliver(turn, answer) {
    turn.wasLost = false;
    this.conversation = answer.conversation_id;
    this.#kept.set("awaited", null);
    this.#following(turn, () => this.#show(turn, answer, true));
    this.#reading = { turn, clocks: stopwatch() };
    this.#page.replied(this.#turns[0].message);
  }

  #show(turn, answer, isNew) {
    turn.show(answer, isNew);
    // The copy button gives the text as written, and a selection gives it as shown.
    this.#replies.push(spaced(answer.reply.text), spaced(turn.element.querySelector(".rich").textContent));
  }

  #add(message, id, first) {
    const turn = new Turn(message, id, (failed) => this.#retry(failed), first);
    this.#turns.push(turn);
    find("#turns").append(turn.element);
    return turn;
  }

  async #retry(turn) {
    this.#scroll.focus();
    if (this.#isLookingUp) return;
    let kept;
    try {
      this.#isLookingUp = true;
      kept = turn.wasLost && (await this.#keptReply(turn));
    } catch (error) {
      // Sent without knowing, a message that was answered would count twice.
      return turn.end(error);
    } finally {
      this.#isLookingUp = false;
    }
    if (this.#underWay || turn !== this.#turns.at(-1)) return;
    if (kept) return this.#deliver(turn, kept);
    if (!turn.runId) this.#turns.pop().element.remove();
    // Under its old id, the server refuses a message that it is still answering.
    this.send(turn.message, "retry", turn.wasLost ? turn.id : undefined);
  }

  /** The server finishes a turn whose connection dropped, so the reply may be there already. */
  async #keptReply(turn) {
    const history = await post("history", { conversation_id: this.conversation }).catch((error) =>
      error.mayPass ? Promise.reject(error) : null,
    );
    const last = history?.turns.at(-1);
    const isIts = last?.message === turn.message && !this.#turns.some(({ runId }) => runId === last.run_id);
    return isIts && { ...last, conversation_id: history.conversation_id };
  }

  #after() {
    if (!this.#reading || !settings.chat.sendsSignals) return undefined;
    const { turn, clocks } = this.#reading;
    return { run_id: turn.runId, read_ms: clocks().visible_ms, ...turn.after };
  }

  /** Keeps a growing turn in view, but never pushes its start out, nor moves a reader who has scrolled away. */
  #following(turn, change) {
    const scroll = this.#scroll;
    const wasAtTheEnd = scroll.scrollHeight - scroll.scrollTop - scroll.clientHeight < NEAR_THE_END;
    change();
    if (wasAtTheEnd)
      scroll.scrollTop = Math.max(scroll.scrollTop, turn.element.lastChild.offsetTop - NEAR_THE_END);
  }
}
