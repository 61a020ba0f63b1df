// A PDF to read, highlight and ask about. The page that the learner has scrolled to goes with each message.

import { dwell } from "../attention.mjs";
import { el } from "../elements.mjs";
import { t, tParts } from "../language.mjs";
import { openPdf } from "../pdf/library.mjs";
import { Chosen, painter } from "../pdf/selection.mjs";
import { Viewer } from "../pdf/viewer.mjs";
import { Refusal, request, settings } from "../server.mjs";
import { shelf } from "../storage.mjs";
import { alarm, button, fill, iconButton } from "../widgets.mjs";
import { pageNotes, selectorOf } from "./notes.mjs";

const ZOOMS = [0.75, 1, 1.25, 1.5, 2, 3];
// On a narrower screen a whole printed page is too small to read.
const NARROW = "(max-width: 36rem)";
const LONGEST_QUOTED = 300;
const shortened = (text) => (text.length > LONGEST_QUOTED ? `${[...text].slice(0, LONGEST_QUOTED).join("")}…` : text);

export async function readingPanel(panel, desk) {
  const kept = shelf(settings.address);
  let [page, isInView] = [kept.get(`~page/${panel.id}`) ?? panel.start_page, false];
  let viewer, chosen, paintNotes;
  const viewing = dwell((number, spent) => desk.record("page", { page: number, ...spent }));
  const holder = el("div.viewer", { ariaBusy: "true" });
  const total = el("span");
  const number = el("input", { type: "number", min: 1, value: page, onchange: () => turnTo(number.valueAsNumber) });
  const asText = button(".chip", t("Text only"), () => show(!viewer?.isText, 1));
  const notes =
    (panel.notes || panel.highlights) && (await pageNotes(panel, desk, { page: () => page, turnTo, changed: paint }));

  function turnTo(wanted) {
    viewer?.turnTo(Math.min(viewer.pages.length, Math.max(1, Math.round(wanted) || page)));
    number.value = page;
  }

  function turned(to) {
    if (to === page) return;
    number.value = page = to;
    kept.set(`~page/${panel.id}`, page);
    viewing(isInView ? page : null);
    if (notes) notes.turned();
  }

  function show(isText, zoom) {
    if (!viewer) return;
    viewer.show(isText, zoom);
    asText.ariaPressed = String(isText);
    kept.set("~reading-look", { isText, zoom });
  }

  const zoomBy = (steps) => () => viewer && show(viewer.isText, ZOOMS[ZOOMS.indexOf(viewer.zoom) + steps] ?? viewer.zoom);

  function paint() {
    if (!paintNotes) return;
    const marks = (notes ? notes.all() : []).map((note) => ({ page: note.page, quote: selectorOf(note) }));
    paintNotes(marks.filter(({ quote }) => quote));
    chosen.paint();
  }

  function highlight(marks) {
    for (const { page, quote } of marks) notes.add({ page, note: "", target: { selector: [quote] } });
  }

  async function open() {
    const file = await request(`reading/${panel.id}`, {}, { signal: new AbortController().signal });
    const opened = await openPdf(await file.arrayBuffer());
    const { width, height } = (await opened.pdf.getPage(1)).getViewport({ scale: 1 });
    viewer = new Viewer(opened, width / height, { turned, drawn: paint, showPrinted: () => show(false, 1) });
    const ask = (text) => desk.offerQuestion(t("About “{words}”: ", { words: shortened(text) }));
    chosen = new Chosen(viewer, { highlight: panel.highlights && highlight, ask: desk.chat && ask });
    paintNotes = painter(viewer, "noted");
    Object.assign(viewer.element, { role: "region", ariaLabel: panel.document ?? panel.title });
    fill(holder, viewer.element, chosen.element);
    total.textContent = number.max = viewer.pages.length;
    const { isText, zoom } = kept.get("~reading-look") ?? { isText: matchMedia(NARROW).matches, zoom: 1 };
    show(isText, zoom);
    turnTo(page);
  }

  async function load() {
    try {
      await open();
    } catch (error) {
      const message = t("This reading did not open. Check that you are online, or tell your teacher.");
      fill(holder, alarm(error instanceof Refusal ? error : { message }, button("", t("Try again"), load)));
    }
    holder.ariaBusy = null;
  }

  load();
  const turner = el(
    "div.tools.turner",
    iconButton("back", t("Previous page"), () => turnTo(page - 1)),
    el("label", tParts("Page {page} of {pages}", { page: number, pages: total })),
    iconButton("forward", t("Next page"), () => turnTo(page + 1)),
    el("div.tools", iconButton("less", t("Smaller"), zoomBy(-1)), iconButton("add", t("Larger"), zoomBy(1)), asText),
  );
  return {
    element: [turner, holder, panel.attribution && el("p.aside.credit", panel.attribution), notes && notes.element],
    state: () => ({ page, selection: chosen?.text, highlights: notes ? notes.forTheAi() : [] }),
    turn(isShown) {
      isInView = isShown;
      viewing(isShown ? page : null);
    },
  };
}
