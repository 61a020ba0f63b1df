// The panel's page: it follows the learner's page in its frame, and shows each turn made there.

import { find } from "./elements.mjs";
import { playScene } from "./scene.mjs";
import { noteUnsaved, sendTeaching, showSettings } from "./teaching.mjs";
import { Turn } from "./trace.mjs";

const [frame, turns, about, tour] = ["#learner", "#turns", "#about", "#tour"].map(find);
const noTurns = turns.firstElementChild;
let turn;
let shownPath = location.pathname;

function onTrace({ detail }) {
  if (detail.kind === "turn") {
    turn?.fold();
    turn = new Turn(detail);
    noTurns.remove();
    turns.prepend(turn.element);
    find("#panel").scrollTop = 0;
  }
  turn?.add(detail);
  dispatchEvent(new CustomEvent("hornbook:trace", { detail }));
}

/** The panel's page for the address that the frame is at. */
function ownAddress() {
  const address = new URL(frame.contentWindow.location);
  address.searchParams.set("panel", "1");
  return address;
}

/** Replaces one part of this page with what the server now makes of it, and gives that page. */
async function refresh(selector) {
  const html = await (await fetch(ownAddress())).text();
  // The server's own template, with every value escaped.
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = page.querySelector(selector);
  find(selector).replaceChildren(...(fresh?.childNodes ?? []));
  followPage();
  return page;
}

/** Keeps the panel true to the learner's page: the question that is open, and whether it still waits. */
function followPage() {
  const page = frame.contentDocument;
  const open = page?.querySelector("[data-question]")?.dataset.question;
  for (const chip of about.querySelectorAll("[data-question]")) chip.hidden = chip.dataset.question !== open;
  if (page?.querySelector("#stop")?.hidden) turn?.stop();
}

/** Sends a message from the learner's page, once its chat is ready. */
async function say(text) {
  for (let tries = 0; tries < 100; tries++) {
    const box = frame.contentDocument?.querySelector("textarea[name=message]:enabled");
    if (box) {
      frame.contentDocument.querySelector("#launcher:not([hidden])")?.click();
      const halfTyped = box.value;
      box.value = text;
      box.form.requestSubmit();
      box.value = halfTyped;
      if (halfTyped) box.dispatchEvent(new Event("input"));
      return;
    }
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

frame.onload = () => {
  // A link may have led to another site.
  if (!frame.contentDocument) return;
  frame.contentWindow.addEventListener("hornbook:trace", onTrace);
  const changes = { subtree: true, childList: true, attributeFilter: ["hidden", "data-question"] };
  new MutationObserver(followPage).observe(frame.contentDocument, changes);
  followPage();
  document.title = `${frame.contentDocument.title}: what the AI did`;
  const address = ownAddress();
  if (address.pathname === shownPath) return;
  shownPath = address.pathname;
  history.replaceState(null, "", address);
  turn = null;
  turns.replaceChildren(noTurns);
  refresh("#about");
};

about.addEventListener("click", ({ target }) => target.matches(".chip") && say(target.textContent));
about.addEventListener("input", ({ target }) => noteUnsaved(target));
about.addEventListener("change", async ({ target }) => {
  if (await sendTeaching(target)) showSettings(await refresh("#told"));
});
about.addEventListener("submit", (event) => event.preventDefault());

if (tour) playScene(tour, say);
const fragment = location.hash === "#panel" ? "" : location.hash;
frame.src = frame.dataset.address + (fragment || frame.dataset.fragment);
