// The events that say how a plan or a draft came to be written.

import { onParting, stopwatch } from "../attention.mjs";
import { countWords, Typing } from "../typing.mjs";

const REPORT_EVERY_MS = 30_000;
const SNAPSHOT_QUIET_MS = 3000;
const SNAPSHOT_EVERY_MS = 20_000;

/** Watches a text box, and gives a function that reports all that has not been reported. */
export function watchWriting(field, box, desk) {
  const typing = new Typing(box, (text) => desk.chat?.hasSaid(text));
  let [clocks, hasStarted] = [stopwatch(), false];
  let [snapped, snappedAt, timer] = [box.value, -Infinity, null];

  function report() {
    const [counts, { visible_ms, active_2m_ms }] = [typing.take(), clocks()];
    clocks = stopwatch();
    if (!Object.values(counts).some(Boolean)) return;
    desk.record("progress", {
      field,
      ...counts,
      active_ms: active_2m_ms,
      visible_ms,
      words: countWords(box.value),
      chars: box.value.length,
    });
  }

  function snapshot() {
    clearTimeout(timer);
    if (box.value === snapped) return;
    [snapped, snappedAt] = [box.value, performance.now()];
    desk.record("snapshot", { field, text: snapped, words: countWords(snapped) });
  }

  function rest() {
    typing.rest();
    report();
  }

  function finish() {
    rest();
    snapshot();
  }

  box.addEventListener("input", () => {
    if (!hasStarted) desk.record("start", { field });
    hasStarted = true;
    clearTimeout(timer);
    timer = setTimeout(
      snapshot,
      Math.max(SNAPSHOT_QUIET_MS, snappedAt + SNAPSHOT_EVERY_MS - performance.now()),
    );
  });
  box.addEventListener("focus", () => (clocks = stopwatch()));
  box.addEventListener("blur", rest);
  setInterval(report, REPORT_EVERY_MS);
  onParting(finish);
  return finish;
}
