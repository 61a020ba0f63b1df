// A learner's notes on a reading, each kept with its page and perhaps some words copied from it.
// A change shows at once, and waits in the outbox until the server has it.

import { onReturn } from "../attention.mjs";
import { el, said } from "../elements.mjs";
import { t } from "../language.mjs";
import * as outbox from "../outbox.mjs";
import { post, settings } from "../server.mjs";
import { randomId, shelf } from "../storage.mjs";
import { announce, attempt, button, confirmed, fill, submitButton } from "../widgets.mjs";

export const selectorOf = ({ target }) => [target?.selector].flat().find((each) => each?.type === "TextQuoteSelector");
const quoteOf = (note) => selectorOf(note)?.exact ?? "";

/** The notes as the server has them, with the changes that are on their way laid over them. */
class Notes {
  #stored = new Map();
  #panel;
  #changes = 0;

  constructor(panel) {
    this.#panel = panel;
    outbox.onAnswer("annotations", (answer, { fields }) => {
      if (fields.panel !== panel.id) return;
      this.#changes += 1;
      if (answer.removed) this.#stored.delete(answer.id);
      else this.#stored.set(answer.id, answer);
    });
  }

  async load() {
    const changes = this.#changes;
    const { data } = await post("annotations", { panel: this.#panel.id, action: "list" });
    if (changes !== this.#changes) return this.load();
    this.#stored = new Map(data.map((note) => [note.id, note]));
  }

  all() {
    const notes = new Map(this.#stored);
    for (const write of outbox.waiting("annotations")) {
      const { panel, action, new_id, id = new_id, from, ...given } = write.fields;
      if (panel !== this.#panel.id || write.refusal) continue;
      const trouble = outbox.troubleOf(write)?.message;
      if (action === "remove") notes.delete(id);
      else if (new_id || notes.has(id)) notes.set(id, { color: "yellow", ...notes.get(id), ...given, id, trouble });
    }
    return [...notes.values()].sort((one, other) => one.page - other.page);
  }

  add(note) {
    const id = `ann_${randomId().slice(0, 24)}`;
    this.#put({ new_id: id, ...note });
    return { color: "yellow", ...note, id };
  }

  /** `from` is what the note said when the learner began to change it. */
  edit(id, note, from) {
    this.#put({ id, note, from: { note: from } }, { subject: id });
  }

  remove(id) {
    this.#put({ action: "remove", id });
  }

  #put(fields, options) {
    outbox.put("annotations", { panel: this.#panel.id, ...fields }, options);
  }
}

/** `reader` gives its `page()`, can `turnTo(page)`, and may want to hear that the notes have `changed()`. */
export async function pageNotes(panel, desk, reader) {
  const notes = new Notes(panel);
  await notes.load();
  const [kept, unsentName] = [shelf(settings.address), `~note/${panel.id}`];
  const unsent = kept.get(unsentName) ?? {};
  const noteBox = (value) => el("textarea", { dir: "auto", rows: 2, maxLength: 2000, value });
  const words = noteBox(unsent.note ?? "");
  const quote = el("input", { dir: "auto", maxLength: 2000, autocomplete: "off", value: unsent.quote ?? "" });
  const [title, list, trouble, about] = [el("summary"), el("ul.note-list"), el("div"), el("span")];
  // Each note is edited in a box of its own, so that nothing typed is ever replaced.
  const editors = new Map();
  const rows = new Map();
  const keepUnsent = () =>
    kept.set(unsentName, words.value || quote.value ? { note: words.value, quote: quote.value } : null);

  function add(given) {
    const note = notes.add(given);
    const [{ page, color, id }, chars] = [note, quoteOf(note).length];
    if (chars) desk.record("highlight", { page, color, chars }, id);
    if (note.note) desk.record("note", { page, chars: note.note.length }, id);
    announce(t("Note saved."));
    return note;
  }

  function save() {
    const [note, exact] = [words.value.trim(), quote.value.trim()];
    if (!note && !exact) throw new Error(t("Write something first."));
    add({ page: reader.page(), note, target: exact ? { selector: [{ type: "TextQuoteSelector", exact }] } : undefined });
    words.value = quote.value = "";
    keepUnsent();
    (panel.notes ? words : quote).focus();
  }

  function openEditor(note) {
    const name = `${unsentName}/${note.id}`;
    const { typed, from } = kept.get(name) ?? { typed: note.note, from: note.note };
    const [box, problem] = [noteBox(typed), el("div")];
    const close = () => {
      kept.set(name, null);
      editors.delete(note.id);
      draw();
      title.focus();
    };
    const saveEdit = () => {
      const edited = box.value.trim();
      if (!edited && !note.target) throw new Error(t("Write something first."));
      notes.edit(note.id, edited, from);
      if (edited) desk.record("note", { page: note.page, chars: edited.length }, note.id);
      close();
    };
    const form = el(
      "form.stack",
      { onsubmit: attempt(problem, saveEdit), oninput: () => kept.set(name, { typed: box.value, from }) },
      el("label", t("Change your note from page {page}", { page: note.page }), box),
      el("div.tools", submitButton(t("Save changes")), button("", t("Cancel"), close)),
      problem,
    );
    editors.set(note.id, el("li", form));
    return box;
  }

  function edit(note) {
    const box = openEditor(note);
    draw();
    box.focus();
  }

  async function remove(note) {
    if (!(await confirmed(t("Delete this note?"), note.note || quoteOf(note), t("Delete"), t("Keep it")))) return;
    notes.remove(note.id);
    const { page, color, id } = note;
    if (note.target) desk.record("highlight", { page, color, chars: quoteOf(note).length, removed: true }, id);
    title.focus();
  }

  function row(note) {
    const look = JSON.stringify([note.note, note.trouble]);
    if (rows.get(note.id)?.look === look) return rows.get(note.id).element;
    const tools = el(
      "div.tools",
      button(".chip", t("Page {page}", { page: note.page }), () => reader.turnTo(note.page)),
      panel.notes && button(".quiet", t("Edit"), () => edit(note)),
      button(".quiet", t("Delete"), () => remove(note)),
    );
    const element = el(
      "li",
      tools,
      note.target && el("blockquote.reason", said(quoteOf(note))),
      note.note && said(note.note),
      note.trouble && el("p.aside.saving.trouble", note.trouble),
    );
    rows.set(note.id, { look, element });
    return element;
  }

  function draw() {
    const all = notes.all();
    title.textContent = all.length ? t("Your notes ({count})", { count: all.length }) : t("Your notes");
    about.textContent = t("Note on page {page}", { page: reader.page() });
    // An editor stays though its note was deleted on another device.
    const wanted = [...new Set([...all.map((note) => editors.get(note.id) ?? row(note)), ...editors.values()])];
    if (wanted.length === list.children.length && wanted.every((each, at) => each === list.children[at])) return;
    const focused = document.activeElement;
    fill(list, wanted);
    if (list.contains(focused)) focused.focus();
    queueMicrotask(() => reader.changed?.());
  }

  for (const note of notes.all()) if (kept.get(`${unsentName}/${note.id}`)) openEditor(note);
  draw();
  outbox.onChange(draw);
  onReturn(() => notes.load().then(draw, () => {}));
  const form = el(
    "form.stack",
    { onsubmit: attempt(trouble, save), oninput: keepUnsent },
    panel.notes && el("label", about, words),
    panel.highlights && el("label", t("Words copied from it"), panel.notes && ` ${t("(if you like)")}`, quote),
    el("div.tools", submitButton(t("Save note"))),
    trouble,
  );
  const byNearness = (one, other) => Math.abs(one.page - reader.page()) - Math.abs(other.page - reader.page());
  const isInUse = Boolean(words.value || quote.value || editors.size);
  return {
    element: el("details.notes", { open: isInUse }, title, el("div.note-desk", form, list)),
    turned: draw,
    add,
    all: () => notes.all(),
    forTheAi: () =>
      notes
        .all()
        .sort(byNearness)
        .slice(0, 12)
        .map((note) => ({ quote: quoteOf(note), note: note.note })),
  };
}
