// Makes a graph of dependencies drawable: an order without cycles, and the edges that the others imply.

import type { Dependency } from "../../src/protocol";

/**
 * Puts users before what they use. Within a cycle, the edges that few files make are the ones that point back.
 * This is the greedy heuristic of Eades, Lin and Smyth, with weights.
 */
export function ordered(paths: string[], dependencies: Dependency[]): string[] {
  const left = new Set(paths);
  const [head, tail]: [string[], string[]] = [[], []];
  while (left.size > 0) {
    const live = dependencies.filter(({ from, to }) => left.has(from) && left.has(to));
    const weight = (end: "from" | "to", path: string) =>
      live.reduce((sum, edge) => sum + (edge[end] === path ? edge.files : 0), 0);
    const nodes = [...left].map((path) => ({ path, uses: weight("from", path), used: weight("to", path) }));
    const sink = nodes.findLast(({ uses }) => uses === 0);
    const share = ({ uses, used }: (typeof nodes)[number]) => uses / (uses + used);
    const { path } = sink ?? nodes.reduce((best, node) => (share(node) > share(best) ? node : best));
    if (sink) tail.unshift(path);
    else head.push(path);
    left.delete(path);
  }
  return [...head, ...tail];
}

/** Returns the edges that follow the order, less each that a longer way implies. */
export function reduced(order: string[], dependencies: Dependency[]): Dependency[] {
  const reach = new Map<string, Set<string>>();
  const kept: Dependency[] = [];
  for (const [i, from] of [...order.entries()].reverse()) {
    const reached = new Set<string>();
    for (const to of order.slice(i + 1)) {
      const edge = dependencies.find((each) => each.from === from && each.to === to);
      if (!edge || reached.has(to)) continue;
      kept.push(edge);
      for (const path of [to, ...(reach.get(to) ?? [])]) reached.add(path);
    }
    reach.set(from, reached);
  }
  return kept;
}
