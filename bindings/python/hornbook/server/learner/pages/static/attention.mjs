// Clocks for how long something was in view, and how much of that time the learner was doing things.

// Between two actions, time counts as active up to a cap.
const CAPS = { active_30s_ms: 30_000, active_2m_ms: 120_000, active_5m_ms: 300_000 };
const RETURN_GAP_MS = 5000;

const active = { active_30s_ms: 0, active_2m_ms: 0, active_5m_ms: 0 };
const partings = [];
let [visibleBefore, visibleSince] = [0, document.hidden ? null : performance.now()];
let [lastAction, timesLeft] = [0, 0];

const visibleNow = () => visibleBefore + (visibleSince === null ? 0 : performance.now() - visibleSince);

function activeNow() {
  const gap = visibleNow() - lastAction;
  return Object.fromEntries(
    Object.entries(CAPS).map(([name, cap]) => [name, active[name] + Math.min(gap, cap)]),
  );
}

export function acted() {
  Object.assign(active, activeNow());
  lastAction = visibleNow();
}

/** Gives a function that reads the clocks since it was made. */
export function stopwatch() {
  const read = () => ({ visible_ms: visibleNow(), ...activeNow(), left_page: timesLeft });
  const start = read();
  return () =>
    Object.fromEntries(Object.entries(read()).map(([name, now]) => [name, Math.round(now - start[name])]));
}

/** Runs when the page goes out of view, which may be the last thing it does. The newest runs first. */
export const onParting = (work) => partings.unshift(work);

/** Runs when the learner comes back to the page, or it to the network. They may have worked elsewhere meanwhile. */
export function onReturn(work) {
  let ranAt = -Infinity;
  const run = () => {
    if (document.hidden || performance.now() - ranAt < RETURN_GAP_MS) return;
    ranAt = performance.now();
    work();
  };
  for (const type of ["focus", "online"]) addEventListener(type, run);
  document.addEventListener("visibilitychange", run);
}

/** Reports the time spent on one thing after another. Call the result with the thing now in view, or null. */
export function dwell(report) {
  let [current, watch] = [null, null];
  const turnTo = (next) => {
    const spent = watch?.();
    if (current !== null && spent.visible_ms)
      report(current, { visible_ms: spent.visible_ms, active_ms: spent.active_2m_ms });
    [current, watch] = [next, stopwatch()];
  };
  onParting(() => turnTo(current));
  return (next) => next === current || turnTo(next);
}

function part() {
  if (visibleSince === null) return;
  [visibleBefore, visibleSince] = [visibleNow(), null];
  timesLeft += 1;
  for (const work of partings) work();
}

function arrive() {
  if (!document.hidden) visibleSince ??= performance.now();
}

for (const action of ["pointerdown", "keydown", "input", "wheel"]) {
  addEventListener(action, acted, { capture: true, passive: true });
}
document.addEventListener("visibilitychange", () => (document.hidden ? part() : arrive()));
addEventListener("pagehide", part);
addEventListener("pageshow", arrive);
