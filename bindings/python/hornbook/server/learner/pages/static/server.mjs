// Talking to the page's own server. A failure is a Refusal, whose message is fit to show.

import { isSealed, visitor } from "./storage.mjs";

export const settings = JSON.parse(document.getElementById("settings").textContent);

const NO_CONNECTION = "The connection was lost. Check that you are online, then try again.";
const PATIENCE_MS = 30_000;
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

export async function request(name, fields, { at = settings.address, signal } = {}) {
  if (isSealed) throw new Refusal();
  const body = JSON.stringify({ visitor, mark, ...fields });
  const headers = { "Content-Type": "application/json" };
  const keepalive = !signal && new Blob([body]).size < LARGEST_PARTING_BYTES;
  signal ??= AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(linked(`${at}/${name}`), {
    method: "POST",
    headers,
    body,
    keepalive,
    signal,
  }).catch(lost);
  clockError = Date.parse(response.headers.get("Date")) - Date.now() || 0;
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(answer.error, response.status);
}

export async function post(name, fields, options) {
  const response = await request(name, fields, options);
  return response.status === 204 ? null : response.json().catch(lost);
}

/** Gives each server-sent event of the answer as `[name, data]`. */
export async function* stream(name, fields, signal) {
  const response = await request(name, { ...fields, stream: true }, { signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const { done, value } = await reader.read().catch(lost);
    if (done) return;
    const frames = (unread + value).split("\n\n");
    unread = frames.pop();
    for (const frame of frames) {
      const [, event, data] = /^event: (.*)\ndata: ([^\n]*)/.exec(frame) ?? [];
      if (event) yield [event, JSON.parse(data)];
    }
  }
}
