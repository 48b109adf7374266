// The latest plan of the conversation that is shown.

import { h, reconcile } from "../chat/dom";
import { plan } from "../chat/plan";
import type { Part } from "../chat/session";
import type { Stage } from "../chat/stage";

export function planPanel(stage: Stage): Part {
  const element = h("div", "planned");
  return { element, update: () => reconcile(element, stage.plan?.length ? [stage.plan] : [], plan) };
}
