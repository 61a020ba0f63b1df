// A writing task: its prompt and rubric, a plan, the draft, and handing it in.

import { dwell, onReturn } from "../attention.mjs";
import { el, said, status } from "../elements.mjs";
import { locale, t, tn } from "../language.mjs";
import { countWords } from "../typing.mjs";
import { announce, attempt, button, confirmed, fill, relate, rich } from "../widgets.mjs";
import { Draft } from "./draft.mjs";
import { watchWriting } from "./process.mjs";

const LONGEST = 20_000;

const inWords = (count) => tn("{count} word", "{count} words", count);

function aim({ min_words: least, max_words: most }) {
  if (least && most) return t("aim for {least} to {most}", { least, most });
  return (least && t("aim for at least {least}", { least })) || (most && t("aim for at most {most}", { most }));
}

function rubricOf(panel, desk, draft) {
  const row = ({ criterion, description }, index) => {
    const words = el(
      "span",
      { dir: "auto" },
      el("strong", criterion),
      description && el("span.said", description),
    );
    if (!panel.self_check) return el("li", words);
    const onchange = ({ target: { checked } }) => {
      draft.tick(index, checked);
      desk.record("rubric_check", { criterion: index, checked });
    };
    return el("li", el("label", el("input", { type: "checkbox", onchange }), words));
  };
  const reading = dwell((_, { visible_ms }) => desk.record("rubric", { visible_ms }));
  const title = el("summary", panel.self_check ? t("Rubric: check your work") : t("Rubric"));
  const element = el("details.card", title, el("ul.rubric", panel.rubric.map(row)));
  const turn = (isShown) => reading(isShown && element.open ? panel.id : null);
  element.ontoggle = () => turn(true);
  const draw = () => element.querySelectorAll("input").forEach((box, index) => (box.checked = draft.ticks.has(index)));
  return { element, turn, draw };
}

function savingWords({ isSaved, isMerged, trouble, refusal, texts }) {
  if (isSaved && isMerged) return t("Saved, with what you wrote in another tab or on another device");
  if (isSaved) return texts.draft ? t("Saved") : "";
  if (!trouble) return t("Saving…");
  return refusal || !trouble.mayPass ? `${t("Not saved.")} ${trouble.message}` : trouble.message;
}

function handedIn(versions) {
  const version = ({ plan, draft, words, submitted_at, changed_later }) => {
    const time = new Date(submitted_at).toLocaleString(locale, { dateStyle: "long", timeStyle: "short" });
    const about = [time, inWords(words), changed_later && t("changed since")].filter(Boolean).join(" · ");
    return el("li", el("p.label", about), plan && el("blockquote.reason", said(plan)), said(draft));
  };
  return el("ol.versions", [...versions].reverse().map(version));
}

/** Changes a box's text, and leaves the caret beside the words that it was beside. */
function replaceText(box, text) {
  if (box.value === text) return;
  const [before, after] = [box.value.slice(0, box.selectionEnd), box.value.slice(box.selectionEnd)];
  const lead = before.slice(before.lastIndexOf("\n") + 1).slice(-60);
  const found = lead && text.includes(lead) ? text.lastIndexOf(lead) + lead.length : text.length - after.length;
  const caret = lead && text.startsWith(before) ? before.length : Math.max(0, found);
  box.value = text;
  if (box === document.activeElement) box.setSelectionRange(caret, caret);
}

export async function writingPanel(panel, desk) {
  let isMade = false;
  const draft = new Draft(panel, () => isMade && draw());
  await draft.open();
  const texts = () => ({ plan: boxes.plan.value, draft: boxes.draft.value });
  const edited = () => {
    trouble.replaceChildren();
    draft.edit(texts());
  };
  const box = (field) =>
    el(`textarea.${field}`, {
      dir: "auto",
      maxLength: LONGEST,
      value: draft.texts[field],
      oninput: edited,
      onblur: () => draft.save(),
    });
  const boxes = { plan: box("plan"), draft: box("draft") };
  const reporters = Object.entries(boxes).map(([field, each]) => watchWriting(field, each, desk));
  const [count, saving, handed, trouble] = [el("span"), el("span.saving"), el("span"), el("div")];
  const [earlier, earlierList] = [el("summary"), el("div")];
  const rubric = panel.rubric.length > 0 && rubricOf(panel, desk, draft);
  const handIn = button(".primary", t("Hand in"), attempt(trouble, submit));
  const versions = el("details.card", earlier, earlierList);
  let shownVersions = null;

  async function submit({ detail }) {
    if (detail > 1) return;
    const words = countWords(boxes.draft.value);
    if (!words) throw new Error(t("Write your draft first, then hand it in."));
    const isOffAim = words < (panel.min_words ?? 0) || words > (panel.max_words ?? Infinity);
    const cautions = [
      isOffAim && t("You have {words}; {aim}.", { words: inWords(words), aim: aim(panel) }),
      panel.lock_on_submit && t("You cannot change it afterwards."),
    ];
    if (
      cautions.some(Boolean) &&
      !(await confirmed(t("Hand it in?"), cautions.filter(Boolean).join(" "), t("Hand in")))
    )
      return;
    settle();
    if (draft.isLocked) return;
    // Nothing here waits for the server, so a slow one cannot make the next press count for nothing.
    send(draft.handIn() && { words, chars: boxes.draft.value.length });
    if (draft.isLocked) boxes.draft.focus({ preventScroll: true });
  }

  async function send(report) {
    await draft.save();
    if (draft.refusal) return;
    if (report) desk.record("submit", report);
    if (draft.isSaved) announce(t("Handed in."));
    desk.events.flush();
  }

  function settle() {
    for (const report of reporters) report();
  }

  function draw() {
    for (const [field, each] of Object.entries(boxes)) replaceText(each, draft.texts[field]);
    const isFull = Object.values(draft.texts).some((text) => text.length >= LONGEST);
    count.textContent = [
      inWords(countWords(draft.texts.draft)),
      aim(panel),
      isFull && t("there is no room for more"),
    ]
      .filter(Boolean)
      .join(" · ");
    const [words, isTrouble] = [savingWords(draft), Boolean(draft.trouble)];
    if ((isTrouble || draft.isMerged) && saving.textContent !== words) announce(words);
    saving.textContent = words;
    saving.classList.toggle("trouble", isTrouble);
    boxes.plan.readOnly = boxes.draft.readOnly = handIn.hidden = draft.isLocked;
    handIn.textContent = draft.submittedAt ? t("Hand in again") : t("Hand in");
    const isHandedIn = draft.submittedAt && status("pass", t("Handed in"));
    fill(handed, draft.isHandingIn ? status("unverified", t("Waiting to hand in")) : isHandedIn);
    if (rubric) rubric.draw();
    versions.hidden = !draft.versions.length || Boolean(panel.lock_on_submit);
    earlier.textContent = t("What you handed in ({count})", { count: draft.versions.length });
    if (shownVersions !== draft.versions) fill(earlierList, handedIn((shownVersions = draft.versions)));
  }

  const planTitle = panel.plan && el("summary", el("bdi", panel.plan.label));
  const sheet = el(
    "div.sheet",
    el("h2", { dir: "auto" }, panel.title),
    panel.prompt && el("div.task", rich(panel.prompt_html)),
    rubric?.element,
    panel.plan &&
      el(
        "details.card",
        { open: !draft.texts.draft },
        planTitle,
        relate(boxes.plan, "aria-labelledby", planTitle),
      ),
    el("label", t("Draft"), relate(boxes.draft, "aria-describedby", count)),
    versions,
  );
  const element = [
    sheet,
    el("div.draft-bar", trouble, el("p.aside", count, saving), handed, panel.submit && handIn),
  ];
  isMade = true;
  draw();
  onReturn(() => draft.catchUp());
  return { element, settle, state: texts, turn: rubric?.turn };
}
