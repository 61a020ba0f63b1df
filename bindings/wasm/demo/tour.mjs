// The scene: one real turn, paused before each call to a model so that a caption can be read.

import { captionFor, endingFor, OPENING, STOPPED } from "./captions.mjs";
import { find } from "./elements.mjs";

const PAUSE_MS = 2400;

const tour = find("#tour");
const [caption, skip] = tour.children;

/** `send` runs the turn and gives its review. Before each call, it awaits its argument, which is given
 * the request and a signal that the turn has been stopped. */
export async function playTour(send, chatEnded) {
  const skipped = new AbortController();
  const hurry = AbortSignal.any([skipped.signal, chatEnded]);
  chatEnded.addEventListener("abort", () => (tour.hidden = true));
  skip.onclick = () => skipped.abort();
  skip.textContent = "Skip";
  tour.hidden = false;
  caption.textContent = OPENING;

  let drafts = 0;
  let turnStopped;
  const review = await send(async ({ purpose }, stopped) => {
    turnStopped = stopped;
    if (purpose === "write") drafts += 1;
    if (purpose !== "write" && purpose !== "review") return;
    caption.textContent = captionFor(purpose, drafts);
    // On a phone, the drafts are below the chat.
    if (purpose === "review" || drafts > 1) bringIntoView("#turn .drafts");
    await pause(AbortSignal.any([hurry, stopped]));
  });
  if (chatEnded.aborted) return;
  caption.textContent = turnStopped?.aborted ? STOPPED : endingFor(review);
  bringIntoView("#messages li:last-child");
  skip.textContent = "Close";
  skip.onclick = () => {
    tour.hidden = true;
    find("#starters button, #message").focus();
  };
}

const bringIntoView = (selector) => find(selector).scrollIntoView({ block: "nearest" });

function pause(hurry) {
  return new Promise((resolve) => {
    setTimeout(resolve, hurry.aborted ? 0 : PAUSE_MS);
    hurry.addEventListener("abort", resolve);
  });
}
