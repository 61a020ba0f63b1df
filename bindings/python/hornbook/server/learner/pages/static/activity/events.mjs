// Learning events, gathered into batches in the outbox.

import * as outbox from "../outbox.mjs";
import { settings } from "../server.mjs";
import { randomId } from "../storage.mjs";

const EVERY_MS = 10_000;
const BATCH = 25;
// At three bytes a character, this and one more snapshot stay inside the size that a request may be.
const BATCH_CHARS = 20_000;
// Past this, how the work was done gives up its room in the browser to the work itself.
const MOST_BATCHES_WAITING = 40;
// A course that keeps the least is not even sent these.
const OF_PROCESS = ["layout", "start", "progress", "snapshot", "rubric", "rubric_check"];

export class Events {
  session = randomId();
  #seq = 0;
  #batch = null;

  record(panel, type, data, item) {
    const isLeftOut = () => settings.isMinimal || outbox.waiting("events").length > MOST_BATCHES_WAITING;
    if (OF_PROCESS.includes(type) && isLeftOut()) return;
    const open = this.#hasRoom() ? this.#batch : null;
    const event = { panel, type, data, item, at: new Date().toISOString(), seq: ++this.#seq };
    const events = [...(open?.fields.events ?? []), event];
    const waitMs = events.length >= BATCH ? 0 : open ? open.due - Date.now() : EVERY_MS;
    this.#batch = outbox.put("events", { session: this.session, events }, { waitMs, replaces: open });
  }

  flush() {
    return this.#batch && outbox.rush(this.#batch);
  }

  #hasRoom() {
    if (!outbox.isReplaceable(this.#batch) || this.#batch.refusal) return false;
    const { events } = this.#batch.fields;
    return events.length < BATCH && JSON.stringify(events).length < BATCH_CHARS;
  }
}
