// A visitor's own file: validated, edited with each error at its place, talked to and saved again.

import { counted, el, find, outlet, pretty, problem, status, worded } from "./elements.mjs";
import { callOnFile, fetched, onFile, save } from "./files.mjs";
import { drawGraph } from "./graph.mjs";
import { useOwnLessons } from "./lessons.mjs";
import { placeNamed, placesIn } from "./places.mjs";

const BROKEN = {
  format: "viable.course-package",
  version: 1,
  title: "A broken example",
  course: {
    title: "Fractions",
    activities: [{ title: "Practice", agent_ref: "coach", minutes: "ten", teaching: { help: "lots" } }],
  },
};
const TYPING_PAUSE_MS = 400;

const view = find("#course-view");
const [editor, source, talk, graphs] = ["#editor", "#source", "#talk", "#graphs"].map(find);
const show = outlet(view.querySelector(".outcome"));

/** The file on show: `{file, isZip, lessons, isEdited}`. */
let course;
let typing;
let latest;

async function open(file) {
  if (course?.isEdited && !confirm(`Your changes to ${course.file.name} are not saved. Open ${file.name} in its place?`)) return;
  clearTimeout(typing);
  const own = (course = { file, lessons: [] });
  editor.hidden = true;
  graphs.replaceChildren();
  await check(own);
}

/** Checks the file as it came, or with `text` in place of its JSON. */
function check(own, text) {
  const mine = (latest = {});
  talk.disabled = true;
  return show(async () => {
    const read = await callOnFile("demo.open", own.file, { text }).catch((error) => error);
    // A file that is not JSON is shown as it is, to be mended.
    const failed = read instanceof Error;
    const shown = text ?? (failed ? placeNamed(read.message, "") && (await own.file.text()) : read.text);
    if (mine !== latest) return [];
    if (text === undefined && shown !== undefined && !shown.startsWith("PK")) {
      source.value = shown;
      source.previousElementSibling.textContent = own.file.name;
      editor.hidden = false;
    }
    if (failed) {
      const place = !editor.hidden && placeNamed(read.message, source.value);
      return place ? showFault("fail", { message: read.message }, place) : problem(read);
    }
    Object.assign(own, { lessons: read.lessons, isZip: read.is_zip });
    talk.disabled = !read.lessons.length;
    const byAgent = new Map(read.lessons.map((lesson) => [lesson.agent, lesson]));
    graphs.replaceChildren(...[...byAgent.values()].map(({ tutor, graph }) => el("div.card", el("h2", tutor), drawGraph(graph, []))));
    return showValidation(own.file.name, read);
  });
}

function showValidation(name, { kind, valid, errors, warnings, notes, text }) {
  const placeOf = placesIn(text);
  const verdict = valid
    ? status("pass", `Valid ${kind}`)
    : status("fail", `Not a valid ${kind}: ${counted(errors.length, "error")}`);
  return el(
    "div.card",
    el("div.heading", el("h2", name), verdict),
    errors.map((fault) => showFault("fail", fault, placeOf(fault.path))),
    warnings.map(({ path, message }) => showFault("unverified", { path, message: `Warning: ${message}` }, placeOf(path))),
    [...new Set(notes)].map((note) => el("p.reason.unverified.said", worded(note))),
  );
}

function showFault(tone, { path, message }, [start, end]) {
  const line = source.value.slice(0, start).split("\n").length;
  const goThere = () => {
    source.focus();
    source.setSelectionRange(start, end);
    source.scrollTop = (line - 4) * parseFloat(getComputedStyle(source).lineHeight);
  };
  const where = el("p", el("button.quiet", { onclick: goThere }, `Line ${line}`), " ", path && el("code.path", path));
  return el(`div.reason.${tone}`, where, el("p.said", worded(message)));
}

async function saveCourse() {
  const { file, isZip } = course;
  const zipped = isZip && (await callOnFile("demo.rezip", file, { text: source.value }));
  save(file.name, zipped ? Uint8Array.from(atob(zipped.base64), (byte) => byte.charCodeAt(0)) : source.value);
  course.isEdited = false;
}

onFile(view, open);
source.oninput = () => {
  course.isEdited = talk.disabled = true;
  latest = null;
  clearTimeout(typing);
  typing = setTimeout(() => check(course, source.value), TYPING_PAUSE_MS);
};
talk.onclick = async () => {
  await import("./tutor.mjs");
  useOwnLessons(course.lessons);
  location.hash = "#tutor";
};
find("#save-course").onclick = () => saveCourse().catch((error) => show(() => Promise.reject(error)));
find("#broken-course").onclick = () => open(new File([pretty(BROKEN)], "broken-example.json"));
find("#sample-course").onclick = () =>
  fetched("example.json")
    .then(async (response) => open(new File([await response.blob()], "fractions-practice.json")))
    .catch((error) => show(() => Promise.reject(error)));
addEventListener("beforeunload", (event) => course?.isEdited && event.preventDefault());
