// One turn on the page: the learner's message, the wait, and the reply with what can be done to it.

import { el, said, status } from "../elements.mjs";
import { t } from "../language.mjs";
import * as outbox from "../outbox.mjs";
import { settings } from "../server.mjs";
import { alarm, announce, button, fill, iconButton, outward, rich } from "../widgets.mjs";

const STAGES = {
  thinking: t("Thinking"),
  searching: t("Looking it up"),
  reading: t("Reading a page"),
  checking: t("Checking the reply before you see it"),
  creating: t("Drawing a picture"),
  speaking: t("Making the sound"),
  listening: t("Listening"),
  writing: t("Writing the reply"),
};
const WHY_FIRST = {
  quiet: t("The AI wrote first, because it has been quiet for a while."),
  alone: t("The AI wrote first, because you have been working on your own for a while."),
  wrong: t("The AI wrote first, because this question is proving tricky."),
  right: t("The AI wrote first, because you got it right."),
  writing: t("The AI wrote first, because your draft has grown."),
  handed_in: t("The AI wrote first, because you handed in your work."),
};
const LONG_WAIT_MS = 15_000;

const speaker = (name) => el("span.unseen", `${name}: `);
const addressOf = ({ passage_url, url }) => passage_url ?? url;
const isWebAddress = (url) => /^(https?:\/\/|\/)/i.test(url ?? "");

export class Turn {
  /** What the learner did with the reply. */
  after = { played: 0, copied: 0, links_opened: 0 };
  runId = null;
  /** Its place in the conversation, from 1. */
  index = null;
  /** Its message in the outbox, until the reply has come. */
  write = null;
  isWaiting = false;
  wasSpoken = false;
  #trouble;
  #body = el("div.reply");
  #words = rich("");
  #stage = el("span", t("Waiting for a reply"));
  #patience;
  #retry;
  #remove;

  /** `first` is the reason that the AI wrote with no message to answer. */
  constructor(message, first, { retry, remove }) {
    Object.assign(this, { message, first });
    [this.#retry, this.#remove] = [retry, remove];
    const opening = first ? el("p.aside.why", WHY_FIRST[first]) : el("div.message", speaker(t("You")), said(message));
    this.element = el("div.turn", opening, this.#body);
    this.#body.addEventListener("copy", () => (this.after.copied += 1));
    this.#body.addEventListener(
      "click",
      ({ target }) => target.closest("a") && (this.after.links_opened += 1),
    );
  }

  /** Shows what holds its message up or, with null, the wait. */
  stand(trouble) {
    const words = trouble?.message ?? null;
    if (words === this.#trouble) return;
    this.#trouble = words;
    if (trouble) this.#end(trouble);
    else this.wait();
  }

  wait() {
    this.isWaiting = true;
    this.#words.replaceChildren();
    this.#stage.textContent = t("Waiting for a reply");
    const note = el("span.aside");
    const dots = el("span.dots", { ariaHidden: "true" }, el("i"), el("i"), el("i"));
    fill(this.#body, this.#words, el("p.waiting", dots, this.#stage, note));
    announce(this.#stage.textContent);
    this.#patience = setTimeout(() => (note.textContent = t("This one is taking a while.")), LONG_WAIT_MS);
  }

  /** Says that the server is full, and again when this turn has its place. */
  queue(isQueued) {
    const words = isQueued ? t("The AI is busy. Your message is waiting its turn") : t("Waiting for a reply");
    announce((this.#stage.textContent = words));
  }

  progress(stage) {
    if (!settings.chat.showsProgress || !Object.hasOwn(STAGES, stage)) return;
    announce((this.#stage.textContent = STAGES[stage]));
  }

  grow({ text, html }) {
    if (html === undefined) (this.#words.lastElementChild ?? this.#words).append(text);
    else this.#words.innerHTML = html;
  }

  /** Words that were streamed may not have been the reply, so a turn that ends early keeps none. */
  #end(trouble) {
    clearTimeout(this.#patience);
    this.isWaiting = false;
    const again = button(".retry", t("Try again"), this.#retry);
    const tools = el("div.tools", again, this.write.refusal && button(".quiet", t("Remove"), this.#remove));
    const isStopped = trouble.code === "stopped";
    if (isStopped) announce(trouble.message);
    fill(this.#body, isStopped ? el("p.tools.aside", trouble.message, again) : alarm(trouble, tools));
  }

  show({ run_id, turn_index, reply, rating = null }, isNew) {
    clearTimeout(this.#patience);
    [this.runId, this.index, this.isWaiting] = [run_id, turn_index, false];
    this.#words.innerHTML = reply.html;
    linkMarkers(this.#words, reply.citations ?? []);
    const pictures = (reply.images ?? [])
      .filter(({ url }) => isWebAddress(url))
      .map(({ url }) => picture(url));
    const sounds = (reply.audio ?? [])
      .filter(({ url }) => isWebAddress(url))
      .map(({ url }) => this.#sound(url));
    const actions = this.#actions(reply, rating);
    fill(
      this.#body,
      speaker(settings.chat.title),
      this.#words,
      pictures,
      sounds,
      sources(reply.citations),
      actions,
    );
    if (!isNew) return;
    announce(`${settings.chat.title}: ${this.#words.textContent}`);
    // A browser may refuse to play by itself, and then the control is still there.
    const { autoplay } = settings.chat;
    if (autoplay === "always" || (autoplay === "spoken" && this.wasSpoken)) sounds[0]?.play().catch(() => {});
  }

  #sound(src) {
    const onplay = () => (this.after.played += 1);
    return el("audio", { src, controls: true, preload: "metadata", ariaLabel: t("The reply, spoken"), onplay });
  }

  #actions({ text, check }, rating) {
    const note = el("span.aside", { role: "status" });
    const copy = async () => {
      // The clipboard is out of reach on a page that is not served securely.
      const isCopied = await navigator.clipboard?.writeText(text).then(
        () => true,
        () => false,
      );
      if (isCopied) this.after.copied += 1;
      else getSelection().selectAllChildren(this.#words);
      note.textContent = isCopied ? t("Copied") : t("Selected for you to copy");
      setTimeout(() => note.replaceChildren(), 3000);
    };
    const mark = () =>
      thumbs.forEach((thumb, down) => (thumb.ariaPressed = String(rating === (down ? -1 : 1))));
    const rate = (value) => (event) => {
      // The second click of a double click would take the rating back.
      if (event.detail > 1) return;
      rating = rating === value ? 0 : value;
      outbox.put("rate", { run_id: this.runId, rating });
      mark();
    };
    const thumbs = [
      iconButton("thumb", t("This helped"), rate(1)),
      iconButton("thumb", t("This did not help"), rate(-1)),
    ];
    const again = iconButton("retry", t("Ask again"), this.#retry);
    thumbs[1].classList.add("upturned");
    again.classList.add("retry");
    mark();
    const checked = check === "passed" && status("pass", t("Checked"));
    if (checked) checked.title = t("A second AI read this reply before you saw it. It can still be wrong.");
    return el("div.actions", iconButton("copy", t("Copy"), copy), thumbs, !this.first && again, note, checked);
  }
}

function picture(src) {
  const image = el("img", { src, alt: t("A picture that came with this reply"), referrerPolicy: "no-referrer" });
  image.onerror = () => image.parentNode.replaceWith(el("p.aside", t("This picture is no longer here.")));
  return outward(src, image);
}

/** Makes each number in a marker such as [1, 2] open its source, at the passage that it cites. */
function linkMarkers(words, citations) {
  const markers = [...words.querySelectorAll("sup")];
  const parts = markers.map((marker) => marker.textContent.split(/(\d+)/));
  const addresses = new Map(
    citations.map((citation) => {
      const number = String(citation.index);
      const count = parts.flat().filter((part) => part === number).length;
      // A marker in code is not drawn as one. The counts then differ, and every cited passage is marked.
      const own = citation.marker_urls?.length === count;
      return [number, own ? [...citation.marker_urls] : Array(count).fill(addressOf(citation))];
    }),
  );
  const linked = (part) => {
    const url = addresses.get(part)?.shift();
    return isWebAddress(url) ? outward(url, part) : part;
  };
  markers.forEach((marker, at) => fill(marker, parts[at].map(linked)));
}

function sources(citations) {
  const source = (citation) => {
    const [{ index, title, page }, url] = [citation, addressOf(citation)];
    const name = el("bdi", title || t("Untitled"));
    return el(
      "li",
      { value: index },
      isWebAddress(url) ? outward(url, name) : name,
      page && `, ${t("page {page}", { page })}`,
    );
  };
  return citations?.length && el("div.sources", el("p.label", t("Sources")), el("ol", citations.map(source)));
}
