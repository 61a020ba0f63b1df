// An activity: its panels and steps, with the AI beside them.

import { Chat } from "../chat/chat.mjs";
import { el, find } from "../elements.mjs";
import { t, tParts } from "../language.mjs";
import { Presence } from "../learner.mjs";
import * as outbox from "../outbox.mjs";
import { linked, post, settings } from "../server.mjs";
import { shelf } from "../storage.mjs";
import { unsentWork } from "../unsent.mjs";
import { alarm, button, fill, rich } from "../widgets.mjs";
import { Events } from "./events.mjs";
import { Layout } from "./layout.mjs";
import { Onward } from "./onward.mjs";
import { whatTheAiSees } from "./sight.mjs";
import { Tabs } from "./tabs.mjs";
import { Triggers } from "./triggers.mjs";

const presence = new Presence(settings.home);
const kept = shelf(settings.home);
const goAndJoin = () => location.replace(linked(settings.home, { open: settings.key }));

/** The AI's first words in a step stay in view, since the conversation may be older than the step. */
function showStepWords(html) {
  fill(find("#step-says"), html && rich(html));
  find("#step-says").hidden = !html;
}

/** A learner who came by this page's link has not passed the course's home, where their code is. */
function showCode({ code }) {
  if (!kept.get("~code-unseen")) return;
  const seen = () => {
    kept.set("~code-unseen", null);
    fill(find("#own-code"));
    find("#home").focus();
  };
  const words = el(
    "p",
    tParts("Your code is {code}. Write it down and keep it to yourself: it brings your work back on any device.", {
      code: el("strong.code", { translate: false }, code),
    }),
  );
  fill(find("#own-code"), el("div.well.tools", words, button("", t("I’ve written it down"), seen)));
}

/** Builds the page's parts, and gives the means to fill them. */
function assemble({ speaks_up }) {
  const settle = async () => {
    tabs.settle();
    const trouble = await outbox.flush();
    if (trouble) throw trouble;
  };
  const onward = new Onward({ settle, load });
  const events = new Events();
  const chat =
    settings.chat &&
    new Chat({
      fields: () =>
        tabs.current && { workspace: { panel: tabs.current.panel.id, ...tabs.current.state?.() } },
      messaged: () => triggers?.messaged(),
      replied: () => layout.showNews(),
      // Another tab may have moved on a step.
      refused: ({ code }) => code === "step_no_ai" && load(),
    });
  const layout = chat && new Layout(chat, (data) => events.record(tabs.current?.panel.id, "layout", data));
  const triggers = chat && speaks_up && new Triggers(speaks_up, (kind) => chat.speakFirst(kind));
  const desk = {
    events,
    chat,
    post: async (name, fields) => onward.heard(await post(name, fields)),
    offerQuestion(text) {
      if (!chat) return;
      // What the learner has begun to write is never replaced.
      if (!chat.composer.text.includes(text))
        chat.composer.put([chat.composer.text, text].filter(Boolean).join("\n"));
      layout.setOpen(true);
    },
  };
  const tabs = new Tabs(desk, (panel) => {
    if (!chat) return;
    chat.suggest(panel.starters);
    Object.assign(find("#sees"), { hidden: false, textContent: whatTheAiSees(panel) });
  });
  outbox.onAnswer("*", (answer, { fields }) => {
    triggers?.heard(answer, fields);
    onward.heard(answer);
  });
  presence.beforeLeaving = () => tabs.settle();
  // The chat shows its own.
  fill(find("#unsent"), unsentWork(({ at, name }) => at === settings.address && name !== "messages"));

  async function load() {
    const answer = await post("panels");
    const panels = answer.panels.filter(({ locked }) => !locked);
    const step = answer.step?.steps[answer.step.index];
    const hasAi = Boolean(chat) && step?.ai !== "off";
    await tabs.offer(panels, step?.panels[0]);
    onward.show(answer);
    find("#no-panels").hidden = panels.length > 0;
    find("#desk").hidden = find("#onward").hidden = false;
    if (chat) showStepWords(answer.step?.says_html);
    layout?.arrange({ isAllowed: hasAi, isAlone: !panels.length });
    if (hasAi) await chat.open();
    triggers?.restart(hasAi);
  }
  return { load };
}

let parts;

async function start() {
  const view = find("#view");
  try {
    const learner = await post("learner");
    const isNews = presence.belongsTo(learner.joined ? learner : null);
    if (isNews && learner.is_asked && learner.identify === "browser") kept.set("~code-unseen", true);
    if (!learner.joined || learner.needs) return goAndJoin();
    await presence.confirm(learner);
    fill(find("#who"), learner.name && el("bdi", learner.name), presence.notYou(learner, learner.identify));
    showCode(learner);
    await outbox.flush();
    await post("open");
    await (parts ??= assemble(learner)).load();
    fill(view);
  } catch (error) {
    const home = el("a", { href: linked(settings.home) }, t("Back to the course"));
    const own = ({ at }) => at === settings.address;
    if (!parts) fill(find("#unsent"), unsentWork(own));
    fill(view, alarm(error, error.mayPass ? button("", t("Try again"), start) : home));
  }
  view.ariaBusy = null;
}

find("#home").href = linked(settings.home);
await start();
