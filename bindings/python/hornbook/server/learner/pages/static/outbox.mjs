// Every write of a page, from when it is made until the server has answered it.
//
// A write is stored in the browser under its own id, and sent until it is answered. The server takes
// each id once, so any tab may send any write, any number of times.
//
// A write holds whose it is. It is sent as theirs even after they have left this browser, and it is
// shown to nobody else. One that the server refuses stays, if it has a learner's words in it, until
// they send it again or throw it away.
//
// Writes travel in lanes: one for each learner, page and kind. A lane sends one at a time, in order.

import { onParting } from "./attention.mjs";
import { t } from "./language.mjs";
import { deliver, Refusal, sender, settings } from "./server.mjs";
import { isSealed, outboxShelf as stored, randomId } from "./storage.mjs";

const KINDS = { messages: "chat", stop: "chat", events: "events", after: "events", leave: "leave" };
const WORDS = {
  messages: ({ message }) => [message],
  draft: ({ plan, draft }) => [plan, draft],
  annotations: ({ note, target }) => [target?.selector?.[0]?.exact, note],
  questions: ({ response }) => [response].flat(),
};
// The server no longer takes this browser for the write's learner. It will once they sign in again.
const SIGNED_OUT = ["join_required", "sign_in_required"];
const PASSING = ["no_connection", "client_closed_request", "reply_pending", "chat_busy", ...SIGNED_OUT];
const RETRY_MS = [1000, 2000, 4000, 5000];
const SIGNED_OUT_RETRY_MS = 5 * 60_000;
// Until then, a write is left to the tab that made it.
const LEFT_BEHIND_MS = 30_000;
const UNCLAIMED_MS = 30 * 24 * 60 * 60_000;
const KEPT_HERE = t("The connection was lost. This is kept on this device, and is sent when you are back online.");
const KEEP_OPEN = t("The connection was lost. Keep this page open, and this is sent when you are back online.");

/** The writes whose answers this page needs. It sends one even if another tab already has. */
const followed = new Map();
const lanes = new Map();
const outcomes = new Map();
const offers = new Map();
const unstored = new Set();
const news = new EventTarget();
let [lastOrder, hurriedUpTo] = [0, 0];

/** Stores a write, and gives it. It is sent after `waitMs`, in place of one that it `replaces`. */
export function put(name, fields, { waitMs = 0, replaces, subject, at = settings.address, order } = {}) {
  const write = {
    ...{ id: randomId(), order: order ?? nextOrder(), due: Date.now() + waitMs },
    ...{ at, ...sender(), name, fields, subject, isTried: false, refusal: null },
  };
  if (isSealed) return write;
  followed.set(write.id, write);
  change(write, {});
  if (replaces) discard(replaces);
  if (waitMs <= 0) rush(write);
  return write;
}

/** `put`, for a learner who waits for the answer. A refusal is thrown, and the write is then not kept.
 * While a write on the same `subject` is waiting, that one is sent and no other is made. */
export async function send(name, fields, { subject } = {}) {
  const earlier = subject && waiting(name).find((each) => each.subject === subject && !each.refusal);
  const [write, outcome] = [earlier ? follow(earlier) : put(name, fields, { subject }), {}];
  outcomes.set(write.id, outcome);
  await rush(write);
  outcomes.delete(write.id);
  if (outcome.answer) return outcome.answer;
  throw outcome.refusal ?? troubleOf(write) ?? new Refusal();
}

/** Sends all that is waiting now. Gives what holds up this page's work, or null. It awaits no reply of the AI's. */
export async function flush() {
  const writes = all().filter(({ refusal }) => !refusal);
  hurriedUpTo = Math.max(hurriedUpTo, ...writes.map(({ order }) => order));
  for (const lane of lanes.values()) lane.notBefore = 0;
  startLanes();
  const work = writes.filter((write) => isHere(write) && KINDS[write.name] !== "chat");
  await Promise.all(work.map((write) => laneOf(write).running));
  return work.map(troubleOf).find(Boolean) ?? null;
}

/** Sends a write now, after those before it, and ends when its lane can go no further. */
export function rush(write) {
  if (followed.has(write.id) && write.due > Date.now()) change(write, { due: Date.now() });
  laneOf(write).notBefore = 0;
  startLanes();
  return laneOf(write).running;
}

/** The present learner's writes from this page that the server has not taken, oldest first. */
export const waiting = (name) => all().filter((write) => isHere(write) && write.name === name);

/** All of the present learner's, from any page of the course. */
export const ownWrites = () => all().filter(isOwn);

export const wordsOf = ({ name, fields }) => (WORDS[name]?.(fields) ?? []).filter(Boolean).join("\n\n");

/** Whether all that is waiting would outlast this page. */
export const isLasting = () => unstored.size === 0;

/** Whether the server cannot have taken a write, so that a later one may stand in for it. */
export const isReplaceable = (write) => Boolean(write && (refresh(write).refusal || !write.isTried));

/** Why a write is waiting, if the last try in its lane failed. */
export function troubleOf(write) {
  const { trouble } = laneOf(write);
  if (trouble?.code !== "no_connection") return trouble;
  return new Refusal({ message: isLasting() ? KEPT_HERE : KEEP_OPEN });
}

/** Takes up a write that an earlier page made, and gives the copy that is kept up to date. */
export function follow(write) {
  if (!followed.has(write.id)) followed.set(write.id, write);
  return followed.get(write.id);
}

/** Sends a refused write again under its id, after all that are waiting. */
export function retry(write, fields = {}) {
  const again = follow(write);
  change(again, { refusal: null, order: nextOrder(), fields: { ...again.fields, ...fields } });
  rush(again);
}

/** Stops sending a write, and keeps it as if it had been refused. */
export function hold(write, refusal) {
  change(write, { refusal });
  if (laneOf(write).sending?.id === write.id) laneOf(write).sending.attempt.abort();
}

export function discard({ id }) {
  followed.delete(id);
  unstored.delete(id);
  stored.set(id, null);
  tell("change");
}

/** Calls back with `(answer, write)` for each of this page's writes to an endpoint, or to any with "*". */
export const onAnswer = (name, heard) => listen(`answer ${name}`, heard);

/** Calls back with `(refusal, write)`. */
export const onRefusal = (name, heard) => listen(`refusal ${name}`, heard);

/** Calls back with `(event, data, write)` for each event of a reply that is on its way. */
export const onProgress = (heard) => listen("progress", heard);

export const onChange = (heard) => listen("change", heard);

const listen = (type, heard) => news.addEventListener(type, ({ detail }) => isSealed || heard(...detail));

/** Those who hear of a change do so once the code that made it has finished. */
function tell(type, ...detail) {
  const dispatch = () => news.dispatchEvent(new CustomEvent(type, { detail }));
  if (type === "change") queueMicrotask(dispatch);
  else dispatch();
}

function isOwn({ mark, visitor, at }) {
  const now = sender();
  return mark ? mark === now.mark : visitor === now.visitor && at === settings.address;
}

const isHere = (write) => isOwn(write) && write.at === settings.address;

function nextOrder() {
  // A school's clocks are sometimes put back.
  return (lastOrder = Math.max(Date.now(), lastOrder + 1));
}

/** A followed write that has gone from the browser's store was taken from it by another tab. */
const refresh = (write) => Object.assign(write, stored.get(write.id) ?? { isTried: true });

function all() {
  for (const write of followed.values()) {
    if (refresh(write).refusal && !stored.get(write.id)) followed.delete(write.id);
  }
  const others = stored.names().flatMap((id) => (followed.has(id) ? [] : (stored.get(id) ?? [])));
  const writes = [...followed.values(), ...others].sort((one, other) => one.order - other.order);
  lastOrder = Math.max(lastOrder, writes.at(-1)?.order ?? 0);
  return writes;
}

function change(write, changes) {
  const isStored = stored.set(write.id, Object.assign(write, changes));
  if (followed.has(write.id)) Object.assign(followed.get(write.id), changes);
  if (isStored) unstored.delete(write.id);
  else unstored.add(write.id);
  tell("change");
}

function laneOf({ at, mark, visitor, name }) {
  const key = [at, name === "leave" ? visitor : (mark ?? visitor), KINDS[name] ?? "work"].join(" ");
  if (!lanes.has(key)) lanes.set(key, { running: null, sending: null, trouble: null, failures: 0, notBefore: 0 });
  return lanes.get(key);
}

function isDue(write) {
  return write.order <= hurriedUpTo || Date.now() >= write.due + (followed.has(write.id) ? 0 : LEFT_BEHIND_MS);
}

/** The write that a lane is to send now, if there is one. */
function nextIn(lane, writes = all()) {
  const sendable = writes.filter(({ refusal }) => !refusal);
  const own = sendable.filter((write) => laneOf(write) === lane);
  if (!own.some(isDue)) return null;
  // A browser is signed out only after the work that it still has to send.
  const needsSignIn = (write) =>
    write.visitor === own[0].visitor && write.name !== "leave" && !SIGNED_OUT.includes(laneOf(write).trouble?.code);
  return own[0].name === "leave" && sendable.some(needsSignIn) ? null : own[0];
}

function startLanes() {
  const writes = all();
  for (const lane of new Set(writes.map(laneOf))) {
    if (!lane.running && Date.now() >= lane.notBefore && nextIn(lane, writes)) lane.running = run(lane);
  }
  const messages = writes.filter(({ name, refusal }) => name === "messages" && !refusal);
  for (const write of messages) {
    const lane = laneOf(write);
    const isBehind = messages.find((each) => laneOf(each) === lane) !== write;
    if (isBehind && isDue(write) && !offers.has(write.id) && lane.trouble?.code !== "no_connection")
      offers.set(write.id, offer(write));
  }
}

/** Has the server read a message that waits behind another. A learner in danger is answered at once. */
async function offer(write) {
  const early = { ...write, fields: { ...write.fields, out_of_turn: true } };
  try {
    accept(write, await deliver(asSentNow(early), new AbortController().signal, () => {}));
  } catch ({ code }) {
    if (code === "no_connection") setTimeout(() => offers.delete(write.id), RETRY_MS.at(-1));
  }
}

async function run(lane) {
  // A caller of `put` gets the write before anything is told of it.
  await null;
  for (let write = nextIn(lane); write; write = nextIn(lane)) {
    if (offers.has(write.id)) {
      await offers.get(write.id);
      offers.delete(write.id);
      continue;
    }
    lane.trouble = await attempt(write, lane);
    tell("change");
    if (lane.trouble) break;
  }
  lane.failures = lane.trouble ? lane.failures + 1 : 0;
  const isSignedOut = SIGNED_OUT.includes(lane.trouble?.code);
  const pause = isSignedOut ? SIGNED_OUT_RETRY_MS : (RETRY_MS[lane.failures - 1] ?? RETRY_MS.at(-1));
  [lane.running, lane.notBefore] = [null, lane.trouble ? Date.now() + pause : 0];
  startLanes();
}

/** Sends a write once. Gives the failure if it has to be sent again, and otherwise null. */
async function attempt(write, lane) {
  change(write, { isTried: true });
  const { signal } = (lane.sending = { id: write.id, attempt: new AbortController() }).attempt;
  const progress = (event, data) => {
    if (lane.trouble) tell("change");
    lane.trouble = null;
    if (isHere(write)) tell("progress", event, data, write);
  };
  try {
    accept(write, await deliver(asSentNow(write), signal, progress));
  } catch (error) {
    if (signal.aborted) return null;
    if (SIGNED_OUT.includes(error.code) && isUnclaimed(write)) discard(write);
    else if (mayPass(error, write)) return error;
    else refuse(write, error);
  }
  return null;
}

/** A learner who has come back to this browser has a new visitor id. */
const asSentNow = (write) => (isOwn(write) ? { ...write, ...sender() } : write);

function accept(write, answer) {
  discard(write);
  Object.assign(outcomes.get(write.id) ?? {}, { answer });
  if (isHere(write)) for (const name of [write.name, "*"]) tell(`answer ${name}`, answer, write);
}

/** A message that the AI failed on is sent again only by its learner, since each try counts. */
function mayPass({ code, status }, { name }) {
  return PASSING.includes(code) || (name !== "messages" && (status === 429 || status > 500));
}

function refuse(write, refusal) {
  const isLater = (each) => each.id !== write.id && each.subject === write.subject && !each.refusal;
  const later = write.fields.from && all().find(isLater);
  // The later edit holds this one's words too, so it now grows from where this one did.
  if (later) change(later, { fields: { ...later.fields, from: write.fields.from } });
  Object.assign(outcomes.get(write.id) ?? {}, { refusal });
  change(write, { refusal: { code: refusal.code, message: refusal.message } });
  if (later || outcomes.has(write.id) || !wordsOf(write)) discard(write);
  if (isHere(write)) tell(`refusal ${write.name}`, refusal, write);
}

const isUnclaimed = (write) => !isOwn(write) && Date.now() - write.order > UNCLAIMED_MS;

for (const write of all()) if (write.refusal && isUnclaimed(write)) discard(write);
stored.watch("", () => tell("change"));
setInterval(startLanes, 1000);
addEventListener("online", flush);
onParting(flush);
flush();
