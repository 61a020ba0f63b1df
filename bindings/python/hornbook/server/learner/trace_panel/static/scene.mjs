// The tour: one real turn, with a caption at each of its stages. The server sets its pace.

import { captionFor, endingFor, OPENING, STOPPED } from "./captions.mjs";
import { find } from "./elements.mjs";

export function playScene(tour, say) {
  const [caption, close] = tour.children;
  const over = new AbortController();
  // As a new learner, so that it is the same each time.
  localStorage.removeItem("viable-chat:visitor");
  // Coming back to this page, or reloading it, must not play the scene again as yet another learner.
  const address = new URL(location);
  address.searchParams.delete("tour");
  history.replaceState(null, "", address);
  caption.textContent = OPENING;
  close.onclick = () => {
    over.abort();
    tour.hidden = true;
  };

  const onTrace = ({ detail: { kind, attempt, round, outcome } }) => {
    if (kind === "turn") caption.textContent = captionFor("write", 1);
    if (kind === "draft") caption.textContent = captionFor("review", attempt);
    if (kind === "round" && round.verdict === "fail") caption.textContent = captionFor("write", round.attempt + 1);
    // On a phone, the drafts are below the chat.
    if (kind === "draft" || kind === "round") find("#turns .drafts").scrollIntoView({ block: "nearest" });
    if (kind === "reached" || kind === "failed") {
      caption.textContent = endingFor(outcome);
      scrollTo(0, 0);
      over.abort();
    }
  };
  const onStopped = () => {
    caption.textContent = STOPPED;
    over.abort();
  };
  addEventListener("hornbook:stopped", onStopped, { signal: over.signal });
  addEventListener("hornbook:trace", onTrace, { signal: over.signal });
  find("#learner").addEventListener("load", () => say(find("#starters .chip").textContent), { once: true });
}
