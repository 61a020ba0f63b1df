// Finding where a path such as $.course.activities[0] stands in a text of valid JSON.

const TOKEN = /"(?:[^"\\]|\\.)*"|[{}[\],:]|[^\s"{}[\],:]+/g;

/** Gives a function from a path to the `[start, end]` of its token, or of the nearest one above it. */
export function placesIn(text) {
  const places = new Map();
  const open = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const inside = open.at(-1);
    if (token === "}" || token === "]") open.pop();
    else if (token === ",") inside.key = inside.isList ? inside.key + 1 : undefined;
    else if (token === ":") continue;
    else if (inside && inside.key === undefined) inside.key = JSON.parse(token);
    else {
      const path = !inside ? "$" : inside.path + (inside.isList ? `[${inside.key}]` : `.${inside.key}`);
      places.set(path, [index, index + token.length]);
      if (token === "{" || token === "[") open.push({ path, isList: token === "[", key: token === "[" ? 0 : undefined });
    }
  }
  return (written) => {
    let path = written.replace(/\[(["'])(.*?)\1\]/g, ".$2");
    while (path && !places.has(path)) path = path.slice(0, -1).replace(/[^.[]*$/, "").slice(0, -1);
    return places.get(path) ?? [0, 0];
  };
}

/** The place that a message such as "… at line 3, column 7" names, if it names one. */
export function placeNamed(message, text) {
  const [, line, column] = message.match(/line (\d+),? column (\d+)/) ?? [];
  if (!line) return undefined;
  const start = text.split("\n", line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);
  return [start, start + 1];
}
