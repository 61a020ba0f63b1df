// This browser's list of past chats. It holds titles only: the server has the words.

import { el } from "../elements.mjs";
import { locale, t } from "../language.mjs";
import * as outbox from "../outbox.mjs";
import { settings } from "../server.mjs";
import { shelf } from "../storage.mjs";
import { attempt, button, iconButton, showDialog } from "../widgets.mjs";

const MOST = 30;
const kept = shelf(settings.address);
const chats = () => kept.get("chats") ?? [];

function forget(id) {
  kept.set(
    "chats",
    chats().filter((chat) => chat.id !== id),
  );
  if (kept.get("current") === id) setCurrent(null);
}

export const hasPast = () => chats().length > 0;

export const current = () => kept.get("current");

export const setCurrent = (id) => kept.set("current", id);

export function remember(id, firstMessage) {
  forget(id);
  kept.set(
    "chats",
    [{ id, title: [...firstMessage].slice(0, 80).join(""), at: Date.now() }, ...chats()].slice(0, MOST),
  );
  setCurrent(id);
}

/** Shows a kept chat. One that the server no longer has leaves the list. */
export async function resume(chat, id) {
  if (await chat.open(id)) return setCurrent(id);
  forget(id);
  chat.clear();
  throw new Error(t("That chat is no longer kept."));
}

export function showPast(chat) {
  const trouble = el("div");
  const row = ({ id, title, at }) => {
    const open = attempt(trouble, () => resume(chat, id).then(() => dialog.close()));
    const remove = () => {
      forget(id);
      for (const write of outbox.waiting("messages")) if (write.fields.conversation_id === id) outbox.discard(write);
      if (chat.conversation === id) chat.clear();
      item.remove();
      close.focus();
    };
    const day = el("span.aside", new Date(at).toLocaleDateString(locale, { dateStyle: "medium" }));
    const item = el(
      "li",
      button(".entry", [el("bdi", title), day], open),
      iconButton("close", t("Take “{title}” off this list", { title }), remove),
    );
    return item;
  };
  const list = chats().length
    ? el("ul.past", chats().map(row))
    : el("p.empty", t("Your chats will be listed here."));
  const close = button("", t("Close"), () => dialog.close());
  const { dialog } = showDialog(t("Past chats"), list, trouble, el("div.tools", close));
}
