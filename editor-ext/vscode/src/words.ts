// Phrases that several views share.

import type { CheckResult } from "./protocol";

export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

/** Turns a status such as `not_checked` into words. */
export function spaced(status: string): string {
  return status.replaceAll("_", " ");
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
