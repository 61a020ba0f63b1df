// A page from the package or from another site in a frame, and the bridge by which it reports what the learner does.

import { acted, onParting } from "../attention.mjs";
import { el } from "../elements.mjs";
import * as outbox from "../outbox.mjs";

const STATE_EVERY_MS = 5000;
const RECENT = 20;
const REMEMBERED = 1000;
const LARGEST_MESSAGE = 8000;
const EVENT_FIELDS = [
  "verb",
  "object",
  "score",
  "max_score",
  "success",
  "completion",
  "response",
  "duration_ms",
  "data",
];

/** A message as plain JSON, or null for one that is too large or that JSON cannot hold. */
function plain(data) {
  try {
    const text = JSON.stringify(data);
    return text.length <= LARGEST_MESSAGE ? JSON.parse(text) : null;
  } catch {
    return null;
  }
}

/** What the page reported on earlier visits and other devices, with what is still in the outbox. */
async function earlierReports(id, desk) {
  const { events, state } = await desk.post("embed", { panel: id });
  const waiting = outbox.waiting("events").flatMap(({ fields }) => fields.events);
  const dataOf = (type) => waiting.filter((each) => each.panel === id && each.type === type).map(({ data }) => data);
  return { events: [...events, ...dataOf("event")], state: dataOf("state").at(-1) ?? state };
}

export async function embedPanel({ id, url, title }, desk) {
  let { events, state } = await earlierReports(id, desk);
  // A page from the package is served by this site, so it must not be given this site's origin.
  const origin = url ? new URL(url).origin : "null";
  const src = url ?? (await desk.post(`embed/${id}`)).url;
  const frame = el("iframe", {
    title,
    sandbox: `allow-scripts allow-forms allow-pointer-lock${url ? " allow-same-origin allow-popups" : ""}`,
    allow: "fullscreen; autoplay; clipboard-write",
    referrerPolicy: "no-referrer",
    src,
  });
  let [unrecorded, quiet] = [null, null];

  function greet() {
    const hello = { viable: 1, type: "hello", session: desk.events.session, events, state: state?.data ?? null };
    frame.contentWindow?.postMessage(hello, url ? origin : "*");
  }

  function recordState() {
    clearTimeout(quiet);
    quiet = unrecorded && setTimeout(recordState, STATE_EVERY_MS);
    if (unrecorded) desk.record("state", unrecorded);
    unrecorded = null;
  }

  const handlers = {
    hello: greet,
    ask: ({ text }) => typeof text === "string" && text.trim() && desk.offerQuestion(text.trim()),
    state({ data }) {
      state = unrecorded = { data };
      if (!quiet) recordState();
    },
    event(message) {
      const data = Object.fromEntries(EVENT_FIELDS.map((name) => [name, message[name]]));
      acted();
      events = [...events, data].slice(-REMEMBERED);
      desk.record("event", data, data.object);
      if (data.verb === "completed" || data.completion === true) desk.events.flush();
    },
  };

  frame.onload = greet;
  onParting(recordState);
  addEventListener("message", (event) => {
    const message = event.source === frame.contentWindow && event.origin === origin && plain(event.data);
    if (message?.viable === 1 && Object.hasOwn(handlers, message.type)) handlers[message.type](message);
  });

  const recent = () => [
    ...events.map((data) => ({ type: "event", data })),
    ...(state ? [{ type: "state", data: state }] : []),
  ];
  return { element: frame, settle: recordState, state: () => ({ recent: recent().slice(-RECENT) }) };
}
