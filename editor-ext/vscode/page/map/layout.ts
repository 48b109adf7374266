// Places modules in rows, each above what it uses, with few crossings and short edges.

import type { Dependency } from "../../src/protocol";
import { ordered, reduced } from "./order";

export const boxHeight = 26;
const gap = 18;
const margin = 12;
const sweeps = 12;
// Rows close up from the first pitch to the second, to fit the height.
const [widestPitch, closestPitch] = [88, 46];

/** A module's place, or with no width a point that a long edge passes. `x` and `y` are of its centre. */
export interface Box {
  x: number;
  y: number;
  width: number;
}

interface Slot extends Box {
  row: number;
  above: Slot[];
  below: Slot[];
}

export interface Layout {
  width: number;
  height: number;
  /** From the top down, and then from the left. */
  boxes: Map<string, Box>;
  /** The ways of the edges that are drawn at rest. */
  routes: Map<Dependency, Box[]>;
  /** Where the modules begin that neither use another nor are used, if there are others above them. */
  looseTop?: number;
}

export function layOut(
  widths: Map<string, number>,
  dependencies: Dependency[],
  room: { width: number; height: number },
): Layout {
  const linked = new Set(dependencies.flatMap(({ from, to }) => [from, to]));
  const order = ordered(
    [...widths.keys()].filter((path) => linked.has(path)),
    dependencies,
  );
  const edges = reduced(order, dependencies);
  const slots = new Map([...widths].map(([path, width]) => [path, slot(width, 0)]));
  const slotOf = (path: string) => slots.get(path) ?? slot(0, 0);

  const rows = assignRows(order, edges, slotOf, room.width - 2 * margin);
  const routes = new Map(edges.map((edge) => [edge, thread(slotOf(edge.from), slotOf(edge.to), rows)]));
  untangle(rows);
  const span = Math.max(room.width - 2 * margin, ...rows.map(breadth));
  balance(rows, span);
  straighten([...routes.values()], rows, span);
  centre(rows.flat(), span);

  const loose = wrap([...widths.keys()].filter((path) => !linked.has(path)).map(slotOf), span);
  const looseHeight = loose.length * (boxHeight + gap) + (loose.length > 0 ? boxHeight : 0);
  const fitting = (room.height - 2 * margin - looseHeight - boxHeight) / Math.max(rows.length - 1, 1);
  const pitch = Math.max(closestPitch, Math.min(widestPitch, fitting));
  for (const [i, row] of rows.entries()) for (const each of row) each.y = boxHeight / 2 + i * pitch;
  const looseTop = rows.length > 0 ? (rows.length - 1) * pitch + 2.5 * boxHeight : 0;
  for (const [i, row] of loose.entries()) {
    pack(row, (span - breadth(row)) / 2);
    for (const each of row) each.y = looseTop + boxHeight / 2 + i * (boxHeight + gap);
  }

  const all = [...rows, ...loose].flat();
  for (const each of all) [each.x, each.y] = [each.x + margin, each.y + margin];
  return {
    width: span + 2 * margin,
    height: Math.max(...all.map(({ y }) => y)) + boxHeight / 2 + margin,
    boxes: new Map([...slots].sort(([, a], [, b]) => a.y - b.y || a.x - b.x)),
    routes,
    looseTop: rows.length > 0 && loose.length > 0 ? looseTop + margin : undefined,
  };
}

function slot(width: number, row: number): Slot {
  return { x: 0, y: 0, width, row, above: [], below: [] };
}

function breadth(row: Box[]): number {
  return row.reduce((sum, { width }) => sum + width + gap, -gap);
}

function pack(row: Box[], left: number): void {
  for (const box of row) {
    box.x = left + box.width / 2;
    left += box.width + gap;
  }
}

function centre(boxes: Box[], span: number): void {
  const left = Math.min(...boxes.map(({ x, width }) => x - width / 2));
  const right = Math.max(...boxes.map(({ x, width }) => x + width / 2));
  for (const box of boxes) box.x += (span - right - left) / 2;
}

function wrap(slots: Slot[], room: number): Slot[][] {
  const rows: Slot[][] = [];
  for (const each of slots) {
    const last = rows.at(-1);
    if (last && breadth([...last, each]) <= room) last.push(each);
    else rows.push([each]);
  }
  return rows;
}

/** Gives each module the highest row that has room, and then lowers those whose edges get shorter by it. */
function assignRows(order: string[], edges: Dependency[], slotOf: (path: string) => Slot, room: number): Slot[][] {
  const rows: Slot[][] = [];
  const fits = (each: Slot, row: number) => !rows[row]?.length || breadth([...rows[row], each]) <= 0.85 * room; // edges pass too
  const users = (path: string) => edges.filter(({ to }) => to === path).map(({ from }) => slotOf(from).row);
  const used = (path: string) => edges.filter(({ from }) => from === path).map(({ to }) => slotOf(to).row);
  for (const path of order) {
    const each = slotOf(path);
    each.row = Math.max(-1, ...users(path)) + 1;
    while (!fits(each, each.row)) each.row++;
    (rows[each.row] ??= []).push(each);
  }
  for (const path of order.toReversed()) {
    if (used(path).length <= users(path).length) continue;
    const each = slotOf(path);
    let row = Math.min(...used(path)) - 1;
    while (row > each.row && !fits(each, row)) row--;
    rows[each.row] = rows[each.row]?.filter((other) => other !== each) ?? [];
    rows[(each.row = row)]?.push(each);
  }
  return rows;
}

/** Joins two modules through a point in each row between them. */
function thread(from: Slot, to: Slot, rows: Slot[][]): Slot[] {
  const way = [from];
  for (let last = from; last !== to;) {
    const next = last.row + 1 === to.row ? to : slot(0, last.row + 1);
    if (next !== to) rows[next.row]?.push(next);
    last.below.push(next);
    next.above.push(last);
    way.push((last = next));
  }
  return way;
}

function mean(slots: Slot[], otherwise: number): number {
  return slots.length > 0 ? slots.reduce((sum, { x }) => sum + x, 0) / slots.length : otherwise;
}

/** Sorts each row by where its neighbours are, down and up in turn, and keeps the order with the fewest crossings. */
function untangle(rows: Slot[][]): void {
  const close = (row: Slot[]) => pack(row, -breadth(row) / 2);
  rows.forEach(close);
  let best = { crossings: Infinity, rows };
  for (let sweep = 0; sweep < sweeps; sweep++) {
    const side = sweep % 2 === 0 ? "above" : "below";
    for (const row of side === "above" ? rows : rows.toReversed()) {
      row.sort((a, b) => mean(a[side], a.x) - mean(b[side], b.x));
      close(row);
    }
    const crossings = rows.reduce((sum, row) => sum + crossingsBelow(row), 0);
    if (crossings < best.crossings) best = { crossings, rows: rows.map((row) => [...row]) };
  }
  rows.splice(0, rows.length, ...best.rows);
}

function crossingsBelow(row: Slot[]): number {
  const edges = row.flatMap((top) => top.below.map((bottom) => [top.x, bottom.x] as const));
  return edges.reduce((sum, [a, b]) => sum + edges.filter(([c, d]) => a < c && b > d).length, 0);
}

/** Moves each slot towards its neighbours, as far as the others in its row and the span let it. */
function balance(rows: Slot[][], span: number): void {
  for (const row of rows) pack(row, (span - breadth(row)) / 2);
  for (let sweep = 0; sweep < 4 * sweeps; sweep++) {
    for (const row of sweep % 2 === 0 ? rows : rows.toReversed()) settle(row, span);
  }
}

/** Stands each long edge upright if there is a way clear. One that moves can clear the way for the next. */
function straighten(routes: Slot[][], rows: Slot[][], span: number): void {
  const bound = (point: Slot, side: 1 | -1) => {
    const row = rows[point.row] ?? [];
    const next = row[row.indexOf(point) + side];
    return next ? next.x - side * (next.width / 2 + gap / 2) : side > 0 ? span : 0;
  };
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const points of routes.map((route) => route.slice(1, -1))) {
      const least = Math.max(...points.map((point) => bound(point, -1)));
      const most = Math.min(...points.map((point) => bound(point, 1)));
      if (least > most) continue;
      const x = Math.max(least, Math.min(most, mean(points, 0)));
      for (const point of points) point.x = x;
    }
  }
}

/** Slots that would overlap move as one run, to the mean of where each would have it start. */
function settle(row: Slot[], span: number): void {
  const runs: { slots: Slot[]; left: number }[] = [];
  for (const each of row) {
    let run = { slots: [each], left: mean([...each.above, ...each.below], each.x) - each.width / 2 };
    for (let last = runs.at(-1); last && last.left + breadth(last.slots) + gap > run.left; last = runs.at(-1)) {
      const slots = [...last.slots, ...run.slots];
      const pull = (run.left - breadth(last.slots) - gap - last.left) * (run.slots.length / slots.length);
      run = { slots, left: last.left + pull };
      runs.pop();
    }
    runs.push(run);
  }
  let [least, most] = [0, span - breadth(row)];
  for (const { slots, left } of runs) {
    pack(slots, Math.max(least, Math.min(most, left)));
    [least, most] = [least + breadth(slots) + gap, most + breadth(slots) + gap];
  }
}
