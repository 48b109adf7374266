// Lays a mark's runs out within the lines that it replaces. Offsets count from the start of its old text.

import type { Mark, Run } from "../protocol";

export function textOf(runs: Run[]): string {
  return runs.map((run) => run.text).join("");
}

/** The stretches of the old text that go. */
export function removals(mark: Mark): { start: number; end: number }[] {
  let end = 0;
  return mark.old.flatMap((run) => {
    const start = end;
    end += run.text.length;
    return run.changed || mark.added === 0 ? [{ start, end }] : [];
  });
}

/** The new words by where they go, which is after the old ones that they replace. Undefined if that would not read well. */
export function insertions(mark: Mark): Map<number, string> | undefined {
  if (mark.cut || mark.conflict || mark.removed !== 1 || mark.added !== 1) return undefined;
  const kept = (runs: Run[]) => textOf(runs.filter((run) => !run.changed));
  if (kept(mark.old) !== kept(mark.new)) return undefined;
  const inserted = new Map<number, string>();
  let passed = 0;
  for (const { text, changed } of mark.new) {
    const at = removals(mark).reduce((at, { start, end }) => (start <= at ? at + end - start : at), passed);
    if (changed) inserted.set(at, (inserted.get(at) ?? "") + text);
    else passed += text.length;
  }
  return inserted;
}
