// Saying who you are: by a code, by something typed, or not at all; and choosing a section.

import { el } from "../elements.mjs";
import { CODE_FIELD, oneField, plainCode } from "../fields.mjs";
import { t } from "../language.mjs";
import * as outbox from "../outbox.mjs";
import { post } from "../server.mjs";
import { randomId } from "../storage.mjs";
import { attempt, button, confirmed, fill } from "../widgets.mjs";

const ENTRIES = {
  name: t("Your name"),
  student_id: t("Your student ID"),
  email: t("Your email address"),
  participant_id: t("Your participant ID"),
};

function codeForm(label, help, joined, mayBeNew = false) {
  const formId = randomId();
  return oneField(label, help, CODE_FIELD, async (code) => {
    // A class code that is sent twice makes one learner.
    const learner = await post("join", { code, write_id: formId + plainCode(code) });
    await joined(learner, mayBeNew && plainCode(learner.code) !== plainCode(code));
  });
}

function entryForm(course, joined, askForCode) {
  const what = ENTRIES[course.ask] ?? ENTRIES.name;
  const help = t("Your teacher sees this. The AI does not.");
  return oneField(
    what,
    help,
    { inputMode: course.ask === "email" ? "email" : "text" },
    async (entry) => {
      try {
        await joined(await post("join", { entry }), true);
      } catch (error) {
        if (["code_required", "entry_ambiguous"].includes(error.code)) return askForCode(error.message);
        if (error.code !== "entry_new") throw error;
        const words = t("No one has joined as “{name}” yet. If you have been here before, check the spelling.", {
          name: error.details?.entry ?? entry,
        });
        if (await confirmed(t("Is this your first time here?"), words, t("Yes, I’m new"), t("Go back"))) {
          await joined(await post("join", { entry, confirm_new: true }), true);
        }
      }
    },
  );
}

/** `joined(learner, isNew)` is called once the server knows who this is. */
export function joinForm(course, joined) {
  const card = el("div.card");
  const show = (...parts) => {
    fill(card, el("h2", t("Join this course")), ...parts);
    card.querySelector("input").focus();
  };
  const byEntry = () =>
    show(
      entryForm(course, joined, byCode),
      el(
        "p",
        button(".quiet", t("I have a code"), () => byCode()),
      ),
    );
  const byCode = (reason) =>
    show(
      reason && el("p.well.said", { role: "alert" }, reason),
      codeForm(
        t("Your code"),
        t("It has eight letters and numbers. Ask your teacher if you have lost it."),
        joined,
      ),
      course.identify === "ask" && el("p", button(".quiet", t("I have no code"), byEntry)),
    );
  if (course.identify === "ask") byEntry();
  else if (course.identify === "class_code") {
    show(
      codeForm(
        t("Class code"),
        t("Your teacher has it. If you have been here before, enter your own code to get your work back."),
        joined,
        true,
      ),
    );
  } else byCode();
  return card;
}

const shownCode = (code) => el("p.own-code", { translate: false }, code);

export function newCode({ name, code }, onward) {
  const welcome = el("h2", t("Welcome"), name && [", ", el("bdi", name)]);
  const why = el(
    "p",
    t("This is your code. Write it down and keep it to yourself: it brings your work back on any device."),
  );
  return el(
    "div.card",
    welcome,
    why,
    shownCode(code),
    el("p", button(".primary", t("I’ve written it down"), onward)),
  );
}

export function sectionForm(sections) {
  const trouble = el("div");
  const onsubmit = attempt(trouble, ({ target }) =>
    outbox.send("section", { section: new FormData(target).get("section") }, { subject: "section" }),
  );
  const option = ({ key, name }) =>
    el(
      "label.option",
      el("input", { type: "radio", name: "section", value: key, required: true }),
      el("bdi", name),
    );
  const choices = el(
    "fieldset.options",
    el("legend", el("h2", t("Which class are you in?"))),
    sections.map(option),
  );
  const note = el("p.aside", t("After this, only your teacher can change it."));
  return el("form.card", { onsubmit }, choices, note, el("p", el("button.primary", t("Continue"))), trouble);
}

/** Who the learner is, their code, and the ways to be someone else. */
export function learnerCard(course, learner, presence, isNew) {
  const { name, code, section } = learner;
  const who = el(
    "h2",
    name ? el("bdi", name) : t("Your place in this course"),
    section && el("span.aside", el("bdi", section)),
  );
  const why = el("p.aside", t("Write it down and keep it to yourself: it brings your work back on any device."));
  const another = oneField(t("Code"), t("The one on your card, or from another device."), CODE_FIELD, (typed) =>
    presence.changeTo(typed),
  );
  const isOpen = course.identify === "browser" && isNew;
  return el(
    "div.card.learner",
    el("div.heading", who, presence.notYou(learner, course.identify)),
    code && el("details", { open: isOpen }, el("summary", t("Your code")), shownCode(code), why),
    code && !name && el("details", el("summary", t("Enter another code")), another),
  );
}
