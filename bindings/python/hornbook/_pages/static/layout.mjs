// Placing a graph's steps in rows, so that every edge but a loop's runs downward.

/** Gives `rows` of places, each a step or a lane that long edges pass along, and the `edges`,
 * each with the places that it goes through. */
export function layOut(steps) {
  const byId = new Map(steps.map((step) => [step.id, step]));
  const order = downward(steps[0], byId);
  const isLoop = (from, to) => order.indexOf(to) <= order.indexOf(from);
  const pairs = order.flatMap((from) => byId.get(from).to.map((to) => [from, to]));

  const places = new Map(steps.map((step) => [step.id, { step, row: 0, above: [] }]));
  for (const [from, to] of pairs.filter((pair) => !isLoop(...pair))) {
    places.get(to).row = Math.max(places.get(to).row, places.get(from).row + 1);
  }

  // Long edges to one step share their lanes.
  const lanes = new Map();
  const lane = (row, to) => {
    const key = `${row} ${to}`;
    if (!lanes.has(key)) lanes.set(key, { row, above: [] });
    return lanes.get(key);
  };
  const edges = pairs.map(([from, to]) => {
    const [first, last] = [places.get(from), places.get(to)];
    if (isLoop(from, to)) return { from, to, loop: true, through: [first, last] };
    const through = [first];
    for (let row = first.row + 1; row <= last.row; row++) {
      const place = row === last.row ? last : lane(row, to);
      place.above.push(through.at(-1));
      through.push(place);
    }
    return { from, to, through };
  });

  const rows = [];
  for (const place of [...places.values(), ...lanes.values()]) (rows[place.row] ??= []).push(place);
  for (const row of rows) {
    // Each goes beneath the middle of what leads to it, which keeps crossings few.
    const middle = ({ above }) => above.reduce((sum, { column }) => sum + column / above.length, 0);
    row.sort((a, b) => middle(a) - middle(b));
    row.forEach((place, index) => (place.column = index - (row.length - 1) / 2));
  }
  return { rows, edges };
}

/** The steps' ids, each before all that it leads to, loops aside. */
function downward(entry, byId) {
  const [seen, order] = [new Set(), []];
  const visit = ({ id, to }) => {
    if (seen.has(id)) return;
    seen.add(id);
    to.forEach((next) => visit(byId.get(next)));
    order.unshift(id);
  };
  visit(entry);
  return order;
}
