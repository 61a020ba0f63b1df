// The scene: one real turn, paused before each call to a model so that a caption can be read.

import { captionFor, endingFor, OPENING } from "./captions.mjs";
import { find } from "./elements.mjs";

const PAUSE_MS = 2400;

const tour = find("#tour");
const [caption, skip] = tour.children;

/** `send` runs the turn, awaiting its argument before each call, and gives the turn's review. */
export async function playTour(send, chatEnded) {
  const skipped = new AbortController();
  const hurry = AbortSignal.any([skipped.signal, chatEnded]);
  chatEnded.addEventListener("abort", () => (tour.hidden = true));
  skip.onclick = () => skipped.abort();
  skip.textContent = "Skip";
  tour.hidden = false;
  caption.textContent = OPENING;

  let drafts = 0;
  const review = await send(async ({ purpose }) => {
    if (purpose === "write") drafts += 1;
    if (purpose !== "write" && purpose !== "review") return;
    caption.textContent = captionFor(purpose, drafts);
    // On a phone, the drafts are below the chat.
    if (purpose === "review" || drafts > 1) bringIntoView("#turn .drafts");
    await pause(hurry);
  });
  if (chatEnded.aborted) return;
  caption.textContent = endingFor(review);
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
