// Another site's page in a frame, and the bridge by which it reports what the learner does.

import { acted, onParting } from "../attention.mjs";
import { el } from "../elements.mjs";

const STATE_EVERY_MS = 5000;
const RECENT = 20;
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

export function embedPanel({ url, title }, desk) {
  const { origin } = new URL(url);
  const frame = el("iframe", {
    title,
    sandbox: "allow-scripts allow-same-origin allow-forms allow-popups allow-pointer-lock",
    allow: "fullscreen; autoplay; clipboard-write",
    referrerPolicy: "no-referrer",
    src: url,
  });
  let [events, state, unrecorded, quiet] = [[], null, null, null];

  const greet = () =>
    frame.contentWindow?.postMessage({ viable: 1, type: "hello", session: desk.events.session }, origin);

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
      events = [...events, data].slice(-RECENT);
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
