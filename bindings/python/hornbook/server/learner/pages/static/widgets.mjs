// The small parts that every page is made of.

import { el, find, said } from "./elements.mjs";
import { t } from "./language.mjs";

const ICONS = {
  add: "M12 5v14M5 12h14",
  back: "M15 5l-7 7 7 7",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM15 9V4H4v11h5",
  down: "M5 9l7 7 7-7",
  forward: "M9 5l7 7-7 7",
  less: "M5 12h14",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  past: "M12 7v5l3 2M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0",
  retry: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 13",
  thumb: "M7 11v9H3v-9zM7 11l4-8c2 0 3 1 3 3l-.5 3H19a2 2 0 0 1 2 2.4l-1.3 7a2 2 0 0 1-2 1.6H7",
  up: "M5 15l7-7 7 7",
};
let ids = 0;

/** The one way that HTML enters a page. It must be from the server, which has cleaned it. */
export const rich = (html, tag = "div") => el(`${tag}.rich`, { innerHTML: html });

export const button = (look, words, onclick) => el(`button${look}`, { type: "button", onclick }, words);

/** A form's button. The second click of a double click does not send the form again. */
export const submitButton = (words) => el("button.primary", { onclick: ({ detail }) => detail < 2 }, words);

export function iconButton(icon, label, onclick) {
  const [drawing, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  path.setAttribute("d", ICONS[icon]);
  drawing.setAttribute("viewBox", "0 0 24 24");
  drawing.setAttribute("aria-hidden", "true");
  drawing.append(path);
  return el("button.icon", { type: "button", ariaLabel: label, title: label, onclick }, drawing);
}

export const outward = (href, words) =>
  el("a", { href, target: "_blank", rel: "noopener noreferrer" }, words);

export const alarm = ({ message }, ...more) =>
  el("div.well.attention.alarm", { role: "alert" }, said(message), ...more);

export const fill = (element, ...children) => element.replaceChildren(...children.flat().filter(Boolean));

/** Points an attribute such as `aria-labelledby` at another element. */
export function relate(element, attribute, other) {
  other.id ||= `part-${++ids}`;
  element.setAttribute(attribute, other.id);
  return element;
}

/** Says something to a screen reader alone. */
export function announce(words) {
  find("#spoken").textContent = words;
}

/** A handler that runs one at a time, so that a double click is one try, and shows its failure in `place`. */
export function attempt(place, work) {
  let isBusy = false;
  return async (event) => {
    event?.preventDefault();
    if (isBusy) return;
    isBusy = true;
    place.replaceChildren();
    try {
      await work(event);
    } catch (error) {
      place.replaceChildren(alarm(error));
    } finally {
      isBusy = false;
    }
  };
}

/** Opens a dialog, and gives its `returnValue` once it has closed. */
export function showDialog(title, ...children) {
  const heading = el("h2", { dir: "auto" }, title);
  const dialog = relate(el("dialog.stack", heading, ...children), "aria-labelledby", heading);
  document.body.append(dialog);
  dialog.showModal();
  const closed = new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
  return { dialog, closed };
}

export async function confirmed(title, words, yes, no = t("Not yet")) {
  const answers = el(
    "div.tools",
    button("", no, () => dialog.close()),
    button(".primary", yes, () => dialog.close("yes")),
  );
  const { dialog, closed } = showDialog(title, said(words), answers);
  return (await closed) === "yes";
}
