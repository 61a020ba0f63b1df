// What the browser keeps. Where storage is blocked or full, it lasts only as long as the page.

const VISITOR = "viable-chat:visitor";
const PAGES = "hornbook:1:";
const OUTBOX = "hornbook:outbox:1:";
// A teacher's try-out is another learner, in the same browser.
const SPACE = new URLSearchParams(location.search).get("try") === "1" ? `${PAGES}try` : PAGES;

export let isSealed = false;

/** From now on this page asks for nothing and keeps nothing new: the browser has passed to someone else. */
export function seal() {
  isSealed = true;
}

/** One of the browser's two stores, by name. Even to name one can throw. */
class Area {
  #name;
  #unstored = new Map();

  constructor(name) {
    this.#name = name;
  }

  read(key) {
    if (this.#unstored.has(key)) return this.#unstored.get(key);
    try {
      return window[this.#name].getItem(key);
    } catch {
      return null;
    }
  }

  write(key, text) {
    try {
      if (text === null) window[this.#name].removeItem(key);
      else window[this.#name].setItem(key, text);
      this.#unstored.delete(key);
      return true;
    } catch {
      this.#unstored.set(key, text);
      return false;
    }
  }

  keysUnder(prefix) {
    const keys = new Set(this.#unstored.keys());
    try {
      for (const key of Object.keys(window[this.#name])) keys.add(key);
    } catch {
      // Nothing was stored.
    }
    return [...keys].filter((key) => key.startsWith(prefix) && this.read(key) !== null);
  }
}

const [lasting, ofTab] = [new Area("localStorage"), new Area("sessionStorage")];

export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

if (!/^[\w-]{16,64}$/.test(lasting.read(VISITOR) ?? "")) lasting.write(VISITOR, randomId());
export const visitor = lasting.read(VISITOR);

/** Calls back when another tab gives the browser a new id. */
export function watchVisitor(changed) {
  addEventListener("storage", ({ key, newValue }) => key === VISITOR && newValue && changed());
}

/** Gives the browser a new id, and clears what every course and chat has kept in it but for the outbox. */
export function passBrowserOn(nextVisitor) {
  lasting.write(VISITOR, nextVisitor);
  for (const area of [lasting, ofTab]) for (const key of area.keysUnder(PAGES)) area.write(key, null);
}

/** Named JSON values. `set` says whether the value will last. */
function values(area, prefix, mayWrite = () => !isSealed) {
  return {
    get: (name) => JSON.parse(area.read(prefix + name)),
    set: (name, value) => mayWrite() && area.write(prefix + name, value === null ? null : JSON.stringify(value)),
    names: () => area.keysUnder(prefix).map((key) => key.slice(prefix.length)),
    /** Calls back when another tab changes a value whose name starts so. */
    watch: (start, changed) =>
      addEventListener("storage", ({ key }) => key?.startsWith(prefix + start) && changed()),
  };
}

/** The values that belong to the page at an address. */
export const shelf = (address) => values(lasting, `${SPACE}${address}/`);

/** The same, for as long as this tab is open. */
export const tabShelf = (address) => values(ofTab, `${SPACE}${address}/`);

export const outboxShelf = values(lasting, OUTBOX, () => true);
