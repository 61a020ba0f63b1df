// A PDF page's words as paragraphs and headings, which fit a screen of any width.

import { el } from "../elements.mjs";

// In heights of the type. Lines further apart than this are in different paragraphs.
const PARAGRAPH_GAP = 1.75;
const HEADING_SIZE = 1.12;

function linesOf(items) {
  const lines = [];
  let line = null;
  for (const { str, height, transform, hasEOL } of items) {
    if (!line && str.trim()) lines.push((line = { text: "", size: 0, y: transform[5] }));
    if (line) Object.assign(line, { text: line.text + str, size: Math.max(line.size, height) });
    if (hasEOL) line = null;
  }
  return lines;
}

/** `items` are those of PDF.js's text content. The number printed at the page's foot is left out. */
export function paragraphs(items, pageNumber) {
  const all = linesOf(items);
  const foot = Math.min(...all.map(({ y }) => y));
  const lines = all.filter(({ text, y }) => y > foot || text.trim() !== String(pageNumber));
  const longestFirst = [...lines].sort((one, other) => other.text.length - one.text.length);
  const usualSize = longestFirst[Math.floor(lines.length / 4)]?.size;
  const blocks = [];
  lines.forEach((line, at) => {
    const above = lines[at - 1];
    const drop = above && above.y - line.y;
    const goesOn = drop > 0 && drop < PARAGRAPH_GAP * line.size && Math.abs(above.size - line.size) < 0.5;
    if (goesOn) blocks.at(-1).text += ` ${line.text}`;
    else blocks.push({ ...line });
  });
  return blocks.map(({ text, size }) => el(size > HEADING_SIZE * usualSize ? "h3" : "p", { dir: "auto" }, text));
}
