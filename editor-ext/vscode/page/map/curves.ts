// The shapes of edges, as SVG path data.

import { type Box, boxHeight } from "./layout";

/** A way through these boxes, which leaves and meets each upright, on the side that faces the next. */
export function through(way: Box[]): string {
  const port = (box: Box, towards: Box) => box.x + Math.tanh((towards.x - box.x) / 200) * 0.4 * box.width;
  return way
    .flatMap((from, i) => {
      const to = way[i + 1];
      if (!to) return [];
      const [leaves, meets] = [to.y > from.y ? 1 : -1, to.y < from.y ? 1 : -1];
      const shift = to.y < from.y ? 8 : 0; // clear of the edge that goes the other way
      const [x1, y1] = [port(from, to) + shift, from.y + (leaves * boxHeight) / 2];
      const [x2, y2] = [port(to, from) + shift, to.y + (meets * boxHeight) / 2];
      const bend = to.y === from.y ? boxHeight * 0.7 : Math.abs(y2 - y1) / 2;
      return `${i === 0 ? "M" : "L"}${x1} ${y1}C${x1} ${y1 + leaves * bend} ${x2} ${y2 + meets * bend} ${x2} ${y2}`;
    })
    .join("");
}

/** For an edge that the layout has made no way for. A steep one swings wide of the rows between: down on the right, up on the left. */
export function around(from: Box, to: Box, width: number): string {
  const drop = Math.abs(to.y - from.y);
  if (drop <= Math.abs(to.x - from.x)) return through([from, to]);
  const side = to.y > from.y ? 1 : -1;
  const [x1, x2] = [from.x + (side * from.width) / 2, to.x + (side * to.width) / 2];
  const reach = (side > 0 ? Math.max(x1, x2) : Math.min(x1, x2)) + side * (16 + 0.45 * drop);
  const x = Math.max(0, Math.min(width, reach));
  return `M${x1} ${from.y}C${x} ${from.y} ${x} ${to.y} ${x2} ${to.y}`;
}
