// A plan's items as a tree. The extension's Plan view uses it too.

import type { PlanItem } from "../src/protocol";

export interface Step extends PlanItem {
  steps: Step[];
}

/** Puts each item under the nearest earlier one with less depth. */
export function nest(items: PlanItem[]): Step[] {
  const top: Step[] = [];
  const earlier: Step[] = [];
  for (const item of items) {
    const step = { ...item, steps: [] };
    (earlier.findLast(({ depth = 0 }) => depth < (item.depth ?? 0))?.steps ?? top).push(step);
    earlier.push(step);
  }
  return top;
}

/** An inspection is completed even if it sends the work back, so it must not be ticked. */
export function isVerdict({ agent, status }: PlanItem): boolean {
  return agent === "inspector" && status === "completed";
}
