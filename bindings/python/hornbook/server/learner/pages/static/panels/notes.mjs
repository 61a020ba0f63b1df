// A learner's notes on a reading, each kept with its page and perhaps some words copied from it.

import { el, said } from "../elements.mjs";
import { settings } from "../server.mjs";
import { shelf } from "../storage.mjs";
import { announce, attempt, button, confirmed, fill } from "../widgets.mjs";

const quoteOf = ({ target }) =>
  [target?.selector].flat().find((each) => each?.type === "TextQuoteSelector")?.exact ?? "";

export async function pageNotes(panel, desk, reader) {
  const post = (fields) => desk.post("annotations", { panel: panel.id, ...fields });
  const [kept, unsentName] = [shelf(settings.address), `~note/${panel.id}`];
  const unsent = kept.get(unsentName) ?? {};
  let notes = (await post({ action: "list" })).data;
  let editing = notes.find(({ id }) => id === unsent.id) ?? null;
  const words = el("textarea", { dir: "auto", rows: 2, maxLength: 2000, value: unsent.note ?? "" });
  const quote = el("input", { dir: "auto", maxLength: 2000, autocomplete: "off", value: unsent.quote ?? "" });
  const [title, list, trouble, about] = [el("summary"), el("ul.note-list"), el("div"), el("span")];
  const quoting = el("label", "Words copied from it", panel.notes && " (if you like)", quote);
  const cancel = button("", "Cancel", () => edit(null));
  const keepUnsent = () =>
    kept.set(
      unsentName,
      words.value || quote.value ? { id: editing?.id, note: words.value, quote: quote.value } : null,
    );

  function edit(note) {
    [editing, words.value, quote.value] = [note, note?.note ?? "", ""];
    keepUnsent();
    draw();
    (panel.notes ? words : quote).focus();
  }

  async function save() {
    const [note, exact] = [words.value.trim(), quote.value.trim()];
    if (!note && !exact && !editing?.target) throw new Error("Write something first.");
    const target = exact ? { selector: [{ type: "TextQuoteSelector", exact }] } : undefined;
    const saved = await post(editing ? { id: editing.id, note } : { page: reader.page(), note, target });
    if (exact)
      desk.record("highlight", { page: saved.page, color: saved.color, chars: exact.length }, saved.id);
    if (note) desk.record("note", { page: saved.page, chars: note.length }, saved.id);
    notes = editing ? notes.map((each) => (each.id === saved.id ? saved : each)) : [...notes, saved];
    edit(null);
    announce("Note saved.");
  }

  async function remove(note) {
    if (!(await confirmed("Delete this note?", note.note || quoteOf(note), "Delete", "Keep it"))) return;
    await post({ action: "remove", id: note.id });
    if (note.target)
      desk.record(
        "highlight",
        { page: note.page, color: note.color, chars: quoteOf(note).length, removed: true },
        note.id,
      );
    notes = notes.filter((each) => each !== note);
    if (editing === note) edit(null);
    draw();
    title.focus();
  }

  function row(note) {
    const tools = el(
      "div.tools",
      button(".chip", `Page ${note.page}`, () => reader.turnTo(note.page)),
      panel.notes && button(".quiet", "Edit", () => edit(note)),
      button(
        ".quiet",
        "Delete",
        attempt(trouble, () => remove(note)),
      ),
    );
    return el(
      "li",
      tools,
      note.target && el("blockquote.reason", said(quoteOf(note))),
      note.note && said(note.note),
    );
  }

  function draw() {
    title.textContent = notes.length ? `Your notes (${notes.length})` : "Your notes";
    about.textContent = `Note on page ${editing?.page ?? reader.page()}`;
    [quoting.hidden, cancel.hidden] = [Boolean(editing) || !panel.highlights, !editing];
    fill(list, [...notes].sort((one, other) => one.page - other.page).map(row));
  }

  draw();
  const fields = [
    panel.notes && el("label", about, words),
    quoting,
    el("div.tools", el("button.primary", "Save note"), cancel),
    trouble,
  ];
  const form = el("form.stack", { onsubmit: attempt(trouble, save), oninput: keepUnsent }, fields);
  const byNearness = (one, other) =>
    Math.abs(one.page - reader.page()) - Math.abs(other.page - reader.page());
  return {
    element: el(
      "details.notes",
      { open: Boolean(words.value || quote.value) },
      title,
      el("div.note-desk", form, list),
    ),
    turned: draw,
    forTheAi: () =>
      [...notes]
        .sort(byNearness)
        .slice(0, 12)
        .map((note) => ({ quote: quoteOf(note), note: note.note })),
  };
}
