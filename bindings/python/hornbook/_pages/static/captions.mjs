// What the scene says at each point of its turn, in the demo and in `hornbook try --tour`.

export const OPENING = "A learner writes to the tutor.";
export const STOPPED = "You stopped the turn, so the learner got no reply. Your turn: say something.";

/** Before a call to a model, whose purpose is to `write` or `review` the draft of this number. */
export function captionFor(purpose, drafts) {
  if (purpose === "review") {
    return `Code checks the ${drafts > 1 ? "rewrite" : "draft"}, and then a second model reviews it. The learner has seen nothing yet.`;
  }
  return drafts > 1
    ? "The draft fails a check and goes back with the reason. The tutor writes again."
    : "A learner writes to the tutor, which drafts a reply.";
}

export function endingFor(review) {
  const ending = review === "passed" ? "The reviewer approves, and only now does the learner get a reply." : "The turn is over.";
  return `${ending} Your turn: say something.`;
}
