// The transcript's smaller entries, which do not change once they are drawn.

import type { Check, CheckResult, Compaction, DraftUpdate, Failure, Mark } from "../src/protocol";
import { output } from "./code";
import { type Child, fold, h } from "./dom";
import type { Host } from "./host";
import { type Icon, icon } from "./icons";
import { fileLink } from "./tool";
import { count, dotted, spaced, tokens, verdictOf } from "./words";

const marks: Record<string, Icon> = {
  completed: "tick",
  passed: "tick",
  failed: "cross",
  in_progress: "half",
  pending: "ring",
};

export function mark(status: string): SVGElement {
  return icon(marks[status] ?? "bar", spaced(status));
}

export function note(text: string, tone = "faint"): HTMLElement {
  return h("p", `note ${tone}`, text);
}

export function verdict(result: CheckResult): HTMLElement {
  const { status, note: title } = result;
  return h("span", { class: "verdict", "data-status": status, title }, icon(marks[status] ?? "bar"), verdictOf(result));
}

export function checks(result: CheckResult, host: Host): HTMLElement {
  const failure = ({ path, line, test, message, already }: Failure) =>
    h(
      "li",
      "",
      path && fileLink(host, path, line),
      " ",
      dotted(test, message, already && "fails without the changes too"),
    );
  const check = ({ command, status, note: why, failures = [], output: printed }: Check): Child[] => [
    h("div", { class: "verdict", "data-status": status }, mark(status), h("code", "", command)),
    why && note(why),
    failures.length > 0 && h("ul", "failures", ...failures.map(failure)),
    printed && fold("", ["Output"], () => [output(printed)]),
  ];
  const element = fold("checks", [verdict(result)], () => [
    result.note && note(result.note),
    ...result.checks.flatMap(check),
  ]);
  // A check that could not run says what to install.
  element.open = result.status === "failed" || (result.status === "not_checked" && result.checks.length > 0);
  return element;
}

export function compaction({ tokens_before, tokens_after, summary, note: warning }: Compaction): HTMLElement {
  const title = `Memory compacted from ${tokens(tokens_before)} to ${tokens(tokens_after)} tokens`;
  return h(
    "div",
    "",
    summary ? fold("", [title], () => [output(summary)]) : note(title),
    warning && note(warning, "warning"),
  );
}

export function draftUpdate({ cause, hunks, paths, reason }: DraftUpdate): HTMLElement {
  const where = paths.length > 3 ? count(paths.length, "file") : paths.join(", ");
  return note(dotted(`${count(hunks.length, "hunk")} ${cause}`, where, reason));
}

/** The lines that some hunks add and remove. */
export function tally(hunks: Pick<Mark, "added" | "removed">[]): Child[] {
  const sum = (side: "added" | "removed") => hunks.reduce((total, hunk) => total + hunk[side], 0);
  return [h("span", "good", `+${sum("added")}`), " ", h("span", "bad", `−${sum("removed")}`)];
}
