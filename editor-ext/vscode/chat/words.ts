// Numbers, names and verdicts, as the chat and the views around it write them.

import type { CheckResult, Mark, Usage } from "../src/protocol";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? "" : "s"}`;
export const tokens = (n: number): string => compact.format(n);
export const seconds = (ms: number): string => `${Number((ms / 1000).toFixed(1))} s`;
export const spaced = (name: string): string => name.replaceAll("_", " ");
export const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" · ");

export function spent(requests: Usage[]): string {
  const sum = (field: Exclude<keyof Usage, "for">) => requests.reduce((total, usage) => total + (usage[field] ?? 0), 0);
  const [input, cached, output, cost] = [
    sum("input_tokens"),
    sum("cached_tokens"),
    sum("output_tokens"),
    sum("cost_usd"),
  ];
  if (input + output === 0) return "";
  return dotted(
    `${tokens(input)} in`,
    cached > 0 && `${Math.floor((100 * cached) / input)}% cached`,
    `${tokens(output)} out`,
    cost > 0 && `$${cost.toFixed(cost < 1 ? 4 : 2)}`,
  );
}

export function when(time: string): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, today ? { timeStyle: "short" } : { dateStyle: "medium" });
}

export function describeHunks(hunks: Pick<Mark, "path" | "conflict">[]): string {
  const files = new Set(hunks.map(({ path }) => path)).size;
  const conflicts = hunks.filter(({ conflict }) => conflict).length;
  return dotted(
    conflicts > 0 && count(conflicts, "conflict"), // first, since a narrow bar cuts the end
    `${count(hunks.length, "hunk")} in ${count(files, "file")}`,
  );
}

export const branchLeft = (name: string): string => `Made on ${name}, which is no longer checked out.`;

export function conflictsLeft(n: number): string {
  return `${count(n, "conflict")} ${n === 1 ? "remains" : "remain"}. In the file, choose Keep mine, Take Jarvis's or Redo.`;
}

export function verdictOf({ status }: CheckResult): string {
  return status === "not_checked" ? "Not checked" : `Checks ${spaced(status)}`;
}

/** A line for the verdict, and one for each command and failure. */
export function describeCheck(result: CheckResult): string[] {
  const noted = (text: string, note?: string) => (note ? `${text} (${note})` : text);
  return [
    noted(verdictOf(result), result.note),
    ...result.checks.flatMap((check) => [
      noted(`${check.command}: ${spaced(check.status)}`, check.note),
      ...(check.failures ?? []).map((failure) => failure.message),
    ]),
  ];
}
