// A PDF in the browser's own viewer. The viewer tells a page nothing, so the learner says which page they are on.

import { dwell } from "../attention.mjs";
import { el } from "../elements.mjs";
import { request, settings } from "../server.mjs";
import { shelf } from "../storage.mjs";
import { alarm, button, fill, iconButton, outward } from "../widgets.mjs";
import { pageNotes } from "./notes.mjs";

export async function readingPanel(panel, desk) {
  const kept = shelf(settings.address);
  let last = Infinity;
  let [page, isInView, address] = [kept.get(`~page/${panel.id}`) ?? panel.start_page, false, null];
  const viewing = dwell((number, spent) => desk.record("page", { page: number, ...spent }));
  const [viewer, elsewhere, total] = [el("div.viewer", { ariaBusy: "true" }), el("span"), el("span")];
  const number = el("input", {
    type: "number",
    min: 1,
    value: page,
    onchange: () => turnTo(number.valueAsNumber),
  });
  const notes =
    (panel.notes || panel.highlights) && (await pageNotes(panel, desk, { page: () => page, turnTo }));

  function turnTo(wanted) {
    const before = page;
    number.value = page = Math.min(last, Math.max(1, Math.round(wanted) || page));
    if (page === before) return;
    kept.set(`~page/${panel.id}`, page);
    viewing(isInView ? page : null);
    notes?.turned?.();
    if (address) draw();
  }

  function draw() {
    const src = `${address}#page=${page}&navpanes=0&view=FitH`;
    const name = `${panel.document ?? panel.title}.pdf`;
    const saving = Object.assign(outward(address, "Open the PDF"), { download: name });
    const noViewer = el(
      "p.empty",
      "This browser cannot show a PDF inside a page. ",
      saving,
      ", then come back here.",
    );
    // A viewer reads the page from its address only as it starts, so each turn makes a new frame.
    fill(
      viewer,
      navigator.pdfViewerEnabled === false
        ? noViewer
        : el("iframe", { title: panel.document ?? panel.title, src }),
    );
    fill(elsewhere, navigator.pdfViewerEnabled !== false && outward(src, "New tab"));
  }

  async function load() {
    try {
      const file = await request(`reading/${panel.id}`, {}, { signal: new AbortController().signal });
      // The type is ours to say: a blob has this site's origin, so it must never be read as a page.
      address = URL.createObjectURL(new Blob([await file.blob()], { type: "application/pdf" }));
      last = Number(file.headers.get("Page-Count")) || last;
      if (last < Infinity) [number.max, total.textContent] = [last, `of ${last}`];
      draw();
    } catch (error) {
      fill(viewer, alarm(error, button("", "Try again", load)));
    }
    viewer.ariaBusy = null;
  }

  load();
  const turner = el(
    "div.tools.turner",
    iconButton("back", "Previous page", () => turnTo(page - 1)),
    el("label", "I’m on page", number, total),
    iconButton("forward", "Next page", () => turnTo(page + 1)),
    elsewhere,
  );
  return {
    element: [turner, viewer, panel.attribution && el("p.aside.credit", panel.attribution), notes?.element],
    state: () => ({ page, highlights: notes?.forTheAi?.() ?? [] }),
    turn(isShown) {
      isInView = isShown;
      viewing(isShown ? page : null);
    },
  };
}
