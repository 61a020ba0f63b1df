// Drawing a graph, with the path that a run has taken through it.

import { el } from "./elements.mjs";
import { layOut } from "./layout.mjs";

const [WIDTH, HEIGHT, LANE, GAP_ACROSS, GAP_DOWN, MARGIN] = [112, 36, 4, 12, 22, 2];
const LONGEST_NAME = 15;
const FORKS = ["parallel", "each"];

/** `started` is the ids of the steps that have started, in order. */
export function drawGraph(steps, started) {
  const { rows, edges } = layOut(steps);
  const span = (place) => (place.step ? WIDTH : LANE) + GAP_ACROSS;
  const spans = rows.map((row) => row.reduce((sum, place) => sum + span(place), 0));
  const width = Math.max(...spans) + (edges.some(({ loop }) => loop) ? WIDTH / 2 : 0);
  const height = rows.length * (HEIGHT + GAP_DOWN) - GAP_DOWN + 2 * MARGIN;
  rows.forEach((row, index) => {
    let left = (width - spans[index]) / 2;
    for (const place of row) {
      place.x = left + span(place) / 2;
      place.y = MARGIN + index * (HEIGHT + GAP_DOWN);
      left += span(place);
    }
  });

  const lines = edges.map((edge) => [edge, wasTaken(edge, started)]).sort((a, b) => a[1] - b[1]);
  const label = started.length
    ? `The path taken: ${started.join(", ")}`
    : `The steps: ${steps.map(({ id }) => id).join(", ")}`;
  const drawing = svg("svg", { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": label }, [
    ...lines.map(([edge, taken]) => svg("path", { d: curve(edge), class: classes({ taken, loop: edge.loop }) })),
    ...rows.flat().filter(({ step }) => step).map((place) => box(place, started)),
  ]);
  return el("figure.graph", drawing);
}

/** A step goes on to the first of its targets to start after it. A fork goes on to them all. */
function wasTaken({ from, to, through: [{ step }] }, started) {
  return started.some((id, index) => {
    const later = id === from ? started.slice(index + 1).filter((next) => step.to.includes(next)) : [];
    return FORKS.includes(step.type) ? later.includes(to) : later[0] === to;
  });
}

function curve({ loop, through }) {
  const [first, last] = [through[0], through.at(-1)];
  if (loop) {
    const [x1, x2] = [first.x + WIDTH / 2, last.x + WIDTH / 2];
    const [y1, y2, out] = [first.y + HEIGHT * 0.7, last.y + HEIGHT * 0.3, Math.max(x1, x2) + WIDTH / 3];
    return `M${x1} ${y1} C${out} ${y1} ${out} ${y2} ${x2} ${y2}`;
  }
  const bends = through.slice(1).map(({ x, y }, index) => {
    const middle = y - GAP_DOWN / 2;
    return `V${y - GAP_DOWN} C${through[index].x} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  return `M${first.x} ${first.y + HEIGHT} ${bends.join(" ")}`;
}

function box({ step: { id, label }, x, y }, started) {
  const state = classes({ taken: started.includes(id), latest: started.at(-1) === id });
  return svg("g", { transform: `translate(${x} ${y})`, class: state }, [
    svg("title", {}, [`${id} (${label})`]),
    svg("rect", { x: -WIDTH / 2, width: WIDTH, height: HEIGHT, rx: 7 }),
    svg("text", { y: 15, class: "name" }, [id.length > LONGEST_NAME ? `${id.slice(0, LONGEST_NAME - 1)}…` : id]),
    svg("text", { y: 29 }, [label]),
  ]);
}

const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

function svg(tag, attributes, children = []) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
