// The plan's card: a list of steps, or a team's tree.

import type { PlanItem } from "../src/protocol";
import { h } from "./dom";
import { icon } from "./icons";
import { isVerdict, nest, type Step } from "./nest";
import { mark } from "./notes";

export function plan(items: PlanItem[]): HTMLElement {
  const subtasks = items.filter(({ depth }) => depth === 1);
  const counted = subtasks.length > 0 ? subtasks : items;
  const done = counted.filter(({ status }) => status === "completed").length;
  return h(
    "section",
    { class: "plan", "aria-label": "Plan" },
    h("header", "", h("strong", "", "Plan"), h("span", "faint", `${done} of ${counted.length}`)),
    list(nest(items)),
  );
}

function list(steps: Step[]): HTMLElement {
  return h("ul", "", ...steps.map((step) => h("li", "", line(step), step.steps.length > 0 && list(step.steps))));
}

function line(step: Step): HTMLElement {
  const { status, agent, title } = step;
  return h(
    "div",
    { class: "step", "data-status": status },
    isVerdict(step) ? icon("lens") : mark(status),
    h("span", isVerdict(step) ? { class: "grow", title } : "", agent && h("span", "tag", agent), agent && " ", title),
  );
}
