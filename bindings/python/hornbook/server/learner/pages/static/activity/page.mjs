// An activity: its panels and steps, with the AI beside them.

import { Chat } from "../chat/chat.mjs";
import { el, find } from "../elements.mjs";
import { Presence } from "../learner.mjs";
import { linked, post, settings, speakFor } from "../server.mjs";
import { alarm, button, fill, rich } from "../widgets.mjs";
import { Events } from "./events.mjs";
import { Layout } from "./layout.mjs";
import { Onward } from "./onward.mjs";
import { whatTheAiSees } from "./sight.mjs";
import { Tabs } from "./tabs.mjs";
import { Triggers } from "./triggers.mjs";

const presence = new Presence(settings.home);
const goAndJoin = () => location.replace(linked(settings.home, { open: settings.key }));

/** The AI's first words in a step stay in view, since the conversation may be older than the step. */
function showStepWords(html) {
  fill(find("#step-says"), html && rich(html));
  find("#step-says").hidden = !html;
}

/** Builds the page's parts, and gives the means to fill them and to save what is in them. */
function assemble({ speaks_up }) {
  const settle = async () => {
    await tabs.settle();
    await events.flush();
  };
  const onward = new Onward({ settle, load });
  const events = new Events((answer) => onward.heard(answer));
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
    async post(name, fields) {
      const answer = await post(name, fields);
      triggers?.heard(answer, fields);
      return onward.heard(answer);
    },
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
    if (hasAi) await chat.open().then(() => chat.recover());
    triggers?.restart(hasAi);
    events.flush();
  }
  return { load, settle };
}

let parts;

async function start() {
  const view = find("#view");
  try {
    const learner = await post("learner");
    presence.belongsTo(learner.joined ? learner : null);
    if (!learner.joined || learner.needs) return goAndJoin();
    speakFor(learner);
    if (settings.isShared && learner.code && !parts)
      await presence.keepAsking(learner, () => parts?.settle().catch(() => {}));
    fill(find("#who"), learner.name && el("bdi", learner.name));
    await post("open");
    await (parts ??= assemble(learner)).load();
    fill(view);
  } catch (error) {
    const home = el("a", { href: linked(settings.home) }, "Back to the course");
    fill(view, alarm(error, error.mayPass ? button("", "Try again", start) : home));
  }
  view.ariaBusy = null;
}

find("#home").href = linked(settings.home);
await start();
