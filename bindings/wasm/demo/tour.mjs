// The scene: one real turn, paused before each call to a model so that a caption can be read.

import { find } from "./elements.mjs";

const PAUSE_MS = 2400;
const ENDINGS = {
  passed: "The reviewer approves, and only now does the learner get a reply. Your turn: say something.",
  other: "The turn is over. Your turn: say something.",
};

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
  caption.textContent = "A learner writes to the tutor.";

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
  caption.textContent = ENDINGS[review] ?? ENDINGS.other;
  bringIntoView("#messages li:last-child");
  skip.textContent = "Close";
  skip.onclick = () => {
    tour.hidden = true;
    find("#starters button, #message").focus();
  };
}

const bringIntoView = (selector) => find(selector).scrollIntoView({ block: "nearest" });

function captionFor(purpose, drafts) {
  if (purpose === "review") {
    return `A second model reviews the ${drafts > 1 ? "rewrite" : "draft"}. The learner has seen nothing yet.`;
  }
  return drafts > 1
    ? "The reviewer sends the draft back with a reason, and the tutor writes again."
    : "A learner writes to the tutor, which drafts a reply.";
}

function pause(hurry) {
  return new Promise((resolve) => {
    setTimeout(resolve, hurry.aborted ? 0 : PAUSE_MS);
    hurry.addEventListener("abort", resolve);
  });
}
