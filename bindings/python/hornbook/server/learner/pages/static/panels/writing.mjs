// A writing task: its prompt and rubric, a plan, the draft, and handing it in.

import { dwell } from "../attention.mjs";
import { counted, el, said, status } from "../elements.mjs";
import { settings } from "../server.mjs";
import { shelf } from "../storage.mjs";
import { countWords } from "../typing.mjs";
import { announce, attempt, button, confirmed, fill, relate, rich } from "../widgets.mjs";
import { Draft } from "./draft.mjs";
import { watchWriting } from "./process.mjs";

const LONGEST = 20_000;

function aim({ min_words: least, max_words: most }) {
  if (least && most) return `aim for ${least} to ${most}`;
  return (least && `aim for at least ${least}`) || (most && `aim for at most ${most}`);
}

function rubricOf(panel, desk) {
  const kept = shelf(settings.address);
  const ticks = kept.get(`~rubric/${panel.id}`) ?? {};
  const row = ({ criterion, description }, index) => {
    const words = el(
      "span",
      { dir: "auto" },
      el("strong", criterion),
      description && el("span.said", description),
    );
    if (!panel.self_check) return el("li", words);
    const onchange = ({ target: { checked } }) => {
      kept.set(`~rubric/${panel.id}`, Object.assign(ticks, { [index]: checked }));
      desk.record("rubric_check", { criterion: index, checked });
    };
    return el(
      "li",
      el("label", el("input", { type: "checkbox", checked: Boolean(ticks[index]), onchange }), words),
    );
  };
  const reading = dwell((_, { visible_ms }) => desk.record("rubric", { visible_ms }));
  const title = el("summary", panel.self_check ? "Rubric: check your work" : "Rubric");
  const element = el("details.card", title, el("ul.rubric", panel.rubric.map(row)));
  const turn = (isShown) => reading(isShown && element.open ? panel.id : null);
  element.ontoggle = () => turn(true);
  return { element, turn };
}

function savingWords({ standing, isKeptHere, refusal, texts }) {
  if (standing === "saved") return texts.draft ? "Saved" : "";
  if (standing === "unsaved") return "Saving…";
  if (standing === "conflict") return "Not saved";
  if (standing === "refused") return `Not saved. ${refusal.message}`;
  return isKeptHere
    ? "No connection. Your work is kept on this device."
    : "No connection. Keep this page open until it says Saved.";
}

function conflict({ rival }, panel, choose) {
  const other = el(
    "div.card.rival",
    { tabIndex: 0 },
    panel.plan && rival.plan && said(rival.plan),
    said(rival.draft || "(The draft is empty.)"),
  );
  return el(
    "div.well.unverified.stack",
    { role: "alert" },
    el("p", "This was changed in another tab or on another device. Which version do you want to keep?"),
    el("details", el("summary", "Read the other version"), other),
    el(
      "div.tools",
      button("", "Keep what I wrote here", () => choose(false)),
      button("", "Use the other", () => choose(true)),
    ),
  );
}

export async function writingPanel(panel, desk) {
  const { drafts } = await desk.post("draft", { action: "load" });
  const draft = new Draft(panel, Object.hasOwn(drafts, panel.id) ? drafts[panel.id] : null, desk.post, () =>
    draw(),
  );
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
  const [count, saving, handed, trouble, rivalry] = [
    el("span"),
    el("span.saving"),
    el("span"),
    el("div"),
    el("div"),
  ];
  const rubric = panel.rubric.length > 0 && rubricOf(panel, desk);
  const handIn = button(".primary", "Hand in", attempt(trouble, submit));
  let shownRival = null;

  async function submit() {
    const words = countWords(boxes.draft.value);
    if (!words) throw new Error("Write your draft first, then hand it in.");
    const isOffAim = words < (panel.min_words ?? 0) || words > (panel.max_words ?? Infinity);
    const cautions = [
      isOffAim && `You have ${counted(words, "word")}; ${aim(panel)}.`,
      panel.lock_on_submit && "You cannot change it afterwards.",
    ];
    if (
      cautions.some(Boolean) &&
      !(await confirmed("Hand it in?", cautions.filter(Boolean).join(" "), "Hand in"))
    )
      return;
    await settle(true);
    desk.record("submit", { words, chars: boxes.draft.value.length });
    announce("Handed in.");
    if (draft.isLocked) boxes.draft.focus({ preventScroll: true });
    await desk.events.flush();
  }

  async function settle(isHandIn = false) {
    for (const report of reporters) report();
    const refusal = await draft.save(isHandIn);
    if (refusal && (isHandIn || refusal.mayPass || draft.rival)) throw refusal;
  }

  function choose(isRival) {
    draft.choose(isRival ? draft.rival : texts());
    for (const [field, each] of Object.entries(boxes)) each.value = draft.texts[field];
    boxes.draft.focus();
  }

  function draw() {
    const isFull = Object.values(draft.texts).some((text) => text.length >= LONGEST);
    count.textContent = [
      counted(countWords(draft.texts.draft), "word"),
      aim(panel),
      isFull && "there is no room for more",
    ]
      .filter(Boolean)
      .join(" · ");
    const [words, isTrouble] = [savingWords(draft), !["saved", "unsaved"].includes(draft.standing)];
    if (isTrouble && saving.textContent !== words) announce(words);
    saving.textContent = words;
    saving.classList.toggle("trouble", isTrouble);
    boxes.plan.readOnly = boxes.draft.readOnly = handIn.hidden = draft.isLocked;
    handIn.textContent = draft.submittedAt ? "Hand in again" : "Hand in";
    fill(handed, draft.submittedAt && status("pass", "Handed in"));
    if (shownRival !== draft.rival)
      fill(rivalry, (shownRival = draft.rival) && conflict(draft, panel, choose));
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
    el("label", "Draft", relate(boxes.draft, "aria-describedby", count)),
  );
  const element = [
    sheet,
    el("div.draft-bar", rivalry, trouble, el("p.aside", count, saving), handed, panel.submit && handIn),
  ];
  // This also sends what an earlier visit could not.
  await draft.save();
  return { element, settle, state: texts, turn: rubric?.turn };
}
