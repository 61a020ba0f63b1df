// Talking to the page's own server. A failure is a Refusal, whose message is fit to show.

import { t } from "./language.mjs";
import { isSealed, visitor } from "./storage.mjs";

export const settings = JSON.parse(document.getElementById("settings").textContent);

const NO_CONNECTION = t("The connection was lost. Check that you are online, then try again.");
const PATIENCE_MS = 30_000;
// The server sends something at least every 15 seconds while a reply is awaited.
const SILENCE_MS = 45_000;
// A browser finishes a request after its page has gone only if the request is small.
const LARGEST_PARTING_BYTES = 30_000;

const carried = new URLSearchParams(
  [...new URLSearchParams(location.search)].filter(([name]) => ["try", "panel", "section"].includes(name)),
);
let clockError = 0;
let mark;

/** From now on the server refuses this page if the browser has become another learner. */
export function speakFor(learner) {
  mark = learner.mark;
}

/** Whose a request from this page is. */
export const sender = () => ({ visitor, mark, query: carried.toString() });

export class Refusal extends Error {
  constructor({ message = NO_CONNECTION, code = "no_connection", details } = {}, status = 0) {
    super(message);
    Object.assign(this, { code, details, status });
  }

  /** Whether the same request could work later. */
  get mayPass() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** An address on this server, with what the page's own address says of who is visiting. */
export function linked(path, more = {}) {
  const query = new URLSearchParams([...carried, ...Object.entries(more)]).toString();
  return query ? `${path}?${query}` : path;
}

/** The time by the server's clock, since a school's computers are often wrong. */
export const serverNow = () => Date.now() + clockError;

const lost = () => Promise.reject(new Refusal());

async function fetchAs({ query, ...who }, name, fields, { at = settings.address, signal } = {}) {
  const body = JSON.stringify({ ...who, ...fields });
  const headers = { "Content-Type": "application/json" };
  const keepalive = !signal && new Blob([body]).size < LARGEST_PARTING_BYTES;
  signal ??= AbortSignal.timeout(PATIENCE_MS);
  const address = `${at}/${name}${query && `?${query}`}`;
  const response = await fetch(address, { method: "POST", headers, body, keepalive, signal }).catch(lost);
  clockError = Date.parse(response.headers.get("Date")) - Date.now() || 0;
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(answer.error, response.status);
}

const answerOf = (response) => (response.status === 204 ? {} : response.json().catch(lost));

export function request(name, fields, options) {
  return isSealed ? lost() : fetchAs(sender(), name, fields, options);
}

/** For reading and for joining. A learner's work goes through the outbox. */
export const post = async (name, fields, options) => answerOf(await request(name, fields, options));

/** Sends one of the outbox's writes, as whoever made it, and gives the answer. */
export async function deliver({ id, at, name, fields, visitor, mark, query }, signal, progress) {
  const [who, sent] = [{ visitor, mark, query }, { ...fields, write_id: id }];
  if (name === "messages") return streamReply(sent, { at, signal, who }, progress);
  return answerOf(await fetchAs(who, name, sent, { at }));
}

/** Sends a message and gives its answer, calling `progress(event, data)` for each event before that. */
export async function streamReply(fields, { at, signal, who = sender() }, progress) {
  const ending = new AbortController();
  const end = () => ending.abort();
  let silence = setTimeout(end, SILENCE_MS);
  signal.addEventListener("abort", end);
  try {
    const response = await fetchAs(who, "messages", { ...fields, stream: true }, { at, signal: ending.signal });
    // A message that was answered before is given that answer whole.
    if (!response.headers.get("Content-Type")?.startsWith("text/event-stream")) return await answerOf(response);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unread = "";
    for (;;) {
      const { done, value } = await reader.read().catch(lost);
      if (done) throw new Refusal();
      clearTimeout(silence);
      silence = setTimeout(end, SILENCE_MS);
      const frames = (unread + value).split("\n\n");
      unread = frames.pop();
      for (const frame of frames) {
        const [, event, text] = /^event: (.*)\ndata: ([^\n]*)/.exec(frame) ?? [];
        const data = event && JSON.parse(text);
        if (event === "run.completed") return data;
        if (event === "run.failed") throw new Refusal(data.error, data.status);
        if (event) progress(event, data);
      }
    }
  } finally {
    clearTimeout(silence);
  }
}
