// Files: those beside the page, those that a visitor drops, and handing either to the kernel.

import { call } from "./hornbook/hornbook.mjs";

const LARGEST_MIB = 10;

export async function fetched(path) {
  const response = await fetch(new URL(path, import.meta.url));
  if (!response.ok) throw new Error(`${path} could not be loaded (HTTP ${response.status}).`);
  return response;
}

export const fetchedJson = async (path) => (await fetched(path)).json();

/** The file goes as bytes, so that it is read exactly as the command would read it. */
export async function callOnFile(op, file, more = {}) {
  if (file.size > LARGEST_MIB * 2 ** 20) {
    throw new Error(`${file.name} is over this page's limit of ${LARGEST_MIB} MiB.`);
  }
  const address = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error(`${file.name} could not be read as a file.`));
    reader.readAsDataURL(file);
  });
  return call(op, { name: file.name, base64: address.split(",")[1] ?? "", ...more });
}

/** Calls `take` with each file that is chosen in the view, or dropped anywhere on it. */
export function onFile(view, take) {
  const input = view.querySelector("[type=file]");
  input.onchange = () => {
    if (input.files.length) take(input.files[0]);
    // So that the same file can be chosen again once it is mended.
    input.value = "";
  };
  view.ondragover = (event) => {
    event.preventDefault();
    view.classList.add("dragging");
  };
  view.ondragleave = () => view.classList.remove("dragging");
  view.ondrop = (event) => {
    event.preventDefault();
    view.classList.remove("dragging");
    if (event.dataTransfer.files.length) take(event.dataTransfer.files[0]);
  };
}

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
