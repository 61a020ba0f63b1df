// Learning events on their way to the server. They wait in the browser until it has taken them.

import { onParting } from "../attention.mjs";
import { post, settings } from "../server.mjs";
import { randomId, shelf } from "../storage.mjs";

const EVERY_MS = 10_000;
const BATCH = 25;
const MOST_IN_A_REQUEST = 100;
const MOST_WAITING = 1000;
// At three bytes a character, this and one more snapshot stay inside the size that a request may be.
const BATCH_CHARS = 20_000;
// A course that keeps the least is not even sent these.
const OF_PROCESS = ["layout", "start", "progress", "snapshot", "rubric", "rubric_check"];

export class Events {
  session = randomId();
  #kept = shelf(settings.address);
  #seq = 0;
  #sending = Promise.resolve();
  #answered;

  constructor(answered) {
    this.#answered = answered;
    setInterval(() => this.flush(), EVERY_MS);
    addEventListener("online", () => this.flush());
    // Nothing can wait its turn in a page that is closing. The server records a repeat once.
    onParting(() => this.#send(this.session).catch(() => {}));
  }

  record(panel, type, data, item) {
    if (settings.isMinimal && OF_PROCESS.includes(type)) return;
    const waiting = this.#waiting(this.session);
    waiting.push({ panel, type, data, item, at: new Date().toISOString(), seq: ++this.#seq });
    this.#kept.set(`~events/${this.session}`, waiting.slice(-MOST_WAITING));
    if (waiting.length % BATCH === 0) this.flush();
  }

  /** Sends what is waiting, an earlier visit's too. What the server could not be given stays. */
  flush() {
    const sendAll = async () => {
      for (const name of this.#kept.names("~events/")) while (await this.#send(name.split("/")[1]));
    };
    return (this.#sending = this.#sending.then(sendAll).catch(() => {}));
  }

  #waiting(session) {
    return this.#kept.get(`~events/${session}`) ?? [];
  }

  async #send(session) {
    let chars = 0;
    const fits = (event) => chars < BATCH_CHARS && (chars += JSON.stringify(event).length);
    const events = this.#waiting(session).slice(0, MOST_IN_A_REQUEST).filter(fits);
    if (!events.length) return false;
    try {
      this.#answered(await post("events", { session, events }));
    } catch (error) {
      if (error.mayPass) throw error;
    }
    const left = this.#waiting(session).filter(({ seq }) => seq > events.at(-1).seq);
    this.#kept.set(`~events/${session}`, left.length ? left : null);
    return left.length > 0;
  }
}
