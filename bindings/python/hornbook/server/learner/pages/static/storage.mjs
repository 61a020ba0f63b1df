// What the browser keeps. Where storage is blocked or full, it lasts only as long as the page.

const VISITOR = "viable-chat:visitor";
const unstored = new Map();
// A teacher's try-out is another learner, in the same browser.
const SPACE = new URLSearchParams(location.search).get("try") === "1" ? "hornbook:1:try" : "hornbook:1:";

export let isSealed = false;

/** From now on this page stores and sends nothing: the browser has passed to another learner. */
export function seal() {
  isSealed = true;
}

function read(key) {
  if (unstored.has(key)) return unstored.get(key);
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function write(key, text) {
  if (isSealed) return false;
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    unstored.delete(key);
    return true;
  } catch {
    unstored.set(key, text);
    return false;
  }
}

function keysUnder(prefix) {
  const keys = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {
    // Nothing was stored.
  }
  return [...keys].filter((key) => key.startsWith(prefix) && read(key) !== null);
}

export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

if (!/^[\w-]{16,64}$/.test(read(VISITOR) ?? "")) write(VISITOR, randomId());
export const visitor = read(VISITOR);

/** Named JSON values that belong to the page at an address. `set` says whether the value will last. */
export function shelf(address) {
  const prefix = `${SPACE}${address}/`;
  return {
    get: (name) => JSON.parse(read(prefix + name)),
    set: (name, value) => write(prefix + name, value === null ? null : JSON.stringify(value)),
    names: (start = "") => keysUnder(prefix + start).map((key) => key.slice(prefix.length)),
    /** Calls back when another tab changes the value. */
    watch: (name, changed) => addEventListener("storage", ({ key }) => key === prefix + name && changed()),
  };
}
