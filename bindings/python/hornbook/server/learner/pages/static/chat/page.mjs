// The chat page, alone or in the frame that embed.js makes on another site.

import { find } from "../elements.mjs";
import { t } from "../language.mjs";
import { Presence } from "../learner.mjs";
import * as outbox from "../outbox.mjs";
import { settings } from "../server.mjs";
import { randomId, shelf } from "../storage.mjs";
import { fill, iconButton } from "../widgets.mjs";
import { Chat } from "./chat.mjs";
import { current, hasPast, remember, resume, setCurrent, showPast } from "./past.mjs";

const host = settings.mode && parent !== window ? settings.host : null;
const tell = (type, fields) => parent.postMessage({ type: `viable-chat:${type}`, ...fields }, host);

const presence = new Presence(settings.address);
const chat = new Chat({
  fields: () => (host ? { site: host } : {}),
  messaged: (firstMessage) => remember((chat.conversation ??= randomId()), firstMessage),
});

function startAfresh() {
  setCurrent(null);
  chat.clear();
  chat.composer.focus();
}

function answerHost() {
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== parent || origin !== host || data?.type !== "viable-chat:ask") return;
    const text = typeof data.text === "string" ? data.text.trim() : "";
    if (text && (text.length > settings.chat.longest || !chat.send(text, "starter"))) chat.composer.put(text);
  });
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!settings.linksInPlace || link?.origin !== host || event.ctrlKey || event.metaKey || event.shiftKey)
      return;
    event.preventDefault();
    tell("navigate", { url: link.href });
  });
  if (settings.mode === "widget") {
    find("#chat-tools").append(iconButton("close", t("Close the chat"), () => tell("close")));
    addEventListener("keydown", ({ key }) => key === "Escape" && !find("dialog") && tell("close"));
    addEventListener("focus", () => document.activeElement === document.body && chat.composer.focus());
    chat.composer.focus();
  }
  tell("ready");
}

fill(
  find("#chat-tools"),
  iconButton("past", t("Past chats"), () => showPast(chat)),
  iconButton("add", t("New chat"), startAfresh),
);
find("#composer").append(presence.notYou({}));
await presence.confirm({ is_asked: settings.asksWho }, () => hasPast() || shelf(settings.address).get("unsent"));
await outbox.flush();
// A chat that cannot be fetched now stays in the list, and the visitor can begin another.
if (current()) await resume(chat, current()).catch(() => chat.clear());
else chat.clear();
if (host) answerHost();
