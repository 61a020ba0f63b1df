// Drawing a graph, with the path that a run has taken through it.

import { el } from "./elements.mjs";

const FORKS = ["parallel", "each", "agent"];

/** The graph comes laid out, by `outline.py`. `started` is the ids of the steps that have started, in order. */
export function drawGraph({ width, height, box: size, steps, edges }, started) {
  const lines = edges.map((edge) => [edge, wasTaken(edge, steps, started)]).sort((a, b) => a[1] - b[1]);
  const label = started.length
    ? `The path taken: ${started.join(", ")}`
    : `The steps: ${steps.map(({ id }) => id).join(", ")}`;
  const drawing = svg("svg", { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": label }, [
    ...lines.map(([edge, taken]) => svg("path", { d: edge.path, class: classes({ taken, loop: edge.is_loop }) })),
    ...steps.map((step) => box(step, size, started)),
  ]);
  return el("figure.graph", drawing);
}

/** A step goes on to the first of its targets to start after it. A fork goes on to them all. */
function wasTaken({ from, to }, steps, started) {
  const step = steps.find(({ id }) => id === from);
  return started.some((id, index) => {
    const later = id === from ? started.slice(index + 1).filter((next) => step.to.includes(next)) : [];
    return FORKS.includes(step.type) ? later.includes(to) : later[0] === to;
  });
}

function box({ id, name, label, x, y }, [width, height], started) {
  const state = classes({ taken: started.includes(id), latest: started.at(-1) === id });
  return svg("g", { transform: `translate(${x} ${y})`, class: state }, [
    svg("title", {}, [`${id} (${label})`]),
    svg("rect", { x: -width / 2, width, height, rx: 7 }),
    svg("text", { y: 15, class: "name" }, [name]),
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
