// How a text was written, counted from its state before and after each change. No key is recorded.

const PAUSE_MS = 2000;
const NOTHING = {
  keys: 0,
  deleted: 0,
  pasted: 0,
  pastes: 0,
  pasted_from_ai: 0,
  pauses: 0,
  pause_ms: 0,
  longest_pause_ms: 0,
  p_bursts: 0,
  r_bursts: 0,
  burst_chars: 0,
  inside_edits: 0,
  leading_edits: 0,
};

// WORK-22. Marks belong to their word: Hindi, Bengali and Tamil write vowels with them.
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}'’-]*/gu;

export const countWords = (text) => text.match(WORD)?.length ?? 0;

function difference(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head += 1;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  return {
    added: after.slice(head, after.length - tail),
    removed: before.length - head - tail,
    isLeading: !tail,
  };
}

export class Typing {
  #counts = { ...NOTHING };
  #burst = { chars: 0, hasDeletion: false };
  #changedAt = null;
  #text = "";

  constructor(field, isFromAi = () => false) {
    field.addEventListener("beforeinput", () => (this.#text = field.value));
    field.addEventListener("input", ({ inputType }) => {
      this.#count(difference(this.#text, field.value), /^insertFrom(Paste|Drop)/.test(inputType), isFromAi);
      this.#text = field.value;
    });
    field.addEventListener("blur", () => this.#endBurst());
  }

  #count({ added, removed, isLeading }, isPaste, isFromAi) {
    const [counts, now] = [this.#counts, performance.now()];
    const gap = Math.round(now - (this.#changedAt ?? now));
    this.#changedAt = now;
    if (gap >= PAUSE_MS) {
      this.#endBurst();
      counts.pauses += 1;
      counts.pause_ms += gap;
      counts.longest_pause_ms = Math.max(counts.longest_pause_ms, gap);
    }
    counts.deleted += removed;
    counts[isLeading ? "leading_edits" : "inside_edits"] += 1;
    this.#burst.hasDeletion ||= removed > 0;
    if (isPaste) {
      counts.pastes += 1;
      counts.pasted += added.length;
      if (isFromAi(added)) counts.pasted_from_ai += added.length;
    } else {
      counts.keys += added.length;
      this.#burst.chars += added.length;
    }
  }

  #endBurst() {
    const { chars, hasDeletion } = this.#burst;
    this.#burst = { chars: 0, hasDeletion: false };
    if (!chars) return;
    this.#counts.p_bursts += 1;
    this.#counts.r_bursts += Number(hasDeletion);
    this.#counts.burst_chars += chars;
  }

  /** Ends this spell of writing: the gap before the next change is no pause. */
  rest() {
    this.#endBurst();
    this.#changedAt = null;
  }

  /** The counts since they were last taken. */
  take() {
    const counts = this.#counts;
    this.#counts = { ...NOTHING };
    return counts;
  }
}
