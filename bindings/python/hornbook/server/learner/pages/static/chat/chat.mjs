// A conversation with the agent: sending, following the reply as it comes, stopping and trying again.
// A turn is either one that the server has kept, or a message that is still in the outbox.

import { onParting, onReturn, stopwatch } from "../attention.mjs";
import { el, find } from "../elements.mjs";
import { t } from "../language.mjs";
import * as outbox from "../outbox.mjs";
import { post, settings, streamReply } from "../server.mjs";
import { randomId, shelf } from "../storage.mjs";
import { button, fill } from "../widgets.mjs";
import { Composer } from "./composer.mjs";
import { Microphone } from "./microphone.mjs";
import { Turn } from "./turn.mjs";

const NEAR_THE_END = 80;
// The server has the message, or will soon have room for it, so the learner is shown only a wait.
const STILL_COMING = ["reply_pending", "chat_busy", "client_closed_request"];
const STOPPED = { code: "stopped", message: t("Stopped.") };
const spaced = (text) => text.replace(/\s+/g, " ").trim();

export class Chat {
  /** A chat page's name for the open chat. An activity has one chat, which needs none. */
  conversation = null;
  asked = 0;
  #turns = [];
  #scroll = find("#scroll");
  #speakingFirst = null;
  #reading = null;
  #replies = [];
  #wasStopped = false;
  #isOpen = false;
  #openings = 0;
  #page;

  /** The page gives `fields()` to go with a message, and may hear of `messaged(first)`, `replied()` and `refused(error)`. */
  constructor(page) {
    this.#page = page;
    const send = (message, source) => this.send(message, source);
    this.composer = new Composer(shelf(settings.address), send, () => this.#stop());
    if (settings.chat.listens) new Microphone((text, ms) => this.#heard(text, ms));
    this.suggest([]);
    const turnOf = ({ id }) => this.#turns.find(({ write }) => write?.id === id);
    outbox.onProgress((event, data, write) => turnOf(write) && this.#see(turnOf(write), event, data));
    outbox.onAnswer("messages", (answer, write) => turnOf(write) && this.#deliver(turnOf(write), answer));
    outbox.onRefusal("messages", (refusal) => this.#page.refused?.(refusal));
    outbox.onChange(() => this.#drawWaiting());
    onReturn(() => this.#catchUp());
    onParting(() => {
      const after = this.#after();
      if (after) outbox.put("after", { run_id: after.run_id, after });
    });
  }

  /** Shows the learner's chat, or on a chat page the one named. Gives whether there is anything in it. */
  async open(conversation = null) {
    const kept = await this.#fetch(conversation);
    this.clear();
    this.conversation = conversation;
    this.#merge(kept);
    if (this.#turns.length) this.#scroll.scrollTop = this.#scroll.scrollHeight;
    return this.#turns.length > 0;
  }

  /** For a chat that has just come into view. */
  reveal() {
    if (this.#turns.length) this.#scroll.scrollTop = this.#scroll.scrollHeight;
    this.composer.put(this.composer.text);
    this.composer.focus();
  }

  /** Begins an empty chat. What the last one has in the outbox is still sent. */
  clear() {
    [this.conversation, this.#turns, this.#reading, this.#isOpen] = [null, [], null, true];
    this.#openings += 1;
    find("#turns").replaceChildren();
    this.composer.enable();
    this.#drawWaiting();
  }

  suggest(starters) {
    const ask = (words) => () => !this.#turns.length && this.send(words, "starter") && this.#scroll.focus();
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

  /** Puts a message in the outbox, behind any that are waiting for their replies, and gives true. */
  send(message, source, more = {}) {
    this.asked += 1;
    // A message that was stopped has now been passed over.
    for (const turn of this.#turns) if (turn.write?.refusal?.code === STOPPED.code) this.#remove(turn);
    this.#page.messaged?.(this.#turns[0]?.message ?? message);
    const signals = this.composer.signals(source, more);
    if (this.#wasStopped && settings.chat.sendsSignals) signals.interrupted = true;
    const fields = { message, conversation_id: this.conversation, signals, after: this.#after() };
    [this.#reading, this.#wasStopped] = [null, false];
    this.#add(message).write = outbox.put("messages", { ...fields, ...this.#page.fields() });
    this.#drawWaiting();
    this.#scroll.scrollTop = this.#scroll.scrollHeight;
    return true;
  }

  /** Has the AI write first. Gives the code of a refusal or failure, of which the learner sees nothing.
   * The moment passes, so this is never sent again. */
  async speakFirst(kind) {
    if (this.#speakingFirst || this.#awaited().length || this.composer.text) return "busy";
    const { id, attempt } = (this.#speakingFirst = { id: randomId(), attempt: new AbortController() });
    const fields = { event: { kind }, write_id: id, ...this.#page.fields() };
    let turn;
    const see = (event, data) => {
      if (turn) return this.#see(turn, event, data);
      (turn = this.#add("", kind)).wait();
      this.#drawWaiting();
      this.#scroll.scrollTop = this.#scroll.scrollHeight;
    };
    try {
      const answer = await streamReply(fields, { signal: attempt.signal }, see);
      if (this.#turns.includes(turn)) this.#deliver(turn, answer);
    } catch (error) {
      if (turn) this.#remove(turn);
      return attempt.signal.aborted ? STOPPED.code : error.code;
    } finally {
      this.#speakingFirst = null;
      this.#drawWaiting();
    }
  }

  /** Spoken words are sent at once, unless they belong with something typed or are too long to send. */
  #heard(text, recording_ms) {
    const typed = this.composer.text.trim();
    if (!typed && text.length <= settings.chat.longest) return this.send(text, "voice", { recording_ms });
    this.composer.put(`${typed} ${text}`.trim());
    this.composer.focus();
  }

  /** The turns whose messages are in the outbox, and have not been stopped or refused. */
  #awaited() {
    return this.#turns.filter(({ write }) => write && !write.refusal);
  }

  /** Each `stop` takes its message's place in the outbox, so that no later message waits behind it. */
  #stop() {
    this.#wasStopped = true;
    for (const { write } of this.#awaited()) {
      if (write.isTried) outbox.put("stop", { message_id: write.id }, { order: write.order });
      outbox.hold(write, STOPPED);
    }
    if (!this.#speakingFirst) return;
    outbox.put("stop", { message_id: this.#speakingFirst.id });
    this.#speakingFirst.attempt.abort();
  }

  /** A message keeps its id, so one that was answered after all is given that answer. */
  #retry(turn) {
    this.#scroll.focus();
    const { write } = turn;
    if (!write) return this.#awaited().length || this.send(turn.message, "retry");
    if (!write.refusal) return outbox.rush(write);
    this.#turns = [...this.#turns.filter((each) => each !== turn), turn];
    find("#turns").append(turn.element);
    outbox.retry(write, { signals: { ...write.fields.signals, source: "retry" } });
  }

  async #fetch(conversation) {
    const writes = outbox.waiting("messages").filter(({ fields }) => fields.conversation_id === conversation);
    const history = await post("history", { conversation_id: conversation, waiting: writes.map(({ id }) => id) });
    return { ...history, writes };
  }

  /** Shows what has been said in another tab or on another device. */
  async #catchUp() {
    if (!this.#isOpen || !(this.conversation || settings.home)) return;
    const openings = this.#openings;
    const kept = await this.#fetch(this.conversation).catch(() => null);
    const isGone = (write) => !outbox.waiting("messages").some(({ id }) => id === write.id);
    if (kept && openings === this.#openings) this.#merge({ ...kept, writes: kept.writes.filter((w) => !isGone(w)) });
  }

  /** Adds what is not on the page yet, each turn in its place. */
  #merge({ turns, answered, writes }) {
    for (const turn of this.#turns) if (answered.includes(turn.write?.id)) this.#remove(turn);
    for (const id of answered) outbox.discard({ id });
    let next = this.#awaited()[0];
    for (const kept of [...turns].reverse()) {
      const shown = this.#turns.find(({ runId }) => runId === kept.run_id);
      next = shown ?? this.#add(kept.message, kept.first, next);
      if (!shown) this.#show(next, kept, false);
    }
    for (const write of writes) {
      if (answered.includes(write.id) || this.#turns.some((turn) => turn.write?.id === write.id)) continue;
      this.#add(write.fields.message).write = outbox.follow(write);
    }
    this.#drawWaiting();
  }

  #drawWaiting() {
    for (const turn of this.#turns.filter(({ write }) => write)) {
      const trouble = turn.write.refusal ?? outbox.troubleOf(turn.write);
      this.#following(turn, () => turn.stand(STILL_COMING.includes(trouble?.code) ? null : trouble));
    }
    this.composer.showWaiting(this.#turns.some(({ isWaiting }) => isWaiting));
  }

  #see(turn, event, data) {
    if (turn.write) turn.stand(null);
    if (event === "run.waiting") turn.queue(data.waiting);
    if (event === "run.progress") turn.progress(data.stage);
    if (event === "run.delta") this.#following(turn, () => turn.grow(data));
    if (event === "run.reset" || event === "run.started") turn.grow({ html: "" });
    if (event === "run.trace") dispatchEvent(new CustomEvent("hornbook:trace", { detail: data }));
  }

  #deliver(turn, answer) {
    if (this.#turns.some(({ runId }) => runId && runId === answer.run_id)) return this.#remove(turn);
    const before = this.#turns.slice(0, this.#turns.indexOf(turn)).findLast(({ index }) => index)?.index ?? 0;
    turn.wasSpoken = turn.write?.fields.signals?.source === "voice";
    turn.write = null;
    this.#following(turn, () => this.#show(turn, answer, true));
    this.#reading = { turn, clocks: stopwatch() };
    this.composer.restartClocks();
    this.#page.replied?.();
    if (answer.turn_index > before + 1) this.#catchUp();
  }

  #show(turn, answer, isNew) {
    turn.show(answer, isNew);
    // The copy button gives the text as written, and a selection gives it as shown.
    this.#replies.push(spaced(answer.reply.text), spaced(turn.element.querySelector(".rich").textContent));
  }

  #add(message, first, before) {
    const turn = new Turn(message, first, { retry: () => this.#retry(turn), remove: () => this.#remove(turn) });
    this.#turns.splice(before ? this.#turns.indexOf(before) : this.#turns.length, 0, turn);
    find("#turns").insertBefore(turn.element, before?.element ?? null);
    return turn;
  }

  #remove(turn) {
    if (turn.write) outbox.discard(turn.write);
    this.#turns = this.#turns.filter((each) => each !== turn);
    turn.element.remove();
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
